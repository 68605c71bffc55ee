import { count } from '../../../base/plain.ts';
import type { Document } from '../../../files/document.ts';
import { appendLines, commentsOn, insert, removeItem, splice } from '../../../markdown/edit.ts';
import { escapeText, unescapeText } from '../../../markdown/escape.ts';
import { type Item, runsOf, textOf } from '../../../markdown/items.ts';
import { sectionsNamed } from '../../../markdown/sections.ts';
import { isOpenBox, itemsBelow, remarkAmongDates, todoTitle } from '../../../markdown/todos.ts';
import { isSameText } from '../../../task/matching.ts';
import { type Ending, type Step, stepsFrom, type TodoEditor } from '../../change-todos.ts';
import { remarkOnClaim } from '../../claims.ts';
import { reopenedEntry } from '../../old-plan.ts';
import { itemsOfList, LISTS, type List, todoItems } from '../read/todos.ts';
import { appendEntry } from './logs.ts';
import type { PendingFiles } from './pending-files.ts';
import { finishPhaseOf, revivePhaseOf } from './plan.ts';

const ENDINGS = { done: { mark: 'x', label: 'completed' }, dropped: { mark: '-', label: 'dropped' } };

export const todoLine = (text: string, day: string, source: string): string =>
  `- [ ] ${escapeText(text)} (added: ${day}, source: ${source})`;

/** A finished todo's subtasks are left out: a new todo with the same words is other work. */
function stepsIn(state: Document): Step[] {
  const finished = (list: Ending): Step[] => {
    const steps = stepsFrom(state, todoItems(state, list), list);
    return steps.filter(({ item }) => item.indent <= (steps[0]?.item.indent ?? 0));
  };
  return [...stepsFrom(state, todoItems(state, 'open')), ...finished('done'), ...finished('dropped')];
}

const listOf = (state: Document, item: Item): List =>
  (['done', 'dropped'] as const).find((list) => itemsOfList(state, list).some(({ start }) => start === item.start)) ??
  'open';

const outdent = (state: Document, item: Item, columns: number): Document =>
  splice(state, item, state.text(item.start, item.end).replace(new RegExp(`^[ \\t]{1,${columns}}`, 'gm'), ''));

/** Only a task that has dropped a todo gets the section, after that of the completed ones. */
function withDroppedList(state: Document): Document {
  const end = sectionsNamed(state, LISTS.done.toLowerCase())[0]?.body.end ?? state.end;
  const isNeeded = end < state.end && !sectionsNamed(state, LISTS.dropped.toLowerCase()).length;
  return isNeeded ? insert(state, end, `## ${LISTS.dropped}\n\n`) : state;
}

/** Moves a todo with its notes to the list for its `ending`. Open subtasks are dropped with it, but not done with it. */
function finish(pending: PendingFiles, step: Step, ending: Ending): void {
  const state = pending.open('state');
  const todo = step.item;
  if (listOf(state, todo) !== 'open') return;
  const below = itemsBelow(todo, itemsOfList(state, 'open'));
  // Each open subtask is one run with all that stands under it.
  const runs = runsOf(below, (item, head) => isOpenBox(head) && item.indent > head.indent);
  const staying = runs.filter(([head]) => ending === 'done' && isOpenBox(head));
  const shifts = new Map(staying.flatMap((run) => run.map((item) => [item, run[0].indent - todo.indent])));
  const notes = below.filter((item) => !shifts.has(item));
  const comments = commentsOn(state, todo);
  const { mark, label } = ENDINGS[ending];
  const [written, indent] = [todo.unmasked ?? todo.source, ' '.repeat(notes[0]?.indent ?? 2)];
  const remark = remarkAmongDates(written);
  const lines = [
    `- [${mark}] ${todoTitle(written)} (${label}: ${pending.day})${comments}`,
    ...(remark ? [`${indent}- ${escapeText(unescapeText(remark))}`] : []),
    ...remarkOnClaim(todo, indent),
    ...notes.map(({ start, end }) => state.text(start, end)),
  ];
  const isListed = todoItems(state, ending).some((item) => isSameText(todoTitle(textOf(item)), step.title));
  // Open subtasks take the todo's place. Left indented, they would belong to the todo above.
  const emptied = below.reduceRight(
    (document, item) =>
      shifts.has(item) ? outdent(document, item, shifts.get(item) ?? 0) : removeItem(document, item),
    state,
  );
  const without = removeItem(emptied, todo);
  const listed = ending === 'dropped' ? withDroppedList(without) : without;
  pending.set('state', appendLines(listed, LISTS[ending], isListed && lines.length === 1 && !comments ? [] : lines));
  if (staying.length) pending.report.push(`Kept as todos: ${count(staying.length, 'unticked sub-step')}`);
  else finishPhaseOf(pending, todo, ending);
}

/** No todo may be in two lists, so one that was finished earlier moves back with its notes. */
function add(pending: PendingFiles, text: string, earlier?: Step): void {
  const state = pending.open('state');
  const below = earlier ? itemsBelow(earlier.item, itemsOfList(state, listOf(state, earlier.item))) : [];
  const lines = [
    todoLine(text, pending.day, pending.author) + (earlier ? commentsOn(state, earlier.item) : ''),
    ...below.map(({ start, end }) => state.text(start, end)),
  ];
  const without = earlier ? [earlier.item, ...below].reduceRight(removeItem, state) : state;
  pending.set('state', appendLines(without, LISTS.open, lines));
  if (!earlier) return;
  const dated = earlier.shownTitle === earlier.title ? textOf(earlier.item) : earlier.shownTitle;
  appendEntry(pending, 'progress', reopenedEntry(dated));
  revivePhaseOf(pending, earlier.title);
}

export const todoEditor = (pending: PendingFiles): TodoEditor => ({
  steps: () => stepsIn(pending.open('state')),
  finish: (step, ending) => finish(pending, step, ending),
  add: (text, earlier) => add(pending, text, earlier),
  log: (text) => appendEntry(pending, 'progress', text),
  report: (line) => pending.report.push(line),
});
