// Where the work of a plan stands: its current phase, and the step that comes next.

import { comparable } from '../../base/plain.ts';
import type { Document } from '../../files/document.ts';
import { itemsIn } from '../../markdown/items.ts';
import { factsOf, sectionsOf } from '../../markdown/sections.ts';
import { firstReady, isDone, isLeft, isReady, stateShownBy, withDetails } from '../../markdown/step-lists.ts';
import { saysNothingIsNext } from '../../markdown/step-status.ts';
import { bareStatus, taskStatusOf } from '../../task/status.ts';
import type { Fact, Todo } from '../../task/task.ts';
import { hasCue, isOrder, saysTheSame } from '../cues.ts';
import { haltIn, saying, stepFrom } from '../open-work.ts';
import { type Checkbox, isStatusLine } from './checkboxes.ts';
import { follows, isPhaseTitle, type Phase, phaseNumber, withRemark } from './phases.ts';
import type { Statements } from './statements.ts';

/** The phase in progress; else the one that the plan names; else the first unfinished one after the last that is done. */
export function currentOf(phases: Phase[], named: Fact | undefined): Phase | undefined {
  const keyOf = ({ text }: Fact): string => phaseNumber(text) ?? comparable(text);
  const key = named && keyOf(named);
  // A phase is often left in progress. Unless the plan names it, it gives way once a later one is done, if all its
  // boxes are ticked or another is begun.
  const lastDone = phases.findLast(isDone);
  const beyond = phases.filter((phase) => follows(phase, lastDone));
  const hasMovedOn = beyond.some(({ state }) => state === 'doing');
  const isOvertaken = (phase: Phase): boolean =>
    phase.state === 'doing' &&
    follows(lastDone, phase) &&
    (hasMovedOn || (beyond.length > 0 && stateShownBy(phase.todos) === 'done'));
  const left = phases.filter((phase) => isLeft(phase) && (keyOf(phase) === key || !isOvertaken(phase)));
  const own = key ? left.find((phase) => keyOf(phase) === key) : undefined;
  const doing = left.find(({ state }) => state === 'doing');
  if (own && (!doing || own.state === 'doing' || (own.line > doing.line && own.todos.some(isDone)))) return own;
  const isWaiting = ({ state, stated, todos }: Phase): boolean =>
    state !== 'dropped' && (stated !== 'paused' || todos.some(isDone));
  const later = phases.slice(phases.findLastIndex(isDone) + 1);
  const first = later.find(isWaiting) ?? left.find((phase) => phase.state && phase.stated !== 'paused');
  // Nothing is known to come next where the first in line has no status that we can read.
  return doing ?? left.find(({ stated }) => stated === 'blocked') ?? (first?.state && first);
}

/** The paused phase at which the work stopped. One that is deferred, or that the work has gone past, was only put off. */
export function pausedPhase(phases: Phase[], statements: Statements, logged: Fact[]): Phase | undefined {
  const [status] = statements.status();
  const first = phases.find(isLeft);
  if (first?.stated !== 'paused') return undefined;
  if (status) return taskStatusOf(status.text) === 'paused' ? first : undefined;
  const isBegun = (phase: Phase): boolean => phase.state === 'doing' || isDone(phase) || phase.todos.some(isDone);
  const mayHaveGoneOn =
    !!first.remark ||
    statements.nextSteps().length > 0 ||
    phases.slice(phases.indexOf(first) + 1).some(isBegun) ||
    logged.some((line) => follows(line, first));
  return hasCue(first.statedAs ?? '', 'standstill') && !mayHaveGoneOn ? first : undefined;
}

/** Whether a line points at `phase`, by its number or its name. */
export function names({ text }: Fact, phase: Phase): boolean {
  const number = phaseNumber(text);
  const joined = (words: string): string => comparable(words).replace(/[ -]/g, '');
  return number ? number === phaseNumber(phase.text) : joined(phase.text).includes(joined(text));
}

const STARTS_PHASE =
  /^\W*(?:start|begin|continue|proceed|execute|run|phase|开始|開始|进入|继续|执行|阶段)(?!.*(?:complete|done|完成))/i;

/**
 * The plan's own next steps, unless they are out of date: the first names finished work, or they close one round of
 * work and a later round is under way below them.
 */
export function statedSteps(statements: Statements, phases: Phase[], boxes: Todo[]): Todo[] {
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
  // The template's next step stands beside its current phase, above the rest. If one was left behind, so was the other.
  const said = phaseNumber(statements.currentPhase()?.text ?? '');
  const at = said ? phases.findIndex((phase) => phaseNumber(phase.text) === said) : -1;
  const isLeftBehind =
    first.line < (phases[0]?.line ?? 0) && at >= 0 && phases.slice(at, at + 2).filter(isDone).length === 2;
  return isLeftBehind || (named.length && !named.some(isLeft)) ? [] : steps;
}

