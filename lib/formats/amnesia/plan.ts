import type { Document } from '../../files/document.ts';
import { appendLines, insert, reword } from '../../markdown/edit.ts';
import { escapeText } from '../../markdown/escape.ts';
import { allItems, type Item, itemsIn } from '../../markdown/items.ts';
import { type Section, sectionsNamed, sectionsOf } from '../../markdown/sections.ts';
import { isOpenBox, isTodo, itemsBelow, todosFrom, withMark } from '../../markdown/todos.ts';
import type { Todo } from '../../task/task.ts';
import { withClaimEnded } from '../claims.ts';

const DROPPED_ON = / \(dropped: [\d-]{10}\)/;

const questionSections = (plan: Document): Section[] =>
  sectionsOf(plan).filter(({ name }) => /^(?:open questions|risks)/.test(name));

/** A line that explains the checkboxes, such as `- [x] done`, is no todo. */
const isLegend = ({ source }: Item): boolean =>
  /^(?:= ?)?(?:pending|todo|done|in.progress|blocked)(?: \([^)]*\))?(?:$|.{0,8}\[[ x~!]\])/i.test(source);

export const questionItems = (plan: Document): Item[] =>
  questionSections(plan).flatMap(({ body }) => itemsIn(plan, body));

export function todoItems(plan: Document): Item[] {
  const questions = new Set(questionItems(plan).map(({ start }) => start));
  const isStep = (item: Item): boolean => item.mark !== undefined && isTodo(item) && !isLegend(item);
  return allItems(plan).filter((item) => isStep(item) && !questions.has(item.start));
}

export function stepsOf(plan: Document): Todo[] {
  const steps = new Set(todoItems(plan));
  return todosFrom(plan, allItems(plan), (item) => steps.has(item));
}

const marked = (words: string, mark: string): string => withMark(words, mark).replace(DROPPED_ON, '');

/** Sets a step's checkbox. One that is finished is no longer anyone's. */
export const withStepMarked = (plan: Document, item: Item, mark: string): Document =>
  (mark === ' ' ? reword : withClaimEnded)(plan, item, (words) => marked(words, mark));

/** The plan's legend may not explain `[-]`, so the line says it in words too. Its open subtasks go with it. */
export function withStepDropped(plan: Document, step: Item, day: string): Document {
  const subtasks = itemsBelow(step, allItems(plan)).filter(isOpenBox);
  const drop = (before: Document, item: Item): Document =>
    withClaimEnded(before, item, (words) => `${marked(words, '-')} (dropped: ${day})`);
  return [step, ...subtasks].reduceRight(drop, plan);
}

/** After the last step and its notes, and so above the open questions, which stay at the bottom. */
export function withStep(plan: Document, text: string): Document {
  const line = `- [ ] ${escapeText(text)}`;
  const last = todoItems(plan).at(-1);
  if (last) {
    const end = plan.headings.find(({ start }) => start > last.start)?.start ?? plan.end;
    const notes = itemsBelow({ ...last, indent: 0 }, itemsIn(plan, { start: last.start, end }));
    return insert(plan, (notes.at(-1) ?? last).end, `\n${line}`);
  }
  const [questions] = questionSections(plan);
  return questions && !sectionsNamed(plan, 'steps').length
    ? insert(plan, questions.heading.start, `## Steps\n${line}\n\n`)
    : appendLines(plan, 'Steps', [line]);
}
