// What stands under "Blockers" or "Next steps" in a plan or a ledger, and yet is no open work.

import type { Item } from '../markdown/items.ts';
import { statusInText } from '../markdown/step-status.ts';
import type { Fact } from '../task/task.ts';

/** Authors also write that there are none, and keep those that are struck out or resolved. */
export const stillBlocks = ({ text }: Fact): boolean =>
  !/^\W{0,4}(?:(?:none|no (?:\w+ )?blockers?)\b(?! of)|~~)/i.test(text) && statusInText(text).meaning !== 'done';

const LEADS_TO_IDEAS =
  /\b(?:optional|future|possible|potential|nice.to.have)\b[^.]{0,60}[:：*]$|可[选選].{0,20}[:：*]$/i;

/** A line such as "Possible improvements:" ends the steps. */
export function stepsAndIdeas(items: Item[]): [Item[], Item[]] {
  const at = items.findIndex(({ kind, source }) => kind === 'paragraph' && LEADS_TO_IDEAS.test(source.slice(-100)));
  return at < 0 ? [items, []] : [items.slice(0, at), items.slice(at)];
}
