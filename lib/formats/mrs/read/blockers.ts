import type { Document } from '../../../files/document.ts';
import { type Item, isNothing, itemsIn } from '../../../markdown/items.ts';
import { itemsUnder } from '../../../markdown/sections.ts';
import { isCheckedOff } from '../../../markdown/todos.ts';
import { FILES } from '../layout.ts';

/** The three files in which blockers get written. */
export const BLOCKER_FILES = ['snapshot', 'state', 'blockers'] as const;

export function blockersIn(document: Document): Item[] {
  const items = document.file === FILES.blockers ? itemsIn(document, document) : itemsUnder(document, 'blockers');
  return items.filter((item) => !isCheckedOff(item) && !isNothing(item.source));
}
