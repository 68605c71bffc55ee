import { comparable } from '../../../base/plain.ts';
import type { Document } from '../../../files/document.ts';
import { allItems, type Item, isNothing, runsOf, textOf } from '../../../markdown/items.ts';
import { itemsUnder } from '../../../markdown/sections.ts';
import {
  isCheckedOff,
  isOpenBox,
  isTodo,
  todoFrom,
  todoTitle,
  todoWithNotes,
  withTheirNotes,
} from '../../../markdown/todos.ts';
import type { Todo } from '../../../task/task.ts';
import { FILES } from '../layout.ts';

/** The title of the section that lists the todos in each state. */
export const LISTS = { open: 'Active Todos', done: 'Completed Items', dropped: 'Dropped Items' } as const;
export type List = keyof typeof LISTS;

function findLists(state: Document): Record<List, Item[]> {
  const under = (title: string): Item[] => itemsUnder(state, title.toLowerCase());
  return { open: under(LISTS.open), done: under(LISTS.done), dropped: under(LISTS.dropped) };
}

export const itemsOfList = (state: Document, list: List): Item[] => state.derived(findLists)[list];

/** The items of a list that are todos, and not the notes under one. */
export const todoItems = (state: Document, list: List): Item[] =>
  Array.from(withTheirNotes(itemsOfList(state, list), isTodo).keys());

/**
 * Each active todo that is also listed as completed, with that listing. It counts as done, and `verify` reports it.
 * Subtasks are exempt, since those of two todos may well have the same words.
 */
export function listedTwice(state: Document): Map<Item, Item> {
  const keyed = (list: List): [string, Item][] =>
    todoItems(state, list)
      .filter(({ indent }) => !indent)
      .map((item) => [comparable(todoTitle(textOf(item))), item]);
  const done = new Map(keyed('done'));
  return new Map(keyed('open').flatMap(([key, item]) => (done.has(key) ? [[item, done.get(key) as Item]] : [])));
}

export function todosOf(state: Document): Todo[] {
  const twice = state.derived(listedTwice);
  const active = [...withTheirNotes(itemsOfList(state, 'open'), isTodo)].filter(([item]) => !twice.has(item));
  const finished = (list: 'done' | 'dropped'): Todo[] =>
    todoItems(state, list)
      .map((item) => todoFrom(state, item))
      .map((todo) => (todo.state === 'dropped' ? todo : { ...todo, state: list }));
  return [
    ...active.map(([item, notes]) => todoWithNotes(state, item, notes)),
    ...finished('done'),
    ...finished('dropped'),
  ];
}

/** The three files in which blockers get written. */
export const BLOCKER_FILES = ['snapshot', 'state', 'blockers'] as const;

export function blockersIn(document: Document): Item[] {
  const items = document.file === FILES.blockers ? allItems(document) : itemsUnder(document, 'blockers');
  const isCleared = (item: Item): boolean => isCheckedOff(item) || /^~~.+~~/.test(item.source);
  // The details under a blocker are cleared with it.
  return runsOf(items, (item, head) => isCleared(head) && item.indent > head.indent && !isOpenBox(item))
    .map(([head]) => head)
    .filter((item) => !isCleared(item) && !isNothing(item.source));
}
