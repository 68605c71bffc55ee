import { type Document, type Span, spanAt, within } from '../../../files/document.ts';
import { allItems, type Item, isNothing, textOf } from '../../../markdown/items.ts';
import { hasRestrictedLabel, isRestricted } from '../../../markdown/restricted.ts';
import { factAt, type Section, sectionsOf } from '../../../markdown/sections.ts';
import { cell, type Row, rowsIn } from '../../../markdown/tables.ts';
import { credentialKind } from '../../../secrets/redact.ts';
import type { Fact, History, PassageView } from '../../../task/task.ts';
import { groupsOf, Ids } from './resource-notes.ts';

export const SENSITIVITIES = ['public', 'internal', 'restricted'];
export const RESOURCE_TYPES =
  'feishu-doc web-page repo local-path service-api database log-platform dashboard local-process static-site cli-tool mcp-tool ticket test-asset credential-ref'.split(
    ' ',
  );

export const isResourceType = (type: string): boolean => RESOURCE_TYPES.includes(type) || /^other:\S/.test(type);

/** A cell without the emphasis or backticks around it. */
export const bareCell = (row: Row, name: string): string => cell(row, name).replace(/[*`]/g, '').trim();

// A cell that holds only such a word restricts its row, whatever its column is called.
const RESTRICTED_CELL = /^[^\w\u4e00-\u9fff]{0,8}(?:restricted|confidential|受限|机密|機密)[^\w\u4e00-\u9fff]{0,8}$/i;

export const resourceRows = (document: Document): Row[] => rowsIn(allItems(document));

/** A note has no sensitivity column, so the word "restricted" anywhere in it is enough. */
const isMarked = (text: string): boolean => hasRestrictedLabel(text) || /\brestricted\b/i.test(text);

const closesSection = ({ kind, source, indent }: Item): boolean =>
  kind !== 'row' && !indent && /^\W*sensitivity/i.test(source) && hasRestrictedLabel(source);

function describeRow(row: Row): string {
  if (!cell(row, 'pointer'))
    return row.cells.filter((text, at) => text && row.columns[at] !== 'sensitivity').join(' — ');
  const extras = ['env', 'access', 'verified']
    .filter((name) => cell(row, name))
    .map((name) => `${name}: ${cell(row, name)}`);
  const label = [cell(row, 'id'), cell(row, 'name') || cell(row, 'type')].filter(Boolean).join(' ');
  return `${label}: ${cell(row, 'pointer')}${extras.length ? ` (${extras.join('; ')})` : ''}`;
}

/** What may be shown, rows before notes. A row with no level is withheld once any other is restricted, and a note follows its row. */
export function readResources(document: Document): { shown: (Fact & Span)[]; withheld: number } {
  const shown: (Fact & Span)[] = [];
  let withheld = 0;
  const show = ({ start, end }: Item, text: string) => shown.push({ ...factAt(document, start, text), start, end });
  const rows = resourceRows(document);
  // A stray pipe shifts the cells, so such a row's level cannot be trusted.
  const levelOf = (row: Row): string => (row.cells.length === row.columns.length ? cell(row, 'sensitivity') : '');
  const isSecret = (row: Row): boolean =>
    isRestricted(levelOf(row)) ||
    row.cells.some((text) => RESTRICTED_CELL.test(text)) ||
    hasRestrictedLabel(row.item.source);
  const anySecret = rows.some(isSecret) || rows.some((row) => row.cells.length > row.columns.length);
  const [allIds, hiddenIds] = [new Ids(), new Ids()];
  const closed: Span[] = [];
  const itemsOf = ({ heading }: Section): Item[] =>
    within(allItems(document), { start: heading.end, end: heading.bodyEnd });
  for (const section of sectionsOf(document)) {
    const isClosed = itemsOf(section).some(closesSection) || isMarked(section.title);
    if (isClosed && section.body.start >= (closed.at(-1)?.end ?? 0)) closed.push(section.body);
  }
  const isInClosedSection = ({ start }: Item): boolean => !!spanAt(closed, start);

  for (const row of rows) {
    const id = cell(row, 'id') || (row.columns[0] === 'type' ? cell(row, 'name') : row.cells[0]) || '';
    allIds.add(id);
    const isUnlabelled = anySecret && !levelOf(row);
    if (isSecret(row) || isUnlabelled || isInClosedSection(row.item) || credentialKind(row.item.source)) {
      withheld++;
      hiddenIds.add(id);
    } else show(row.item, describeRow(row));
  }

  let hiddenUntil = 0;
  for (const section of sectionsOf(document)) {
    if (hiddenIds.areNamedIn(section.title)) hiddenUntil = Math.max(hiddenUntil, section.body.end);
    if (section.heading.start < hiddenUntil) continue;
    const notes = itemsOf(section).filter(({ kind }) => kind !== 'row');
    for (const group of groupsOf(document, notes, allIds)) {
      const text = group.map(({ source }) => source).join('\n');
      if (hiddenIds.areNamedIn(text) || /^\W*sensitivity/i.test(text)) continue;
      if (isInClosedSection(group[0]) || isMarked(text) || credentialKind(text)) withheld++;
      else for (const item of group) if (!isNothing(item.source)) show(item, textOf(item));
    }
  }
  return { shown, withheld };
}

export function resourceHistory(document: Document): History {
  const passages = readResources(document).shown.sort((a, b) => a.start - b.start);
  return { document, passages, view: ({ text }: Span & PassageView) => ({ text }), weight: 1 };
}
