import type { Document } from '../../../files/document.ts';
import { factAt, sectionsNamed } from '../../../markdown/sections.ts';
import { cell } from '../../../markdown/tables.ts';
import { phaseStatusOf } from '../../../task/status.ts';
import { type Content, type Defect, error, isOpen, pointer, warning } from '../../../task/task.ts';
import {
  contradicts,
  isOver,
  PHASE_STATUSES,
  type Phase,
  PLAN_STATUSES,
  phaseNamed,
  phasesOf,
  registeredPath,
  registryObjection,
  registryOf,
} from '../read/plan.ts';
import { checkRepeats, quoted } from './state.ts';

function checkCurrentPhase(plan: Document, phases: Phase[], { phase: current, status }: Content): Defect[] {
  if (!current || !phases.length || !isOpen({ status })) return [];
  const phase = phaseNamed(phases, current.text);
  if (!phase) {
    const fix = 'Name one of its phases, or add this one: carryover save --phase "Phase N: NAME"';
    return [warning(current, `the current phase, ${quoted(current.text)}, is not in ${plan.file}`, fix)];
  }
  const where = pointer(factAt(plan, phase.section.heading.start, ''));
  const defects: Defect[] = [];
  if (contradicts(phase, current.text)) {
    const message = `the current phase is ${quoted(current.text)}, but ${where} calls it ${quoted(phase.name)}`;
    defects.push(warning(current, message, `Rename it in the plan, or run: carryover save --phase ${phase.number}`));
  }
  const hasWorkLeft = phases.some((other) => !isOver(other));
  if (phase.status === 'pending' || (isOver(phase) && hasWorkLeft)) {
    const fix = 'Run carryover save --phase with the number of the phase that you are in';
    defects.push(warning(current, `the current phase is ${phase.status} in ${where}`, fix));
  }
  return defects;
}

function checkRegistry(plan: Document): Defect[] {
  if (!sectionsNamed(plan, 'plan registry').length)
    return [warning({ file: plan.file, line: 1 }, 'has no Plan Registry', 'Add "## Plan Registry" at the end')];
  const { rows, roots } = registryOf(plan);
  return rows.flatMap((row) => {
    const at = factAt(plan, row.item.start, '');
    const path = registeredPath(row);
    const objection = registryObjection(path, roots);
    const fix = 'Remove the row or, for a plan kept elsewhere, add a "Plan roots: DIR/" line to the section';
    if (objection) return [error(at, `${quoted(path)} ${objection}`, fix)];
    return phaseStatusOf(cell(row, 'status'))
      ? []
      : [warning(at, `${quoted(path)} has no valid status`, `Use one of: ${PLAN_STATUSES.join(', ')}`)];
  });
}

export function checkPlan(plan: Document, content: Content): Defect[] {
  const phases = phasesOf(plan);
  const withoutStatus = phases.filter(({ status }) => !status);
  return [
    ...checkCurrentPhase(plan, phases, content),
    ...withoutStatus.map(({ number, section, statusField }) =>
      warning(
        factAt(plan, (statusField?.item ?? section.heading).start, ''),
        `Phase ${number} has no valid status`,
        `Write "**Status:**" and one of: ${PHASE_STATUSES.join(', ')}`,
      ),
    ),
    ...checkRepeats(plan, ['Plan Registry']),
    ...checkRegistry(plan),
  ];
}