export const WAITS = /\b(?:awaiting|waiting (?:for|on)|esperando|warte[nt] auf)\b|等待|بانتظار/i;

/** A line such as "Phase 2 is done, waiting for approval" comes before the steps of a phase that is not begun. */
export function statedWait(lines: Fact[], phases: Phase[], current: Phase): Fact | undefined {
  if (current.state !== 'open' || current.todos.some(isDone)) return undefined;
  const numbers = [current, phases[phases.indexOf(current) - 1]].map((phase) => phaseNumber(phase?.text ?? ''));
  return lines.find(
    ({ text }) => WAITS.test(text) && !haltIn(text) && [undefined, ...numbers].includes(phaseNumber(text)),
  );
}

/** The first step that is ready. Where that has parts and they are begun, it is named with the first of those. */
export function firstStep(steps: (Todo | Checkbox)[]): Todo | undefined {
  const step = firstReady(steps);
  const parts = step && 'parts' in step ? step.parts.filter(({ setAsideBy }) => !setAsideBy) : [];
  const part = parts.some(({ state }) => state !== 'open') && firstStep(parts);
  return step && part ? { ...part, text: withDetails(step.text, [part]) } : step;
}

const NEXT_CLAUSE =
  /(?:^|[.;,—–] |[。；，])[*_]*(?:(?:next(?: step| up)?|下一步)[*_]*[:：]|接下[来來][:：]?)[*_ ]*(.+)/is;
const ENDS_IN_NEXT = /[.;] ([^.;]{8,200}) next\.?$/;
const AFTER_PHASE_LABEL = /(?: [—–-]|[—–，：]|:)[* ]*(.{8,})/s;

const isReport = (text: string): boolean => /^\w+ed /.test(text) || hasCue(text, 'state');

/** The last line of the log, if it says what is next, and the log is about this phase and no later one. */
function loggedNext(phase: Phase, logged: Fact[]): Fact[] {
  const [last, number] = [logged.at(-1), phaseNumber(phase.text)];
  const about = logged.findLast(({ text }) => isPhaseTitle(text));
  const isOwn = about && number && phaseNumber(about.text) === number && phase.state === 'doing';
  return isOwn && last && NEXT_CLAUSE.test(last.text.slice(0, 500)) ? [last] : [];
}

/** What is said to be in hand in a phase without checkboxes: by a mark on one of its lines, or in the plan's status. */
function inHand(document: Document, phase: Phase, told: Fact[]): Fact | undefined {
  const items = itemsIn(document, phase).filter((item) => item.start > phase.start && !isStatusLine(item));
  const lines = factsOf(document, items).map(stepFrom);
  const name = phase.text.replace(/^[^:：]*[:：]|^\d+\. /, '');
  const said = told.flatMap((fact) => {
    const text = fact.text.slice(0, 500);
    const isOwn = !!phaseNumber(text) && phaseNumber(text) === phaseNumber(phase.text);
    const isStale = Number(phaseNumber(phase.text)) - Number(phaseNumber(text)) > 1 || follows(fact, phase);
    const order = ENDS_IN_NEXT.exec(text)?.[1];
    const announced = NEXT_CLAUSE.exec(text)?.[1] ?? (order && isOrder(order) ? order : undefined);
    const whole = isOwn ? AFTER_PHASE_LABEL.exec(text)?.[1] : undefined;
    const finer = whole && !(announced && isReport(whole)) ? whole : announced;
    if (!finer || isStale || (finer !== whole && phaseNumber(finer)) || saysNothingIsNext(finer)) return [];
    return isReport(finer) || saysTheSame(finer, name) || phase.remark?.includes(finer) ? [] : [saying(fact, finer)];
  });
  // A sign such as 🔄 is a status only beside a finished line.
  return (lines.some(isDone) && lines.find(({ state, text }) => state === 'doing' && !bareStatus(text))) || said[0];
}

/**
 * The phase's first open step. Where the plan names a part, as in "Phase 2.3", the search starts at its heading.
 * `told` is the line that names the current phase, then those of the status.
 */
export function stepIn(
  document: Document,
  phase: Phase,
  steps: Todo[],
  told: Fact[],
  logged: Fact[],
): Fact | undefined {
  const number = phaseNumber(told[0]?.text ?? '');
  const isPart = number?.startsWith(`${phaseNumber(phase.text)}.`);
  const part = isPart ? sectionsOf(document).find(({ title }) => phaseNumber(title) === number) : undefined;
  const later = part ? steps.filter(({ line }) => line > document.lineNumber(part.heading.start)) : [];
  const step = firstStep(later) ?? firstStep(steps) ?? steps.find(isLeft);
  // A phase whose boxes are all ticked does not say what is left of it.
  if (step || (steps.length && !phase.remark && !phase.isItem)) return step;
  const finer = inHand(document, phase, told) ?? inHand(document, phase, loggedNext(phase, logged));
  return finer ? saying(finer, `${withRemark(phase).text} — ${finer.text}`) : withRemark(phase);
}
