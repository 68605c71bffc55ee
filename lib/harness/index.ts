import { claude } from './claude/index.ts';
import { codex } from './codex/index.ts';
import { grok } from './grok/index.ts';
import type { Harness } from './harness.ts';

export const HARNESSES: Harness[] = [claude, codex, grok];

export const harnessNamed = (name: string | undefined): Harness | undefined =>
  HARNESSES.find((harness) => harness.name === name);
