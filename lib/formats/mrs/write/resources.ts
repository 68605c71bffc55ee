import { dayOf } from '../../../base/dates.ts';
import { Misuse, Refusal } from '../../../base/errors.ts';
import { oneLine } from '../../../base/plain.ts';
import type { Document } from '../../../files/document.ts';
import { appendComment, appendLines, numberAfter } from '../../../markdown/edit.ts';
import { appendRow, type Cells, setCells } from '../../../markdown/edit-table.ts';
import { escapeText } from '../../../markdown/escape.ts';
import { cell, type Row } from '../../../markdown/tables.ts';
import { redact } from '../../../secrets/redact.ts';
import type { Task } from '../../../task/task.ts';
import type { RecordChange, RecordEdit } from '../../writer-contract.ts';
import { bareCell, isResourceType, RESOURCE_TYPES, resourceRows } from '../read/resources.ts';
import { openOrStart } from './templates.ts';

const HEADER = ['ID', 'Type', 'Name / Purpose', 'Pointer', 'Env', 'Access', 'Sensitivity', 'Verified'];
const TYPED_COLUMNS = ['name', 'pointer', 'env', 'access', 'verified'];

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

/** In a comment, since a note would bring the old values into digests, and a log those of a restricted row. */
function withReplaced(document: Document, id: string, row: Row, cells: Cells): Document {
  const replaced = TYPED_COLUMNS.flatMap((name) => {
    const [value, earlier] = [cells[name], cell(row, name)];
    return value !== undefined && earlier && oneLine(value) !== earlier ? `${name} "${redact(earlier)}"` : [];
  });
  const text = escapeText(`${dayOf(Date.now())}: replaced in ${id}: ${replaced.join(', ')}`);
  return replaced.length ? appendComment(document, `<!-- ${text} -->`) : document;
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
  const cells = { ...outdated(row, given), ...given };
  return [withReplaced(setCells(document, row, cells), id, row, cells), id];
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
