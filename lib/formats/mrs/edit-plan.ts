import { Misuse, Refusal } from '../../errors.ts';
import type { Document } from '../../markdown/document.ts';
import { appendBlock, insert } from '../../markdown/edit.ts';
import { appendRow, setCells } from '../../markdown/edit-table.ts';
import { setStatusWord } from '../../markdown/edit-value.ts';
import { escapeText } from '../../markdown/escape.ts';
import { sectionsNamed } from '../../markdown/sections.ts';
import type { Todo } from '../../task.ts';
import type { PlanFile } from '../writer.ts';
import type { Draft } from './draft.ts';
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
} from './plan.ts';

export const phaseBlock = (number: string | number, name: string, status: string): string =>
  `## Phase ${number}: ${escapeText(name)}\n**Status:** ${status}`;

const phasesIn = (draft: Draft): Phase[] => phasesOf(draft.peek('plan'));

/** Does nothing when the plan has no such phase. */
export function markPhase(draft: Draft, text: string, status: string): void {
  const phase = phaseNamed(phasesIn(draft), text);
  if (!phase || phase.status === status) return;
  draft.change('plan', (plan) =>
    phase.statusField
      ? setStatusWord(plan, phase.statusField.item, status)
      : insert(plan, phase.section.heading.end, `\n**Status:** ${status}`),
  );
  draft.report.push(`Plan: Phase ${phase.number} is ${status}`);
}

/** A phase that its own todo finished stays complete. */
export function reopenPhase(draft: Draft, current: string, todos: Todo[]): void {
  const phases = phasesIn(draft);
  const phase = phaseNamed(phases, current);
  if (!todos.some(({ state, text }) => state === 'done' && phaseNamed(phases, text) === phase))
    markPhase(draft, current, 'in_progress');
}

function addPhase(plan: Document, block: string): Document {
  const start = phasesOf(plan).at(-1)?.section.body.end ?? sectionsNamed(plan, 'plan registry')[0]?.heading.start;
  return start === undefined || start === plan.end ? appendBlock(plan, block) : insert(plan, start, `${block}\n\n`);
}

/** Brings the plan in line with a move from `current` to `wanted`, and returns the phase's full title. */
export function enterPhase(draft: Draft, current: string, wanted: string): string {
  const label = phaseLabel(wanted);
  if (label && !phaseNamed(phasesIn(draft), wanted)) {
    if (!label.name)
      throw new Refusal(`the plan has no Phase ${label.number}. To add it: --phase "Phase ${label.number}: NAME"`);
    draft.change('plan', (plan) => addPhase(plan, phaseBlock(label.number, label.name, 'pending')));
  }
  const phases = phasesIn(draft);
  const [from, to] = [phaseNamed(phases, current), phaseNamed(phases, wanted)];
  if (!to) return wanted;
  if (from?.status === 'in_progress' && from !== to)
    markPhase(draft, current, phases.indexOf(from) < phases.indexOf(to) ? 'complete' : 'pending');
  markPhase(draft, wanted, 'in_progress');
  if (contradicts(to, wanted)) draft.report.push(`Note: the plan calls this phase "${to.name}"`);
  return label?.name ? wanted : to.section.title;
}

/** A todo that is named after a phase finishes it. Returns the phase to go on to, if that was the current one. */
export function finishPhaseOf(draft: Draft, todo: string, current: string): string | undefined {
  const phases = phasesIn(draft);
  const finished = phaseLabel(todo) ? undefined : phaseNamed(phases, todo);
  if (!finished) return undefined;
  markPhase(draft, todo, 'complete');
  if (finished !== phaseNamed(phases, current)) return undefined;
  return phases.find((phase) => phase !== finished && ['pending', 'in_progress'].includes(phase.status))?.section.title;
}

export function registerPlan(draft: Draft, { path, status }: PlanFile): void {
  if (status && !PLAN_STATUSES.includes(status))
    throw new Misuse(`--plan-status takes one of: ${PLAN_STATUSES.join(', ')}`);
  draft.change('plan', (plan) => {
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
      source: draft.author,
      date: draft.day,
      status: status ?? 'in_progress',
    });
  });
  draft.report.push(`Registered plan: ${path}${status ? ` (${status})` : ''}`);
}
