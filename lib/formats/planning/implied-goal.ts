// The goal of a plan that has no field or section for it.

import type { Document } from '../../files/document.ts';
import { fieldOf } from '../../markdown/items.ts';
import { documentTitle, factsOf, ownItems, preamble, type Section } from '../../markdown/sections.ts';
import type { Fact } from '../../task/task.ts';
import { isOrder } from '../cues.ts';

/** "Task Plan: " and a description of the task. */
export const TEMPLATE_TITLE =
  /^(?:task plan|任务计划|任務計[劃畫]|plan de tareas?|aufgabenplan|خطة المهمة) ?[:：] *(.+)/is;
/** "Plan: dark theme" and "Dark theme - Implementation Plan", but not "Rollback plan: …" or "Plan - v2". */
const PLAN_TITLE =
  /^(?:implementation )?plan ?[:：—–-] +(.*[a-z]{3} .+)|^(.*[a-z]{3} .+) [—–-] (?:implementation )?plan$/is;
/** An order about the notes themselves, or a report that only starts like an order: "Build fails on main". */
const NO_GOAL = /^\W*(?:see|read|use|keep|update|ask|\w+ (?:has|fail(?:s|ed)|breaks|broke|happens|takes|works))\b/i;

/** The title comes first: an overview, or a sentence at the top, may as well give the background. */
export function impliedGoal(document: Document, overviews: Section[]): Fact | undefined {
  const title = documentTitle(document);
  const head = title?.text.slice(0, 300) ?? '';
  const described = (TEMPLATE_TITLE.exec(head) ?? PLAN_TITLE.exec(head))?.slice(1).find(Boolean);
  if (title && described) return { ...title, text: described };
  const sentences = [preamble(document), ...overviews.map((one) => ownItems(document, one))].flatMap(
    (items) => items.find((item) => item.kind === 'paragraph' && !fieldOf(item)) ?? [],
  );
  const order = factsOf(document, sentences).findLast(({ text }) => isOrder(text) && !NO_GOAL.test(text));
  return order ?? (isOrder(head) && head.split(' ').length > 2 && !/plan/i.test(head) ? title : undefined);
}
