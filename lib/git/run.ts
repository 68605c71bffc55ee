import { dirname } from 'node:path';
import type { Worktree } from './worktree.ts';

export interface GitResult {
  ok: boolean;
  /** False when git hung or could not be started. */
  answered: boolean;
  output: string;
}

const MAX_OUTPUT_BYTES = 8 * 1024 * 1024;
let patienceMs = 2000;
let hasHung = false;

/** A command that a person waits for can give git longer than a hook can. */
export function setGitPatience(milliseconds: number): void {
  patienceMs = milliseconds;
}

/** Runs git so that it takes no lock, fetches nothing, and starts no monitor that the repository's config names. */
export function git({ top }: Worktree, args: string[]): Promise<GitResult> {
  const silent = { ok: false, answered: false, output: '' };
  if (hasHung) return Promise.resolve(silent);
  const { spawn } = require('node:child_process') as typeof import('node:child_process');
  for (const name of ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE']) delete process.env[name];
  process.env.GIT_NO_LAZY_FETCH = '1';
  return new Promise((resolve) => {
    const child = spawn('git', ['--no-optional-locks', '-c', 'core.fsmonitor=false', '-C', top, ...args], {
      // Windows looks for the program in the working directory first.
      cwd: dirname(process.execPath),
      stdio: ['ignore', 'pipe', 'ignore'],
      windowsHide: true,
    });
    const chunks: Buffer[] = [];
    let size = 0;
    const giveUp = (): void => {
      hasHung = true;
      child.kill('SIGKILL');
      child.stdout.destroy();
      resolve(silent);
    };
    const timer = setTimeout(giveUp, patienceMs);
    child.stdout.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size > MAX_OUTPUT_BYTES) giveUp();
      else chunks.push(chunk);
    });
    child.on('error', () => resolve(silent));
    child.on('close', (code) => {
      clearTimeout(timer);
      resolve({ ok: code === 0, answered: true, output: Buffer.concat(chunks).toString() });
    });
  });
}
