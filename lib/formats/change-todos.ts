// What `--done`, `--drop` and `--todo` mean, in every format that a save writes.

import type { Document } from '../files/document.ts';
import { type Item, textOf } from '../markdown/items.ts';
import { restrictedSpans } from '../markdown/restricted.ts';
import { todoTitle } from '../markdown/todos.ts';
import { titleOfTodo } from '../task/focus.ts';
import { holdsWords, isSameText, listOfChoices, matching, notOneMatch } from '../task/matching.ts';
import { sameStepAs, stepWords } from '../task/steps.ts';
import { isFinished, openTodos, type Todo } from '../task/task.ts';
import { droppedEntry } from './old-plan.ts';
import type { Changes } from './writer-contract.ts';

export type Ending = 'done' | 'dropped';

/** A todo as a writer sees it. */
export interface Step {
  item: Item;
  state: Todo['state'];
  title: string;
  /** The title, unless the todo is restricted. Only this may be printed or copied. */
  shownTitle: string;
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

export function stepsFrom(document: Document, items: Item[], stateOf: (item: Item) => Todo['state']): Step[] {
  const restricted = restrictedSpans(document);
  return items.map((item) => {
    const title = todoTitle(textOf(item));
    const isRestricted = restricted.some(({ start, end }) => start <= item.start && item.start < end);
    return { item, state: stateOf(item), title, shownTitle: isRestricted ? '(withheld: restricted)' : title };
  });
}

const shown = (steps: Step[]): string[] => steps.map(({ shownTitle }) => shownTitle);
const stillOpen = (steps: Step[]): Step[] => steps.filter(({ state }) => !isFinished(state));

/** The one step that `query` names, or else a refusal that gives no restricted one away. */
export function pickStep<Found extends Step>(steps: Found[], query: string, noun: string): Found {
  const found = matching(steps, ({ title }) => title, query);
  if (found.length === 1) return found[0] as Found;
  throw notOneMatch(query, noun, shown(found), shown(steps));
}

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
    throw notOneMatch(query, 'open todo', shown(open), []);
  return open[0] ?? (whole.length ? whole : named(steps)).find(({ state }) => state === ending);
}

function end(editor: TodoEditor, step: Step, query: string, ending: Ending, reason?: string): Ended {
  const isNew = !isFinished(step.state);
  if (isNew || ending === 'done') editor.finish(step, ending);
  if (isNew && ending === 'dropped') editor.log(droppedEntry(step.shownTitle) + (reason ? `. Reason: ${reason}` : ''));
  editor.report(`${isNew ? { done: 'Done', dropped: 'Dropped' }[ending] : `Already ${ending}`}: ${step.shownTitle}`);
  return { ending, title: step.title, query };
}

function add(editor: TodoEditor, text: string): void {
  const same = titled(editor.steps(), text);
  if (stillOpen(same).length) editor.report(`Already a todo: ${text}`);
  else {
    editor.add(text, same[0]);
    if (same[0]) editor.report(`Reopened todo: ${text}`);
  }
}

export function changeTodos(editor: TodoEditor, { done, dropped, todos, reason }: Changes): Ended[] {
  const ended: Ended[] = [];
  const unmatched: string[] = [];
  for (const query of done) {
    const step = stepNamed(editor.steps(), query, 'done');
    if (step) ended.push(end(editor, step, query, 'done'));
    else unmatched.push(query);
  }
  for (const query of dropped) {
    const step = stepNamed(editor.steps(), query, 'dropped');
    if (!step) throw notOneMatch(query, 'open todo', [], shown(stillOpen(editor.steps())));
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
  const open = recorded.length ? listOfChoices(shown(stillOpen(editor.steps()))) : '';
  for (const line of open.split('\n').slice(1)) editor.report(`Still open: ${line.trim()}`);
  return ended;
}

/**
 * Whether a next action that was written before this save is about work that the save ended: it has all the words of
 * such a todo, or only words of it. The words that dropped a todo are enough too, as a wrong line is worse than none.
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
