// An item is shown without the lines around it, so a secret whose label is above it, or at the head of its column,
// has to be masked while the document is at hand.

import type { Document, Span } from '../files/document.ts';
import { mayHoldSecret, secretsIn } from '../secrets/find.ts';
import { masked } from '../secrets/redact.ts';
import type { Item } from './items.ts';

export const CELL_BORDER = /(?<!\\)\|/;

const MAX_LABEL_BYTES = 400;

/** Runs for every item that is read, so the line above is decoded only if it is a short heading or ends as a label does. */
function labelAbove(document: Document, { start }: Item): string | undefined {
  const { raw } = document;
  let last = start - 1;
  while (last >= 0 && raw.charCodeAt(last) <= 32) last--;
  if (last < 0) return undefined;
  const lineStart = document.lineStart(last);
  // \x9a ends a full-width colon.
  const mayBeLabel = ':*\x9a'.includes(raw[last] as string) || (raw[lineStart] === '#' && last - lineStart < 32);
  const line = mayBeLabel && document.text(Math.max(lineStart, last - MAX_LABEL_BYTES), last + 1);
  return line && mayHoldSecret(line) ? line : undefined;
}

interface Table extends Span {
  /** Its first row and a rule, if that row may hold a label. */
  header: string;
}

const lastTable = new WeakMap<Document, Table>();

/** A row may be read without its header, as an entry of a log is. */
function tableAround(document: Document, rowStart: number): Table {
  const known = lastTable.get(document);
  if (known && known.start <= rowStart && rowStart < known.end) return known;
  const isRow = (at: number): boolean => /^[ \t>]*\|/.test(document.raw.slice(at, at + 16));
  let [start, end] = [document.lineStart(rowStart), document.nextLine(rowStart)];
  while (start > document.start && isRow(document.lineStart(start - 1))) start = document.lineStart(start - 1);
  while (end < document.end && isRow(end)) end = document.nextLine(end);
  const firstRow = document.text(start, Math.min(document.lineEnd(start), start + MAX_LABEL_BYTES));
  const table = { start, end, header: mayHoldSecret(firstRow) ? `${firstRow}\n|--|\n` : '' };
  lastTable.set(document, table);
  return table;
}

/** Secrets that the item shows to be such on its own are left to whatever prints it, since a command may be run. */
function maskAfter(context: string, item: Item): void {
  const secrets = secretsIn(context + item.source)
    .filter(({ isApart, start }) => isApart && start >= context.length)
    .map(({ start, end }) => ({ start: start - context.length, end: end - context.length }));
  if (secrets.length) [item.unmasked, item.source] = [item.source, masked(item.source, secrets)];
}

/** Masks such secrets in each item's `source`, and keeps what was written in `unmasked`. */
export function maskLabelledSecrets(document: Document, items: Item[]): void {
  let list: { label: string; indent: number } | undefined;
  for (const item of items) {
    if (list && item.indent < list.indent) list = undefined;
    if (item.kind === 'row') {
      const { start, header } = tableAround(document, item.start);
      if (item.start > start) maskAfter(header, item);
      continue;
    }
    const own = labelAbove(document, item);
    if (own && item.indent) list = { label: own, indent: item.indent };
    const label = own ?? list?.label;
    if (label) maskAfter(`${label}\n${item.kind === 'bullet' ? '- ' : ''}`, item);
  }
}
