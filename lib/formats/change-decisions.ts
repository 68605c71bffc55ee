// What `--supersede` means, in every format that a save writes.

import { comparable } from '../base/plain.ts';
import { type Document, type Span, startsWithin } from '../files/document.ts';
import { restrictedSpans } from '../markdown/restricted.ts';
import { isSameText, matching, notOneMatch } from '../task/matching.ts';
import { supersededEntry } from './old-plan.ts';
import type { Changes, Explained } from './writer-contract.ts';

/** A decision in the notes. */
export interface Recorded extends Span {
  /** What was decided. */
  text: string;
  /** With its title and its reason. */
  fullText: string;
  isStanding: boolean;
  isPinned: boolean;
}

/** Restricted decisions are in no output, so they are neither listed nor matched. */
export const unrestricted = <Found extends Span>(document: Document, found: Found[]): Found[] =>
  found.filter((one) => !startsWithin(restrictedSpans(document), one));

/** A decision's own words count before those of its reason. Copies of one decision are one match. */
function named<Found extends Recorded>(decisions: Found[], query: string): Found[] {
  const byText = matching(decisions, ({ text }) => text, query);
  return byText.length ? byText : matching(decisions, ({ fullText }) => fullText, query);
}

const distinctTexts = (decisions: Recorded[]): string[] => [...new Set(decisions.map(({ text }) => text))];

/** Whether recording `decision` again would add neither a pin nor a reason. */
function isRecorded(standing: Recorded[], { text, reason, pinned }: Changes['decisions'][number]): boolean {
  const copies = standing.filter((one) => isSameText(one.text, text));
  return (
    copies.some(({ isPinned }) => isPinned || !pinned) &&
    (!reason || copies.some(({ fullText }) => comparable(fullText).includes(comparable(reason))))
  );
}

/** The decisions that a save retires, with every copy of each, and those that it adds. */
export function changeOfDecisions<Found extends Recorded>(
  recorded: Found[],
  { superseded, decisions }: Changes,
): { retired: Found[]; added: Changes['decisions']; log: string[]; report: string[] } {
  const standing = recorded.filter(({ isStanding }) => isStanding);
  const former = recorded.filter(({ isStanding }) => !isStanding);
  const notOfThisCall = standing.filter(({ text }) => !decisions.some((decision) => isSameText(decision.text, text)));
  // A call that is repeated, as after a kill, finds its own decisions standing and the old ones retired.
  const isRepeat = decisions.every(({ text }) => standing.some((other) => isSameText(other.text, text)));
  const retired = new Set<Found>();
  const report = superseded.map(({ text: query }) => {
    const others = named(notOfThisCall, query);
    const [earlier] = isRepeat && !others.length ? named(former, query) : [];
    if (earlier) return `Already superseded: ${earlier.text}`;
    const found = distinctTexts(others.length ? others : named(standing, query));
    if (found.length !== 1) throw notOneMatch(query, 'decision', found, distinctTexts(standing).reverse());
    const text = found[0] as string;
    for (const copy of standing.filter((one) => isSameText(one.text, text))) retired.add(copy);
    return `Superseded: ${text}`;
  });
  const added = superseded.length && !retired.size ? decisions.filter((one) => !isRecorded(standing, one)) : decisions;
  const log = superseded.flatMap(({ reason }) => (reason ? supersededEntry(reason) : []));
  return { retired: [...retired], added, log, report };
}

const ALWAYS_READ = 200;
const ASCII_WORD = /\b(?!(?:a|an|the)\b)[a-z\d]+\b/g;

/** Of a long log: the entries at either end, which a refusal lists, and those whose bytes could match a query. */
export function worthDecoding<Found extends Span>(log: Document, entries: Found[], queries: Explained[]): Found[] {
  const wanted = queries.map(({ text }) => text.normalize('NFC').toLowerCase().match(ASCII_WORD) ?? []);
  return entries.filter(({ start, end }, at) => {
    if (at < ALWAYS_READ || at >= entries.length - ALWAYS_READ) return true;
    const bytes = log.raw.slice(start, end).toLowerCase();
    return wanted.some((words) => words.every((word) => bytes.includes(word)));
  });
}
