import { dayOf, minuteOf } from '../../base/dates.ts';
import type { Document } from '../../files/document.ts';
import { appendBlock, insert } from '../../markdown/edit.ts';
import { type Entry, looseEntries, undatedText } from '../../markdown/log.ts';
import { nameOf, sectionsOf, titleOf } from '../../markdown/sections.ts';

const JOURNAL_TITLES = { decisions: 'Decisions', findings: 'Facts gathered', progress: 'Log' } as const;

type Journal = Record<keyof typeof JOURNAL_TITLES, Entry[]>;

function kindOf(title: string): keyof Journal {
  const name = nameOf(title);
  if (name.startsWith('decision')) return 'decisions';
  return /^(?:fact|finding|pitfall|gotcha|lesson)/.test(name) ? 'findings' : 'progress';
}

/** HISTORY.md bullet by bullet, since one session's heading covers decisions, facts and steps alike. */
export function readJournal(history: Document): Journal {
  const journal: Journal = { decisions: [], findings: [], progress: [] };
  for (const heading of history.headings.filter(({ level }) => level > 1)) {
    const title = titleOf(history, heading);
    const kind = kindOf(title);
    if (/^D\d/.test(title)) journal.decisions.push({ start: heading.start, end: heading.bodyEnd, heading });
    else
      for (const entry of looseEntries(history, heading)) {
        const isNumbered = /^[-*+] \**D\d+ /.test(history.raw.slice(entry.start, entry.start + 12));
        journal[isNumbered ? 'decisions' : kind].push(entry);
      }
  }
  return journal;
}

export const withoutBoldTitle = (text: string): string => text.replace(/^\*\*(.{1,2000}?)\*\*(?=\s|$)/, '$1');

/** Removes the time that a save puts at the end of each bullet. */
export const withoutTime = (text: string): string => text.replace(/ \(\d{4}-\d\d-\d\d(?: \d\d:\d\d)?\)$/, '');

export const undatedJournalText = (history: Document, entry: Entry): string =>
  withoutTime(withoutBoldTitle(undatedText(history, entry)));

/** Adds bullets, already escaped, at the very end: the journal is never rewritten, so a subheading may come again. */
export function withJournalEntries(history: Document, kind: keyof Journal, texts: string[], time: number): Document {
  if (!texts.length) return history;
  const sections = sectionsOf(history);
  const isToday = sections.findLast(({ heading }) => heading.level === 2)?.title.startsWith(dayOf(time));
  const bullets = texts.map((text) => `- ${text} (${minuteOf(time)})`).join('\n');
  if (isToday && sections.at(-1)?.title === JOURNAL_TITLES[kind])
    return insert(history, history.end, `${history.raw.endsWith('\n') ? '' : '\n'}${bullets}\n`);
  const session = isToday ? '' : `## ${dayOf(time)} — Session start\n\n`;
  return appendBlock(history, `${session}### ${JOURNAL_TITLES[kind]}\n${bullets}`);
}
