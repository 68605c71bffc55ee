// A secret whose label is on another line: above it, or at the head of its column. One line alone does not show it.

import type { Document, Span } from '../files/document.ts';
import { MASK } from '../secrets/redact.ts';
import { LABEL } from '../secrets/shapes.ts';
import { isUnlikeProse, looksGenerated } from '../secrets/values.ts';
import type { Item } from './items.ts';

type Judge = (word: string) => boolean;

const ENDS_IN_LABEL = new RegExp(String.raw`(${LABEL})(s?)(?: \([\w -]{1,24}\))?[*_\x60:：\s]{0,44}$`, 'i');
/** One word, perhaps after a name and before a remark. */
const LONE_VALUE = /^([ \t]{0,40}(?:[\w .*-]{1,30}:\*{0,2} )?)(\S+)(?=$| [(#—–-])/gm;
export const CELL_BORDER = /(?<!\\)\|/;

/** How to tell a secret under this text, if it ends in a label. */
function judgeFor(text: string): Judge | undefined {
  const [, label, plural] = ENDS_IN_LABEL.exec(text.slice(-100)) ?? [];
  if (!label) return undefined;
  // Parsers, themes and models have tokens too.
  return plural || /token/i.test(label) ? looksGenerated : isUnlikeProse;
}

/** Whether a line, or one of its cells, ends in a label. */
export const isLabelLine = (line: string): boolean => line.split(CELL_BORDER).some(judgeFor);

/** Runs for every item that is read, so the line above is decoded only if it is a heading or ends as a label does. */
function judgeAbove(document: Document, { start }: Item): Judge | undefined {
  const { raw } = document;
  let last = start - 1;
  while (last >= 0 && raw.charCodeAt(last) <= 32) last--;
  if (last < 0) return undefined;
  const lineStart = document.lineStart(last);
  // \x9a ends a full-width colon.
  const mayBeLabel = ':*\x9a'.includes(raw[last] as string) || (raw[lineStart] === '#' && last - lineStart < 32);
  return mayBeLabel ? judgeFor(document.text(lineStart, last + 1)) : undefined;
}

interface Table extends Span {
  columns: (Judge | undefined)[];
}

const lastTable = new WeakMap<Document, Table>();

/** A row may be read without its header, as an entry of a log is. */
export function tableAround(document: Document, rowStart: number): Table {
  const known = lastTable.get(document);
  if (known && known.start <= rowStart && rowStart < known.end) return known;
  const isRow = (at: number): boolean => /^[ \t>]*\|/.test(document.raw.slice(at, at + 16));
  let [start, end] = [document.lineStart(rowStart), document.nextLine(rowStart)];
  while (start > document.start && isRow(document.lineStart(start - 1))) start = document.lineStart(start - 1);
  while (end < document.end && isRow(end)) end = document.nextLine(end);
  const columns = document.text(start, document.lineEnd(start)).split(CELL_BORDER).map(judgeFor);
  const table = { start, end, columns };
  lastTable.set(document, table);
  return table;
}

function maskedRow(document: Document, { start, source }: Item): string {
  const { columns } = tableAround(document, start);
  return source
    .split(CELL_BORDER)
    .map((cell, at, cells) => {
      // A table of names and values has the label in its first column.
      const judge = columns[at] ?? (at === 2 && cells.length <= 4 ? judgeFor(cells[1] as string) : undefined);
      return judge ? maskedValues(cell.trim(), judge, cell) : cell;
    })
    .join('|');
}

function maskedValues(text: string, judge: Judge, otherwise = text): string {
  const masked = text.replace(LONE_VALUE, (whole: string, name: string, word: string) =>
    (name.trim() ? looksGenerated : judge)(word) ? name + MASK : whole,
  );
  return masked === text ? otherwise : masked;
}

/** Masks such secrets in each item's `source`, and keeps what was written in `unmasked`. */
export function maskLabelledSecrets(document: Document, items: Item[]): void {
  let list: { judge: Judge; indent: number } | undefined;
  for (const item of items) {
    if (list && item.indent < list.indent) list = undefined;
    const own = item.kind === 'row' ? undefined : judgeAbove(document, item);
    const judge = own ?? list?.judge;
    if (own && item.indent) list = { judge: own, indent: item.indent };
    const masked = item.kind === 'row' ? maskedRow(document, item) : judge && maskedValues(item.source, judge);
    if (masked && masked !== item.source) [item.unmasked, item.source] = [item.source, masked];
  }
}
