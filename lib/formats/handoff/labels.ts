import type { Fact } from '../../task/task.ts';

// A digest has no section for approaches, so a label tells them from other findings, and from one handoff to the next.
export const WORKED = 'Worked: ';
export const FAILED = 'Failed: ';

export const labelled = (label: string, facts: Fact[]): Fact[] =>
  facts.map((fact) => ({ ...fact, text: label + fact.text }));

/** Whether a line of a handoff came from the task's notes or from git, and not from its author. */
export const isCopied = (text: string): boolean => / \(source: .+\)$/.test(text.slice(-400));
