import type { Fact } from '../../task.ts';

// A digest has no section for approaches, so a label tells them from other findings, and from one handoff to the next.
export const WORKED = 'Worked: ';
export const FAILED = 'Failed: ';

export const labelled = (label: string, facts: Fact[]): Fact[] =>
  facts.map((fact) => ({ ...fact, text: label + fact.text }));
