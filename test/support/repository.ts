import { onTestFinished, vi } from 'vitest';
import { sandbox } from './sandbox.ts';

/** A sandbox whose environment is also this process's, for tests that call git through the library. */
export function repository(options = {}) {
  const box = sandbox(options);
  for (const name of Object.keys(process.env)) if (/^(?:GIT|XDG)_|_SESSION_ID$/.test(name)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(box.env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  return box;
}
