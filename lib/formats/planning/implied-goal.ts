// The goal of a plan that has no field or section for it.

import type { Document } from '../../files/document.ts';
import { fieldOf } from '../../markdown/items.ts';
import { documentTitle, factsOf, ownItems, preamble, type Section } from '../../markdown/sections.ts';
import type { Fact } from '../../task/task.ts';
import { hasCue, isOrder, overlaps } from '../cues.ts';

/** "Task Plan: " and a description of the task. */
export const TEMPLATE_TITLE =
  /^(?:task plan|任务计划|任務計[劃畫]|plan de tareas?|aufgabenplan|خطة المهمة) ?[:：] *(.+)/is;
/** "Plan: dark theme", "Dark theme - Implementation Plan". */
const PLAN_TITLE = /^(?:\w+ )?plan ?[:：—–-] +(.+)|^(.+) [—–-] (?:\w+ )?plan$/is;
/** "A bot that schedules games", but not "A user found that it fails". */
const NAMES_A_PRODUCT =
  /^an? (?:[\w-]+(?<!ed|s|found|bug|issue|error|plan) ){1,4}(?:that|which|for) (?!.*\b(?:is|are|was|were)\b)/i;
const ABOUT_THE_NOTES = /^\W*(?:see|read|use|keep|update|ask)\b/i;

/** An overview, or a sentence at the top, may as well give the background. It counts only if it says what is wanted. */
export function impliedGoal(document: Document, overviews: Section[]): Fact | undefined {
  const title = documentTitle(document);
  const head = title?.text.slice(0, 300) ?? '';
  const described = (TEMPLATE_TITLE.exec(head) ?? PLAN_TITLE.exec(head))?.slice(1).find(Boolean);
  const fitsTitle = (text: string): boolean => overlaps(described ?? head, text);
  const statesAim = ({ text }: Fact): boolean =>
    hasCue(text, 'aim') ||
    (isOrder(text) && !ABOUT_THE_NOTES.test(text)) ||
    (fitsTitle(text) && NAMES_A_PRODUCT.test(text.slice(0, 300)));
  const [top, ...below] = [preamble(document), ...overviews.map((one) => ownItems(document, one))].map((items) =>
    factsOf(document, items.filter((item) => item.kind === 'paragraph' && !fieldOf(item)).slice(0, 1)).find(statesAim),
  );
  const titled = described ?? (isOrder(head) && head.split(' ').length > 2 && !/plan/i.test(head) ? head : '');
  // Below a title that names the task, an order at the top may be about the way of working.
  const opening = top && (!described || fitsTitle(top.text)) ? top : undefined;
  return below.findLast(Boolean) ?? opening ?? (title && titled ? { ...title, text: titled } : undefined);
}
