// Where a ledger leaves its task: the goal, the next step and the status.

import type { Document } from '../../files/document.ts';
import { factAt, sectionsOf } from '../../markdown/sections.ts';
import { firstReady, isLeft } from '../../markdown/step-lists.ts';
import { saysAllIsDone, saysNothingIsNext } from '../../markdown/step-status.ts';
import { scalarNamed } from '../../markdown/yaml/values.ts';
import { taskStatusOf } from '../../task/status.ts';
import type { Fact, Status, Todo } from '../../task/task.ts';
import type { Fields } from './fields.ts';
import { isRunning } from './layout.ts';

export interface Standing {
  status: Status;
  goal?: Fact;
  /** A `now` that tells how things stand, where an action was meant to be. */
  report?: Fact;
  next?: Fact;
  todos: Todo[];
}

/** "Analysed the logs", "Phase 2 complete": but not "Need a key", nor "Phase 2 complete, start phase 3". */
const PAST_TENSE =
  /^(?!need |proceed |feed |seed |embed |speed |shed |failed \w+s |blocked )(?:[a-z]+ed|built|wrote|ran|found|made) (?!on |by )|^[^,;:.—]{0,60} (?:complete|completed|done|finished)[.!]?$/i;
/** Words or a clause that tell of something still to do. */
const LOOKS_AHEAD =
  /\b(?:next|then|need(?:s|ed)?|should|must|await\w*|pending|remain\w*|ready (?:to|for)|todo)\b|[,;.:—-] *(?:now )?(?:start|begin|continue|proceed|commit|push|merge|deploy|release|review|verify|test|run|check|open|create|add|fix|implement|update|write) (?!is |was )/i;

/** "Nothing pending" and "ready for the next task" use such words to say the opposite. */
const IDLE =
  /\b(?:nothing|no) (?:further )?[\w-]+(?: needed)?|\b(?:await\w*|wait\w* for|ready for) (?:the |a )?(?:new|next|further) (?:instruction|task|request|work)s?\W*$/gi;

const looksAhead = (text: string): boolean => LOOKS_AHEAD.test(text.slice(0, 500).replace(IDLE, ''));

/** Signs of open work in a note, which is a part of the file with no known meaning. */
const UNREAD_WORK = /^[^:]{0,40}(?:next|remain|pending|to.?do|resum|follow|continu|open)|\[ \]|in.progress/i;

/** The first section of Continuous-Claude's Markdown handoff, as a note gives it. */
const TASKS_LABEL = 'Task(s): ';

function isReport({ text, state }: Todo): boolean {
  const head = text.slice(0, 500);
  const isOrder = /^(?:get|keep|make|mark|ensure|verify|check|confirm|wait|see)\b/i.test(head);
  return state === 'done' || saysNothingIsNext(head) || (!isOrder && PAST_TENSE.test(head) && !looksAhead(head));
}

/** "Handoff: Print the tables" names the work. "Session: tides" and "Auto-handoff" do not. */
function titledGoal(document: Document): Fact | undefined {
  const section = sectionsOf(document).find(({ heading }) => heading.level === 1);
  const text = /^[\w -]{0,16}handoff ?[:—–-] +(.*[a-z]{3}.* .*)/i.exec(section?.title.slice(0, 300) ?? '')?.[1];
  return section && text ? factAt(document, section.heading.start, text) : undefined;
}

function statusOf({ nodes, notes, blockers }: Fields, rest: Omit<Standing, 'status'>, document?: Document): Status {
  const line = /^(?:[>-] )?[*_]{0,2}status[*_ ]{0,3}:(.*)/im.exec(document?.text(0, 1000) ?? '')?.[1];
  const stated = taskStatusOf(scalarNamed(nodes, 'status') ?? line);
  if (stated === 'blocked' || stated === 'paused' || stated === 'cancelled') return stated;
  // "complete" describes the session. The task is over only when nothing is left to do.
  const { goal, report, next, todos } = rest;
  // A running ledger outlives its sessions, so there the word contradicts the work that is left.
  if (next || todos.length || blockers.length || (report && looksAhead(report.text)))
    return stated === 'completed' && isRunning(document?.file ?? '') ? 'unknown' : 'active';
  const fellShort = /partial|fail/i.test(scalarNamed(nodes, 'outcome') ?? '');
  if (stated === 'active' || fellShort || (report && !saysNothingIsNext(report.text))) return 'active';
  if (report && saysAllIsDone(report.text)) return 'completed';
  const mayHoldWork = notes.some(({ text }) => UNREAD_WORK.test(text.slice(0, 5000)));
  if (stated === 'completed') return goal && !mayHoldWork ? 'completed' : 'unknown';
  return goal ? 'active' : 'unknown';
}

export function standingOf(document: Document | undefined, fields: Fields): Standing {
  const [first, ...alsoNow] = fields.now;
  const report = first && isReport(first) ? first : undefined;
  const listed = saysNothingIsNext(fields.next[0]?.text ?? '') ? [] : fields.next;
  const todos = [...alsoNow, ...listed, ...fields.checklist].filter(isLeft);
  const doing = fields.checklist.find(({ state }) => state === 'doing');
  const next =
    (report ? undefined : first) ?? firstReady(alsoNow) ?? doing ?? firstReady(listed) ?? firstReady(fields.checklist);
  const tasks = fields.notes.find(({ text }) => text.startsWith(TASKS_LABEL));
  const goal =
    fields.goal[0] ??
    fields.summary[0] ??
    (document && titledGoal(document)) ??
    (tasks && { ...tasks, text: tasks.text.slice(TASKS_LABEL.length) });
  const rest = { goal, report, next, todos };
  const status = statusOf(fields, rest, document);
  return { ...rest, status, next: status === 'cancelled' ? undefined : next };
}
