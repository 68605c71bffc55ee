import { Refusal } from '../base/errors.ts';
import type { Document } from '../files/document.ts';
import { appendLines, commentsOn, insert, splice, withSection } from './edit.ts';
import { isNothing } from './items.ts';
import { ownItems } from './sections.ts';
import { columnIndex, columnsOf, formatCell, isHeader, type Row, rawCells } from './tables.ts';

/** Keyed by the start of a column's name, in lower case. */
export type Cells = Record<string, string | undefined>;

function filled(document: Document, at: number, columns: string[], cells: string[], values: Cells): string {
  const written = columns.map((_, index) => cells[index] ?? formatCell(''));
  for (const [name, value] of Object.entries(values)) {
    if (value === undefined) continue;
    const index = columnIndex(columns, name);
    if (index < 0)
      throw new Refusal(`the table at ${document.file}:${document.lineNumber(at)} has no "${name}" column. Add it.`);
    written[index] = formatCell(value);
  }
  return `|${[...written, ...cells.slice(columns.length)].join('|')}|`;
}

/** Changes the named cells and leaves the others as they are written. */
export const setCells = (document: Document, { item, columns }: Row, values: Cells): Document =>
  splice(
    document,
    item,
    filled(document, item.start, columns, rawCells(item.unmasked ?? item.source), values) + commentsOn(document, item),
  );

/** Adds a row to a section's table, in that table's order of columns. Starts the table with `header` if there is none. */
export function appendRow(original: Document, title: string, header: string[], values: Cells): Document {
  const [document, section] = withSection(original, title);
  const items = ownItems(document, section);
  const first = items.findIndex((_, index) => isHeader(items, index));
  let last = items[first];
  if (!last) {
    const gap = items.some(({ source }) => !isNothing(source)) ? [''] : [];
    const lines = [...gap, `| ${header.join(' | ')} |`, `|${'---|'.repeat(header.length)}`];
    return appendRow(appendLines(document, title, lines), title, header, values);
  }
  const row = filled(document, last.start, columnsOf(last), [], values);
  for (const item of items.slice(first + 1))
    if (item.kind === 'row' && item.start === document.nextLine(last.end)) last = item;
  return insert(document, last.end, `\n${row}`);
}
