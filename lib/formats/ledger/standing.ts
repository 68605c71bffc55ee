// Where a ledger leaves its task: the goal, the next step and the status.

import type { Document } from '../../files/document.ts';
import { allItems } from '../../markdown/items.ts';
import { documentTitle, factsOf, itemsUnder } from '../../markdown/sections.ts';
import { firstReady, isLeft, isReady } from '../../markdown/step-lists.ts';
import { saysAllIsDone, saysNothingIsNext, saysWholeIsDone } from '../../markdown/step-status.ts';
import { keyName, scalarNamed } from '../../markdown/yaml/values.ts';
import { taskStatusOf } from '../../task/status.ts';
import type { Fact, Status, Todo } from '../../task/task.ts';
import { hasCue, isOrder, overlaps, saysTheSame } from '../cues.ts';
import { doubtFrom, haltIn, isAside, looksAhead, overrules, saying } from '../open-work.ts';
import { overtaking, reopening } from '../overtaken.ts';
import { checkboxesIn } from '../planning/checkboxes.ts';
import { isPhaseTitle, phaseNumber, phasesOf } from '../planning/phases.ts';
import { readPlan } from '../planning/plan.ts';
import { Statements } from '../planning/statements.ts';
import { topicOf } from '../topics.ts';
import { datedAmong, inOrder, isLogTitle, linesAtEnd, newestOf, type Update, updatesIn } from '../updates.ts';
import type { Fields } from './fields.ts';
import { isRunning } from './layout.ts';
import { statedDate } from './streams.ts';

export interface Standing {
  status: Status;
  goal?: Fact;
  /** A `now` that tells how things stand, where an action was meant to be. */
  report?: Fact;
  next?: Fact;
  todos: Todo[];
  /** The newest entries below the steps. */
  latest?: Fact[];
  /** Why the steps are only quoted, and those steps. */
  doubt?: { warning: Fact; steps: Fact[] };
}

/** Signs of open work in a note, which is a part of the file with no known meaning. */
const UNREAD_WORK = /^[^:]{0,40}(?:next|remain|pending|to.?do|resum|follow|continu|open)|\[ \]|in.progress/i;

/** The first section of Continuous-Claude's Markdown handoff, as a note gives it. */
const TASKS_LABEL = 'Task(s): ';

const isWait = ({ text }: Fact, { blockers }: Fields): boolean => blockers.length > 0 && hasCue(text, 'waits');

/**
 * "Blocked on the key", "Phase 2 complete". A handoff's `now` should give an order, so "Analysed the logs" and "The
 * tests are green" are reports there too. In a ledger that is closed, so is all that does not look ahead.
 */
