import type { Document } from '../../files/document.ts';
import { addLooseEntries, type Entry, entryText, undatedText } from '../../markdown/log.ts';
import { nameOf, titleOf } from '../../markdown/sections.ts';

export const JOURNAL_TITLES = { decisions: 'Decisions', findings: 'Facts gathered', progress: 'Log' } as const;

export type Journal = Record<keyof typeof JOURNAL_TITLES, Entry[]>;

function kindOf(title: string): keyof Journal {
  const name = nameOf(title);
  if (name.startsWith('decision') || /^D\d/.test(title)) return 'decisions';
  return /^(?:fact|finding|pitfall|gotcha|lesson)/.test(name) ? 'findings' : 'progress';
}

/** HISTORY.md bullet by bullet, since one session's heading covers decisions, facts and steps alike. */
export function readJournal(history: Document | undefined): Journal {
  const journal: Journal = { decisions: [], findings: [], progress: [] };
  for (const heading of history?.headings.filter(({ level }) => level > 1) ?? []) {
    const document = history as Document;
    const title = titleOf(document, heading);
    const kind = kindOf(title);
    if (/^D\d/.test(title)) journal.decisions.push({ start: heading.start, end: heading.bodyEnd, heading });
    else {
      const entries: Entry[] = [];
      addLooseEntries(document, { start: heading.end, end: heading.bodyEnd }, heading, entries);
      for (const entry of entries) {
        const isNumbered = /^[-*+] \**D\d+ /.test(document.raw.slice(entry.start, entry.start + 12));
        journal[isNumbered ? 'decisions' : kind].push(entry);
      }
    }
  }
  return journal;
}

export const withoutBoldTitle = (text: string): string => text.replace(/^\*\*(.{1,2000}?)\*\*(?=\s|$)/, '$1');

/** Removes the time that a save puts at the end of each bullet. */
export const withoutTime = (text: string): string => text.replace(/ \(\d{4}-\d\d-\d\d(?: \d\d:\d\d)?\)$/, '');

export const journalText = (history: Document, entry: Entry): string => withoutBoldTitle(entryText(history, entry));

export const undatedJournalText = (history: Document, entry: Entry): string =>
  withoutTime(withoutBoldTitle(undatedText(history, entry)));
