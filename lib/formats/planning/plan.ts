import { parseDate } from '../../base/dates.ts';
import { type Document, type Span, within } from '../../files/document.ts';
import { fieldOf, itemsIn } from '../../markdown/items.ts';
import { factAt, joinFacts, type Section, sectionsOf } from '../../markdown/sections.ts';
import { firstReady, isDone, isLeft } from '../../markdown/step-lists.ts';
import { statusInText } from '../../markdown/step-status.ts';
import { without } from '../../markdown/withhold.ts';
import { statedStatus } from '../../task/status.ts';
import type { Fact, Status, Todo } from '../../task/task.ts';
import { stillBlocks } from '../open-work.ts';
import { type Topic, topicOf } from '../topics.ts';
import { type Update, updatesIn } from '../updates.ts';
import { asidesIn } from './asides.ts';
import { type Checkbox, checkboxesIn } from './checkboxes.ts';
import { lastLogged, loggedUpdates, outlasting } from './logs.ts';
import { isPhaseTitle, type Phase, phaseNumber, phasesOf, withRemark } from './phases.ts';
import { currentOf, firstStep, pausedPhase, statedSteps, statedWait, stepIn } from './position.ts';
import { notesOn } from './remarks.ts';
import { afterUpdates, haltsOf, phaseContradictions, statusOf } from './standing.ts';
import { isUnfilled, Statements } from './statements.ts';
import { asTodo, drawnSteps, inOrderOfNeed } from './todos.ts';

export interface Plan {
  status: Status;
  goal?: Fact;
  phase?: Fact;
  next?: Fact;
  todos: Todo[];
  /** Where the plan contradicts itself or leaves the reader to choose. */
  warnings: Fact[];
  notes(): Fact[];
  /** The entries that were added to the plan, and those of its log. */
  diaries?: Update[][];
  /** Those that are settled too. */
  blockers(): Fact[];
  statements?: Statements;
}

export const emptyPlan = (status: Status): Plan => ({
  status,
  todos: [],
  warnings: [],
  notes: () => [],
  blockers: () => [],
});

const CURRENT_TITLE = /^\W*(?:current|active)\b|[([](?:current|active)[)\]]|^[当當]前/i;

/**
 * A file that has served one task after another is read only if it shows which is current: by a title, or because
 * the only one with work left has the latest date or is in progress.
 */
function manyPlans(document: Document, holders: Section[], phases: Phase[], boxes: Checkbox[]): Plan {
  const planIn = ({ heading, body }: Section): Plan =>
    readPlan(
      without(document, [
        { start: 0, end: heading.start },
        { start: body.end, end: document.end },
      ]),
    );
  const doing = [...phases, ...boxes].filter(({ state }) => state === 'doing').sort((a, b) => a.start - b.start);
  const unfinished = holders.filter(({ body }) => [...within(boxes, body), ...within(doing, body)].some(isLeft));
  const underWay = unfinished.filter(({ title }) => statusInText(title).meaning === 'doing');
  const titled = new Set([...holders.filter(({ title }) => CURRENT_TITLE.test(title)), ...underWay]);
  const isDated = holders.every(({ title }) => parseDate(title));
  const byAge = holders.toSorted((a, b) => Number(parseDate(a.title)) - Number(parseDate(b.title)));
  const [current, rival] = titled.size ? titled : unfinished;
  const plan = current && !rival && holders.length > 1 ? planIn(current) : undefined;
  const isSaidToBe = plan?.statements?.status().some(({ text }) => statedStatus(text)?.meaning === 'doing');
  if (plan && (titled.size || doing.length || isSaidToBe || (plan.goal && isDated && current === byAge.at(-1))))
    return plan;
  const isFinished = boxes.length > 0 && !phases.some(isLeft);
  const status = boxes.some(isLeft) ? 'active' : isFinished ? 'completed' : 'unknown';
  const latest = status === 'completed' && holders.length > 1 ? byAge.slice(isDated ? -1 : -3).reverse() : [];
  const text = 'This file holds several goals and does not say which is current. Unticked items may be long finished.';
  return {
    ...emptyPlan(status),
    goal: joinFacts(latest.flatMap((holder) => planIn(holder).goal ?? [])),
    todos: boxes,
    warnings: [factAt(document, holders[0]?.heading.start ?? 0, text)],
    notes: () =>
      holders.flatMap(({ heading, title, body }) => {
        const open = within(boxes, body).filter(isLeft).length;
        return open ? [factAt(document, heading.start, `${open} unticked under: ${title}`)] : [];
      }),
  };
}

/** For a step outside the phases: the author's own heading above it, such as that of a follow-up. */
function headingAbove(document: Document, { sections }: Statements, step: Fact | undefined): Fact | undefined {
  const above = step && sections.findLast(({ heading }) => document.lineNumber(heading.start) < step.line);
  return above && !above.topic && above.heading.level > 1
    ? factAt(document, above.heading.start, above.title)
    : undefined;
}

function fieldsIn(document: Document, span: Span | undefined, topic: Topic): Fact[] {
  return (span ? itemsIn(document, span) : []).flatMap((item) => {
    const field = fieldOf(item);
    return field?.value && topicOf(field.name) === topic ? [factAt(document, item.start, field.value)] : [];
  });
}

