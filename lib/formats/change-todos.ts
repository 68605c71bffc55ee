// What `--done`, `--drop` and `--todo` mean, and what follows from them, in every format that a save writes.

import { type Document, startsWithin } from '../files/document.ts';
import { type Item, isNothing, textOf } from '../markdown/items.ts';
import { restrictedSpans } from '../markdown/restricted.ts';
import { saysNothingIsNext } from '../markdown/step-status.ts';
import { stateOfMark, todoTitle } from '../markdown/todos.ts';
import { isPlaceholder, namesFinishedTodo, titleOfTodo } from '../task/focus.ts';
import {
  holdsWords,
  isSameText,
  listOfChoices,
  matching,
  notOneMatch,
  shownTitles,
  type Titled,
} from '../task/matching.ts';
import { sameStepAs, stepWords } from '../task/steps.ts';
import { isFinished, openTodos, type Status, type Todo } from '../task/task.ts';
import { droppedEntry } from './old-plan.ts';
import type { Changes } from './writer-contract.ts';

export type Ending = 'done' | 'dropped';

/** A todo as a writer sees it. */
export interface Step extends Titled {
  item: Item;
  state: Todo['state'];
}

/** A format's todos, as the save has changed them so far. */
export interface TodoEditor {
  steps(): Step[];
  /** It is also called for a step that is done already, which may be in the wrong list. */
  finish(step: Step, ending: Ending): void;
  /** `earlier` is a finished step with the same words. */
  add(text: string, earlier?: Step): void;
  log(text: string): void;
  report(line: string): void;
}

/** Work that this save ended, and the words that named it. */
export interface Ended {
  ending: Ending;
  title: string;
  query: string;
}

/** Each has the state that its checkbox shows, unless `state` is given. */
export const stepsFrom = (document: Document, items: Item[], state?: Todo['state']): Step[] =>
  items.map((item) => {
    const title = todoTitle(textOf(item));
    const shownTitle = startsWithin(restrictedSpans(document), item) ? '(withheld: restricted)' : title;
    return { item, state: state ?? stateOfMark(item.mark), title, shownTitle };
  });

const stillOpen = (steps: Step[]): Step[] => steps.filter(({ state }) => !isFinished(state));

function titled(steps: Step[], text: string): Step[] {
  const isSame = sameStepAs(text);
  return steps.filter(({ title }) => isSameText(title, text) || isSame(title));
}

/** The step that `query` names, an open one if there is any. Refuses if it names several open ones. */
function stepNamed(steps: Step[], query: string, ending: Ending): Step | undefined {
  // Repeating a finished todo's whole title must not end another todo that merely contains it.
  const whole = titled(steps, query);
  const named = (among: Step[]): Step[] => matching(among, ({ title }) => title, query);
  const open = whole.length ? stillOpen(whole) : named(stillOpen(steps));
  if (open.some(({ title }) => !isSameText(title, open[0]?.title ?? '')))
    throw notOneMatch(query, 'open todo', shownTitles(open), []);
  return open[0] ?? (whole.length ? whole : named(steps)).find(({ state }) => state === ending);
}

function end(editor: TodoEditor, step: Step, query: string, ending: Ending, reason?: string): Ended {
  const isNew = !isFinished(step.state);
  if (isNew || ending === 'done') editor.finish(step, ending);
  if (ending === 'dropped' && (isNew || reason))
    editor.log(droppedEntry(step.shownTitle) + (reason ? `. Reason: ${reason}` : ''));
  editor.report(`${isNew ? { done: 'Done', dropped: 'Dropped' }[ending] : `Already ${ending}`}: ${step.shownTitle}`);
  return { ending, title: step.title, query };
}

function add(editor: TodoEditor, text: string): void {
  const same = titled(editor.steps(), text);
  const isOpen = stillOpen(same).length > 0;
  if (!isOpen) editor.add(text, same[0]);
  if (same[0]) editor.report(`${isOpen ? 'Already a' : 'Reopened'} todo: ${text}`);
}

export function changeTodos(editor: TodoEditor, { done, dropped, todos }: Changes): Ended[] {
  const ended: Ended[] = [];
  const unmatched: string[] = [];
  for (const query of done) {
    const step = stepNamed(editor.steps(), query, 'done');
    if (step) ended.push(end(editor, step, query, 'done'));
    else unmatched.push(query);
  }
  for (const { text: query, reason } of dropped) {
    const step = stepNamed(editor.steps(), query, 'dropped');
    if (!step) throw notOneMatch(query, 'open todo', [], shownTitles(stillOpen(editor.steps())));
    ended.push(end(editor, step, query, 'dropped', reason));
  }
  // New todos come last, so that `--done backoff --todo "Test the backoff"` leaves the new one open.
  for (const text of todos) add(editor, text);
  const recorded: string[] = [];
  for (const query of unmatched) {
    const [added] = stillOpen(titled(editor.steps(), query));
    if (!added) recorded.push(query);
    ended.push(added ? end(editor, added, query, 'done') : { ending: 'done', title: query, query });
  }
  for (const query of recorded) {
    editor.log(`Done: ${query}`);
    editor.report(`No open todo matches, so recorded as progress: ${query}`);
  }
  if (recorded.length)
    for (const title of listOfChoices(shownTitles(stillOpen(editor.steps())))) editor.report(`Still open: ${title}`);
  return ended;
}

/**
 * Whether a next action that was written before this save is about work that the save ended: it has all the words of
 * such a todo, or only words of it. The words given to `--drop` are enough too: better no next action than a dropped one.
 */
export function isAboutEndedWork(text: string, ended: Ended[], todos: Todo[]): boolean {
  const isSame = sameStepAs(text);
  const open = openTodos({ todos }).map(titleOfTodo);
  if (open.some(isSame)) return false;
  const mentioned = open.filter((title) => holdsWords(text, stepWords(title)));
  return ended.some(({ ending, title, query }) => {
    const words = [stepWords(title), ...(ending === 'dropped' ? [query] : [])].find((one) => holdsWords(text, one));
    // "Test the board in CI" is about the open todo "Test the board", and not about the finished "Test".
    return words ? !mentioned.some((other) => holdsWords(other, words)) : holdsWords(title, text);
  });
}

/** Whether a next action or phase should give way to the following todo. `isNew` if this save has set it. */
export function isSpent(
  text: string,
  isNew: boolean,
  work: { todos: Todo[]; ended: Ended[]; added: string[] },
): boolean {
  if (isNew) return namesFinishedTodo(work.todos, text);
  return !text || isPlaceholder(text) ? work.added.length > 0 : isAboutEndedWork(text, work.ended, work.todos);
}

/**
 * The status that a save sets, if any. Clearing the last blocker makes a task active. So does giving a finished task new
 * work or a blocker, which would otherwise never be restored.
 */
export function statusAfter(before: Status, changes: Changes, blockersLeft: () => unknown[]): Changes['status'] {
  const isFreed = before === 'blocked' && changes.unblocked.length > 0 && !blockersLeft().length;
  const work = [changes.goal, changes.next, ...changes.todos, ...changes.blockers];
  const isRevived =
    (before === 'completed' || before === 'cancelled') &&
    work.some((text) => text && !isNothing(text) && !saysNothingIsNext(text));
  return changes.status ?? (isFreed || isRevived ? 'active' : undefined);
}
