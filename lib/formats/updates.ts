// Authors often add dated entries below a plan or a ledger, or to its log, and leave the steps above as they were.

import { parseDate } from '../base/dates.ts';
import type { Document } from '../files/document.ts';
import { factsOf, noteOf, ownItems, sectionsOf } from '../markdown/sections.ts';
import type { Fact } from '../task/task.ts';
import { hasCue, isOrder, mentions } from './cues.ts';
import { looksAhead } from './open-work.ts';
import { topicOf } from './topics.ts';

export interface Update {
  /** Orders the days of one year. Entries seldom name theirs. */
  day: number;
  /** Its heading, if it has one of its own. */
  title?: string;
  facts: Fact[];
}

const MOST_SECTIONS = 20;
const MONTHS = 'janfebmaraprmayjunjulaugsepoctnovdec';
const MONTH = '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[a-z]{0,6}\\b)';
const DATE = new RegExp(
  String.raw`(?<![\w.])(?:(?:20\d\d[-/.年])?(\d\d?)[-/月](\d\d?)(?![\d%])|(\d\d)\.(\d\d)\.|(${MONTH})\.? (\d\d?)\b|(\d\d?) (${MONTH}))`,
  'i',
);

const dayNumber = (month: number, date: number): number => month * 32 + date;

/** `12-07`, `12/7`, `07.12.`, `Dec 7`, `12月7日`, starting within `reach` characters. */
export function dayIn(text: string, reach: number): number | undefined {
  const head = text.slice(0, reach + 16);
  const found = /\d/.test(head) ? DATE.exec(head) : null;
  if (!found || found.index > reach) return undefined;
  const name = (found[5] ?? found[8])?.slice(0, 3).toLowerCase();
  const month = name ? MONTHS.indexOf(name) / 3 + 1 : Number(found[1] ?? found[4]);
  const date = Number(found[2] ?? found[3] ?? found[6] ?? found[7]);
  return month > 12
    ? date <= 12
      ? dayNumber(date, month)
      : undefined
    : date <= 31
      ? dayNumber(month, date)
      : undefined;
}

/** Those below line `after`, outside the sections that have a meaning of their own. Oldest first. */
export function updatesIn(document: Document, after: number): Update[] {
  const updates: Update[] = [];
  for (const section of sectionsOf(document).slice(-MOST_SECTIONS)) {
    const { heading, title } = section;
    // A hook writes these, and they tell nothing of the steps.
    if (/^auto-/i.test(title)) continue;
    if (document.lineNumber(heading.start) <= after || !['notes', undefined].includes(topicOf(title))) continue;
    const items = ownItems(document, section).filter(({ mark, kind }) => mark === undefined && kind !== 'row');
    const [facts, day] = [factsOf(document, items.slice(-50)), dayIn(title, 40)];
    if (day) updates.push({ day, title, facts });
    else
      for (const fact of facts) {
        const own = dayIn(fact.text, 2);
        if (own) updates.push({ day: own, facts: [fact] });
      }
  }
  const [first = 0, last = 0] = [updates[0]?.day, updates.at(-1)?.day];
  // A far earlier day at the end is one of the next year.
  return first > last && first - last < dayNumber(6, 0) ? updates.reverse() : updates;
}

/** A digest cuts a long log from its end, so the newest entry gets a note of its own. */
export function latestNote(updates: Update[]): Fact[] {
  const { title, facts = [] } = updates.at(-1) ?? {};
  return updates.length > 1 ? noteOf(title ?? '', facts) : [];
}

/** The entry that last speaks of a step, if it reports the step as finished. */
export function reportOn(step: Fact, entries: Fact[]): Fact | undefined {
  const sentences = entries.flatMap((fact) =>
    fact.text
      .slice(0, 1000)
      .split(/(?<=[.;!]) |(?<=[。；])/)
      .map((text) => ({ ...fact, text })),
  );
  const subject = isOrder(step.text) ? step.text.replace(/^[A-Za-z]+ /, '') : step.text;
  const last = sentences.findLast(({ text }) => mentions(text, subject));
  return last && hasCue(last.text, 'achieved') && !hasCue(last.text, 'partly') && !looksAhead(last.text)
    ? last
    : undefined;
}

/** An entry under a title such as "Update 12-07" that is later than the date which the file gives itself. */
export function updateSince(updates: Update[], stated: string | undefined): Fact | undefined {
  const [time, { title = '', day = 0, facts = [] }] = [parseDate(stated ?? ''), updates.at(-1) ?? {}];
  const date = new Date(time ?? Number.NaN);
  const isLater = day > dayNumber(date.getMonth() + 1, date.getDate());
  return isLater && hasCue(title, 'update') ? noteOf(title, facts)[0] : undefined;
}
