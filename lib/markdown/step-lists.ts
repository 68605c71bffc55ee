// Lists of steps as people write them: nested, with or without checkboxes, and with sentences around them.

import type { Document } from '../files/document.ts';
import { stateOfCheckbox, todoStateFor } from '../task/status.ts';
import { isFinished, type Todo } from '../task/task.ts';
import { type Item, introduces, isNothing, textOf } from './items.ts';
import { factAt } from './sections.ts';
import { statusInText } from './step-status.ts';

/** A list item with the items that are indented below it. */
export interface Branch {
  item: Item;
  below: Branch[];
}

const MAX_DEPTH = 8;

export function treeOf(items: Item[]): Branch[] {
  const top: Branch[] = [];
  const open: Branch[] = [];
  for (const item of items) {
    while (open.length > MAX_DEPTH || (open.at(-1)?.item.indent ?? -1) >= item.indent) open.pop();
    const branch = { item, below: [] };
    (open.at(-1)?.below ?? top).push(branch);
    open.push(branch);
  }
  return top;
}

export const isLeft = ({ state = 'open' }: Partial<Todo>): boolean => !isFinished(state);

export const isDone = ({ state }: Partial<Todo>): boolean => state === 'done';

/** What a step says of itself, by its checkbox or in words. An empty checkbox yields to "(skipped)" or "✅". */
export function ownState(item: Item): { state?: Todo['state']; text: string } {
  const boxed = item.mark === undefined ? undefined : stateOfCheckbox(item.mark);
  if (boxed && boxed !== 'open') return { state: boxed, text: textOf(item) };
  const { meaning, text } = statusInText(textOf(item), !!boxed);
  return { state: todoStateFor(meaning) ?? boxed, text };
}

/** What the checkboxes below a step or a phase show of it. Nothing if there are none. */
export const stateShownBy = (boxes: Partial<Todo>[]): Todo['state'] | undefined =>
  boxes.length ? (boxes.some(isLeft) ? 'open' : 'done') : undefined;

/** A step with no status of its own is done when all the checkboxes below it are. */
export function stateOf({ item, below }: Branch): { state?: Todo['state']; text: string } {
  const { state, text } = ownState(item);
  const boxes = below.filter((branch) => branch.item.mark !== undefined).map((branch) => ownState(branch.item));
  return { text, state: state ?? stateShownBy(boxes) };
}

export const isReady = ({ state }: { state?: Todo['state'] }): boolean => state === 'open' || state === 'doing';

/** The step in progress, or else the first that is open. */
export const firstReady = <Step extends Partial<Todo>>(steps: Step[]): Step | undefined =>
  steps.find(({ state }) => state === 'doing') ?? steps.find(isReady);

/** A step's text with that of the bullets below it. */
export function withDetails(text: string, details: { text: string }[]): string {
  const joint = /[:：.][*_]*$/.test(text.slice(-3)) ? ' ' : ': ';
  return details.length ? text + joint + details.map((detail) => detail.text).join('; ') : text;
}

/** The date that closes a file. */
const SIGNED_OFF =
  /^[*_]{0,2}(?:(?:last )?(?:updated|edited|touched)|(?:最[后後])?更新(?:于|於|时间|時間)?)[*_:： ]{0,5}(?:on )?(?:20\d\d|\w{3,9} \d\d?\b|\d\d?[ /]\w+)[^a-z]{0,30}$/i;
const COMES_FIRST = /(?:^|\. )\**Do first\**:\** (.{4,}?)(?: Then:)?$/;

/**
 * The steps of a "next" section. Where there is a list, they are its items, and a sentence around it is no step unless
 * it says "Do first:".
 * What stands below an item is part of it.
 */
export function listedSteps(document: Document, items: Item[]): { steps: Todo[]; remarks: Item[] } {
  const tree = treeOf(items.filter(({ source }) => !isNothing(source) && !SIGNED_OFF.test(source)));
  const hasList = items.some(({ kind }) => kind === 'bullet');
  const steps: Todo[] = [];
  const remarks: Item[] = [];
  const add = (branch: Branch): void => {
    const { item, below } = branch;
    const previous = steps.at(-1);
    const first =
      hasList && !previous && item.kind === 'paragraph' && COMES_FIRST.exec(textOf(item).slice(0, 500))?.[1];
    if (item.kind === 'code' && previous) previous.text += ` ${item.source}`;
    else if (first) steps.push({ ...factAt(document, item.start, first), state: 'open' });
    else if (item.kind === 'row' || (hasList && item.kind !== 'bullet')) {
      if (!introduces(item)) remarks.push(item);
      below.forEach(add);
    } else {
      const step = stateOf(branch);
      const parts = below.map((part) => ownState(part.item)).filter(isLeft);
      const text = withDetails(step.text, parts);
      if (text) steps.push({ ...factAt(document, item.start, text), state: step.state ?? 'open' });
    }
  };
  tree.forEach(add);
  return { steps, remarks };
}
