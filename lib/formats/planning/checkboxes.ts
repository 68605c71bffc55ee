import { type Document, indexAt, type Span } from '../../files/document.ts';
import { fieldOf, type Item } from '../../markdown/items.ts';
import { factAt, factsOf } from '../../markdown/sections.ts';
import { type Branch, ownState, treeOf, withDetails } from '../../markdown/step-lists.ts';
import { isTodo } from '../../markdown/todos.ts';
import type { Todo } from '../../task/task.ts';
import { topicOf } from './topics.ts';

export type Checkbox = Todo & Span;

export const plainItems = (branches: Branch[]): Item[] =>
  branches.map(({ item }) => item).filter((item) => item.mark === undefined && !isStatusLine(item));

/** A plain bullet below a checkbox is part of it. */
export function checkboxesIn(document: Document, items: Item[]): Checkbox[] {
  const boxesOf = ({ item, below }: Branch): Checkbox[] => {
    const inner = below.flatMap(boxesOf);
    if (item.mark === undefined || !isTodo(item)) return inner;
    const { state = 'open', text } = ownState(item);
    const { start, end } = item;
    return [
      { ...factAt(document, start, withDetails(text, factsOf(document, plainItems(below)))), state, start, end },
      ...inner,
    ];
  };
  return treeOf(items).flatMap(boxesOf);
}

/** Those of `sorted` that start inside the span. */
export const within = <Inner extends Span>(sorted: Inner[], { start, end }: Span): Inner[] =>
  sorted.slice(indexAt(sorted, start - 1) + 1, indexAt(sorted, end - 1) + 1);

/** The value of the first `Status:` line. Unlike in other fields, `todo` is no placeholder there. */
export function statusAmong(items: Item[]): string | undefined {
  const field = items.map(fieldOf).find((found) => found && topicOf(found.name) === 'status');
  return field && (field.value || (/todo/i.test(field.item.source) ? 'todo' : ''));
}

export const isStatusLine = (item: Item): boolean => statusAmong([item]) !== undefined;
