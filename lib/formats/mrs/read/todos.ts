import { comparable } from '../../../base/plain.ts';
import type { Document } from '../../../files/document.ts';
import { type Item, textOf } from '../../../markdown/items.ts';
import { itemsUnder } from '../../../markdown/sections.ts';
import { isTodo, todoFrom, todoTitle } from '../../../markdown/todos.ts';
import type { Todo } from '../../../task/task.ts';

export const activeItems = (state: Document): Item[] => itemsUnder(state, 'active todos').filter(isTodo);
export const completedItems = (state: Document): Item[] => itemsUnder(state, 'completed items').filter(isTodo);

/**
 * Each active todo that is also listed as completed, with that listing. It counts as done, and `verify` reports it.
 * Subtasks are exempt, since those of two todos may well have the same words.
 */
export function listedTwice(active: Item[], completed: Item[]): Map<Item, Item> {
  const keyed = (items: Item[]): [string, Item][] =>
    items.filter(({ indent }) => !indent).map((item) => [comparable(todoTitle(textOf(item))), item]);
  const done = new Map(keyed(completed));
  return new Map(keyed(active).flatMap(([key, item]) => (done.has(key) ? [[item, done.get(key) as Item]] : [])));
}

export function todosOf(state: Document): Todo[] {
  const [active, completed] = [activeItems(state), completedItems(state)];
  const twice = listedTwice(active, completed);
  return [
    ...active.filter((item) => !twice.has(item)).map((item) => todoFrom(state, item)),
    ...completed.map((item): Todo => ({ ...todoFrom(state, item), state: 'done' })),
  ];
}
