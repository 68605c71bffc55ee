import type { Document } from '../../../files/document.ts';
import { factAt, sectionsNamed } from '../../../markdown/sections.ts';
import { cell } from '../../../markdown/tables.ts';
import { phaseStatusOf } from '../../../task/status.ts';
import { type Defect, error, type Fact, isOpen, pointer, warning } from '../../../task/task.ts';
import {
  contradicts,
  isOver,
  PHASE_STATUSES,
  PLAN_STATUSES,
  phaseNamed,
  phasesOf,
  registeredPath,
  registryObjection,
  registryOf,
} from '../read/plan.ts';
import { checkRepeats, quoted, type Stated } from './state.ts';

function* checkCurrentPhase(plan: Document, current: Fact): Iterable<Defect> {
  const phase = phaseNamed(plan, current.text);
  if (!phase) {
    const fix = 'Name one of its phases, or add this one: carryover save --phase "Phase N: NAME"';
    return yield warning(current, `the current phase, ${quoted(current.text)}, is not in ${plan.file}`, fix);
  }
  const where = pointer(factAt(plan, phase.section.heading.start));
  if (contradicts(phase, current.text)) {
    const message = `the current phase is ${quoted(current.text)}, but ${where} calls it ${quoted(phase.name)}`;
    yield warning(current, message, `Rename it in the plan, or run: carryover save --phase ${phase.number}`);
  }
  if (phase.status === 'pending' || (isOver(phase) && !phasesOf(plan).every(isOver))) {
    const fix = 'Run carryover save --phase with the number of the phase that you are in';
    yield warning(current, `the current phase is ${phase.status} in ${where}`, fix);
  }
}

export function* checkPhases(plan: Document, stated: Stated): Iterable<Defect> {
  if (stated.phase && phasesOf(plan).length && isOpen(stated)) yield* checkCurrentPhase(plan, stated.phase);
  for (const { number, section, statusField } of phasesOf(plan).filter(({ status }) => !status)) {
    const at = factAt(plan, (statusField?.item ?? section.heading).start);
    yield warning(
      at,
      `Phase ${number} has no valid status`,
      `Write "**Status:**" and one of: ${PHASE_STATUSES.join(', ')}`,
    );
  }
}

export function* checkRegistry(plan: Document): Iterable<Defect> {
  yield* checkRepeats(plan, ['Plan Registry']);
  if (!sectionsNamed(plan, 'plan registry').length)
    yield warning(factAt(plan, 0), 'has no Plan Registry', 'Add "## Plan Registry" at the end');
  const { rows, roots } = registryOf(plan);
  for (const row of rows) {
    const [at, path] = [factAt(plan, row.item.start), registeredPath(row)];
    const objection = registryObjection(path, roots);
    const fix = 'Remove the row or, for a plan kept elsewhere, add a "Plan roots: DIR/" line to the section';
    if (objection) yield error(at, `${quoted(path)} ${objection}`, fix);
    else if (!phaseStatusOf(cell(row, 'status')))
      yield warning(at, `${quoted(path)} has no valid status`, `Use one of: ${PLAN_STATUSES.join(', ')}`);
  }
}
