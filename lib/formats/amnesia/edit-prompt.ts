// Changes to the goal and to the current state in PROMPT.md.

import type { Document } from '../../files/document.ts';
import { appendLines, insert, removeItem, setField } from '../../markdown/edit.ts';
import { setStatusWord, setWholeValue, writtenByHand } from '../../markdown/edit-value.ts';
import { escapeText } from '../../markdown/escape.ts';
import { findField, type Item, itemsIn, textOf } from '../../markdown/items.ts';
import { preamble, sectionsNamed, valueNamed } from '../../markdown/sections.ts';
import { itemsBelow } from '../../markdown/todos.ts';
import { isPlaceholder, namesFinishedTodo } from '../../task/focus.ts';
import { isSameText } from '../../task/matching.ts';
import { type Ended, isAboutEndedWork } from '../change-todos.ts';
import { replacedEntry } from '../old-plan.ts';
import type { Changes } from '../writer-contract.ts';
import { NEXT_NAMES, STATE_TITLE, stateSections } from './layout.ts';
import { stepsOf } from './read.ts';
import { nextItem, readState, stateItems } from './state.ts';

/** A task's three files as a save has changed them so far. */
export interface PendingTriad {
  prompt: Document;
  plan: Document;
  history: Document;
  /** Lines for the journal's log. */
  log: string[];
  report: string[];
}

const stateField = (prompt: Document, ...names: string[]) =>
  findField([...stateItems(prompt), ...preamble(prompt)], ...names);

export function addStateLine(pending: PendingTriad, label: string, value: string): void {
  const title = stateSections(pending.prompt)[0]?.name ?? STATE_TITLE;
  pending.prompt = appendLines(pending.prompt, title, [`- ${label}: ${escapeText(value)}`]);
}

export function setStateLine(pending: PendingTriad, label: string, value: string, names = [label.toLowerCase()]): void {
  const field = stateField(pending.prompt, ...names);
  if (!field) addStateLine(pending, label, value);
  else if (label === 'Status') pending.prompt = setStatusWord(pending.prompt, field.item, value);
  else {
    const displaced = writtenByHand(pending.prompt, [field.item]);
    if (displaced) pending.log.push(`Replaced: ${displaced}`);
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
  if (sectionsNamed(prompt, 'goal').length || findField(preamble(prompt), 'goal'))
    pending.prompt = setWholeValue(prompt, 'Goal', goal);
  else pending.prompt = title ? insert(prompt, title.end, `\n\n${line}`) : insert(prompt, prompt.start, `${line}\n\n`);
}

/** A phase or next action that is about finished work is removed, and the plan's following step takes over. */
export function changeFocus(pending: PendingTriad, { phase, next, todos }: Changes, ended: Ended[]): void {
  if (phase) setStateLine(pending, 'Phase', phase);
  if (next) setStateLine(pending, 'Next', next, NEXT_NAMES);
  const steps = stepsOf(pending.plan);
  const isSpent = (text: string, isNew: boolean): boolean =>
    isNew
      ? namesFinishedTodo(steps, text)
      : isPlaceholder(text)
        ? todos.length > 0
        : isAboutEndedWork(text, ended, steps);
  const statedPhase = stateField(pending.prompt, 'phase');
  if (statedPhase && isSpent(statedPhase.value, !!phase)) takeOut(pending, statedPhase.item);
  const text = readState(pending.prompt).next?.text;
  if (!text || !isSpent(text, !!next)) return;
  const removed = takeOut(pending, nextItem(pending.prompt, stateItems(pending.prompt)) as Item);
  if (next) pending.report.push(`Not next, since that todo is finished: ${next}`);
  if (!isPlaceholder(text) && !namesFinishedTodo(steps, text))
    pending.log.push(`${replacedEntry('next action')} ${removed.replace(/^Next: /, '')}`);
}
