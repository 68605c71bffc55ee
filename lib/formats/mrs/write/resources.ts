import { Misuse, Refusal } from '../../../base/errors.ts';
import { oneLine } from '../../../base/plain.ts';
import type { Document } from '../../../files/document.ts';
import { appendLines, numberAfter } from '../../../markdown/edit.ts';
import { appendRow, type Cells } from '../../../markdown/edit-table.ts';
import { escapeText } from '../../../markdown/escape.ts';
import { cell, type Row } from '../../../markdown/tables.ts';
import type { Task } from '../../../task/task.ts';
import type { RecordChange, RecordEdit } from '../../writer-contract.ts';
import { bareCell, isResourceType, RESOURCE_TYPES, resourceRows } from '../read/resources.ts';
import { replaceCells } from './replace-cells.ts';
import { openOrStart } from './templates.ts';

const HEADER = ['ID', 'Type', 'Name / Purpose', 'Pointer', 'Env', 'Access', 'Sensitivity', 'Verified'];

const TYPE_SIGNS: [RegExp, string][] = [
  [/^(?:postgres(?:ql)?|mysql|mongodb(?:\+srv)?|rediss?|sqlite):/i, 'database'],
  [/\/\/(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])/i, 'local-process'],
  [/\.(?:feishu\.cn|larksuite\.com)\//i, 'feishu-doc'],
  [/\/(?:issues|pull|merge_requests)\/\d|\/browse\/[A-Z]+-\d/, 'ticket'],
  [/^git@|\.git$|\/\/(?:github|gitlab)\.com\/[^/]+\/[^/]+\/?$/i, 'repo'],
  [/\/\/api\.|^https?:.*\/api\//i, 'service-api'],
  [/^https?:/i, 'web-page'],
  [/^(?:[~.]{0,2}[\w.-]*\/(?!\/)|file:|[a-z]:\\)/i, 'local-path'],
];

export const guessType = (pointer: string): string =>
  TYPE_SIGNS.find(([sign]) => sign.test(pointer))?.[1] ?? 'other:unsorted';

/** Counts every id in the file, so that a note on a deleted row never passes to a new one. */
export const nextResourceNumber = ({ raw }: Document): number =>
  numberAfter(Array.from(raw.matchAll(/(?:^|\|)[-*+#` ]{0,8}R(\d{1,6})\b/gm), ([, number]) => Number(number)));

export const addResource = (document: Document, cells: Cells): Document =>
  appendRow(document, 'Resource Registry', HEADER, cells);

function add(document: Document, cells: Cells): [Document, string] {
  const pointer = cells.pointer ?? '';
  const known = resourceRows(document).find((row) => bareCell(row, 'pointer') === pointer);
  if (known) {
    const id = bareCell(known, 'id');
    throw new Refusal(`${id} already has this pointer. Change it with: carryover resource update ${id}`);
  }
  const id = `R${nextResourceNumber(document)}`;
  const defaults = { type: cells.type ?? guessType(pointer), sensitivity: cells.sensitivity ?? 'internal' };
  return [addResource(document, { ...cells, ...defaults, id }), id];
}

/** A new pointer has not been verified, and a type that was guessed from the old one is guessed again. */
function outdated(row: Row, { pointer }: Cells): Cells {
  const earlier = bareCell(row, 'pointer');
  if (!pointer || [earlier, cell(row, 'pointer')].includes(oneLine(pointer))) return {};
  return {
    verified: cell(row, 'verified') ? '' : undefined,
    type: bareCell(row, 'type') === guessType(earlier) ? guessType(pointer) : undefined,
  };
}

function update(document: Document, id: string, given: Cells): [Document, string] {
  const [row, twin] = resourceRows(document).filter(
    (candidate) => bareCell(candidate, 'id').toUpperCase() === id && candidate.columns.includes('pointer'),
  );
  if (!row || twin) throw new Refusal(`${document.file} has ${twin ? 'more than one' : 'no'} resource ${id}`);
  if (row.cells.length > row.columns.length)
    throw new Refusal(
      `the row at ${document.file}:${document.lineNumber(row.item.start)} has a stray |. Write it as \\|`,
    );
  return [replaceCells(document, row, id, { ...outdated(row, given), ...given }), id];
}

export function editResource(task: Task, change: RecordChange): RecordEdit {
  const { note, ...cells } = change.fields;
  if (cells.type && !isResourceType(cells.type))
    throw new Misuse(`--type takes other:LABEL or one of: ${RESOURCE_TYPES.join(', ')}`);
  const before = openOrStart(task.notes, 'resources');
  const [document, id] = change.id ? update(before, change.id.toUpperCase(), cells) : add(before, cells);
  const noted = note ? appendLines(document, 'Notes', [`- ${escapeText(`${id}: ${note}`)}`]) : document;
  return { id, documents: [noted], report: [`${change.id ? 'Updated' : 'Added'} ${id}`] };
}
