// A plan's status: what it says of itself, else what its steps show, and where the two disagree.

import { clip, count } from '../../base/plain.ts';
import { isDone, isLeft, isReady } from '../../markdown/step-lists.ts';
import { saysAllIsDone, saysNothingIsNext, statusInText } from '../../markdown/step-status.ts';
import { bareStatus, statedStatus, taskStatusOf } from '../../task/status.ts';
import type { Fact, Status, Todo } from '../../task/task.ts';
import { hasCue, hasVerdict, isOrder, stemsOf } from '../cues.ts';
import {
  doubtFrom,
  type Halt,
  haltIn,
  isHaltWord,
  looksAhead,
  opensWithHalt,
  overrules,
  saying,
  stillBlocks,
  stopsWork,
} from '../open-work.ts';
import { hasMovedOn, overtaking, reopening, reportOn } from '../overtaken.ts';
import type { Update } from '../updates.ts';
import { isPhaseTitle, type Phase, phaseNumber } from './phases.ts';
import { names, WAITS } from './position.ts';
import { isUnfilled, type Statements } from './statements.ts';

/** What a plan's status is judged by, apart from its own status line. */
interface Evidence {
  phases: Phase[];
  /** The checkboxes that belong to no phase. */
  loose: Todo[];
  current?: Phase;
  inPhase: Todo[];
  /** The plan's own next steps. */
  stated: Todo[];
  halts: (Halt & { at: Fact })[];
  /** There are unticked items that may or may not be work. */
  inDoubt: boolean;
  /** The newest lines of the progress log. */
  logged: Fact[];
}

