import { Misuse, Refusal } from '../../../base/errors.ts';
import type { Document } from '../../../files/document.ts';
import { appendBlock, insert } from '../../../markdown/edit.ts';
import { appendRow, setCells } from '../../../markdown/edit-table.ts';
import { setStatusWord } from '../../../markdown/edit-value.ts';
import { escapeText } from '../../../markdown/escape.ts';
import { sectionsNamed } from '../../../markdown/sections.ts';
import type { Todo } from '../../../task/task.ts';
import type { PlanFile } from '../../writer-contract.ts';
import {
  contradicts,
  type Phase,
  PLAN_STATUSES,
  phaseLabel,
  phaseNamed,
  phasesOf,
  registeredPath,
  registryObjection,
  registryOf,
} from '../read/plan.ts';
import type { PendingFiles } from './pending-files.ts';

export const phaseBlock = (number: string | number, name: string, status: string): string =>
  `## Phase ${number}: ${escapeText(name)}\n**Status:** ${status}`;

const phasesIn = (pending: PendingFiles): Phase[] => phasesOf(pending.peek('plan'));

/** Does nothing when the plan has no such phase. */
export function markPhase(pending: PendingFiles, text: string, status: string): void {
  const phase = phaseNamed(phasesIn(pending), text);
  if (!phase || phase.status === status) return;
  pending.change('plan', (plan) =>
    phase.statusField
      ? setStatusWord(plan, phase.statusField.item, status)
      : insert(plan, phase.section.heading.end, `\n**Status:** ${status}`),
  );
  pending.report.push(`Plan: Phase ${phase.number} is ${status}`);
}

/** A phase that its own todo finished stays complete. */
export function reopenPhase(pending: PendingFiles, current: string, todos: Todo[]): void {
  const phases = phasesIn(pending);
  const phase = phaseNamed(phases, current);
  if (!todos.some(({ state, text }) => state === 'done' && phaseNamed(phases, text) === phase))
    markPhase(pending, current, 'in_progress');
}

function addPhase(plan: Document, block: string): Document {
  const start = phasesOf(plan).at(-1)?.section.body.end ?? sectionsNamed(plan, 'plan registry')[0]?.heading.start;
  return start === undefined || start === plan.end ? appendBlock(plan, block) : insert(plan, start, `${block}\n\n`);
}

/** Brings the plan in line with a move from `current` to `wanted`, and returns the phase's full title. */
export function enterPhase(pending: PendingFiles, current: string, wanted: string): string {
  const label = phaseLabel(wanted);
  if (label && !phaseNamed(phasesIn(pending), wanted)) {
    if (!label.name)
      throw new Refusal(`the plan has no Phase ${label.number}. To add it: --phase "Phase ${label.number}: NAME"`);
    pending.change('plan', (plan) => addPhase(plan, phaseBlock(label.number, label.name, 'pending')));
  }
  const phases = phasesIn(pending);
  const [from, to] = [phaseNamed(phases, current), phaseNamed(phases, wanted)];
  if (!to) return wanted;
  if (from?.status === 'in_progress' && from !== to)
    markPhase(pending, current, phases.indexOf(from) < phases.indexOf(to) ? 'complete' : 'pending');
  markPhase(pending, wanted, 'in_progress');
  if (contradicts(to, wanted)) pending.report.push(`Note: the plan calls this phase "${to.name}"`);
  return label?.name ? wanted : to.section.title;
}

/** A todo that is named after a phase finishes it. Returns the phase to go on to, if that was the current one. */
export function finishPhaseOf(pending: PendingFiles, todo: string, current: string): string | undefined {
  const phases = phasesIn(pending);
  const finished = phaseLabel(todo) ? undefined : phaseNamed(phases, todo);
  if (!finished) return undefined;
  markPhase(pending, todo, 'complete');
  if (finished !== phaseNamed(phases, current)) return undefined;
  return phases.find((phase) => phase !== finished && ['pending', 'in_progress'].includes(phase.status ?? ''))?.section
    .title;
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
    if (row) return status ? setCells(plan, row, { status }) : plan;
    return appendRow(plan, 'Plan Registry', ['File', 'Source Skill', 'Date', 'Status'], {
      file: path,
      source: pending.author,
      date: pending.day,
      status: status ?? 'in_progress',
    });
  });
  pending.report.push(`Registered plan: ${path}${status ? ` (${status})` : ''}`);
}
