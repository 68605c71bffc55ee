import type { Fact } from '../../task/task.ts';

// A task has no field for approaches that worked or failed. They are kept among its findings and problems under these
// labels, by which the next handoff sorts them out again.
export const WORKED = 'Worked: ';
export const FAILED = 'Failed: ';

export const labelled = (label: string, facts: Fact[]): Fact[] =>
  facts.map((fact) => ({ ...fact, text: label + fact.text }));

const SOURCE = / \(source: .+\)$/;

/** Whether a line of a handoff came from the task's notes or from git, and not from its author. */
export const isCopied = (text: string): boolean => SOURCE.test(text.slice(-400));
