import type { Document } from '../../files/document.ts';
import { appendLines, commentsOn, insert, splice } from '../../markdown/edit.ts';
import { escapeText } from '../../markdown/escape.ts';
import { type Item, itemsIn } from '../../markdown/items.ts';
import { sectionsNamed } from '../../markdown/sections.ts';
import { isCheckedOff, itemsBelow, withMark } from '../../markdown/todos.ts';
import { claimOn } from '../../task/steps.ts';
import { questionSections, todoItems } from './layout.ts';

const DROPPED_ON = / \(dropped: [\d-]{10}\)/;

/** Sets a step's checkbox. One that is finished is no longer anyone's. */
export function withStepMarked(plan: Document, item: Item, mark: string): Document {
  const line = withMark(plan.text(item.start, item.end), mark).replace(DROPPED_ON, '');
  const claim = mark === ' ' ? undefined : claimOn(item.source);
  return splice(plan, item, claim ? line.replace(claim, '') : line);
}

/** The plan's legend may not explain `[-]`, so the line says it in words too. Its open subtasks go with it. */
export function withStepDropped(plan: Document, step: Item, day: string): Document {
  const subtasks = itemsBelow(step, itemsIn(plan, plan)).filter(
    (item) => item.mark !== undefined && !isCheckedOff(item),
  );
  return [step, ...subtasks].reduceRight((before, item) => {
    const marked = withStepMarked(before, item, '-');
    const end = item.end + marked.end - before.end;
    const comments = commentsOn(before, item);
    const isLast = before.text(item.start, item.end).endsWith(comments);
    return insert(marked, isLast ? end - Buffer.byteLength(comments) : end, ` (dropped: ${day})`);
  }, plan);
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
