import { comparable, oneLine } from '../../../base/plain.ts';
import type { Document } from '../../../files/document.ts';
import { appendLines, commentsOn, removeItem, splice } from '../../../markdown/edit.ts';
import { escapeText } from '../../../markdown/escape.ts';
import { type Item, textOf } from '../../../markdown/items.ts';
import { itemsUnder } from '../../../markdown/sections.ts';
import { isCheckedOff, isTodo, todoTitle } from '../../../markdown/todos.ts';
import { matching, pickOne } from '../../../task/matching.ts';
import { appendEntry } from './logs.ts';
import type { PendingFiles } from './pending-files.ts';

const titleOf = (item: Item): string => todoTitle(textOf(item));
const activeIn = (state: Document): Item[] => itemsUnder(state, 'active todos').filter(isTodo);
const completedIn = (state: Document): Item[] => itemsUnder(state, 'completed items').filter(isTodo);
const titled = (items: Item[], title: string): Item | undefined =>
  items.find((item) => comparable(titleOf(item)) === comparable(oneLine(title)));

export const todoLine = (text: string, day: string, source: string): string =>
  `- [ ] ${escapeText(text)} (added: ${day}, source: ${source})`;

export function addTodo(pending: PendingFiles, text: string): void {
  if (titled(activeIn(pending.open('state')), text)) {
    pending.report.push(`Already a todo: ${text}`);
    return;
  }
  // No todo may be in both lists, so the record of its earlier completion moves to the log.
  const earlier = titled(completedIn(pending.open('state')), text);
  if (earlier) {
    pending.change('state', (state) => removeItem(state, earlier));
    appendEntry(pending, 'progress', `Reopened todo: ${textOf(earlier)}`);
  }
  pending.change('state', (state) => appendLines(state, 'Active Todos', [todoLine(text, pending.day, pending.author)]));
  pending.report.push(`${earlier ? 'Reopened todo' : 'Todo'}: ${text}`);
}

/** The items indented under a todo. Those of a subtask that is still open come with that subtask. */
function itemsBelow(todo: Item, items: Item[]): { item: Item; openSubtask?: Item }[] {
  const below = items.slice(items.findIndex(({ start }) => start === todo.start) + 1);
  const end = below.findIndex(({ indent }) => indent <= todo.indent);
  let openSubtask: Item | undefined;
  return (end < 0 ? below : below.slice(0, end)).map((item) => {
    if (!openSubtask || item.indent <= openSubtask.indent)
      openSubtask = item.mark !== undefined && !isCheckedOff(item) ? item : undefined;
    return { item, openSubtask };
  });
}

const outdent = (state: Document, item: Item, columns: number): Document =>
  splice(state, item, state.text(item.start, item.end).replace(new RegExp(`^[ \\t]{1,${columns}}`, 'gm'), ''));

/** Moves the todo that `query` names to Completed Items, and returns its title. */
export function completeTodo(pending: PendingFiles, query: string): string {
  const state = pending.open('state');
  const [active, completed] = [activeIn(state), completedIn(state)];
  const [repeated] = matching(active, titleOf, query).length ? [] : matching(completed, titleOf, query);
  // Repeating a finished todo's whole title must not finish another that merely contains it.
  const already = titled(active, query) ? undefined : (titled(completed, query) ?? repeated);
  if (already) {
    pending.report.push(`Already done: ${titleOf(already)}`);
    return titleOf(already);
  }
  const todo = pickOne(active, titleOf, query, 'open todo');
  const below = itemsBelow(todo, itemsUnder(state, 'active todos'));
  const notes = below.filter(({ openSubtask }) => !openSubtask).map(({ item }) => item);
  const comments = commentsOn(state, todo);
  const lines = [
    `- [x] ${todoTitle(todo.unmasked ?? todo.source)} (completed: ${pending.day})${comments}`,
    ...notes.map(({ start, end }) => state.text(start, end)),
  ];
  const isRecorded = titled(completed, titleOf(todo)) && !notes.length && !comments;
  // Open subtasks take the todo's place. Left indented, they would belong to the todo above.
  const emptied = below.reduceRight(
    (document, { item, openSubtask }) =>
      openSubtask ? outdent(document, item, openSubtask.indent - todo.indent) : removeItem(document, item),
    state,
  );
  const without = removeItem(emptied, todo);
  pending.set('state', appendLines(without, 'Completed Items', isRecorded ? [] : lines));
  pending.report.push(`Done: ${titleOf(todo)}`);
  return titleOf(todo);
}
