import { gitCommand } from './command.ts';
import type { Worktree } from './worktree.ts';

const MAX_OUTPUT_BYTES = 8 * 1024 * 1024;
const DEFAULT_PATIENCE_MS = 15_000;

export interface GitOptions {
  /** For commands such as `grep` and `check-ignore`, which exit with 1 to say that they found nothing. */
  mayFindNothing?: boolean;
}

/** What git printed. Nothing when it could not be run, failed, hung or printed too much. */
export function git(worktree: Worktree, args: string[], options: GitOptions = {}): Promise<string | undefined> {
  const command = worktree.hasHung ? undefined : gitCommand(worktree, args);
  if (!command) return Promise.resolve(undefined);
  const { spawn } = require('node:child_process') as typeof import('node:child_process');
  return new Promise((resolve) => {
    const child = spawn(command.program, command.args, {
      env: { ...process.env, ...command.environment },
      stdio: ['ignore', 'pipe', 'ignore'],
      windowsHide: true,
    });
    const finish = (output?: string): void => {
      clearTimeout(timer);
      resolve(output);
    };
    const abandon = (): void => {
      child.kill('SIGKILL');
      finish();
    };
    const timer = setTimeout(() => {
      worktree.hasHung = true;
      abandon();
    }, worktree.patienceMs ?? DEFAULT_PATIENCE_MS);
    const chunks: Buffer[] = [];
    let bytes = 0;
    child.stdout?.on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > MAX_OUTPUT_BYTES) abandon();
      else chunks.push(chunk);
    });
    child.on('error', () => finish());
    child.on('close', (code) => {
      const hasAnswered = code === 0 || (code === 1 && options.mayFindNothing);
      finish(hasAnswered ? Buffer.concat(chunks).toString() : undefined);
    });
  });
}