/** Where a file holds "Task 1", "Task 2" and so on, the goal of the one that the next step is in. */
function goalOfTask(document: Document, next: Fact | undefined): Fact | undefined {
  const above = next && sectionsOf(document).findLast(({ heading }) => document.lineNumber(heading.start) <= next.line);
  return above && /^task \d/i.test(above.title) ? fieldsIn(document, above.body, 'goal')[0] : undefined;
}

/** `log` is the progress log, unless it is older than the plan. */
export function readPlan(document: Document, log?: Document): Plan {
  const items = itemsIn(document, document);
  const allBoxes = checkboxesIn(document, items);
  const boxes = allBoxes.filter((box) => !isUnfilled(box));
  const headed = phasesOf(document, items, boxes);
  // The real plan may have been written below a template that was left as it came.
  const isTemplate = headed.every(
    (phase) => !phase.isItem && !phase.todos.length && within(allBoxes, phase).length > 0,
  );
  const phases = isTemplate && boxes.some(isDone) ? [] : headed;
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
  const own = boxes.filter(
    ({ line, text }) => phaseLines.has(line) || !(isPhaseTitle(text) && numbers.has(phaseNumber(text))),
  );
  const remaining = statements.remaining();
  const named = statements.currentPhase();
  const said = statements.status();
  const told = named ? [named, ...said] : said;
  // An older template has no section for it, and says "Currently in Phase 2" as its status.
  const inHand = named ?? said.find(({ text }) => statedStatus(text)?.meaning === 'doing');
  const logged = lastLogged(log);
  const current = (!named && pausedPhase(phases, statements, logged)) || currentOf(phases, inHand);
  const { asides, inDoubt } = asidesIn(document, own, { phases, current, hasOtherSteps: remaining.length > 0 });
  const isStep = (box: Todo): boolean => !asides.has(box);
  const steps = own.filter(isStep);
  const loose = [...steps.filter(({ line }) => !phaseLines.has(line)), ...remaining];
  const stated = statedSteps(statements, phases, boxes.filter(isStep));
  const wait = current && statedWait(told, phases, current);
  const inPhase = current?.todos.filter(isStep) ?? [];
  // Phases without steps of their own may have them in one list, whose ticks then show that it is in use.
  const isListInUse = !current || (!current.todos.length && current.state === 'doing' && loose.some(isDone));
  const listed = isListInUse ? firstStep(loose) : undefined;
  const halts = haltsOf(statements, current);
  const evidence = { phases, loose, current, inPhase, stated, halts, inDoubt, logged };
  const stood = statusOf(statements, evidence);
  // In a blocked plan, the steps after the blocked one may depend on it.
  const first = [...inPhase, ...loose].find(isLeft);
  const stuck = stood.status === 'blocked' && first?.state === 'blocked' ? first : undefined;
  const next =
    firstReady(stated) ?? wait ?? stuck ?? listed ?? (current && stepIn(document, current, inPhase, told, logged));
  const updates = updatesIn(document, Math.max(next?.line ?? 0, phases.at(-1)?.line ?? 0));
  const diaries = [updates, loggedUpdates(log)];
  const all = [...phases.flatMap(asTodo), ...steps, ...remaining];
  const outlasted = outlasting(log, document);
  const later = { diaries, logged, outlasted, phase: current?.text };
  const { status, warning, isInDoubt } = afterUpdates(stood, next, all, later);
  // The one line on a completed plan says what its finished phases left unticked.
  const leftOver =
    status === 'completed' ? phases.filter(isDone).flatMap(({ todos }) => todos.filter((box) => !box.setAsideBy)) : [];
  const ofPhases = phases.flatMap((phase) => [...asTodo(phase), ...drawnSteps(document, items, phase)]);
  const todos = [...(stated.length > 1 ? stated : []), ...ofPhases, ...steps, ...remaining, ...leftOver];
  if (isInDoubt) for (const todo of todos) asides.set(todo, 'Perhaps out of date');
  const isVoid = isInDoubt || status === 'cancelled';
  const blockers = (): Fact[] => {
    const spelledOut = [...statements.blockers(), ...fieldsIn(document, current, 'blockers')];
    const reasons = halts.filter((halt) => status === 'blocked' && halt.status === status && halt.hasReason);
    const elsewhere = phases.filter(
      (phase) => phase !== current && phase.stated === 'blocked' && phase.remark && phase.todos.some(isLeft),
    );
    // A status that says "blocked" only repeats a blocker that is spelled out.
    const repeats = spelledOut.some(stillBlocks) ? [] : [...reasons.map(({ at }) => at), ...(stuck ? [stuck] : [])];
    return [...spelledOut, ...repeats, ...(isVoid ? [] : elsewhere.map(withRemark))];
  };
  return {
    status,
    goal: goal ?? goalOfTask(document, next),
    phase: isVoid ? undefined : current ? withRemark(current) : (headingAbove(document, statements, next) ?? named),
    next: isVoid || status === 'completed' ? undefined : next,
    todos: inOrderOfNeed(isVoid ? todos.filter(isDone) : todos, phases, current),
    warnings: [
      ...[warning, next && !isVoid && status !== 'completed' && outlasted].filter((fact) => !!fact),
      ...phaseContradictions(phases, wait ? undefined : named, current),
    ],
    notes: () => notesOn(document, statements, { goal, phases, current, asides }),
    diaries,
    blockers,
    statements,
  };
}
