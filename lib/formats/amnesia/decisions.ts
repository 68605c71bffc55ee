// A pinned decision stands both in PROMPT.md and in the journal, which is never rewritten. So a decision is superseded
// if either copy is marked, or if a later line of the journal says so.

import { comparable } from '../../base/plain.ts';
import type { Document } from '../../files/document.ts';
import { type Item, itemsIn, textOf } from '../../markdown/items.ts';
import { type Entry, entriesMatching, withoutLeadingDate } from '../../markdown/log.ts';
import { itemsUnder } from '../../markdown/sections.ts';
import { standingIn, standingItems } from '../../markdown/superseded.ts';
import { withoutBoldTitle, withoutTime } from './journal.ts';

const NOTICE = /^Superseded(?: by [^:]*)?: (.*)/s;

/** The journal's line that retires a decision in favour of those with the `successors` numbers. */
export const supersededNotice = (text: string, successors: string[]): string =>
  `Superseded${successors.length ? ` by ${successors.join(', ')}` : ''}: ${text}`;

export const isSupersededNotice = (text: string): boolean => NOTICE.test(text);

export const withoutNumber = (text: string): string => text.replace(/^D\d+\s?[—–:.-]\s?/, '');

/** The same for two copies of one decision: its number, or else its words. */
export const decisionKey = (text: string): string =>
  /^[#*~ ]*(D\d+)\b/.exec(text)?.[1] ?? comparable(withoutTime(withoutBoldTitle(withoutLeadingDate(text))));

/** The decisions and constraints that PROMPT.md keeps for every resume. */
export const pinnedItems = (prompt: Document): Item[] => itemsUnder(prompt, 'decisions', 'constraints');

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
  return (text) => isSupersededNotice(text) || keys.has(decisionKey(text));
}