function isReport(now: Todo, fields: Fields, isClosed: boolean): boolean {
  const { text, state, file } = now;
  const halt = haltIn(text);
  if (!isLeft(now) || saysNothingIsNext(text) || (halt && text.startsWith(halt.clause)) || isWait(now, fields))
    return true;
  if (fields.done.some((fact) => saysTheSame(fact.text, text))) return true;
  const isUnderWay =
    state !== 'open' || /^\W*(?!await|wait|\w+thing)[a-z]+ing |^正在|^\(withheld/i.test(text.slice(0, 40));
  // In a ledger that carryover wrote, `now` is the task's next action, however it is worded.
  if (isUnderWay || looksAhead(text) || scalarNamed(fields.nodes, 'source_task')) return false;
  const tellsState = /^(?!failed \w+s )[a-z]+[^e]ed (?!on |by )/i.test(text.slice(0, 40)) || hasCue(text, 'state');
  return (
    isClosed ||
    hasCue(text, 'idle') ||
    hasCue(text, 'finished') ||
    (isRunning(file) ? hasCue(text, 'delivered') : tellsState)
  );
}

/** For a file with no goal field. "Handoff: Print the tables" names the work. "Session: tides" and "Auto-handoff" do not. */
function impliedGoal(document: Document, { summary, notes }: Fields): Fact | undefined {
  const [opening] = itemsUnder(document, 'task', '任务', '任務');
  const [said] = opening?.kind === 'paragraph' ? factsOf(document, [opening]) : [];
  const order = said && isOrder(said.text) && !phaseNumber(said.text) ? said : undefined;
  const title = documentTitle(document);
  const text = /^[\w -]{0,16}handoff ?[:—–-] +(.*[a-z]{3}.* .*)/i.exec(title?.text.slice(0, 300) ?? '')?.[1];
  const tasks = notes.find((note) => note.text.startsWith(TASKS_LABEL));
  const named = summary[0] ?? (title && text ? saying(title, text) : undefined);
  // Where they disagree, the summary may be background, or the title no more than "end of day".
  if (title && text && named && named.line > title.line && !isOrder(named.text) && !overlaps(text, named.text))
    return undefined;
  // "Build fails on main" looks like an order too, so one counts only where it spells out what is named.
  if (named) return order && overlaps(named.text, order.text) ? order : named;
  return order ?? (tasks && saying(tasks, tasks.text.slice(TASKS_LABEL.length)));
}

/** From the front matter, a line or a notice at the top, or a section of its own. "Done:" in that section heads a list. */
function statedStatusOf({ nodes }: Fields, document: Document | undefined): Status | undefined {
  const line = /^(?:[>-] )?[*_]{0,2}status[*_ ]{0,3}:(.*)/im.exec(document?.text(0, 1000) ?? '')?.[1];
  const [said, more] = document?.file.endsWith('.md') ? new Statements(document, []).status() : [];
  const isLabel = said && (/^[^:：]{1,12}[:：]/.test(said.text) || (more && topicOf(said.text)));
  const inProse = isLabel ? undefined : said?.text;
  const all = [scalarNamed(nodes, 'status') ?? line, inProse].map(taskStatusOf);
  if (taskStatusOf(scalarNamed(nodes, 'outcome')) === 'cancelled') return 'cancelled';
  return all.find((status) => status === 'cancelled' || status === 'paused') ?? all[0] ?? all[1];
}

function statusOf(fields: Fields, { goal, report, next, todos }: Omit<Standing, 'status'>, stated?: Status): Status {
  const { nodes, notes, blockers } = fields;
  const [now] = fields.now;
  if (stated === 'blocked' || stated === 'paused' || stated === 'cancelled') return stated;
  const halt = now && haltIn(now.text)?.status;
  if (halt || now?.state === 'blocked' || (now && isWait(now, fields))) return halt ?? 'blocked';
  // "complete" describes the session. The task is over only when nothing is left to do.
  if (next || todos.length || blockers.length) return 'active';
  if (report && looksAhead(report.text))
    return stated === 'completed' && saysNothingIsNext(report.text) ? 'unknown' : 'active';
  if (stated === 'active' || /partial|fail/i.test(scalarNamed(nodes, 'outcome') ?? '')) return 'active';
  const { text = 'None' } = report ?? {};
  if (saysAllIsDone(text)) return 'completed';
  const isOver = saysNothingIsNext(text) || hasCue(text, 'idle') || (hasCue(text, 'delivered') && !isPhaseTitle(text));
  const isClosed = stated === 'completed' || (fields.hasNext && fields.done.length > 0);
  const mayHoldWork = notes.some(
    (note) => UNREAD_WORK.test(note.text.slice(0, 5000)) && !isAside(note.text.split(':', 1).join('')),
  );
  return isOver && isClosed && goal && !mayHoldWork ? 'completed' : 'unknown';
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

const ELSEWHERE =
  /^(?:see|continued in|continues in|moved to) (?!if |whether |wh)(?!.* and )[^,;]{0,80}(?:ledger(?!\.\w)|handoff|continuity)/i;
const MOST_COMPARED = 30;

/** In a table or list of phases, the steps after the last one that the ledger names. Those before may only lack a tick. */
function stepsBeyond(document: Document, named: Fact[]): Todo[] {
  const items = allItems(document);
  const left = phasesOf(document, items, checkboxesIn(document, items))
    .filter(isReady)
    .flatMap((phase) => (phase.todos.length ? phase.todos.filter((box) => !box.setAsideBy) : [phase as Todo]))
    .filter(isLeft)
    .slice(0, MOST_COMPARED);
  const last = left.findLastIndex((step) =>
    named.slice(0, MOST_COMPARED).some(({ text }) => overlaps(text, step.text)),
  );
  return last < 0 ? [] : left.slice(last + 1);
}

/** Dated entries that were added to a YAML ledger, under a key such as `notes` or `updates`. */
function updatesAmongKeys(document: Document, { nodes }: Fields): Update[] {
  const loose = nodes.filter(({ key }) => isLogTitle(keyName(key).replaceAll('_', ' ')));
  return inOrder(
    document,
    loose.flatMap(({ start, end }) => datedAmong(linesAtEnd(document, { start: document.nextLine(start), end }))),
  );
}

export function standingOf(document: Document | undefined, fields: Fields): Standing {
  const [first, ...alsoNow] = fields.now;
  // A finished ledger may point to the one that follows it.
  const steps =
    first && saysAllIsDone(first.text) ? fields.next.filter(({ text }) => !ELSEWHERE.test(text)) : fields.next;
  const listed = saysNothingIsNext(steps[0]?.text ?? '') ? [] : steps;
  const stated = statedStatusOf(fields, document);
  const isClosed = stated === 'completed' && !listed.length;
  const report = first && isReport(first, fields, isClosed) ? first : undefined;
  const todos = [
    ...new Map([...alsoNow, ...listed, ...fields.checklist].filter(isLeft).map((todo) => [todo.text, todo])).values(),
  ];
  const doing = fields.checklist.find(({ state }) => state === 'doing');
  const next =
    (report ? undefined : first) ?? firstReady(alsoNow) ?? doing ?? firstReady(listed) ?? firstReady(fields.checklist);
  const goal = fields.goal[0] ?? (document && impliedGoal(document, fields));
  const rest = { goal, report, next, todos };
  const status = statusOf(fields, rest, stated);
  const isKeptUp = document && isRunning(document.file);
  // Some keep a ledger as they would a plan, with a table or a list of phases.
  if (isKeptUp && status === 'unknown' && !first) {
    const plan = readPlan(document);
    const latest = newestOf(plan.diaries?.[0] ?? []);
    if (plan.next) return { status: plan.status, goal, next: plan.next, todos: plan.todos.filter(isLeft), latest };
  }
  if (isKeptUp && next && fields.notes.some(({ text }) => /\[ \]| — /.test(text.slice(0, 500))))
    todos.push(...stepsBeyond(document, [next, ...todos]));
  // A running ledger outlives its sessions, so there "complete" contradicts the work that is left.
  const despite =
    next && isKeptUp && stated === 'completed' ? doubtFrom(next, 'but also that the work is complete') : undefined;
  const updates = isKeptUp
    ? updatesIn(document, (next ?? report)?.line ?? 1)
    : document
      ? updatesAmongKeys(document, fields)
      : [];
  const isLive = next && status !== 'cancelled';
  const later = isLive
    ? updates.length > 0 &&
      overtaking(updates, {
        next,
        lastDone: fields.done.at(-1),
        left: todos,
        isHalted: status === 'blocked' || status === 'paused',
        stated: statedDate(document),
      })
    : status === 'completed' && reopening(updates);
  const warning = (isLive && status !== 'paused' && (despite ?? objectionTo(fields))) || (later && doubtFrom(later));
  const latest = newestOf(updates);
  if (warning)
    return {
      status: 'unknown',
      goal,
      todos: [],
      latest,
      doubt: { warning, steps: [...new Set([...(next ? [next] : []), ...todos])] },
    };
  return { ...rest, latest, status, next: status === 'cancelled' ? undefined : next };
}
