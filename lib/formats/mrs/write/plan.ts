import { Misuse, Refusal } from '../../../base/errors.ts';
import { comparable } from '../../../base/plain.ts';
import type { Document } from '../../../files/document.ts';
import { appendBlock, insert } from '../../../markdown/edit.ts';
import { appendRow } from '../../../markdown/edit-table.ts';
import { setStatusWord } from '../../../markdown/edit-value.ts';
import { escapeText } from '../../../markdown/escape.ts';
import { type Item, itemsIn, textOf } from '../../../markdown/items.ts';
import { sectionsNamed } from '../../../markdown/sections.ts';
import { isCheckedOff, isOpenBox, todoTitle } from '../../../markdown/todos.ts';
import { namesFinishedTodo } from '../../../task/focus.ts';
import type { Ending } from '../../change-todos.ts';
import type { PlanFile } from '../../writer-contract.ts';
import {
  contradicts,
  isOver,
  type Phase,
  PLAN_STATUSES,
  phaseLabel,
  phaseNamed,
  phasesOf,
  registeredPath,
  registryObjection,
  registryOf,
} from '../read/plan.ts';
import { todoItems, todosOf } from '../read/todos.ts';
import type { PendingFiles } from './pending-files.ts';
import { replaceCells } from './replace-cells.ts';

export const phaseBlock = (number: string | number, name: string, status: string): string =>
  `## Phase ${number}: ${escapeText(name)}\n**Status:** ${status}`;

const phasesIn = (pending: PendingFiles): Phase[] => phasesOf(pending.peek('plan'));
const named = (pending: PendingFiles, text: string): Phase | undefined => phaseNamed(pending.peek('plan'), text);

function mark(pending: PendingFiles, { number }: Phase, status: NonNullable<Phase['status']>): void {
  // Found again, since an earlier mark may have moved it.
  const phase = phasesIn(pending).find((other) => other.number === number);
  if (!phase || phase.status === status) return;
  pending.change('plan', (plan) =>
    phase.statusField
      ? setStatusWord(plan, phase.statusField.item, status)
      : insert(plan, phase.section.heading.end, `\n**Status:** ${status}`),
  );
}

/** Gives the phase that a todo is named after, or else the one that it gives as its source. */
function phaseFinder(plan: Document): (todo: Item) => Phase | undefined {
  const byName = new Map(
    phasesOf(plan)
      .toReversed()
      .flatMap((phase) => [phase.name, phase.section.title].map((name) => [comparable(name), phase])),
  );
  return (todo) => {
    const text = textOf(todo);
    const source = /\bsource: plan (phase [\w.]+)\)/i.exec(text)?.[1];
    return byName.get(comparable(todoTitle(text))) ?? (source ? phaseNamed(plan, source) : undefined);
  };
}

/** Whether a phase has an open todo, or an unticked box under its heading. */
function hasWorkLeft(pending: PendingFiles, { number }: Phase): boolean {
  const [plan, state] = [pending.peek('plan'), pending.open('state')];
  const body = phasesOf(plan).find((phase) => phase.number === number)?.section.body;
  const [todos, phaseOf] = [todosOf(state), phaseFinder(plan)];
  if (body && itemsIn(plan, body).some((item) => isOpenBox(item) && !namesFinishedTodo(todos, textOf(item))))
    return true;
  return todoItems(state, 'open').some((todo) => !isCheckedOff(todo) && phaseOf(todo)?.number === number);
}

const isTodoFinished = (pending: PendingFiles, { name }: Phase): boolean =>
  namesFinishedTodo(todosOf(pending.open('state')), name);

/** A phase ends as the last of its todos does. */
export function finishPhaseOf(pending: PendingFiles, todo: Item, ending: Ending): void {
  const phase = phaseFinder(pending.peek('plan'))(todo);
  if (phase && !hasWorkLeft(pending, phase)) mark(pending, phase, ending === 'done' ? 'complete' : 'dropped');
}

/** For a todo that was finished and is open again. */
export function revivePhaseOf(pending: PendingFiles, title: string): void {
  const phase = named(pending, title);
  if (phase && isOver(phase)) mark(pending, phase, 'pending');
}

/** The first phase with work to do after `finished`, or else before it. */
export function phaseAfter(pending: PendingFiles, finished: Phase): Phase | undefined {
  const waiting = phasesIn(pending).filter(({ status }) => status === 'pending' || status === 'in_progress');
  return waiting.find(({ section }) => section.heading.start > finished.section.heading.start) ?? waiting[0];
}

/** The current phase ends with the task and comes back with it, unless its own todos say otherwise. */
export function markWithTask(pending: PendingFiles, current: string, isCompleted: boolean): void {
  const phase = named(pending, current);
  if (!phase) return;
  if (isCompleted && !isOver(phase) && !hasWorkLeft(pending, phase)) mark(pending, phase, 'complete');
  if (!isCompleted && phase.status === 'complete' && !isTodoFinished(pending, phase))
    mark(pending, phase, 'in_progress');
}

function addPhase(plan: Document, block: string): Document {
  const start = phasesOf(plan).at(-1)?.section.body.end ?? sectionsNamed(plan, 'plan registry')[0]?.heading.start;
  return start === undefined || start === plan.end ? appendBlock(plan, block) : insert(plan, start, `${block}\n\n`);
}

/** Brings the plan in line with a move from `current` to `wanted`, and returns the phase's full title. */
export function enterPhase(pending: PendingFiles, current: string, wanted: string): string {
  const label = phaseLabel(wanted);
  if (label && !named(pending, wanted)) {
    if (!label.name)
      throw new Refusal(`the plan has no Phase ${label.number}. To add it: --phase "Phase ${label.number}: NAME"`);
    pending.change('plan', (plan) => addPhase(plan, phaseBlock(label.number, label.name, 'pending')));
  }
  const [from, to] = [named(pending, current), named(pending, wanted)];
  if (!to) return wanted;
  if (isOver(to) && isTodoFinished(pending, to)) {
    pending.report.push(`Phase ${to.number} stays ${to.status}, since its todo is finished`);
    return current;
  }
  if (from?.status === 'in_progress' && from !== to) {
    const isComplete = from.section.heading.start < to.section.heading.start && !hasWorkLeft(pending, from);
    mark(pending, from, isComplete ? 'complete' : 'pending');
  }
  mark(pending, to, 'in_progress');
  if (contradicts(to, wanted)) pending.report.push(`Note: the plan calls this phase "${to.name}"`);
  return label?.name ? wanted : to.section.title;
}

export function registerPlan(pending: PendingFiles, { path, status }: PlanFile): void {
  if (status && !PLAN_STATUSES.includes(status))
    throw new Misuse(`--plan-status takes one of: ${PLAN_STATUSES.join(', ')}`);
  pending.change('plan', (plan) => {
    const { rows, roots } = registryOf(plan);
    const objection = registryObjection(path, roots);
    if (objection)
      throw new Refusal(
        `${path} ${objection}. Nothing was written. A "Plan roots: DIR/" line in the Plan Registry allows other folders.`,
      );
    const row = rows.find((candidate) => registeredPath(candidate) === path);
    if (row) return status ? replaceCells(plan, row, path, { status }) : plan;
    return appendRow(plan, 'Plan Registry', ['File', 'Source Skill', 'Date', 'Status'], {
      file: path,
      source: pending.author,
      date: pending.day,
      status: status ?? 'in_progress',
    });
  });
  pending.report.push(`Registered plan: ${path}${status ? ` (${status})` : ''}`);
}
