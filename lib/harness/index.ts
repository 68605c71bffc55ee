import type { Harness } from './harness.ts';

export const HARNESSES: Harness[] = [];

export const harnessNamed = (name: string | undefined): Harness | undefined =>
  HARNESSES.find((harness) => harness.name === name);
