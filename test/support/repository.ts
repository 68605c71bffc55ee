import { onTestFinished, vi } from 'vitest';
import { loadCommand } from '../../cli/command-table.ts';
import { parseArguments } from '../../cli/support/parse.ts';
import { sandbox } from './sandbox.ts';

/** A sandbox whose environment is also this process's, for tests that call git through the library. */
export function repository(options = {}) {
  const box = sandbox(options);
  for (const name of new Set([...Object.keys(process.env), ...Object.keys(box.env)]))
    if (!name.startsWith('VITEST')) vi.stubEnv(name, box.env[name]);
  onTestFinished(() => void vi.unstubAllEnvs());

  /** Runs a command in this process, at a fifth of the cost of `run`. It throws what the command would refuse with. */
  async function call(name: string, ...args) {
    const { cwd = '.' } = typeof args.at(-1) === 'object' ? args.pop() : {};
    const { command } = await loadCommand(name);
    const before = process.cwd();
    process.chdir(box.path(cwd));
    try {
      return { exitCode: 0, ...(await command.run(parseArguments(args, command))) };
    } finally {
      process.chdir(before);
    }
  }
  return { ...box, call };
}
