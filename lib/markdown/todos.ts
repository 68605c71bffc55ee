import type { Document } from '../files/document.ts';
import { stateOfCheckbox } from '../task/status.ts';
import { isFinished, type Todo } from '../task/task.ts';
import { type Item, isNothing, textOf } from './items.ts';
import { factAt } from './sections.ts';

const BOOKKEEPING = / \((?:added|completed): [^()]{0,200}\)$/i;
const CLAIM = / [—–-]{1,2} OWNED\b.{0,200}$/;

export const stateOfMark = (mark = ''): Todo['state'] =>
  (stateOfCheckbox(mark)?.replace('dropped', 'done') ?? 'open') as Todo['state'];

/** Whether an item's checkbox says that it is done or dropped. */
export const isCheckedOff = ({ mark }: Item): boolean => isFinished(stateOfMark(mark));

/** The `— OWNED, started DATE` that ends a claimed todo. */
export const claimOn = (text: string): string | undefined => CLAIM.exec(text)?.[0];

/** A todo's own words, without its dates or claim. */
export const todoTitle = (text: string): string => text.replace(CLAIM, '').replace(BOOKKEEPING, '');

export const isTodo = (item: Item): boolean => item.kind !== 'code' && item.kind !== 'row' && !isNothing(item.source);

export function todoFrom(document: Document, item: Item): Todo {
  const text = textOf(item);
  const claim = claimOn(text) ?? '';
  const state = stateOfMark(item.mark);
  return {
    ...factAt(document, item.start, todoTitle(text) + claim),
    state: claim && state === 'open' ? 'doing' : state,
  };
}

/** Sets the checkbox of a todo's line. A line without one is left as it is. */
export const withMark = (line: string, mark: string): string =>
  line.replace(/^([\s>]*(?:[-*+•]|\d{1,4}[.)])\s*)\[[^\]]{0,13}\](?!\()/, `$1[${mark}]`);
