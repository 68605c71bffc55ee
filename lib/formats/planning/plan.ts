import { comparable } from '../../base/plain.ts';
import type { Document } from '../../files/document.ts';
import { itemsIn } from '../../markdown/items.ts';
import { factAt, type Section, sectionsOf } from '../../markdown/sections.ts';
import { firstReady, isLeft, isReady } from '../../markdown/step-lists.ts';
import { saysNothingIsNext } from '../../markdown/step-status.ts';
import { without } from '../../markdown/withhold.ts';
import { statedStatus } from '../../task/status.ts';
import type { Fact, Status, Todo } from '../../task/task.ts';
import { saysTheSame } from '../cues.ts';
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
  if (own && (!doing || own.state === 'doing' || (own.line > doing.line && own.todos.some(isDone)))) return own;
  const isWaiting = ({ state, stated }: Phase): boolean => state !== 'dropped' && stated !== 'paused';
  const later = phases.slice(phases.findLastIndex(isDone) + 1);
  const first = later.find(isWaiting) ?? left.find((phase) => phase.state && isWaiting(phase));
  // Nothing is known to come next where the first in line has no status that we can read.
  return doing ?? left.find(({ stated }) => stated === 'blocked') ?? (first?.state && first);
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
    ...boxes.filter((box) => saysTheSame(box.text, text)),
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
function stepIn(document: Document, phase: Phase, steps: Todo[], named: Fact | undefined): Fact | undefined {
  const number = named && phaseNumber(named.text);
  const isPart = number?.startsWith(`${phaseNumber(phase.text)}.`);
  const part = isPart ? sectionsOf(document).find(({ title }) => phaseNumber(title) === number) : undefined;
  const later = part ? steps.filter(({ line }) => line > document.lineNumber(part.heading.start)) : [];
  // A phase whose boxes are all ticked does not say what is left of it.
  const whole = phase.remark || !steps.length || phase.asTodo ? withRemark(phase) : undefined;
  return firstReady(later) ?? firstReady(steps) ?? steps.find(isLeft) ?? whole;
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

export function readPlan(document: Document, logged: () => Fact[] = () => []): Plan {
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
  const remaining = statements.remaining();
  const read = new Set<Todo>(outside);
  const { asides, inDoubt } = asidesIn(
    document,
    boxes.filter((box) => read.has(box) || phaseLines.has(box.line)),
    phases,
    remaining.length > 0,
  );
  const isStep = (box: Todo): boolean => !asides.has(box);
  const loose = [...outside.filter(isStep), ...remaining];
  const named = statements.currentPhase();
  const said = statements.status();
  // An older template has no section for it, and says "Currently in Phase 2" as its status.
  const current = currentOf(phases, named ?? said.find(({ text }) => statedStatus(text)?.meaning === 'doing'));
  // A phase that is closed, put off or of a status that is not understood outranks its empty boxes.
  const isUnclear = (phase: Phase): boolean => !phase.state && phase !== current;
  for (const phase of phases) {
    const isPutOff = phase.stated === 'paused' && phase !== current;
    const fate = !isLeft(phase) ? 'Closed' : isPutOff ? 'Put off' : isUnclear(phase) ? 'Status unclear' : undefined;
    if (fate) for (const box of phase.todos.filter(isLeft)) asides.set(box, `${fate}: ${phase.text}`);
  }
  // The template's next step stands beside its current phase, above the rest. If one was left behind, so was the other.
  const namedAt = phases.findIndex(
    ({ text }) => named && phaseNumber(text) && phaseNumber(text) === phaseNumber(named.text),
  );
  const isHeadStale = namedAt >= 0 && phases.slice(namedAt, namedAt + 2).filter(isDone).length === 2;
  const listed = statedSteps(statements, phases, boxes.filter(isStep));
  const stated = listed.filter(({ line }) => !isHeadStale || line > (phases[0] as Phase).line);
  const wait = current && statedWait(named ? [named, ...said] : said, phases, current);
  // "Phase 3 (blocked)" gives a status, and nothing to do or to wait for.
  const awaited = wait && statedStatus(wait.text.split(/[(（[—–]| - /).at(-1))?.remark !== '' ? wait : undefined;
  const inPhase = current && stepIn(document, current, current.todos.filter(isStep), named);
  const next = firstReady(stated) ?? awaited ?? (current ? inPhase : firstReady(loose));
  const { status, warnings, doubt } = statusOf(statements, {
    phases,
    loose,
    current,
    stated,
    wait,
    inDoubt: inDoubt || stated.length < listed.length,
    logged,
  });
  const todos = [
    ...(stated.length > 1 ? stated : []),
    ...phases.flatMap(({ asTodo }) => asTodo ?? []),
    ...boxes.filter((box) => phaseLines.has(box.line) && isStep(box)),
    ...loose,
    ...(status === 'completed'
      ? phases.filter(isDone).flatMap((phase) => phase.todos.filter((box) => !box.setAsideBy))
      : []),
  ];
  if (doubt) for (const todo of todos) asides.set(todo, 'Perhaps out of date');
  const isOver = doubt || status === 'completed' || status === 'cancelled';
  return {
    status,
    goal,
    phase: doubt ? undefined : current ? withRemark(current) : (headingAbove(document, statements, next) ?? named),
    next: isOver ? undefined : next,
    todos: inOrderOfNeed(doubt || status === 'cancelled' ? todos.filter(isDone) : todos, phases, current),
    warnings: [...(doubt ? [doubt] : warnings), ...phaseContradictions(phases, wait ? undefined : named, current)],
    notes: () => notesOn(document, statements, { goal, phases, current, asides }),
    statements,
  };
}
