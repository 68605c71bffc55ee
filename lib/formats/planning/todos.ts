// The todos that a plan's phases give, and their order.

import { type Document, within } from '../../files/document.ts';
import type { Item } from '../../markdown/items.ts';
import { factsOf } from '../../markdown/sections.ts';
import { isLeft } from '../../markdown/step-lists.ts';
import type { Todo } from '../../task/task.ts';
import { stepFrom } from '../open-work.ts';
import { type Phase, withRemark } from './phases.ts';

/** A phase that is an item of a list, or has no checkboxes, is one step, unless a template's "[Title]" names it. */
export const asTodo = (phase: Phase): Todo[] =>
  phase.state &&
  (phase.isItem || !phase.todos.length) &&
  phase.stated !== 'paused' &&
  !/: \[[^\]]*\]$/.test(phase.text.slice(0, 100))
    ? [{ ...withRemark(phase), state: phase.state }]
    : [];

/** A phase may draw its checkboxes, as ⬜ and ✅. Other signs are decoration unless an empty box stands among them. */
export function drawnSteps(document: Document, items: Item[], phase: Phase): Todo[] {
  const own =
    phase.todos.length || phase.isItem || !isLeft(phase) || phase.stated === 'paused' ? [] : within(items, phase);
  const signed = own.filter(({ kind, source }) => kind === 'bullet' && /^(?:[✅⬜☐]|🔲|🔄)/.test(source));
  return signed.some(({ source }) => /^(?:[⬜☐]|🔲)/.test(source)) ? factsOf(document, signed).map(stepFrom) : [];
}

/** The current phase's come first, and a finished phase's last. */
export function inOrderOfNeed(todos: Todo[], phases: Phase[], current: Phase | undefined): Todo[] {
  const rankOf = (phase: Phase): number => (phase === current ? -1 : Number(phase.state === 'done'));
  const ranks = new Map(phases.flatMap((phase) => phase.todos.map(({ line }) => [line, rankOf(phase)])));
  const once = new Map(todos.map((todo) => [todo.line, todo]));
  return [...once.values()].sort((a, b) => (ranks.get(a.line) ?? 0) - (ranks.get(b.line) ?? 0) || a.line - b.line);
}
