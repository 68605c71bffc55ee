// Where a ledger leaves its task: the goal, the next step and the status.

import type { Document } from '../../files/document.ts';
import { factAt, sectionsOf } from '../../markdown/sections.ts';
import { firstReady, isLeft } from '../../markdown/step-lists.ts';
import { saysAllIsDone, saysNothingIsNext, saysWholeIsDone } from '../../markdown/step-status.ts';
import { scalarNamed } from '../../markdown/yaml/values.ts';
import { taskStatusOf } from '../../task/status.ts';
import type { Fact, Status, Todo } from '../../task/task.ts';
import { hasCue, saysTheSame } from '../cues.ts';
import { doubtFrom, looksAhead, overrules } from '../open-work.ts';
import { Statements } from '../planning/statements.ts';
import type { Fields } from './fields.ts';
import { isRunning } from './layout.ts';

export interface Standing {
  status: Status;
  goal?: Fact;
  /** A `now` that tells how things stand, where an action was meant to be. */
  report?: Fact;
  next?: Fact;
  todos: Todo[];
  /** Why the steps are only quoted, and those steps. */
  doubt?: { warning: Fact; steps: Fact[] };
}

/** Signs of open work in a note, which is a part of the file with no known meaning. */
const UNREAD_WORK = /^[^:]{0,40}(?:next|remain|pending|to.?do|resum|follow|continu|open)|\[ \]|in.progress/i;

/** The first section of Continuous-Claude's Markdown handoff, as a note gives it. */
const TASKS_LABEL = 'Task(s): ';

/** "Analysed the logs", "The tests are green". In a ledger that is closed, all that does not look ahead is a report. */
function isReport({ text, state }: Todo, { done }: Fields, isClosed: boolean): boolean {
  if (state === 'done' || saysNothingIsNext(text) || done.some((fact) => saysTheSame(fact.text, text))) return true;
  const isPast = /^(?!failed \w+s )[a-z]+[^e]ed (?!on |by )/i.test(text.slice(0, 40));
  const isUnderWay = state !== 'open' || /^\W*(?!await|\w+thing)[a-z]+ing /i.test(text.slice(0, 40));
  return (
    !isUnderWay && !looksAhead(text) && ((isClosed && !text.startsWith('(withheld')) || isPast || hasCue(text, 'state'))
  );
}

/** "Handoff: Print the tables" names the work. "Session: tides" and "Auto-handoff" do not. */
function titledGoal(document: Document): Fact | undefined {
  const section = sectionsOf(document).find(({ heading }) => heading.level === 1);
  const text = /^[\w -]{0,16}handoff ?[:—–-] +(.*[a-z]{3}.* .*)/i.exec(section?.title.slice(0, 300) ?? '')?.[1];
  return section && text ? factAt(document, section.heading.start, text) : undefined;
}

/** From the front matter, a line or a notice at the top, or a section of its own. "Done:" in that section heads a list. */
function statedStatusOf({ nodes }: Fields, document: Document | undefined): Status | undefined {
  const line = /^(?:[>-] )?[*_]{0,2}status[*_ ]{0,3}:(.*)/im.exec(document?.text(0, 1000) ?? '')?.[1];
  const [said] = document?.file.endsWith('.md') ? new Statements(document, []).status() : [];
  const inProse = said && !/^[^:：]{1,12}[:：]|^\W*\w+\W*$/.test(said.text) ? said.text : undefined;
  const all = [scalarNamed(nodes, 'status') ?? line, inProse].map(taskStatusOf);
  if (taskStatusOf(scalarNamed(nodes, 'outcome')) === 'cancelled') return 'cancelled';
  return all.find((status) => status === 'cancelled' || status === 'paused') ?? all[0] ?? all[1];
}

function statusOf(fields: Fields, rest: Omit<Standing, 'status'>, stated?: Status, document?: Document): Status {
  const { nodes, notes, blockers } = fields;
  if (fields.now[0]?.state === 'blocked' && stated !== 'cancelled' && stated !== 'paused') return 'blocked';
  if (stated === 'blocked' || stated === 'paused' || stated === 'cancelled') return stated;
  // "complete" describes the session. The task is over only when nothing is left to do.
  const { goal, report, next, todos } = rest;
  // A running ledger outlives its sessions, so there the word contradicts the work that is left.
  if (next || todos.length || blockers.length || (report && looksAhead(report.text)))
    return stated === 'completed' && isRunning(document?.file ?? '') ? 'unknown' : 'active';
  const fellShort = /partial|fail/i.test(scalarNamed(nodes, 'outcome') ?? '');
  if (stated === 'active' || fellShort) return 'active';
  if (report && !saysNothingIsNext(report.text) && !(stated && hasCue(report.text, 'delivered'))) return 'unknown';
  if (report && saysAllIsDone(report.text)) return 'completed';
  const mayHoldWork = notes.some(({ text }) => UNREAD_WORK.test(text.slice(0, 5000)));
  return stated === 'completed' && goal && !mayHoldWork ? 'completed' : 'unknown';
}

/** Two undated answers to what is to do now, or a note that overrules them all. */
function objectionTo({ now, labelled, notes }: Fields): Fact | undefined {
  const answers = new Map<string, string>();
  for (const step of now) {
    const label = labelled.get(step);
    if (!label) continue;
    if ((answers.get(label) ?? step.text) !== step.text) return doubtFrom(step, 'but not which "now" is the latest');
    answers.set(label, step.text);
  }
  const note = notes.slice(0, 30).find((fact) => overrules(fact) && !saysWholeIsDone(fact.text));
  return note && doubtFrom(note);
}

export function standingOf(document: Document | undefined, fields: Fields): Standing {
  const [first, ...alsoNow] = fields.now;
  const listed = saysNothingIsNext(fields.next[0]?.text ?? '') ? [] : fields.next;
  const stated = statedStatusOf(fields, document);
  const isClosed = stated === 'completed' && !listed.length && !isRunning(document?.file ?? '');
  const report = first && isReport(first, fields, isClosed) ? first : undefined;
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
  const status = statusOf(fields, rest, stated, document);
  const warning = status === 'active' && next ? objectionTo(fields) : undefined;
  if (warning)
    return { status: 'unknown', goal, todos: [], doubt: { warning, steps: [...new Set([next as Fact, ...todos])] } };
  return { ...rest, status, next: status === 'cancelled' ? undefined : next };
}
