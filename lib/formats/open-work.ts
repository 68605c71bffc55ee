// Tells open work from what else stands under "Blockers" or "Next steps" in a plan or a ledger.

import type { Item } from '../markdown/items.ts';
import { ownState } from '../markdown/step-lists.ts';
import { statusInText } from '../markdown/step-status.ts';
import { todoStateFor } from '../task/status.ts';
import type { Fact, Todo } from '../task/task.ts';

export function stepFrom(fact: Fact): Todo {
  const { meaning, text } = statusInText(fact.text);
  return { ...fact, text, state: todoStateFor(meaning) ?? 'open' };
}

export const unticked = (items: Item[]): Item[] => items.filter((item) => ownState(item).state !== 'done');

/** Authors also write that there are none, and keep those that are struck out or resolved. */
export const stillBlocks = ({ text }: Fact): boolean =>
  !/^\W{0,4}(?:(?:none|no (?:\w+ )?blockers?)\b(?! of)|~~)/i.test(text) && statusInText(text).meaning !== 'done';

export const isOptional = (text: string): boolean =>
  /(?:[(（]|(?<!\w)\[)(?:(?:optional|opcional|stretch|future)\b|可[选選])|^\W{0,4}optional(?:ly\b|\**:)/i.test(text);

const LEADS_TO_IDEAS =
  /\b(?:optional|future|possible|potential|nice.to.have)\b[^.]{0,60}[:：*]$|可[选選].{0,20}[:：*]$/i;

/** A line such as "Possible improvements:" ends the steps. */
export function stepsAndIdeas(items: Item[]): [Item[], Item[]] {
  const at = items.findIndex(({ kind, source }) => kind === 'paragraph' && LEADS_TO_IDEAS.test(source.slice(-100)));
  return at < 0 ? [items, []] : [items.slice(0, at), items.slice(at)];
}
