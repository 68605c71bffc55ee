import type { Document } from '../files/document.ts';
import { type Entry, entriesOf, entryText } from '../markdown/log.ts';
import type { History } from '../task/task.ts';

/** Makes Markdown files searchable entry by entry. Missing ones are passed over. */
export const historyOf = (...documents: (Document | undefined)[]): History[] =>
  documents
    .filter((document) => document !== undefined)
    .map((document) => ({
      document,
      passages: entriesOf(document),
      view: (passage) => ({ text: entryText(document, passage as Entry) }),
      weight: 1,
    }));
