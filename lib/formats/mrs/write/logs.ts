import { dayOf, MINUTE } from '../../../base/dates.ts';
import { clip, oneLine } from '../../../base/plain.ts';
import type { Document } from '../../../files/document.ts';
import { appendBlock, insert } from '../../../markdown/edit.ts';
import { escapeText } from '../../../markdown/escape.ts';
import { dateOfEntry, type Entry, entriesOf, topOfFallingLog } from '../../../markdown/log.ts';
import { hasRestrictedLabel } from '../../../markdown/restricted.ts';
import type { PendingFiles } from './pending-files.ts';

const WIDEST_ZONE_GAP = 26 * 60 * MINUTE;
const LABELS = { decisions: 'Decision', findings: 'Finding', progress: 'Progress' };

export const fieldLine = (name: string, value: string): string => `- **${name}:** ${escapeText(value)}`;

/** Half a word could read as a credential where the whole does not, so a title ends between words. */
function titleFor(text: string): string {
  const title = clip(oneLine(text), 70).replace(/ \S*…$/, '…');
  // Cut short, a sentence about the label could read as the label.
  return hasRestrictedLabel(title) && !hasRestrictedLabel(text) ? title.replace(/ ?sensitivity.*/i, '…') : title;
}

/** Today, or the newest entry's day if its writer's time zone was ahead. Dates out of order would hide how the log grows. */
function dayFor(document: Document, newest: Entry | undefined, time: number): string {
  const date = dateOfEntry(document, newest);
  return dayOf(date > time && date < time + WIDEST_ZONE_GAP ? date : time);
}

/**
 * Adds a dated entry at the end where the log grows. Fields without a value are left out, and `verbatim` goes below them.
 * The text comes last, and at most three fields before it: git's union merge keeps only one copy of the lines that two
 * new entries end with, and of any longer run that they share.
 */
export function appendEntry(
  pending: PendingFiles,
  log: keyof typeof LABELS,
  text: string,
  fields: Record<string, string | undefined> = {},
  verbatim?: string,
): void {
  const lines = Object.entries({ ...fields, [LABELS[log]]: text }).flatMap(([name, value]) =>
    value ? [fieldLine(name, value)] : [],
  );
  pending.change(log, (document) => {
    const entries = entriesOf(document);
    const top = topOfFallingLog(document, entries);
    const day = dayFor(document, top ?? entries.findLast(({ heading }) => heading), pending.time);
    const heading = `## ${escapeText(`${day}: ${titleFor(text)}`)}`;
    const block = [heading, ...lines, ...(verbatim ? ['', verbatim] : [])].join('\n');
    return top ? insert(document, top.start, `${block}\n\n`) : appendBlock(document, block);
  });
}
