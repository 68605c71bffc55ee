// An item is shown without the lines around it, so a secret whose label is above it, or at the head of its column,
// has to be masked while the document is at hand.

import type { Document, Span } from '../files/document.ts';
import { mayHoldSecret, secretsIn } from '../secrets/find.ts';
import { MASK, masked } from '../secrets/redact.ts';
import type { Item } from './items.ts';

export const CELL_BORDER = /(?<!\\)\|/;

const MAX_LABEL_BYTES = 400;
/** Each takes a pass over its item. */
const MAX_JOINED_SECRETS = 200;

/** Runs for every item that is read, so the line above is decoded only if it is a short heading or ends as a label does. */
function labelAbove(document: Document, { start }: Item): string | undefined {
  const { raw } = document;
  let last = start - 1;
  while (last >= 0 && raw.charCodeAt(last) <= 32) last--;
  if (last < 0) return undefined;
  const lineStart = document.lineStart(last);
  // \x9a ends a full-width colon.
  const mayBeLabel =
    ':*\x9a'.includes(raw[last] as string) || ('#['.includes(raw[lineStart] as string) && last - lineStart < 32);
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

function show(item: Item, source: string): void {
  if (source !== item.source) [item.unmasked, item.source] = [item.unmasked ?? item.source, source];
}

/** Secrets that the item shows to be such on its own are left to whatever prints it, since a command may be run. */
function maskAfter(context: string, item: Item): void {
  const secrets = secretsIn(context + item.source)
    .filter(({ isApart, start }) => isApart && start >= context.length)
    .map(({ start, end }) => ({ start: start - context.length, end: end - context.length }));
  show(item, masked(item.source, secrets));
}

/** An item's lines are joined in its `source`, where a block under its first line is no longer one. */
function maskWithin(document: Document, item: Item, label: string | undefined): void {
  const firstEnd = document.lineEnd(item.start);
  if (item.kind === 'code' || item.end <= firstEnd) return;
  if (!label && !/[:*\x9a[\]{(]\s*$/.test(document.raw.slice(Math.max(item.start, firstEnd - 4), firstEnd))) return;
  const lines = `${label ?? ''}\n${document.text(item.start, item.end).replace(/\r\n?/g, '\n')}`;
  const secrets = secretsIn(lines).filter(({ isApart }) => isApart);
  let shown = item.source;
  for (const { start, end } of secrets.slice(0, MAX_JOINED_SECRETS))
    shown = shown.replaceAll(lines.slice(start, end), MASK);
  show(item, shown);
}

/** Whether an item belongs to the same list as the one before it: no heading lies between, nor a gap between paragraphs. */
function goesOn(document: Document, previous: Item, item: Item): boolean {
  const gap = document.raw.slice(previous.end, item.start);
  return item.kind === previous.kind && (item.kind === 'bullet' ? !gap.trim() : /^\r?\n?$/.test(gap));
}

/** Masks such secrets in each item's `source`, and keeps what was written in `unmasked`. */
export function maskLabelledSecrets(document: Document, items: Item[]): void {
  // The labels that reach this far, the innermost last.
  let lists: { label: string; indent: number }[] = [];
  let previous: Item | undefined;
  for (const item of items) {
    const last = previous;
    previous = item;
    if (lists.length)
      lists = lists.filter(({ indent }) => (indent ? item.indent >= indent : last && goesOn(document, last, item)));
    if (item.kind === 'row') {
      const { start, header } = tableAround(document, item.start);
      if (item.start > start) maskAfter(header, item);
      continue;
    }
    const own = labelAbove(document, item);
    // A bullet heads only what is indented below it.
    if (own && (item.indent || !/^\s*(?:[-*+]|\d+[.)]) /.test(own)))
      lists = [...lists.filter(({ indent }) => indent < item.indent), { label: own, indent: item.indent }];
    const label = own ?? lists.at(-1)?.label;
    if (label) maskAfter(`${label.trimStart()}\n${item.kind === 'bullet' ? '- ' : ''}`, item);
    maskWithin(document, item, label);
  }
}
