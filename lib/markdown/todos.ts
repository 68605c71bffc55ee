import type { Document } from '../files/document.ts';
import { stateOfCheckbox } from '../task/status.ts';
import { claimOn, withoutClaim } from '../task/steps.ts';
import { isFinished, type Todo } from '../task/task.ts';
import { type Item, isNothing, textOf } from './items.ts';
import { factAt, factsOf, joinFacts } from './sections.ts';

const BOOKKEEPING = / \((?:added|completed|dropped): [^()]{0,200}\)$/i;

export const stateOfMark = (mark = ''): Todo['state'] => stateOfCheckbox(mark) ?? 'open';

/** Whether an item's checkbox says that it is done or dropped. */
export const isCheckedOff = ({ mark }: Item): boolean => isFinished(stateOfMark(mark));

export const isOpenBox = (item: Item): boolean => item.mark !== undefined && !isCheckedOff(item);

/** A todo's own words, without its dates or claim. */
export const todoTitle = (text: string): string => withoutClaim(text).replace(BOOKKEEPING, '');

/** What was typed into the brackets of a todo's dates, beyond a date and a source. */
export const remarkAmongDates = (text: string): string =>
  (BOOKKEEPING.exec(withoutClaim(text))?.[0] ?? '')
    .replace(/^ \(\w+: (?:[\d/.-]+(?:[T ]\d\d:[\d:.+Z-]+)?)?(?:, source: (?:(?! [—–-] )[^,;])*)?[\s,;—–-]*/, '')
    .slice(0, -1);

export const isTodo = (item: Item): boolean => item.kind !== 'code' && item.kind !== 'row' && !isNothing(item.source);

export function todoFrom(document: Document, item: Item): Todo {
  const text = textOf(item);
  const claim = claimOn(text) ?? '';
  const state = stateOfMark(item.mark);
  return {
    ...factAt(document, item.start, todoTitle(text) + claim),
    state: claim && state === 'open' ? 'doing' : state,
  };
}

/** Each todo among `items` with the items indented under it that have no checkbox. Those are its notes, not todos. */
export function withTheirNotes(items: Item[], isTodoItem: (item: Item) => boolean): Map<Item, Item[]> {
  const todos = new Map<Item, Item[]>();
  const above: Item[] = [];
  for (const item of items) {
    while (above.length && (above.at(-1) as Item).indent >= item.indent) above.pop();
    const notes = item.mark === undefined ? todos.get(above.at(-1) as Item) : undefined;
    if (notes) notes.push(item);
    else if (isTodoItem(item)) {
      todos.set(item, []);
      above.push(item);
    }
  }
  return todos;
}

/** An open todo's text goes on with its notes: `Deploy: only after the release`. */
export function todoWithNotes(document: Document, item: Item, notes: Item[]): Todo {
  const todo = todoFrom(document, item);
  const text = notes.length && !isFinished(todo.state) && joinFacts(factsOf(document, notes))?.text;
  if (!text) return todo;
  const title = withoutClaim(todo.text);
  return { ...todo, title, text: `${title.replace(/[.:：。]$/, '')}: ${text}${claimOn(todo.text) ?? ''}` };
}

export const todosFrom = (document: Document, items: Item[], isTodoItem = isTodo): Todo[] =>
  [...withTheirNotes(items, isTodoItem)].map(([item, notes]) => todoWithNotes(document, item, notes));

/** The items that are indented under `todo`. */
export function itemsBelow(todo: Item, items: Item[]): Item[] {
  const below = items.filter(({ start }) => start > todo.start);
  const end = below.findIndex(({ indent }) => indent <= todo.indent);
  return end < 0 ? below : below.slice(0, end);
}

/** Sets the checkbox of a todo's line. A line without one is left as it is. */
export const withMark = (line: string, mark: string): string =>
  line.replace(/^([\s>]*(?:[-*+•]|\d{1,4}[.)])\s*)\[[^\]]{0,13}\](?!\()/, `$1[${mark}]`);
