import { dayOf } from '../../../base/dates.ts';
import { oneLine } from '../../../base/plain.ts';
import type { Document } from '../../../files/document.ts';
import { appendComment } from '../../../markdown/edit.ts';
import { type Cells, setCells } from '../../../markdown/edit-table.ts';
import { escapeText } from '../../../markdown/escape.ts';
import { cell, columnIndex, type Row } from '../../../markdown/tables.ts';
import { redact } from '../../../secrets/redact.ts';

/** These hold one word from a fixed list. Anything more was typed. */
const CHOICES = ['type', 'sensitivity', 'status'];

/**
 * Changes a row, and keeps the words that it replaces. They go in a comment, since a note would bring the old values
 * into digests, and a log those of a restricted row.
 */
export function replaceCells(document: Document, row: Row, id: string, cells: Cells): Document {
  const names = Object.keys(cells).sort((a, b) => columnIndex(row.columns, a) - columnIndex(row.columns, b));
  const replaced = names.flatMap((name) => {
    const [value, earlier] = [cells[name], cell(row, name)];
    const isChoice = CHOICES.includes(name) && /^[\w:`*-]+$/.test(earlier);
    return value !== undefined && earlier && oneLine(value) !== earlier && !isChoice
      ? `${name} "${redact(earlier)}"`
      : [];
  });
  const changed = setCells(document, row, cells);
  const text = escapeText(`${dayOf(Date.now())}: replaced in ${id}: ${replaced.join(', ')}`);
  return replaced.length ? appendComment(changed, `<!-- ${text} -->`) : changed;
}
