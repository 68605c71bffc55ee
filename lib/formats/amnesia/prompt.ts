import type { Document } from '../../files/document.ts';
import { appendLines, insert, removeItem, setField } from '../../markdown/edit.ts';
import { hasSeveralLines, setStatusWord, setValue } from '../../markdown/edit-value.ts';
import { escapeText } from '../../markdown/escape.ts';
import { type Field, fieldOf, findField, type Item, isNothing, itemsIn, textOf } from '../../markdown/items.ts';
import {
  factAt,
  factsOf,
  labelOf,
  ownItems,
  preamble,
  type Section,
  sectionsNamed,
  sectionsOf,
  valueNamed,
} from '../../markdown/sections.ts';
import { isCheckedOff, itemsBelow } from '../../markdown/todos.ts';
import { isPlaceholder, namesFinishedTodo } from '../../task/focus.ts';
import { isSameText } from '../../task/matching.ts';
import type { Fact } from '../../task/task.ts';
import { type Ended, isSpent } from '../change-todos.ts';
import { replacedEntry } from '../old-plan.ts';
import { outdatesRemark } from '../status-remark.ts';
import type { Changes } from '../writer-contract.ts';
import { stepsOf } from './plan.ts';

export const STATE_TITLE = 'Current state / next actions';
const NEXT_NAMES = ['next', 'next action', 'next actions', 'next step', 'next steps'];
export const BLOCKER_NAMES = ['blocker', 'blocked'];

/** What PROMPT.md says under "Current state / next actions". */
interface CurrentState {
  status?: Fact;
  phase?: Fact;
  next?: Fact;
  blockers: Fact[];
  others: Fact[];
}

export const isStateSection = ({ name }: Section): boolean =>
  name.startsWith('current state') || NEXT_NAMES.includes(name);

/** One state section may lie inside another, and its items count once. */
function findStateItems(prompt: Document): Item[] {
  const sections = sectionsOf(prompt).filter(isStateSection);
  const items = sections.flatMap(({ body }) => itemsIn(prompt, body));
  return [...new Map(items.map((item) => [item.start, item])).values()];
}

export const stateItems = (prompt: Document): Item[] => prompt.derived(findStateItems);

const stateField = (prompt: Document, ...names: string[]): Field | undefined =>
  findField([...stateItems(prompt), ...preamble(prompt)], ...names);

/** The section mixes facts with actions. An action has a "Next:" label, a number or a checkbox, or a heading of its own. */
function nextItem(prompt: Document): Item | undefined {
  const items = stateItems(prompt);
  const isPending = (item: Item): boolean =>
    !isCheckedOff(item) && !isNothing(item.source) && !/^(?:~~|✅|done\b)/i.test(item.source);
  const label = findField(items, ...NEXT_NAMES);
  if (label?.value) return label.item;
  if (label && /:\**$/.test(label.item.source.slice(-3)))
    return items.slice(items.indexOf(label.item) + 1).find(isPending);
  const headed = sectionsNamed(prompt, ...NEXT_NAMES)[0];
  if (headed) return ownItems(prompt, headed).find(isPending);
  const isAction = ({ start, mark }: Item): boolean =>
    mark !== undefined || /^\d+[.)]/.test(prompt.raw.slice(start, start + 6));
  return items.find((item) => isAction(item) && isPending(item));
}

export function readState(prompt: Document): CurrentState {
  const items = stateItems(prompt);
  const used = new Set<Item>();
  const take = (item: Item, names: string[]): Fact => {
    const field = fieldOf(item);
    used.add(item);
    return factAt(prompt, item.start, field && names.includes(field.name) ? field.value : textOf(item));
  };
  const labelled = (name: string): Fact | undefined => {
    const field = stateField(prompt, name);
    return field?.value ? take(field.item, [name]) : undefined;
  };
  const next = nextItem(prompt);
  const blockers = items.filter((item) => BLOCKER_NAMES.includes(fieldOf(item)?.name ?? ''));
  const isOther = (item: Item): boolean => !used.has(item) && fieldOf(item)?.value !== '' && !isCheckedOff(item);
  return {
    status: labelled('status'),
    phase: labelled('phase'),
    next: next && take(next, NEXT_NAMES),
    blockers: blockers.map((item) => take(item, BLOCKER_NAMES)).filter(({ text }) => text),
    others: factsOf(prompt, items.filter(isOther)),
  };
}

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
  const title = sectionsOf(pending.prompt).find(isStateSection)?.name ?? STATE_TITLE;
  pending.prompt = appendLines(pending.prompt, title, [`- ${label}: ${escapeText(value)}`]);
}

export function setStateLine(pending: PendingTriad, label: string, value: string, names = [label.toLowerCase()]): void {
  const field = stateField(pending.prompt, ...names);
  if (!field) addStateLine(pending, label, value);
  else if (label === 'Status' && !outdatesRemark(field.value, value))
    pending.prompt = setStatusWord(pending.prompt, field.item, value);
  else {
    const notes = field.value && !isSameText(field.value, value) ? notesOn(pending.prompt, field.item) : [];
    const written = pending.prompt.text(field.item.start, field.item.end);
    if (label === 'Status' || notes.length || hasSeveralLines(written))
      pending.log.push(`Replaced: ${[written, ...notes.map(textOf)].join('; ')}`);
    pending.prompt = setField(notes.reduceRight(removeItem, pending.prompt), field.item, value);
  }
}

/** What is indented under an item of PROMPT.md, as far as a line that states something of its own. */
function notesOn(prompt: Document, item: Item): Item[] {
  const end = prompt.headings.find(({ start }) => start > item.start)?.start ?? prompt.end;
  const below = itemsBelow(item, itemsIn(prompt, { start: item.start, end }));
  const own = findField(below, ...NEXT_NAMES, ...BLOCKER_NAMES);
  return own && stateItems(prompt).some(({ start }) => start === item.start)
    ? below.slice(0, below.indexOf(own.item))
    : below;
}

/** Removes an item of PROMPT.md with its notes, and returns the text of each. */
export function takeOut(pending: PendingTriad, item: Item): string[] {
  const items = [item, ...notesOn(pending.prompt, item)];
  pending.prompt = items.reduceRight(removeItem, pending.prompt);
  return items.map(textOf);
}

export function changeGoal(pending: PendingTriad, goal: string, reason?: string): void {
  const { prompt } = pending;
  const earlier = valueNamed(prompt, 'goal')?.text;
  if (earlier && !isSameText(earlier, goal))
    pending.log.push(`${replacedEntry('goal')} ${earlier}${reason ? `. Reason: ${reason}` : ''}`);
  else if (reason) pending.log.push(`Set the goal, because: ${reason}`);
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
  /** The log keeps what says more than the plan does. */
  const retire = (item: Item, text: string, what: string): void => {
    const removed = takeOut(pending, item);
    if (removed.length > 1 || (!isPlaceholder(text) && !namesFinishedTodo(steps, text)))
      pending.log.push(`${replacedEntry(what)} ${removed.join('; ').replace(/^(?:Next|Phase): /, '')}`);
  };
  if (statedPhase?.value && isSpent(statedPhase.value, !!phase, work))
    retire(statedPhase.item, statedPhase.value, 'current phase');
  const text = readState(pending.prompt).next?.text;
  if (!text || !isSpent(text, !!next, work)) return;
  retire(nextItem(pending.prompt) as Item, text, 'next action');
  if (next) pending.report.push(`Not next, since that todo is finished: ${next}`);
}
