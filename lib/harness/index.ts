import { claude } from './claude/index.ts';
import { codex } from './codex/index.ts';
import { copilot } from './copilot/index.ts';
import { gemini } from './gemini/index.ts';
import { grok } from './grok/index.ts';
import type { Harness } from './harness.ts';

export const HARNESSES: Harness[] = [claude, codex, grok, gemini, copilot];

export const harnessNamed = (name: string | undefined): Harness | undefined =>
  HARNESSES.find((harness) => harness.name === name);
