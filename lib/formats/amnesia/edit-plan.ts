import type { Document } from '../../files/document.ts';
import { appendLines, insert, splice } from '../../markdown/edit.ts';
import { escapeText } from '../../markdown/escape.ts';
import { type Item, itemsIn, textOf } from '../../markdown/items.ts';
import { sectionsNamed } from '../../markdown/sections.ts';
import { claimOn, isCheckedOff, todoTitle, withMark } from '../../markdown/todos.ts';
import { questionSections, todoItems } from './layout.ts';

export const stepTitle = (item: Item): string => todoTitle(textOf(item));
export const isTicked = isCheckedOff;

/** Sets a step's checkbox. One that is ticked is no longer anyone's. */
export function withStepMarked(plan: Document, item: Item, mark: string): Document {
  const line = withMark(plan.text(item.start, item.end), mark);
  const claim = mark === 'x' ? claimOn(item.source) : undefined;
  return splice(plan, item, claim ? line.replace(claim, '') : line);
}

/** After the last step and its notes, and so above the open questions, which stay at the bottom. */
export function withStep(plan: Document, text: string): Document {
  const line = `- [ ] ${escapeText(text)}`;
  const last = todoItems(plan).at(-1);
  if (last) {
    const end = plan.headings.find(({ start }) => start > last.start)?.start ?? plan.end;
    const below = itemsIn(plan, { start: last.start, end });
    const outside = below.findIndex(({ indent }, index) => index > 0 && indent === 0);
    return insert(plan, (below.at(outside < 0 ? -1 : outside - 1) as Item).end, `\n${line}`);
  }
  const [questions] = questionSections(plan);
  return questions && !sectionsNamed(plan, 'steps').length
    ? insert(plan, questions.heading.start, `## Steps\n${line}\n\n`)
    : appendLines(plan, 'Steps', [line]);
}
