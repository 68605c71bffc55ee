import { escapeText, unescapeText } from './escape.ts';
import { type Item, isNothing } from './items.ts';
import { CELL_BORDER } from './labelled-secrets.ts';

export interface Row {
  item: Item;
  /** The table's column names, in lower case. */
  columns: string[];
  /** Empty for a placeholder. */
  cells: string[];
}

/** A row's cells as they are written. */
export const rawCells = (line: string): string[] =>
  line
    .trim()
    .replace(/^\||(?<!\\)\|$/g, '')
    .split(CELL_BORDER);

const cellsOf = (item: Item): string[] =>
  rawCells(item.source).map((cell) => (isNothing(cell) ? '' : unescapeText(cell.trim().replaceAll('\\|', '|'))));

const isRule = (item: Item | undefined): boolean =>
  item?.kind === 'row' && item.source.includes('-') && /^[|:\s-]+$/.test(item.source);

export const isHeader = (items: Item[], index: number): boolean =>
  items[index]?.kind === 'row' && isRule(items[index + 1]);
export const columnsOf = (header: Item): string[] =>
  cellsOf(header).map((name) => name.replaceAll('*', '').toLowerCase());

/** The filled body rows of every table among `items`. */
export function rowsIn(items: Item[]): Row[] {
  let columns: string[] = [];
  return items.flatMap((item, index) => {
    if (isHeader(items, index) && !isRule(item)) columns = columnsOf(item);
    const cells = item.kind !== 'row' || isRule(item) || isHeader(items, index) ? [] : cellsOf(item);
    return cells.some((cell) => /\D/.test(cell)) ? [{ item, columns, cells }] : [];
  });
}

export const columnIndex = (columns: string[], name: string): number =>
  columns.findIndex((column) => column.startsWith(name));

/** The cell in the first column whose name starts with `name`. */
export const cell = (row: Row, name: string): string => row.cells[columnIndex(row.columns, name)] ?? '';

export const formatCell = (text: string): string => ` ${escapeText(text).replace(/\\?\|/g, '\\|') || '—'} `;
