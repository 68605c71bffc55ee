import { comparable } from '../../../base/plain.ts';
import type { Document } from '../../../files/document.ts';
import { withoutLeadingEscape } from '../../../markdown/escape.ts';
import { type Field, findField } from '../../../markdown/items.ts';
import { itemsUnder, ownItems, type Section, sectionsNamed, sectionsOf } from '../../../markdown/sections.ts';
import { cell, type Row, rowsIn } from '../../../markdown/tables.ts';
import { phaseStatusOf } from '../../../task/status.ts';

export const PHASE_STATUSES = ['pending', 'in_progress', 'complete', 'blocked', 'dropped'];
export const PLAN_STATUSES = ['pending', 'in_progress', 'completed', 'abandoned'];
const DEFAULT_ROOTS = ['docs/plans/', 'docs/superpowers/plans/', 'docs/superpowers/specs/'];

// Ignoring case for the whole pattern would make it several times slower to compile.
const PHASE_LABEL =
  /^[^A-Za-z\d]{0,8}(?:[Pp][Hh][Aa][Ss][Ee]|阶段) ?(\d+(?:\.\d+)?[A-Za-z]?)\b\**\s*(?:[:：.]|[—–-]+)?(?:\*\*(?=\s|$))?\s*(.*)|^(\d+)$/s;

/** Reads `Phase 2: name`, `Phase 2` and a bare `2`. */
export function phaseLabel(text: string): { number: string; name: string } | undefined {
  const [, labelled, name = '', bare] = PHASE_LABEL.exec(text) ?? [];
  const number = labelled ?? bare;
  return number ? { number: number.toLowerCase(), name: withoutLeadingEscape(name) } : undefined;
}

/** Most readers want the status of one phase only, so it is read when it is asked for. */
export class Phase {
  constructor(
    private readonly plan: Document,
    readonly section: Section,
    readonly number: string,
    readonly name: string,
  ) {}

  get statusField(): Field | undefined {
    return findField(ownItems(this.plan, this.section), 'status');
  }

  get status(): ReturnType<typeof phaseStatusOf> {
    return phaseStatusOf(this.statusField?.value);
  }
}

const findPhases = (plan: Document): Phase[] =>
  sectionsOf(plan).flatMap((section) => {
    const label = phaseLabel(section.title);
    return label ? new Phase(plan, section, label.number, label.name) : [];
  });

export const phasesOf = (plan: Document): Phase[] => plan.derived(findPhases);

/** The phase that `text` means, by its number or else by its name. */
export function phaseNamed(plan: Document, text: string): Phase | undefined {
  const label = phaseLabel(text);
  return phasesOf(plan).find(({ number, name }) =>
    label ? number === label.number : comparable(name) === comparable(text),
  );
}

export const isOver = ({ status }: Phase): boolean => status === 'complete' || status === 'dropped';

/** A name that only shortens or extends the plan's does not contradict it. */
export function contradicts(phase: Phase, text: string): boolean {
  const [stated, planned] = [comparable(phaseLabel(text)?.name ?? ''), comparable(phase.name)];
  return !stated.includes(planned) && !planned.includes(stated);
}

export const registeredPath = (row: Row): string =>
  (/\]\(([^)]{1,500})\)/.exec(cell(row, 'file'))?.[1]?.replace(/^(?:\.\.\/)+/, '') ?? cell(row, 'file'))
    .replaceAll('`', '')
    .replaceAll('\\', '/')
    .replace(/^\.\//, '');

export function registryOf(plan: Document): { rows: Row[]; roots: string[] } {
  const [section] = sectionsNamed(plan, 'plan registry');
  const declared = findField(itemsUnder(plan, 'plan registry'), 'plan roots')?.value.split(/[\s,，;`]+/) ?? [];
  const roots = declared.filter(Boolean).map((root) => root.replace(/^\.\//, '').replace(/\/?$/, '/'));
  const rows = section ? rowsIn(ownItems(plan, section)) : [];
  return { rows: rows.filter(registeredPath), roots: [...DEFAULT_ROOTS, ...roots] };
}

/** Why a path does not belong in the Plan Registry, if it does not. */
export function registryObjection(path: string, roots: string[]): string | undefined {
  if (/(?:^|\/)(?:(?:CLAUDE|AGENTS)\.md$|\.task-state[/-]|\.superpowers\/sdd\/|docs\/runbooks\/)/.test(path))
    return 'is not a plan or a spec';
  if (path.split('/').includes('..') || !roots.some((root) => path.startsWith(root)))
    return `is outside the plan roots (${roots.join(', ')})`;
  return undefined;
}
