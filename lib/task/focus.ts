// Keeps the next action and the current phase from pointing at nothing, or at work that is over.

import { sameStepAs, stepWords } from './steps.ts';
import { type Content, isFinished, type Todo } from './task.ts';

export type Focus = Pick<Content, 'todos' | 'phase' | 'next'>;

export const UNDECIDED = 'Not decided yet';

/** What commands write where they were given no next action, or nothing to make a phase from. */
const PLACEHOLDERS = [
  UNDECIDED.toLowerCase(),
  'work on the first open todo',
  'break the goal into todos',
  'break the goal into steps in plan.md',
  'plan the work',
];

export const isPlaceholder = (text: string): boolean => PLACEHOLDERS.includes(stepWords(text));

export const titleOfTodo = ({ title, text }: Todo): string => title ?? text;

export function todosNamed(todos: Todo[], text: string): Todo[] {
  const isSame = sameStepAs(text);
  return todos.filter((todo) => isSame(titleOfTodo(todo)));
}

/** Whether `text` names a todo, and every todo of that name is done or dropped. */
export function namesFinishedTodo(todos: Todo[], text: string): boolean {
  const named = todosNamed(todos, text);
  return named.length > 0 && named.every(({ state }) => isFinished(state));
}

/** The todo that the current phase is named after, or else the first that is neither finished nor blocked. */
export function followingTodo(todos: Todo[], phase?: string): Todo | undefined {
  const available = todos.filter(({ state }) => state === 'open' || state === 'doing');
  return (phase && todosNamed(available, phase)[0]) || available[0];
}

/**
 * A next action that is a placeholder or names a finished todo gives way to the following todo. A phase that is a
 * placeholder, or only repeats a todo or the next action, is left out.
 */
export function withCurrentFocus<Stated extends Focus>(content: Stated): Stated {
  const { todos, phase, next: stated } = content;
  const isSpent = stated && (namesFinishedTodo(todos, stated.text) || isPlaceholder(stated.text));
  const next = isSpent ? followingTodo(todos, phase?.text) : stated;
  const addsNothing = (text: string): boolean =>
    isPlaceholder(text) || todosNamed(todos, text).length > 0 || (!!next && sameStepAs(next.text)(text));
  return { ...content, next, phase: phase && addsNothing(phase.text) ? undefined : phase };
}
