import { comparable } from '../../base/plain.ts';
import type { Document } from '../../files/document.ts';
import { itemsIn } from '../../markdown/items.ts';
import { factAt, type Section } from '../../markdown/sections.ts';
import { firstReady, isLeft, isReady } from '../../markdown/step-lists.ts';
import { saysNothingIsNext } from '../../markdown/step-status.ts';
import { without } from '../../markdown/withhold.ts';
import { statedStatus } from '../../task/status.ts';
import type { Fact, Status, Todo } from '../../task/task.ts';
import { type Checkbox, checkboxesIn, within } from './checkboxes.ts';
import { isPhaseTitle, type Phase, phaseNumber, phasesOf } from './phases.ts';
import { notesOn, withRemark } from './remarks.ts';
import { phaseContradictions, statusOf } from './standing.ts';
import { isUnfilled, Statements } from './statements.ts';
import { isAside, isCheck } from './topics.ts';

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

const CURRENT_TITLE = /^\W*(?:current|active)\b|[([](?:current|active)[)\]]|^[当當]前/i;

/** A file that has served one task after another is read only if it says which is current. */
function manyPlans(document: Document, holders: Section[], phases: Phase[], boxes: Checkbox[]): Plan {
  const [current, rival] = holders.filter(({ title }) => CURRENT_TITLE.test(title));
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
  const isWaiting = ({ state, stated }: Phase): boolean => !!state && state !== 'dropped' && stated !== 'paused';
  const later = phases.slice(phases.findLastIndex(({ state }) => state === 'done') + 1);
  return doing ?? left.find(({ stated }) => stated === 'blocked') ?? later.find(isWaiting) ?? left.find(isWaiting);
}

const STARTS_PHASE =
  /^\W*(?:start|begin|continue|proceed|execute|run|phase|开始|開始|进入|继续|执行|阶段)(?!.*(?:complete|done|完成))/i;

/** The plan's own next steps, unless the first names a finished phase or a ticked item: then they are out of date. */
function statedSteps(statements: Statements, phases: Phase[], boxes: Todo[]): Todo[] {
  const steps = statements.nextSteps().filter(isReady);
  const text = steps[0]?.text.slice(0, 300);
  if (!text || saysNothingIsNext(text)) return [];
  const number = STARTS_PHASE.test(text) && phaseNumber(text);
  const named = [
    ...phases.filter((phase) => number && phaseNumber(phase.text) === number),
    ...boxes.filter((box) => comparable(box.text) === comparable(text)),
  ];
  return named.length && !named.some(isLeft) ? [] : steps;
}

/** The checkboxes outside the phases that are criteria, questions or ideas, each with the title that says so. */
function asidesIn({ sections }: Statements, boxes: Checkbox[], hasPhases: boolean): Map<Todo, string> {
  const asides = sections.filter(
    ({ title, heading }) => heading.level > 1 && (isAside(title) || (hasPhases && isCheck(title))),
  );
  return new Map(asides.flatMap(({ title, body }) => within(boxes, body).map((box): [Todo, string] => [box, title])));
}

/** For a step outside the phases: the author's own heading above it, such as that of a follow-up. */
function headingAbove(document: Document, { sections }: Statements, step: Fact | undefined): Fact | undefined {
  const above = step && sections.findLast(({ heading }) => document.lineNumber(heading.start) < step.line);
  return above && !above.topic && above.heading.level > 1
    ? factAt(document, above.heading.start, above.title)
    : undefined;
}

/** The current phase's come first. What a finished phase left unticked is the least likely to be wanted. */
function inOrderOfNeed(todos: Todo[], phases: Phase[], current: Phase | undefined): Todo[] {
  const rankOf = (phase: Phase): number => (phase === current ? -1 : Number(phase.state === 'done'));
  const ranks = new Map(phases.flatMap((phase) => phase.todos.map(({ line }) => [line, rankOf(phase)])));
  const once = new Map(todos.map((todo) => [todo.line, todo]));
  return [...once.values()].sort((a, b) => (ranks.get(a.line) ?? 0) - (ranks.get(b.line) ?? 0) || a.line - b.line);
}

export function readPlan(document: Document): Plan {
  const items = itemsIn(document, document);
  const boxes = checkboxesIn(document, items);
  const phases = phasesOf(document, items, boxes);
  const statements = new Statements(document, phases);
  const holders = statements.severalPlans();
  if (holders) return manyPlans(document, holders, phases, boxes);

  const written = statements.goal();
  const goal = written && !isUnfilled(written) ? written : undefined;
  const isUntouched = ![...boxes, ...phases].some(({ state }) => state === 'done');
  if (isUntouched && (written ? !goal : !items.length && !phases.length)) return emptyPlan('unfilled');

  const phaseLines = new Set(phases.flatMap((phase) => [phase, ...phase.todos].map(({ line }) => line)));
  const numbers = new Set(phases.map(({ text }) => phaseNumber(text)));
  // A checklist of the phases themselves has been read with them.
  const outside = boxes.filter(
    ({ line, text }) => !phaseLines.has(line) && !(isPhaseTitle(text) && numbers.has(phaseNumber(text))),
  );
  const asides = asidesIn(
    statements,
    outside,
    phases.some(({ state }) => state),
  );
  const loose = [...outside.filter((box) => !asides.has(box)), ...statements.remaining()];
  const named = statements.currentPhase();
  // An older template has no section for it, and says "Currently in Phase 2" as its status.
  const current = currentOf(
    phases,
    named ?? statements.status().find(({ text }) => statedStatus(text)?.meaning === 'doing'),
  );
  const stated = statedSteps(statements, phases, boxes);
  const next = firstReady(stated) ?? (current ? (firstReady(current.todos) ?? withRemark(current)) : firstReady(loose));
  const { status, warnings } = statusOf(statements, { phases, loose, current, hasStatedNext: stated.length > 0 });
  const todos = [
    ...(stated.length > 1 ? stated : []),
    ...phases.flatMap(({ file, line, text, state, isListed }) =>
      isListed && state ? [{ file, line, text, state }] : [],
    ),
    ...boxes.filter(({ line }) => phaseLines.has(line)),
    ...loose,
    ...(status === 'completed' ? asides.keys() : []),
  ];
  return {
    status,
    goal,
    phase: current ? withRemark(current) : (headingAbove(document, statements, next) ?? named),
    next: status === 'completed' || status === 'cancelled' ? undefined : next,
    todos: inOrderOfNeed(todos, phases, current),
    warnings: [...warnings, ...phaseContradictions(phases, named, current)],
    notes: () => notesOn(document, statements, { goal, phases, current, asides }),
    statements,
  };
}
