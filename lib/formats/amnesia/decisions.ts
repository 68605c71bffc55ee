// A pinned decision stands both in PROMPT.md and in the journal, which is never rewritten. So a decision is superseded
// if either copy is marked, or if a later line of the journal says so.

import { comparable } from '../../base/plain.ts';
import type { Document } from '../../files/document.ts';
import { appendLines, numberAfter } from '../../markdown/edit.ts';
import { escapeText } from '../../markdown/escape.ts';
import { type Item, isNothing, itemsIn, textOf } from '../../markdown/items.ts';
import { type Entry, entriesMatching, withoutLeadingDate } from '../../markdown/log.ts';
import { itemsUnder, titleOf } from '../../markdown/sections.ts';
import { standingIn, standingItems } from '../../markdown/superseded.ts';
import { changeOfDecisions, type Recorded, unrestricted, worthDecoding } from '../change-decisions.ts';
import type { Changes, Explained } from '../writer-contract.ts';
import { readJournal, undatedJournalText, withJournalEntries, withoutBoldTitle, withoutTime } from './journal.ts';
import { type PendingTriad, takeOut } from './prompt.ts';

/** The journal's line that retires a decision. It quotes that one, and may give the numbers of its successors. */
const NOTICE = /^Superseded(?: by [^:]*)?: (.*)/s;

export const withoutNumber = (text: string): string => text.replace(/^D\d+\s?[—–:.-]\s?/, '');

/** The same for two copies of one decision: its number, or else its words. */
export const decisionKey = (text: string): string =>
  /^[#*~ ]*(D\d+)\b/.exec(text)?.[1] ?? comparable(withoutTime(withoutBoldTitle(withoutLeadingDate(text))));

/** The decisions and constraints that PROMPT.md keeps for every resume. */
const pinnedItems = (prompt: Document): Item[] => itemsUnder(prompt, 'decisions', 'constraints');

function keysRetiredBy(history: Document, entry: Entry): string[] {
  const text = entry.heading ? history.text(entry.start, entry.end) : itemsIn(history, entry).map(textOf).join('; ');
  const noticed = NOTICE.exec(text)?.[1];
  if (noticed) return [decisionKey(noticed)];
  const replaced = [...text.matchAll(/\bsupersedes (D\d+)/gi)].map(([, id]) => id as string);
  return standingIn(history, entry) ? replaced : [decisionKey(text), ...replaced];
}

/** Tells by a decision's text whether it is superseded. `logged` are the journal's decisions. */
export function supersededIn(prompt: Document, history: Document, logged: Entry[]): (text: string) => boolean {
  const pinned = pinnedItems(prompt);
  const standing = new Set(standingItems(pinned));
  const keys = new Set(pinned.filter((item) => !standing.has(item)).map((item) => decisionKey(textOf(item))));
  for (const entry of entriesMatching(history, logged, /supersede|~~/gi, () => true))
    for (const key of keysRetiredBy(history, entry)) keys.add(key);
  return (text) => NOTICE.test(text) || keys.has(decisionKey(text));
}

/** With the item in PROMPT.md, for a pinned one. */
type Decision = Recorded & { item?: Item };

/** `**D3 — Use SQLite:** one file` decides "Use SQLite". */
function wordsOf(written: string): Pick<Recorded, 'text' | 'fullText'> {
  const fullText = withoutTime(withoutBoldTitle(written));
  const title = /^\*\*(.+?):?\*\*(?=\s|$)/.exec(written)?.[1] ?? fullText;
  return { text: withoutNumber(title), fullText };
}

function recordedIn({ prompt, history }: PendingTriad, queries: Explained[]): Decision[] {
  const { decisions } = readJournal(history);
  const isSuperseded = supersededIn(prompt, history, decisions);
  const logged = worthDecoding(history, decisions, queries).map((entry): Decision => {
    const body = itemsIn(history, entry).map(textOf).join('; ');
    const words = wordsOf(entry.heading ? `**${titleOf(history, entry.heading)}** ${body}` : body);
    // A notice must quote the decision as the reader sees it. That text is empty for one that is marked superseded.
    const asRead = undatedJournalText(history, entry);
    const isStanding = !!asRead && !isSuperseded(asRead);
    return { ...entry, ...words, fullText: asRead || words.fullText, isStanding, isPinned: false };
  });
  const items = pinnedItems(prompt);
  const standing = new Set(standingItems(items));
  // One that only the journal has retired still counts here, so that repeating a killed save takes it out.
  const pinned = items
    .filter(({ indent, source }) => !indent && !isNothing(source))
    .map(
      (item): Decision => ({ ...item, item, ...wordsOf(textOf(item)), isStanding: standing.has(item), isPinned: true }),
    );
  return [
    ...unrestricted(history, logged).filter(({ fullText }) => !NOTICE.test(fullText)),
    ...unrestricted(prompt, pinned),
  ];
}

const numbersIn = ({ raw }: Document): number[] =>
  Array.from(raw.matchAll(/^(?:[-*+]|#{2,6}) \**D(\d{1,6})\b/gm), ([, number]) => Number(number));

/** A superseded decision leaves PROMPT.md. The journal keeps it, and gains a line that retires it. */
export function changeDecisions(pending: PendingTriad, changes: Changes, time: number): void {
  const recorded = changes.superseded.length ? recordedIn(pending, changes.superseded) : [];
  const { retired, added, log, report } = changeOfDecisions(recorded, changes);
  const first = numberAfter([pending.history, pending.prompt].flatMap(numbersIn));
  const ids = added.map((_, at) => `D${first + at}`);
  const retiredTexts = new Map(retired.map(({ fullText }) => [decisionKey(fullText), fullText]));
  for (const { item, fullText } of retired.sort((a, b) => b.start - a.start)) {
    const removed = item && withoutBoldTitle(takeOut(pending, item).join('; '));
    // The notes under it would be lost, so they get a line of their own.
    if (removed && removed !== fullText) retiredTexts.set(removed, removed);
  }
  pending.log.push(...log);
  const lines = added.map(
    ({ text, reason }, at) => `**${escapeText(`${ids[at]} — ${text}${reason ? `:** ${reason}` : '**'}`)}`,
  );
  const pinned = lines.filter((_, at) => added[at]?.pinned).map((line) => `- ${line}`);
  const successors = ids.length ? ` by ${ids.join(', ')}` : '';
  const notices = [...retiredTexts.values()].map((text) => escapeText(`Superseded${successors}: ${text}`));
  pending.prompt = appendLines(pending.prompt, 'Decisions', pinned);
  pending.history = withJournalEntries(pending.history, 'decisions', [...notices, ...lines], time);
  pending.report.push(...report);
}
