import type { SessionContext } from '../session/context.ts';
import { pointer, type Task } from '../task/task.ts';
import { fitParts } from './budget.ts';
import { safeSource } from './cite.ts';
import { coreLine, fenced, PROVENANCE, recallCommand } from './frame.ts';
import { partOf } from './parts.ts';

const BINDING_BUDGET = 700;

/** Pinned decisions and constraints: what must hold whatever is done next. */
function bindingLines(task: Task): string[] {
  const { decisions, constraints = [] } = task.details(true);
  const facts = [...(decisions?.facts.slice(0, decisions.pinned) ?? []), ...constraints];
  const part = partOf('Pinned', 1, Infinity, { facts: facts.slice(0, 20), total: facts.length });
  const conflicts = task.notes
    .conflicts()
    .map((place) => `Warning: ${pointer(safeSource(place))} holds a merge conflict, and that part is withheld.`);
  return [...conflicts.slice(0, 2), ...fitParts([part], BINDING_BUDGET)];
}

/** Short, because a manual compaction also leaves it in the conversation, beside the full digest that follows. */
export const summariserBrief = (task: Task): string =>
  `carryover: keep this task's goal, next action and pinned decisions in the summary. ${PROVENANCE}\n${fenced([
    coreLine('Goal', task, 'goal', 400),
    coreLine('Next action', task, 'next', 300),
    ...bindingLines(task),
  ])}`;

/** No next action: that is the parent's to take. */
export const subagentBrief = (context: SessionContext, task: Task): string =>
  `carryover: your assignment is part of a larger task. ${PROVENANCE}\n${fenced([coreLine('Goal', task, 'goal', 400), ...bindingLines(task)])}\nTo search its notes and past fixes: ${recallCommand(context, task)}`;
