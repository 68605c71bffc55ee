import type { Document } from '../files/document.ts';
import type { Todo } from '../task/task.ts';
import { type Item, isNothing, textOf } from './items.ts';
import { factAt } from './sections.ts';

const BOOKKEEPING = / \((?:added|completed): [^()]{0,200}\)$/i;
const CLAIM = / [—–-]{1,2} OWNED\b.{0,200}$/;

export function stateOfMark(mark: string | undefined): Todo['state'] {
  if (/^(?:[x✓✔-]|complete|done)/.test(mark ?? '')) return 'done';
  if (/^(?:[~/]|in.progress)/.test(mark ?? '')) return 'doing';
  return mark === '!' || mark === 'blocked' ? 'blocked' : 'open';
}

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
