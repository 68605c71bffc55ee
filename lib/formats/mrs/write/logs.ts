import { clip, oneLine } from '../../../base/plain.ts';
import { appendBlock, insert } from '../../../markdown/edit.ts';
import { escapeText } from '../../../markdown/escape.ts';
import { entriesOf, topOfFallingLog } from '../../../markdown/log.ts';
import type { PendingFiles } from './pending-files.ts';

const LABELS = { decisions: 'Decision', findings: 'Finding', progress: 'Progress' };

export const fieldLine = (name: string, value: string): string => `- **${name}:** ${escapeText(value)}`;

/** Half a word could read as a credential where the whole does not, so a title ends between words. */
const titleFor = (text: string): string => clip(oneLine(text), 70).replace(/ \S*…$/, '…');

/** Adds a dated entry at the end where the log grows. Fields without a value are left out; `verbatim` goes below them. */
export function appendEntry(
  pending: PendingFiles,
  log: keyof typeof LABELS,
  text: string,
  fields: Record<string, string | undefined> = {},
  verbatim?: string,
): void {
  const lines = Object.entries({ [LABELS[log]]: text, ...fields }).flatMap(([name, value]) =>
    value ? [fieldLine(name, value)] : [],
  );
  const block = [
    `## ${escapeText(`${pending.day}: ${titleFor(text)}`)}`,
    ...lines,
    ...(verbatim ? ['', verbatim] : []),
  ].join('\n');
  pending.change(log, (document) => {
    const top = topOfFallingLog(document, entriesOf(document));
    return top ? insert(document, top.start, `${block}\n\n`) : appendBlock(document, block);
  });
}
