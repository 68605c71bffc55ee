import type { Document } from '../../files/document.ts';
import type { Field } from '../../markdown/items.ts';
import { fieldOf, findField, type Item, isNothing, itemsIn, textOf } from '../../markdown/items.ts';
import type { Section } from '../../markdown/sections.ts';
import { factAt, factsOf, ownItems, preamble, sectionsOf } from '../../markdown/sections.ts';
import { isCheckedOff } from '../../markdown/todos.ts';
import type { Fact } from '../../task/task.ts';

export const STATE_TITLE = 'Current state / next actions';
export const NEXT_NAMES = ['next', 'next action', 'next actions', 'next step', 'next steps'];
export const BLOCKER_NAMES = ['blocker', 'blocked'];

/** What PROMPT.md says under "Current state / next actions". */
export interface CurrentState {
  status?: Fact;
  phase?: Fact;
  next?: Fact;
  blockers: Fact[];
  others: Fact[];
}

export const stateSections = (prompt: Document): Section[] =>
  sectionsOf(prompt).filter(({ name }) => name.startsWith('current state') || NEXT_NAMES.includes(name));

/** One of these sections may lie inside another, and its items count once. */
function findStateItems(prompt: Document): Item[] {
  const items = stateSections(prompt).flatMap(({ body }) => itemsIn(prompt, body));
  return [...new Map(items.map((item) => [item.start, item])).values()];
}

export const stateItems = (prompt: Document): Item[] => prompt.derived(findStateItems);

export const stateField = (prompt: Document, ...names: string[]): Field | undefined =>
  findField([...stateItems(prompt), ...preamble(prompt)], ...names);

/** The section mixes facts with actions. An action has a "Next:" label, a number or a checkbox, or a heading of its own. */
export function nextItem(prompt: Document): Item | undefined {
  const items = stateItems(prompt);
  const isPending = (item: Item): boolean =>
    !isCheckedOff(item) && !isNothing(item.source) && !/^(?:~~|✅|done\b)/i.test(item.source);
  const label = findField(items, ...NEXT_NAMES);
  if (label?.value) return label.item;
  if (label && /:\**$/.test(label.item.source.slice(-3)))
    return items.slice(items.indexOf(label.item) + 1).find(isPending);
  const headed = stateSections(prompt).find(({ name }) => NEXT_NAMES.includes(name));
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
