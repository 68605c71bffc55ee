import type { Document } from '../../../files/document.ts';
import { findField, itemsIn } from '../../../markdown/items.ts';
import { type Entry, entriesOf, entryText } from '../../../markdown/log.ts';
import { recordStatusOf } from '../../../task/status.ts';
import type { History, PassageView } from '../../../task/task.ts';

function viewOf(document: Document, entry: Entry): PassageView {
  const items = itemsIn(document, { start: entry.start, end: entry.heading?.bodyEnd ?? entry.end });
  const field = (name: string): string => findField(items, name)?.value ?? '';
  return {
    text: entryText(document, entry),
    status: recordStatusOf(field('status')),
    scope: field('scope'),
    verified: !!field('verification'),
  };
}

/** A log whose entries may state a status and a scope. */
export const recordHistory = (document: Document | undefined, weight: number): History[] =>
  document ? [{ document, passages: entriesOf(document), view: (entry) => viewOf(document, entry), weight }] : [];
