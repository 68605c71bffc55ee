import { gitCommand } from './command.ts';
import type { Worktree } from './worktree.ts';

const MAX_OUTPUT_BYTES = 8 * 1024 * 1024;
const DEFAULT_PATIENCE_MS = 15_000;
const BRIEF_PATIENCE_MS = 2000;

/** Slow to load, and most hooks need none of it. */
const childProcess = (): typeof import('node:child_process') => require('node:child_process');

/** What git printed. Nothing when it could not be run, hung, printed too much or exited with an unexpected code. */
export function git(worktree: Worktree, args: string[], { exitCodes = [0] } = {}): Promise<string | undefined> {
  const command = worktree.hasHung ? undefined : gitCommand(worktree, args);
  if (!command) return Promise.resolve(undefined);
  return new Promise((resolve) => {
    const child = childProcess().spawn(command.program, command.args, {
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
    child.on('close', (code) => finish(exitCodes.includes(code ?? -1) ? Buffer.concat(chunks).toString() : undefined));
  });
}

/** Like `git`, for a rare question from code that cannot wait for a promise. */
export function gitNow(worktree: Worktree, args: string[]): string | undefined {
  const command = gitCommand(worktree, args);
  if (!command) return undefined;
  const env = { ...process.env, ...command.environment };
  const options = {
    env,
    encoding: 'utf8',
    timeout: BRIEF_PATIENCE_MS,
    killSignal: 'SIGKILL',
    windowsHide: true,
  } as const;
  const { status, stdout } = childProcess().spawnSync(command.program, command.args, options);
  return status === 0 ? stdout : undefined;
}
