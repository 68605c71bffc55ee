// The dated entries of a log, or those that were added below a plan or a ledger.

import { DAY } from '../base/dates.ts';
import type { Document } from '../files/document.ts';
import { itemsIn } from '../markdown/items.ts';
import { factsOf, lastSections, noteOf } from '../markdown/sections.ts';
import type { Fact } from '../task/task.ts';
import { topicOf } from './topics.ts';

export interface Update {
  /** Orders the days of one year. Entries seldom name theirs. */
  day: number;
  /** Its heading, if it has one of its own. */
  title?: string;
  facts: Fact[];
}

const MOST_SECTIONS = 20;
const BYTES_OF_A_SECTION = 3000;
const MONTHS = 'janfebmaraprmayjunjulaugsepoctnovdec';
const MONTH = '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[a-z]{0,6}\\b)';
const WEEKDAY = /^\W{0,2}(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},? /;
const DATE = new RegExp(
  String.raw`(?<![\w.])(?:(?:20\d\d[-/.年])?(\d\d?)[-/月](\d\d?)(?![\d%])|(\d\d)\.(\d\d)\.|(${MONTH})\.? (\d\d?)\b|(\d\d?)(?:st|nd|rd|th)?[ -](${MONTH}))`,
  'i',
);

const dayNumber = (month: number, date: number): number => month * 32 + date;
const YEAR = dayNumber(12, 0);

/** Whether a day falls in the weeks after `time`. Further on, it is rather one of the year before, or a misread one. */
export function isSoonAfter(day: number, time: number): boolean {
  const date = new Date(time);
  const days = (day - dayNumber(date.getMonth() + 1, date.getDate()) + YEAR) % YEAR;
  return days > 0 && days < YEAR / 6;
}

/** `12-07`, `12/7`, `07.12.`, `Dec 7`, `12月7日`, starting within `reach` characters. */
export function dayIn(text: string, reach: number): number | undefined {
  const head = text.slice(0, reach + 16);
  const found = /\d/.test(head) ? DATE.exec(head) : null;
  if (!found || found.index > reach) return undefined;
  const name = (found[5] ?? found[8])?.slice(0, 3).toLowerCase();
  const month = name ? MONTHS.indexOf(name) / 3 + 1 : Number(found[1] ?? found[4]);
  const date = Number(found[2] ?? found[3] ?? found[6] ?? found[7]);
  const [small, large] = month > 12 ? [date, month] : [month, date];
  return small <= 12 && large <= 31 ? dayNumber(small, large) : undefined;
}

/** Those below line `after`, outside the sections that have a meaning of their own. Oldest first. */
export function updatesIn(document: Document, after: number): Update[] {
  const updates: Update[] = [];
  let readTo = 0;
  for (const { heading, title, body } of lastSections(document, MOST_SECTIONS)) {
    const isRead = heading.start < readTo || document.lineNumber(heading.start) <= after;
    const topic = after ? topicOf(title) : undefined;
    // A hook writes those called "Auto-compact", and they tell nothing of the steps.
    if (isRead || (topic && topic !== 'notes') || /^auto-/i.test(title)) continue;
    const day = heading.level > 1 ? dayIn(title, 40) : undefined;
    readTo = day ? body.end : heading.bodyEnd;
    const start = Math.max(body.start, document.lineStart(Math.max(0, readTo - BYTES_OF_A_SECTION)));
    const items = itemsIn(document, { start, end: readTo });
    const facts = factsOf(
      document,
      items.filter(({ mark, kind }) => mark === undefined && kind !== 'row'),
    );
    if (day) updates.push({ day, title, facts });
    else
      for (const fact of facts) {
        const own = !/^\W*\d+\/\d+ (?:\w+s|done|pass\w*)\b/.test(fact.text) && dayIn(fact.text.replace(WEEKDAY, ''), 2);
        if (own) updates.push({ day: own, facts: [fact] });
      }
  }
  // What lies ahead of the file's own time is a deadline.
  const past = updates.filter(({ day }) => !isSoonAfter(day, document.modifiedAt + DAY));
  const [first = 0, last = 0] = [past[0]?.day, past.at(-1)?.day];
  // A far earlier day at the end is one of the next year.
  return first > last && first - last < YEAR / 2 ? past.reverse() : past;
}

/** A digest cuts a long log from its end, so the newest entry gets a note of its own. */
export function latestNote(updates: Update[]): Fact[] {
  const { title, facts = [] } = updates.at(-1) ?? {};
  return updates.length > 1 ? noteOf(title ?? '', facts) : [];
}
