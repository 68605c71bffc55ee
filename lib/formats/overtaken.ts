// Authors often log their work and leave the steps as they were. Each rule here gives the entry that shows it.

import { parseDate } from '../base/dates.ts';
import type { Fact } from '../task/task.ts';
import { hasCue, stemsOf } from './cues.ts';
import { isSoonAfter } from './days.ts';
import { haltIn, looksAhead, overrules, stillBlocks } from './open-work.ts';
import { phaseLabelsIn, phaseNumber } from './planning/phases.ts';
import { LATEST, quoted, type Update } from './updates.ts';

const MOST_STEPS = 60;
const STEPS_AHEAD = 4;
const MOST_UPDATES = 12;

/** A log has many words for making something, but "Deploy X" is not what "Implemented X" reports. */
const MAKES = /^(?:add|write|implement|build|create|make|fix|finish|set up) /i;
/** Every log speaks of these. */
const EVERYDAY = ['test', 'doc', 'cod', 'bug'];

/** What follows a comma or a bracket is a remark, and no part of the step's name. */
const stemsOfStep = ({ text }: Fact): string[] => stemsOf(text.replace(MAKES, '').replace(/(?:, | \(|[，（]).*/s, ''));

/** Of pairs of characters, many lie across two words, so fewer need to be found. */
function shareFound(stems: string[], among: string[]): number {
  const found = stems.filter((stem) =>
    among.some((other) => (stem.length < 4 ? other === stem : other.startsWith(stem))),
  );
  const isOfPairs = found.some((stem) => stem >= '\u3040');
  return stems.length && (found.length / stems.length) * (isOfPairs ? 1.8 : 1);
}

/** The sentence that last speaks of a step, and of little else, if it reports the step as finished. */
export function reportOn(step: Fact, entries: Fact[]): Fact | undefined {
  const stems = stemsOfStep(step);
  const sentences = entries.flatMap((fact) =>
    fact.text
      .slice(0, 1000)
      .split(/(?<=[.;!]) |(?<=[。；])/)
      .map((text) => ({ ...fact, text })),
  );
  const last = stems.length > 1 && sentences.findLast(({ text }) => shareFound(stems, stemsOf(text)) >= 1);
  if (!last || last.text.split(' ').length > stems.length + 8) return undefined;
  return hasCue(last.text, 'achieved') && !hasCue(last.text, 'partly') && !looksAhead(last.text) ? last : undefined;
}

/** "The queue is finished", of a step that begins with that word, where no later entry speaks of the whole step. */
function reportInShort(step: Fact, updates: Update[]): boolean {
  const stems = stemsOfStep(step);
  const [head = ''] = stems;
  const clauses = updates.flatMap(({ facts }) => facts.flatMap(({ text }) => text.slice(0, 1000).split(/[.;,] /)));
  const at = clauses.findLastIndex(
    (text) => stemsOf(text)[0] === head && /\b(?:is done|finished)\b|\w done\W*$/.test(text),
  );
  const isTakenUpAgain = clauses.slice(at + 1).some((text) => shareFound(stems, stemsOf(text)) > 0.7);
  return at >= 0 && !EVERYDAY.includes(head) && !hasCue(clauses[at] ?? '', 'partly') && !isTakenUpAgain;
}

/** Where a plan or a ledger says that the work stands. */
export interface Position {
  next: Fact;
  lastDone?: Fact;
  /** The steps that are not finished. */
  left: Fact[];
  /** It is blocked or paused, so its log may speak of anything. */
  isHalted: boolean;
  /** The date at which the file says that it was last updated. */
  stated?: string;
}

/** The stems of each line of each entry. */
type Said = string[][][];

/** How much of a step's name an entry holds when it is about that step. */
const PLAINLY = 0.5;

const sharesIn = (said: Said, step: Fact): number[] =>
  said.map((lines) => Math.min(1, shareFound(stemsOfStep(step), lines.flat())));

/** A line on what is to come tells of no work, though at the end of a dated log it shows where the work is. */
const isPlanned = (text: string, isNewest: boolean): boolean =>
  !isNewest && text.length < 100 && hasCue(text, 'planned');

/** Without what names steps that were not worked on, such as a first entry that sets out the plan. */
function saidIn(updates: Update[], { next, left }: Position): Said {
  const said = updates.map(({ day, title = '', facts }, at) =>
    [title, ...facts.map(({ text }) => text)]
      .filter((text) => !isPlanned(text, !!day && at === updates.length - 1))
      .map(stemsOf),
  );
  const ahead = left.filter(({ line }) => line > next.line).slice(0, STEPS_AHEAD);
  const named = [next, ...ahead].filter((step) => (sharesIn(said.slice(0, 1), step)[0] ?? 0) >= PLAINLY);
  return named.length > 1 ? said.slice(1) : said;
}

/** In a log that the steps keep up with, the next step comes up last. Here it came up earlier, and the log went on. */
function hasLeft(said: Said, { next, lastDone }: Position): boolean {
  const shares = sharesIn(said, next);
  const most = Math.max(...shares);
  const at = shares.indexOf(most);
  const since = shares.length - 1 - at;
  // What was said of it before the last step was done only looked ahead.
  const doneAt = lastDone ? sharesIn(said, lastDone).findIndex((share) => share >= PLAINLY) : -1;
  return most >= PLAINLY && since > 1 && at >= doneAt && (shares.at(-1) ?? 0) <= most / 2;
}

/** The log has gone on to a step soon after the next one, and has not come back. */
function hasGoneAhead(said: Said, { next, left }: Position): boolean {
  const own = stemsOfStep(next);
  const lastAt = said.findLastIndex((lines) => shareFound(own, lines.flat()) >= 1 / 3);
  const since = said.slice(lastAt + 1).flat();
  const later = since.length
    ? left
        .filter(({ line }) => line > next.line)
        .slice(0, MOST_STEPS)
        .map(stemsOfStep)
    : [];
  // In a long plan, words of any step come up by chance. So a line must hold one that no other step has.
  const isTelling = (stem: string): boolean =>
    !EVERYDAY.includes(stem) && [own, ...later].filter((stems) => stems.includes(stem)).length < 2;
  const reached = later.slice(0, STEPS_AHEAD).filter((stems) => {
    const telling = stems.filter(isTelling);
    return since.some((line) => shareFound(stems, line) >= PLAINLY && shareFound(telling, line) > 0);
  });
  // Where the next step never came up, one later step may be no more than a look ahead.
  return reached.length > (lastAt < 0 ? 1 : 0);
}

/** In a log without titles or days, a line is no whole entry. One of ticked boxes has only its last `lines`. */
function endOfLog(updates: Update[], lines: Fact[]): Fact[] {
  const newest = updates.at(-1);
  if (!newest) return lines.slice(-LATEST);
  return (newest.title || newest.day ? [newest] : updates.slice(-LATEST)).flatMap(({ facts }) => facts);
}

/** Whether an entry names the phase as unfinished, and no later one. */
function isInPhase(texts: string[], phase: string): boolean {
  const [label] = phaseLabelsIn(phase);
  if (!label) return false;
  const isLater = (other: string): boolean =>
    other !== label && other[0] === label[0] && !(Number(phaseNumber(other)) < Number(phaseNumber(label)));
  const clauses = texts.flatMap((text) => text.slice(0, 500).split(/[,;.] |[(（，；。]/));
  const last = clauses.findLast((clause) => phaseLabelsIn(clause).includes(label));
  // "Phase 2: finished the table" ends only a part of it.
  const isOver = !last || hasCue(last, 'finished') || hasCue(last.split(/[:：]/)[0] ?? '', 'achieved');
  return !isOver && !clauses.flatMap(phaseLabelsIn).some(isLater);
}

const tellsOfWait = (fact: Fact): boolean =>
  (hasCue(fact.text.replace(/^still /i, ''), 'waits') || !!haltIn(fact.text)) && stillBlocks(fact);

/** Whether a log ends on something other than the next step, its phase, or the wait that halts it. */
export function hasMovedOn(updates: Update[], lines: Fact[], position: Position, phase = ''): boolean {
  const facts = endOfLog(updates, lines);
  const texts = [updates.at(-1)?.title ?? '', ...facts.map(({ text }) => text)];
  if (!texts.some(Boolean) || isInPhase(texts, phase) || (position.isHalted && facts.some(tellsOfWait))) return false;
  return shareFound(stemsOfStep(position.next), texts.flatMap(stemsOf)) < PLAINLY;
}

/** The newest entry is later than the date which the file gives itself. A lone one may be about a deadline. */
function laterThan(updates: Update[], stated: string | undefined): boolean {
  const { title = '', day } = updates.at(-1) ?? {};
  const time = parseDate(stated ?? '');
  return !!day && !!time && isSoonAfter(day, time) && (updates.length > 1 || hasCue(title, 'update'));
}

/** The line of a log which shows that the work is no longer where the steps have it. */
export function overtaking(updates: Update[], position: Position): Fact | undefined {
  const newest = updates.at(-1);
  if (!newest) return undefined;
  const recent = updates.slice(-MOST_UPDATES);
  const said = saidIn(recent, position);
  if (
    laterThan(updates, position.stated) ||
    (!position.isHalted && newest.day && hasLeft(said, position)) ||
    hasGoneAhead(said, position) ||
    reportInShort(position.next, recent)
  )
    return quoted(newest)[0];
  return (
    newest.facts.find((fact) => overrules(fact) || hasCue(fact.text, 'givesUp')) ??
    reportOn(
      position.next,
      recent.flatMap(({ facts }) => facts),
    )
  );
}

/** For work that is called complete: an entry closed it and a later one tells of something to do, or the last lists some. */
export function reopening(updates: Update[]): Fact | undefined {
  const closedAt = updates.findLastIndex(({ facts }) =>
    facts.some((fact) => hasCue(fact.text, 'closing') || overrules(fact)),
  );
  const since = closedAt < 0 ? [] : updates.slice(closedAt + 1);
  const isLeftOpen = updates.length > 1 && closedAt < updates.length - 1 && updates.at(-1)?.listsWork?.();
  return isLeftOpen || since.some(({ facts }) => facts.some(({ text }) => hasCue(text, 'reopens')))
    ? quoted(updates.at(-1))[0]
    : undefined;
}
