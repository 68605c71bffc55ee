// Authors often log their work and leave the steps as they were. Each rule here gives the entry that shows it.

import { parseDate } from '../base/dates.ts';
import { noteOf } from '../markdown/sections.ts';
import type { Fact } from '../task/task.ts';
import { hasCue, stemsOf } from './cues.ts';
import { looksAhead, overrules } from './open-work.ts';
import { isSoonAfter, type Update } from './updates.ts';

const MOST_STEPS = 60;
const STEPS_AHEAD = 4;
const MOST_UPDATES = 12;

const quoted = (update: Update | undefined): Fact | undefined => update && noteOf(update.title ?? '', update.facts)[0];

/** A log has many words for making something, but "Deploy X" is not what "Implemented X" reports. */
const MAKES = /^(?:add|write|implement|build|create|make|fix|finish|set up) /i;
/** Every log speaks of these. */
const EVERYDAY = ['test', 'doc', 'cod', 'bug'];

/** What follows a comma or a bracket is a remark, and no part of the step's name. */
const stemsOfStep = ({ text }: Fact): string[] => stemsOf(text.replace(MAKES, '').replace(/(?:, | \(|[，（]).*/s, ''));

/** Of pairs of characters, many lie across two words, so fewer need to be found. */
function shareFound(stems: string[], among: string[]): number {
  const found = stems.filter((stem) => among.includes(stem));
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

/** The log has spoken of the next step, has gone on to one soon after it, and has not come back. */
function movedOn(updates: Update[], next: Fact, steps: Fact[]): boolean {
  const said = updates.slice(-MOST_UPDATES).map(({ facts }) => facts.map(({ text }) => stemsOf(text)));
  const own = stemsOfStep(next);
  const lastAt = said.findLastIndex((lines) => shareFound(own, lines.flat()) >= 1 / 3);
  const since = lastAt < 0 ? [] : said.slice(lastAt + 1).flat();
  const later = since.length
    ? steps
        .filter(({ line }) => line > next.line)
        .slice(0, MOST_STEPS)
        .map(stemsOfStep)
    : [];
  // In a long plan, words of any step come up by chance. So a line must hold one that no other step has.
  const isTelling = (stem: string): boolean =>
    !EVERYDAY.includes(stem) && [own, ...later].filter((stems) => stems.includes(stem)).length < 2;
  return later.slice(0, STEPS_AHEAD).some((stems) => {
    const telling = stems.filter(isTelling);
    return since.some((line) => shareFound(stems, line) >= 0.5 && shareFound(telling, line) > 0);
  });
}

/** The newest entry, if it is later than the date which the file gives itself. A lone one may be about a deadline. */
function laterThan(updates: Update[], stated: string | undefined): boolean {
  const { title = '', day = 0 } = updates.at(-1) ?? {};
  const time = parseDate(stated ?? '') ?? Number.NaN;
  return isSoonAfter(day, time) && (hasCue(title, 'update') || updates.some((one) => !isSoonAfter(one.day, time)));
}

/** `steps` are those that are left, and `stated` is the date at which the file says it was last updated. */
export function overtaking(updates: Update[], next: Fact, steps: Fact[], stated?: string): Fact | undefined {
  const newest = updates.at(-1);
  if (!newest) return undefined;
  if (laterThan(updates, stated) || movedOn(updates, next, steps) || reportInShort(next, updates.slice(-MOST_UPDATES)))
    return quoted(newest);
  return (
    newest.facts.find((fact) => overrules(fact) || hasCue(fact.text, 'givesUp')) ??
    reportOn(
      next,
      updates.slice(-MOST_UPDATES).flatMap(({ facts }) => facts),
    )
  );
}

/** For work that is called complete: an entry closed it, and a later one tells of something to do. */
export function reopening(updates: Update[]): Fact | undefined {
  const closedAt = updates.findLastIndex(({ facts }) =>
    facts.some((fact) => hasCue(fact.text, 'closing') || overrules(fact)),
  );
  const since = closedAt < 0 ? [] : updates.slice(closedAt + 1);
  return since.some(({ facts }) => facts.some(({ text }) => hasCue(text, 'reopens')))
    ? quoted(since.at(-1))
    : undefined;
}
