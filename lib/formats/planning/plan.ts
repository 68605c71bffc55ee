import { comparable } from '../../base/plain.ts';
import type { Document } from '../../files/document.ts';
import { itemsIn } from '../../markdown/items.ts';
import { factAt, type Section, sectionsOf } from '../../markdown/sections.ts';
import { firstReady, isLeft, isReady } from '../../markdown/step-lists.ts';
import { saysNothingIsNext } from '../../markdown/step-status.ts';
import { without } from '../../markdown/withhold.ts';
import { statedStatus } from '../../task/status.ts';
import type { Fact, Status, Todo } from '../../task/task.ts';
import { isOptional } from '../open-work.ts';
import { asidesIn } from './asides.ts';
import { type Checkbox, checkboxesIn, within } from './checkboxes.ts';
import { isPhaseTitle, type Phase, phaseNumber, phasesOf } from './phases.ts';
import { notesOn, withRemark } from './remarks.ts';
import { phaseContradictions, saysBlocked, statusOf } from './standing.ts';
import { isUnfilled, Statements } from './statements.ts';

export interface Plan {
  status: Status;
  goal?: Fact;
  phase?: Fact;
  next?: Fact;
  todos: Todo[];
  /** Where the plan contradicts itself or leaves the reader to choose. */
  warnings: Fact[];
  notes(): Fact[];
  statements?: Statements;
}

export const emptyPlan = (status: Status): Plan => ({ status, todos: [], warnings: [], notes: () => [] });

const isDone = ({ state }: Partial<Todo>): boolean => state === 'done';

const CURRENT_TITLE = /^\W*(?:current|active)\b|[([](?:current|active)[)\]]|^[当當]前/i;

/**
 * A file that has served one task after another is read only if it says which is current: by a title, or by a phase
 * in progress in the only one with work left.
 */
function manyPlans(document: Document, holders: Section[], phases: Phase[], boxes: Checkbox[]): Plan {
  const doing = phases.filter(({ state }) => state === 'doing');
  const titled = holders.filter(({ title }) => CURRENT_TITLE.test(title));
  const unfinished = holders.filter(({ body }) => [...within(boxes, body), ...within(doing, body)].some(isLeft));
  const [current, rival] = titled.length || !doing.length ? titled : unfinished;
  if (current && !rival && holders.length > 1) {
    const above = { start: 0, end: current.heading.start };
    return readPlan(without(document, [above, { start: current.body.end, end: document.end }]));
  }
  const text = 'This file holds several goals and does not say which is current. Unticked items may be long finished.';
  const isFinished = boxes.length > 0 && !phases.some(isLeft);
  return {
    status: boxes.some(isLeft) ? 'active' : isFinished ? 'completed' : 'unknown',
    todos: boxes,
    warnings: [factAt(document, holders[0]?.heading.start ?? 0, text)],
    notes: () =>
      holders.flatMap(({ heading, title, body }) => {
        const open = within(boxes, body).filter(isLeft).length;
        return open ? [factAt(document, heading.start, `${open} unticked under: ${title}`)] : [];
      }),
  };
}

/** The phase in progress; else the one that the plan names; else the first unfinished one after the last that is done. */
function currentOf(phases: Phase[], named: Fact | undefined): Phase | undefined {
  const left = phases.filter(isLeft);
  const keyOf = ({ text }: Fact): string => phaseNumber(text) ?? comparable(text);
  const key = named && keyOf(named);
  const own = key ? left.find((phase) => keyOf(phase) === key) : undefined;
  const doing = left.find(({ state }) => state === 'doing');
  if (own && (own.state === 'doing' || !doing)) return own;
  const isWaiting = ({ state, stated, text }: Phase): boolean =>
    !!state && state !== 'dropped' && stated !== 'paused' && !isOptional(text);
  const later = phases.slice(phases.findLastIndex(isDone) + 1);
  return doing ?? left.find(({ stated }) => stated === 'blocked') ?? later.find(isWaiting) ?? left.find(isWaiting);
}

const STARTS_PHASE =
  /^\W*(?:start|begin|continue|proceed|execute|run|phase|开始|開始|进入|继续|执行|阶段)(?!.*(?:complete|done|完成))/i;

/**
 * The plan's own next steps, unless they are out of date: the first names finished work, or they close one round of
 * work and a later round is under way below them.
 */
function statedSteps(statements: Statements, phases: Phase[], boxes: Todo[]): Todo[] {
  const listed = statements.nextSteps();
  const steps = listed.filter(isReady);
  const [first] = steps;
  if (!first || saysNothingIsNext(first.text)) return [];
  const below = boxes.filter(({ line }) => line > (listed.at(-1) as Todo).line);
  if (boxes.some((box) => isDone(box) && box.line < first.line) && below.some(isDone) && below.some(isReady)) return [];
  const text = first.text.slice(0, 300);
  const number = STARTS_PHASE.test(text) && phaseNumber(text);
  const named = [
    ...phases.filter((phase) => number && phaseNumber(phase.text) === number),
    ...boxes.filter((box) => comparable(box.text) === comparable(text)),
  ];
  return named.length && !named.some(isLeft) ? [] : steps;
}

const WAITS = /\b(?:awaiting|waiting (?:for|on)|esperando|warte[nt] auf)\b|等待|بانتظار/i;

