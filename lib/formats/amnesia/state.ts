import type { Document } from '../../files/document.ts';
import { fieldOf, findField, type Item, isNothing, itemsIn, textOf } from '../../markdown/items.ts';
import { factAt, factsOf, ownItems, preamble } from '../../markdown/sections.ts';
import { isCheckedOff } from '../../markdown/todos.ts';
import type { Fact } from '../../task/task.ts';
import { BLOCKER_NAMES, NEXT_NAMES, stateSections } from './layout.ts';

/** What PROMPT.md says under "Current state / next actions". */
export interface CurrentState {
  status?: Fact;
  phase?: Fact;
  next?: Fact;
  blockers: Fact[];
  others: Fact[];
}

export const stateItems = (prompt: Document): Item[] => [
  ...new Map(
    stateSections(prompt).flatMap(({ body }) => itemsIn(prompt, body).map((item) => [item.start, item])),
  ).values(),
];

/** The section mixes facts with actions. An action has a "Next:" label, a number or a checkbox, or a heading of its own. */
export function nextItem(prompt: Document, items: Item[]): Item | undefined {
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

export function readState(prompt: Document | undefined): CurrentState {
  if (!prompt) return { blockers: [], others: [] };
  const items = stateItems(prompt);
  const used = new Set<Item>();
  const take = (item: Item, names: string[]): Fact => {
    const field = fieldOf(item);
    used.add(item);
    return factAt(prompt, item.start, field && names.includes(field.name) ? field.value : textOf(item));
  };
  const labelled = (name: string): Fact | undefined => {
    const field = findField([...items, ...preamble(prompt)], name);
    return field?.value ? take(field.item, [name]) : undefined;
  };
  const next = nextItem(prompt, items);
  const blockers = items.filter((item) => BLOCKER_NAMES.includes(fieldOf(item)?.name ?? ''));
  return {
    status: labelled('status'),
    phase: labelled('phase'),
    next: next && take(next, NEXT_NAMES),
    blockers: blockers.map((item) => take(item, BLOCKER_NAMES)).filter(({ text }) => text),
    others: factsOf(
      prompt,
      items.filter((item) => !used.has(item) && fieldOf(item)?.value !== '' && !isCheckedOff(item)),
    ),
  };
}