/** The wait in "Phase 4 - waiting on finance", from a line that says nothing else. */
function onlyWait(text: string): string | undefined {
  const clauses = text.slice(0, 300).split(/[(（[—–，；。]|[,;.] | - /);
  const [clause = '', ...rest] = isPhaseTitle(text) ? clauses.slice(1) : clauses;
  return !rest.length && hasCue(clause, 'waits') && WAITS.test(clause) ? clause : undefined;
}

/** A wait is a halt where a blocker speaks of the same thing. */
function waitIn(text: string, statements: Statements): Halt | undefined {
  const clause = onlyWait(text);
  if (!clause) return undefined;
  const awaited = stemsOf(clause.replace(WAITS, ''));
  const isListed = statements
    .blockers()
    .some((blocker) => stillBlocks(blocker) && stemsOf(blocker.text).some((stem) => awaited.includes(stem)));
  return isListed ? { status: 'blocked', clause, hasReason: true } : undefined;
}

/** The lines that call the whole plan, or its current phase, blocked or paused. */
export function haltsOf(statements: Statements, current: Phase | undefined): Evidence['halts'] {
  const own = current && saying(current, current.remark ?? current.text);
  return [statements.status()[0], statements.currentPhase(), own].flatMap((at) => {
    const halt = at && (haltIn(at.text) ?? waitIn(at.text, statements));
    if (!halt || halt.status === 'cancelled') return [];
    const number = phaseNumber(halt.clause) ?? (isPhaseTitle(at.text) ? phaseNumber(at.text) : undefined);
    return !number || number === phaseNumber(current?.text ?? '') ? [{ ...halt, at }] : [];
  });
}

const statusIn = ({ text }: Fact): Status | undefined =>
  saysAllIsDone(text)
    ? 'completed'
    : (taskStatusOf(text) ?? (/in.progress\W*$/i.test(text.slice(-20)) ? 'active' : undefined));

/** From its status, or from a current phase such as "Complete". Beside a line of open work, "Done" heads a list. */
function ownStatus(statements: Statements): { status: Status; at: Fact } | undefined {
  const lines = statements.status();
  const at = lines[0] ?? statements.currentPhase();
  const status = at && statusIn(at);
  if (!status || (status === 'active' && !lines.length)) return undefined;
  // A phase may be called "Paused subscriptions".
  if (!lines.length && (status === 'paused' || status === 'blocked') && !haltIn(at.text)) return undefined;
  return status === 'completed' && lines.some((line) => statusIn(line) === 'active') ? undefined : { status, at };
}

function inferredStatus({ phases, loose, current, inPhase, stated, halts, inDoubt }: Evidence): Status {
  const steps = [...phases, ...loose];
  const left = steps.filter(isLeft);
  if (current?.stated === 'blocked' || current?.stated === 'paused') return current.stated;
  if (halts[0]) return halts[0].status;
  if (!stated.length && inPhase.some(isLeft) && !inPhase.some(isReady)) return 'blocked';
  if (stated.length || current || left.some(isReady)) return 'active';
  if (inDoubt || !steps.length || left.some(({ state }) => !state)) return 'unknown';
  if (left.length) return phases.some((phase) => phase.stated === 'paused') ? 'paused' : 'blocked';
  const givenUp = phases.filter(({ stated, statedAs = '' }) => stated === 'cancelled' && !hasCue(statedAs, 'needless'));
  const isMostlyCancelled = givenUp.length > phases.length / 2;
  return steps.some(isDone) && !isMostlyCancelled ? 'completed' : 'cancelled';
}

/** Whether anything that was not read as a step hints at more work. Then ticks alone do not complete the plan. */
function hintsAtWork(statements: Statements): boolean {
  const titles = statements.sections.filter(({ topic, isAside, heading }) => !topic && !isAside && heading.level > 1);
  const said = statements.status().concat(statements.currentPhase() ?? []);
  const [next] = statements.nextSteps();
  return (
    statements.blockers().some(stillBlocks) ||
    (!!next && isReady(next) && !saysNothingIsNext(next.text)) ||
    titles.some((section) => hasCue(section.title, 'ahead') && !statements.saysNone(section)) ||
    said.some(({ text }) => looksAhead(text) && !statusInText(text).meaning) ||
    statements.unread().some(({ text }) => hasCue(text, 'unfinished'))
  );
}

/** Anything longer is a report on the work. */
const LONGEST_STATUS_BYTES = 30;

const isStrange = ({ text }: Fact, phases: Phase[]): boolean =>
  Buffer.byteLength(text) < LONGEST_STATUS_BYTES &&
  !(statedStatus(text) || /[\d:：]/.test(text) || hasCue(text, 'underWay') || looksAhead(text)) &&
  !phases.some((phase) => phase.text.includes(text));

/** "Nixed" tells what became of the work. "QA" and "Debugging" name a part of it. */
const PARTICIPLE = /(?:[^e]ed|[ai]do|\b(?:ab|auf|ein)?ge\w{3,}(?:t|en))\W*$|^(?:已|تم )/i;

/** A "Current Phase" that calls its phase off, or names none and either tells of a stop or is not understood. */
function disowns(named: Fact, { phases, loose, current }: Evidence): boolean {
  const { text } = named;
  if (phaseNumber(text)) {
    const meaning = statusInText(text, true).meaning ?? bareStatus(text.replace(/^\D*\d+/, ''));
    const isOnlyPhase = text.match(/\d+/g)?.filter((number) => number.length < 3).length === 1;
    return meaning === 'cancelled' && isOnlyPhase && !!current && names(named, current) && !current.text.includes(text);
  }
  if (isUnfilled(named) || phases.some((phase) => names(named, phase))) return false;
  const stems = stemsOf(text);
  const steps = [...phases, ...(current?.todos ?? []), ...loose].slice(0, 200);
  const isAboutStep = steps.some((step) => stemsOf(step.text).some((stem) => stems.includes(stem)));
  const [opening = ''] = text.split(/[,;.:] | - |[—–(（。；，：،]/);
  if (hasVerdict(opening, 'stopped') && !isOrder(opening) && !haltIn(text)) return true;
  const mayBeStatus = text.split(' ').length < 3 && PARTICIPLE.test(text);
  return !!current && !isAboutStep && mayBeStatus && isStrange(named, phases);
}

/** "Migration status" or "Decision". German joins the two words. */
const mayBeOfWhole = (label: string): boolean =>
  (hasCue(label, 'verdict') || label.endsWith('status')) && !hasCue(label, 'ofPart') && !phaseNumber(label);

/** A line in plain sight that calls the work off. A pause is no news in a plan that is known to be halted. */
function stopIn(statements: Statements, steps: Evidence, isHalted: boolean): Fact | undefined {
  const named = statements.currentPhase();
  const labelled = statements
    .labelledHalts()
    .filter(({ label, value }) => haltIn(value)?.status === 'cancelled' && mayBeOfWhole(label));
  return [
    ...[...statements.prominent(), ...(named ? [named] : [])].filter(stopsWork),
    ...labelled,
    ...(isHalted ? [] : statements.prominent().filter(opensWithHalt)),
    ...(named && !isHalted && disowns(named, steps) ? [named] : []),
  ].find(({ text }) => !(isHalted && hasCue(text, 'pause')));
}

/** A line that speaks against the open steps: a status that is not understood, a closing report, a later log. */
function objectionTo(statements: Statements, { phases, current, logged: log }: Evidence): Fact | undefined {
  const [said] = statements.status();
  if (said && (isStrange(said, phases) || (hasCue(said.text, 'stopped') && !statedStatus(said.text)))) return said;
  const number = current && phaseNumber(current.text);
  const endsPhase = ({ text }: Fact): boolean =>
    !!number && isPhaseTitle(text) && phaseNumber(text) === number && saysPhaseIsDone(text);
  const report = statements.factsAbout('outcome').find(({ line }) => current && line > current.line);
  // A line on work in hand, or on the current phase, outdates those before it.
  const inHandAt = log.findLastIndex(({ text }) => statusInText(text).meaning === 'doing');
  const latest = log.slice(
    Math.max(
      inHandAt + 1,
      log.findLastIndex(({ text }) => !!number && phaseNumber(text) === number),
    ),
  );
  return statements.unread().find(overrules) ?? report ?? latest.find(overrules) ?? log.find(endsPhase);
}

const saysPhaseIsDone = (text: string): boolean =>
  statusInText(text).meaning === 'done' || taskStatusOf(text.replace(/^\D*\d+ ?(?:is )?/, '')) === 'completed';

interface Verdict {
  status: Status;
  warning?: Fact;
  /** The plan contradicts itself so that none of its steps can be asserted. */
  isInDoubt?: boolean;
}

const doubting = (fact: Fact, objection?: string): Verdict => ({
  status: 'unknown',
  warning: doubtFrom(fact, objection),
  isInDoubt: true,
});

const mayBeHeldUp = (fact: Fact): Verdict => ({
  status: 'unknown',
  warning: doubtFrom(fact, 'so the work may be held up'),
});

export function statusOf(statements: Statements, steps: Evidence): Verdict {
  const inferred = inferredStatus(steps);
  const own = ownStatus(statements);
  if (own?.status === 'completed') {
    if (steps.current?.stated === 'doing') return doubting(own.at, 'but a phase is marked as in progress');
    // The word may be about the writing of the plan.
    const all = [...steps.phases.flatMap((phase) => [phase, ...phase.todos]), ...steps.loose];
    if (all.some(isReady) && all.every(isLeft)) return doubting(own.at, 'but no step is marked as done');
    if (statements.wasReopened()) return doubting(own.at, 'but a dated entry below has steps under way');
  }
  const status = own && own.status !== 'active' ? own.status : inferred;
  const isOver = status === 'completed' || status === 'cancelled';
  const stop = isOver ? undefined : stopIn(statements, steps, status === 'blocked' || status === 'paused');
  if (stop) return doubting(stop);
  if (own && own.status !== 'active') return { status: own.status };
  if (inferred === 'completed') {
    const warning = own && doubtFrom(own.at, 'but every step is marked as done');
    const isOpen = own && looksAhead(own.at.text.replace(/in.progress/i, ''));
    return { status: isOpen ? 'active' : own || hintsAtWork(statements) ? 'unknown' : inferred, warning };
  }
  const objection = steps.halts.length ? undefined : objectionTo(statements, steps);
  if (objection) return doubting(objection);
  // A wait may or may not block the work.
  const named = statements.currentPhase();
  const isOfCurrent = named && steps.current?.state === 'doing' && names(named, steps.current);
  if (inferred === 'active' && hasCue(own?.at.text ?? '', 'waits')) return { status: 'unknown' };
  if (inferred === 'active' && isOfCurrent && onlyWait(named.text)) return mayBeHeldUp(named);
  return { status: own && inferred === 'unknown' ? 'active' : inferred };
}

/** What was written after the steps. */
interface Later {
  /** The dated entries of the plan, and those of its log. */
  diaries: Update[][];
  logged: Fact[];
  /** Says that the log was written a day or more after the plan. */
  outlasted?: Fact;
  /** The title of the current phase. */
  phase?: string;
}

/** A plan is in doubt where its entries have gone past its steps, or end on a halt. */
export function afterUpdates(verdict: Verdict, next: Fact | undefined, steps: Todo[], later: Later): Verdict {
  const { diaries, logged, outlasted, phase } = later;
  const isOver = verdict.status === 'completed';
  if (verdict.isInDoubt || verdict.status === 'cancelled' || !(isOver || next)) return verdict;
  const position = next && {
    next,
    lastDone: steps
      .filter(isDone)
      .sort((a, b) => a.line - b.line)
      .at(-1),
    left: steps.filter(isLeft),
    isHalted: verdict.status === 'blocked' || verdict.status === 'paused',
  };
  const objections = diaries.map((diary) => (isOver || !position ? reopening(diary) : overtaking(diary, position)));
  const objection = objections.find(Boolean) ?? (isOver ? undefined : reportOn(next as Fact, logged));
  if (objection) return doubting(objection);
  if (outlasted && position && !isOver && hasMovedOn(diaries[1] ?? [], logged, position, phase))
    return { status: 'unknown', warning: outlasted, isInDoubt: true };
  const isHalt = (fact: Fact): boolean =>
    isHaltWord(haltIn(fact.text.replace(/^[\d\W]*\d\W+/, ''))?.clause ?? '') && stillBlocks(fact);
  const lastLines = verdict.status === 'active' ? [diaries[0]?.at(-1)?.facts.at(-1), logged.at(-1)] : [];
  const halt = lastLines.find((last) => last && isHalt(last));
  return halt ? mayBeHeldUp(halt) : verdict;
}

export function phaseContradictions(phases: Phase[], named: Fact | undefined, current: Phase | undefined): Fact[] {
  const warnings = phases.flatMap((phase) => {
    const open = phase.state === 'done' ? phase.todos.filter(isLeft).length : 0;
    const text = `"${clip(phase.text, 60)}" is marked complete but has ${count(open, 'unticked item')}.`;
    return open ? [saying(phase, text)] : [];
  });
  if (!named || !current || statusInText(named.text).meaning === 'done') return warnings;
  const [said, found] = [phaseNumber(named.text), phaseNumber(current.text)];
  if (!said || !found || `${said}.`.startsWith(`${found}.`)) return warnings;
  const text = `The current phase is given as "${clip(named.text, 60)}", but the phases' own statuses point to "${clip(current.text, 60)}".`;
  return [saying(named, text), ...warnings];
}
