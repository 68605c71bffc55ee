import { closeSync, fstatSync, openSync, readSync, unlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { temporaryFolder } from '../home/drop-box.ts';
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
let mayUseDisk = true;

/** For a command that promises to write nothing at all. */
export function keepGitOffDisk(): void {
  mayUseDisk = false;
}

/** A command that a person waits for can give git longer than a hook can. */
export function setGitPatience(milliseconds: number): void {
  patienceMs = milliseconds;
}

/** A nameless file for git's output, which spares Node the setting up of a pipe. None in a read-only sandbox. */
function scratchFile(): number | undefined {
  const path = `${temporaryFolder()}.${Math.random().toString(36).slice(2)}`;
  try {
    const descriptor = openSync(path, 'wx+', 0o600);
    unlinkSync(path);
    return descriptor;
  } catch {
    return undefined;
  }
}

function drain(descriptor: number): Buffer {
  const bytes = Buffer.allocUnsafe(Math.min(fstatSync(descriptor).size, MAX_OUTPUT_BYTES + 1));
  const length = readSync(descriptor, bytes, 0, bytes.length, 0);
  closeSync(descriptor);
  return bytes.subarray(0, length);
}

/** Runs git so that it takes no lock, fetches nothing, and starts no monitor that the repository's config names. */
export function git({ top }: Worktree, args: string[]): Promise<GitResult> {
  const silent = { ok: false, answered: false, output: '' };
  if (hasHung) return Promise.resolve(silent);
  const { spawn } = require('node:child_process') as typeof import('node:child_process');
  for (const name of ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE']) delete process.env[name];
  process.env.GIT_NO_LAZY_FETCH = '1';
  const file = mayUseDisk ? scratchFile() : undefined;
  return new Promise((resolve) => {
    const child = spawn('git', ['--no-optional-locks', '-c', 'core.fsmonitor=false', '-C', top, ...args], {
      // Windows looks for the program in the working directory first.
      cwd: dirname(process.execPath),
      stdio: ['ignore', file ?? 'pipe', 'ignore'],
      windowsHide: true,
    });
    const chunks: Buffer[] = [];
    child.stdout?.on('data', (chunk: Buffer) => chunks.push(chunk));
    const timer = setTimeout(() => {
      hasHung = true;
      child.kill('SIGKILL');
      resolve(silent);
    }, patienceMs);
    child.on('error', () => resolve(silent));
    child.on('close', (code) => {
      clearTimeout(timer);
      const bytes = file === undefined ? Buffer.concat(chunks) : drain(file);
      resolve(bytes.length > MAX_OUTPUT_BYTES ? silent : { ok: code === 0, answered: true, output: bytes.toString() });
    });
  });
}
