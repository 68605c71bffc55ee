import type { Document } from '../files/document.ts';
import { fieldValue, itemsIn } from '../markdown/items.ts';
import { type Entry, entriesOf, entryText } from '../markdown/log.ts';
import { recordStatusOf } from '../task/status.ts';
import type { History, PassageView } from '../task/task.ts';

const plainView = (document: Document, entry: Entry): PassageView => ({ text: entryText(document, entry) });

/** For a log whose entries may state a status and a scope. */
export function recordView(document: Document, entry: Entry): PassageView {
  const items = itemsIn(document, { start: entry.start, end: entry.heading?.bodyEnd ?? entry.end });
  return {
    text: entryText(document, entry),
    status: recordStatusOf(fieldValue(items, 'status')),
    scope: fieldValue(items, 'scope'),
    verified: !!fieldValue(items, 'verification'),
  };
}

/** Makes a Markdown file searchable entry by entry. A missing one is passed over. */
export const searchable = (document: Document | undefined, viewOf = plainView, weight = 1): History[] =>
  document ? [{ document, passages: entriesOf(document), view: (entry) => viewOf(document, entry), weight }] : [];

export const historyOf = (...documents: (Document | undefined)[]): History[] =>
  documents.flatMap((document) => searchable(document));