/** A line such as "Phase 2 is done, waiting for approval" or "Phase 3 (blocked)" comes before the phase's steps. */
function statedWait(lines: Fact[], phases: Phase[], current: Phase): Fact | undefined {
  const [own, previous] = [current, phases[phases.indexOf(current) - 1]].map((phase) => phaseNumber(phase?.text ?? ''));
  const isBegun = current.state === 'doing' || current.todos.some(isDone);
  return lines.find(({ text }) => {
    const number = phaseNumber(text);
    if (number === own && saysBlocked(text)) return true;
    return !isBegun && WAITS.test(text) && [undefined, own, previous].includes(number);
  });
}

/** The phase's first open step. Where the plan names a part, as in "Phase 2.3", the search starts at its heading. */
function stepIn(document: Document, phase: Phase, named: Fact | undefined): Fact {
  const number = named && phaseNumber(named.text);
  const isPart = number?.startsWith(`${phaseNumber(phase.text)}.`);
  const part = isPart ? sectionsOf(document).find(({ title }) => phaseNumber(title) === number) : undefined;
  const later = part ? phase.todos.filter(({ line }) => line > document.lineNumber(part.heading.start)) : [];
  return firstReady(later) ?? firstReady(phase.todos) ?? withRemark(phase);
}

/** For a step outside the phases: the author's own heading above it, such as that of a follow-up. */
function headingAbove(document: Document, { sections }: Statements, step: Fact | undefined): Fact | undefined {
  const above = step && sections.findLast(({ heading }) => document.lineNumber(heading.start) < step.line);
  return above && !above.topic && above.heading.level > 1
    ? factAt(document, above.heading.start, above.title)
    : undefined;
}

/** The current phase's come first, and a finished phase's last. */
function inOrderOfNeed(todos: Todo[], phases: Phase[], current: Phase | undefined): Todo[] {
  const rankOf = (phase: Phase): number => (phase === current ? -1 : Number(phase.state === 'done'));
  const ranks = new Map(phases.flatMap((phase) => phase.todos.map(({ line }) => [line, rankOf(phase)])));
  const once = new Map(todos.map((todo) => [todo.line, todo]));
  return [...once.values()].sort((a, b) => (ranks.get(a.line) ?? 0) - (ranks.get(b.line) ?? 0) || a.line - b.line);
}

export function readPlan(document: Document): Plan {
  const items = itemsIn(document, document);
  const boxes = checkboxesIn(document, items).filter((box) => !isUnfilled(box));
  const phases = phasesOf(document, items, boxes);
  const statements = new Statements(document, phases);
  const holders = statements.severalPlans();
  if (holders) return manyPlans(document, holders, phases, boxes);

  const written = statements.goal();
  const goal = written && !isUnfilled(written) ? written : undefined;
  const isUntouched = ![...boxes, ...phases].some(isDone);
  if (isUntouched && (written ? !goal : !items.length && !phases.length)) return emptyPlan('unfilled');

  const phaseLines = new Set(phases.flatMap((phase) => [phase, ...phase.todos].map(({ line }) => line)));
  const numbers = new Set(phases.map(({ text }) => phaseNumber(text)));
  // A checklist of the phases themselves has been read with them.
  const outside = boxes.filter(
    ({ line, text }) => !phaseLines.has(line) && !(isPhaseTitle(text) && numbers.has(phaseNumber(text))),
  );
  const { asides, inDoubt } = asidesIn(statements, outside, phases);
  const isStep = (box: Todo): boolean => !asides.has(box);
  const loose = [...outside.filter(isStep), ...statements.remaining()];
  const named = statements.currentPhase();
  const said = statements.status();
  // An older template has no section for it, and says "Currently in Phase 2" as its status.
  const current = currentOf(phases, named ?? said.find(({ text }) => statedStatus(text)?.meaning === 'doing'));
  const stated = statedSteps(statements, phases, boxes.filter(isStep));
  const wait = current && statedWait(named ? [named, ...said] : said, phases, current);
  // "Phase 3 (blocked)" gives a status, and nothing to do or to wait for.
  const awaited = wait && statedStatus(wait.text.split(/[(（[—–]| - /).at(-1))?.remark !== '' ? wait : undefined;
  const next = firstReady(stated) ?? awaited ?? (current ? stepIn(document, current, named) : firstReady(loose));
  const { status, warnings } = statusOf(statements, { phases, loose, current, stated, wait, inDoubt });
  // A phase that is closed or put off outranks its empty boxes, which are quoted under its name.
  for (const phase of phases.filter((phase) => phase !== current && (isDone(phase) || phase.stated === 'paused')))
    for (const box of phase.todos.filter(isLeft))
      asides.set(box, `${isDone(phase) ? 'Closed' : 'Put off'}: ${phase.text}`);
  const todos = [
    ...(stated.length > 1 ? stated : []),
    ...phases.flatMap(({ asTodo }) => asTodo ?? []),
    ...boxes.filter((box) => phaseLines.has(box.line) && isStep(box)),
    ...loose,
    ...(status === 'completed' ? asides.keys() : []),
  ];
  return {
    status,
    goal,
    phase: current ? withRemark(current) : (headingAbove(document, statements, next) ?? named),
    next: status === 'completed' || status === 'cancelled' ? undefined : next,
    todos: inOrderOfNeed(todos, phases, current),
    warnings: [...warnings, ...phaseContradictions(phases, wait ? undefined : named, current)],
    notes: () => notesOn(document, statements, { goal, phases, current, asides }),
    statements,
  };
}
