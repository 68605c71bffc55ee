import { dayOf, minuteOf } from '../../base/dates.ts';
import type { Document } from '../../files/document.ts';
import { appendBlock, insert } from '../../markdown/edit.ts';
import { sectionsOf } from '../../markdown/sections.ts';
import { JOURNAL_TITLES, type Journal } from './journal.ts';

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
