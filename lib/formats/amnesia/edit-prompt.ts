import type { Document } from '../../files/document.ts';
import { appendLines, insert, removeItem, setField } from '../../markdown/edit.ts';
import { hasSeveralLines, setStatusWord, setValue } from '../../markdown/edit-value.ts';
import { escapeText } from '../../markdown/escape.ts';
import { type Item, itemsIn, textOf } from '../../markdown/items.ts';
import { labelOf, valueNamed } from '../../markdown/sections.ts';
import { itemsBelow } from '../../markdown/todos.ts';
import { isPlaceholder, namesFinishedTodo } from '../../task/focus.ts';
import { isSameText } from '../../task/matching.ts';
import { type Ended, isSpent } from '../change-todos.ts';
import { replacedEntry } from '../old-plan.ts';
import type { Changes } from '../writer-contract.ts';
import { stepsOf } from './plan.ts';
import { NEXT_NAMES, nextItem, readState, STATE_TITLE, stateField, stateSections } from './state.ts';

/** A task's three files as a save has changed them so far. */
export interface PendingTriad {
  prompt: Document;
  plan: Document;
  history: Document;
  /** Lines for the journal's log. */
  log: string[];
  report: string[];
}

export function addStateLine(pending: PendingTriad, label: string, value: string): void {
  const title = stateSections(pending.prompt)[0]?.name ?? STATE_TITLE;
  pending.prompt = appendLines(pending.prompt, title, [`- ${label}: ${escapeText(value)}`]);
}

export function setStateLine(pending: PendingTriad, label: string, value: string, names = [label.toLowerCase()]): void {
  const field = stateField(pending.prompt, ...names);
  if (!field) addStateLine(pending, label, value);
  else if (label === 'Status') pending.prompt = setStatusWord(pending.prompt, field.item, value);
  else {
    const written = pending.prompt.text(field.item.start, field.item.end);
    if (hasSeveralLines(written)) pending.log.push(`Replaced: ${written}`);
    pending.prompt = setField(pending.prompt, field.item, value);
  }
}

/** Removes an item of PROMPT.md with those that are indented under it, and returns their text. */
export function takeOut(pending: PendingTriad, item: Item): string {
  const { prompt } = pending;
  const end = prompt.headings.find(({ start }) => start > item.start)?.start ?? prompt.end;
  const items = [item, ...itemsBelow(item, itemsIn(prompt, { start: item.start, end }))];
  pending.prompt = items.reduceRight(removeItem, prompt);
  return items.map(textOf).join('; ');
}

export function changeGoal(pending: PendingTriad, goal: string, reason?: string): void {
  const { prompt } = pending;
  const earlier = valueNamed(prompt, 'goal')?.text;
  if (earlier && !isSameText(earlier, goal))
    pending.log.push(`${replacedEntry('goal')} ${earlier}${reason ? `. Reason: ${reason}` : ''}`);
  const [title] = prompt.headings.filter(({ level }) => level === 1);
  const line = `> **Goal:** ${escapeText(goal)}`;
  if (labelOf(prompt, 'goal')) pending.prompt = setValue(prompt, 'Goal', goal, 'whole');
  else pending.prompt = title ? insert(prompt, title.end, `\n\n${line}`) : insert(prompt, prompt.start, `${line}\n\n`);
}

/** A phase or next action that is about finished work is removed, and the plan's following step takes over. */
export function changeFocus(pending: PendingTriad, { phase, next, todos }: Changes, ended: Ended[]): void {
  if (phase) setStateLine(pending, 'Phase', phase);
  if (next) setStateLine(pending, 'Next', next, NEXT_NAMES);
  const steps = stepsOf(pending.plan);
  const work = { todos: steps, ended, added: todos };
  const statedPhase = stateField(pending.prompt, 'phase');
  if (statedPhase?.value && isSpent(statedPhase.value, !!phase, work)) takeOut(pending, statedPhase.item);
  const text = readState(pending.prompt).next?.text;
  if (!text || !isSpent(text, !!next, work)) return;
  const removed = takeOut(pending, nextItem(pending.prompt) as Item);
  if (next) pending.report.push(`Not next, since that todo is finished: ${next}`);
  if (!isPlaceholder(text) && !namesFinishedTodo(steps, text))
    pending.log.push(`${replacedEntry('next action')} ${removed.replace(/^Next: /, '')}`);
}
