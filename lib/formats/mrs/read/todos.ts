import { comparable } from '../../../base/plain.ts';
import type { Document } from '../../../files/document.ts';
import { type Item, textOf } from '../../../markdown/items.ts';
import { itemsUnder } from '../../../markdown/sections.ts';
import { isTodo, stateOfMark, todoFrom, todoTitle, todoWithNotes, withTheirNotes } from '../../../markdown/todos.ts';
import type { Todo } from '../../../task/task.ts';

/** The title of the section that lists the todos in each state. */
export const LISTS = { open: 'Active Todos', done: 'Completed Items', dropped: 'Dropped Items' } as const;
export type List = keyof typeof LISTS;

const parsed = new WeakMap<Document, Partial<Record<List, Item[]>>>();

/** Parsed once for each version of the file, since a save asks many times. */
export function itemsOfList(state: Document, list: List): Item[] {
  const lists = parsed.get(state) ?? {};
  parsed.set(state, lists);
  lists[list] ??= itemsUnder(state, LISTS[list].toLowerCase());
  return lists[list];
}

/** The items of a list that are todos, and not the notes under one. */
export const todoItems = (state: Document, list: List): Item[] => [
  ...withTheirNotes(itemsOfList(state, list), isTodo).keys(),
];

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

const isDropped = ({ mark }: Item): boolean => stateOfMark(mark) === 'dropped';

export function todosOf(state: Document): Todo[] {
  const active = withTheirNotes(itemsOfList(state, 'open'), isTodo);
  const completed = todoItems(state, 'done');
  const twice = listedTwice([...active.keys()], completed);
  return [
    ...[...active].filter(([item]) => !twice.has(item)).map(([item, notes]) => todoWithNotes(state, item, notes)),
    ...completed.map((item): Todo => ({ ...todoFrom(state, item), state: isDropped(item) ? 'dropped' : 'done' })),
    ...todoItems(state, 'dropped').map((item): Todo => ({ ...todoFrom(state, item), state: 'dropped' })),
  ];
}
