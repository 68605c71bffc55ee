import { existsSync, lstatSync, mkdirSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { takeLock } from '../files/lock.ts';
import { replaceFiles } from '../files/replace.ts';
import { recordsFolder } from './folders.ts';

// Where a command leaves a file for a later hook: our records folder, or a temporary one if a sandbox forbids that.

const USER = process.getuid?.() ?? 'user';
const TEMPORARY_NAME = `carryover-${USER}`;
/** Claude Code's sandbox sets the shell's TMPDIR to this folder inside the one that its hooks are given. */
const SANDBOX_NAME = `claude-${USER}`;

/** Below this, in each box, is what belongs to the user and outlives an uninstall. */
export const PROJECT_DROPS = 'for';

const temporaryRoot = (): string =>
  [process.env.TMPDIR, process.env.TEMP].find((folder) => folder && isAbsolute(folder)) ?? '/tmp';

/** The same from inside the sandbox as from outside it. */
function temporaryBoxes(): string[] {
  const own = temporaryRoot();
  const outer = basename(own) === SANDBOX_NAME ? dirname(own) : own;
  const sandboxRoot = process.env.CLAUDE_CODE_TMPDIR || (process.platform === 'darwin' ? '/tmp' : outer);
  const roots = [outer, `${outer}/${SANDBOX_NAME}`, `${sandboxRoot}/${SANDBOX_NAME}`].filter(isAbsolute);
  return [...new Set(roots.map((root) => `${root}/${TEMPORARY_NAME}`))];
}

/** Every box that a file may be dropped in, whether or not it exists. */
export const dropBoxes = (): string[] => [recordsFolder(), ...temporaryBoxes()];

/** Anyone can make a folder of our name in /tmp, to read what we drop or to plant text for the model. */
function isOurs(box: string): boolean {
  const stats = lstatSync(box);
  return stats.isDirectory() && (!process.getuid || (stats.uid === process.getuid() && !(stats.mode & 0o077)));
}

/** The places where `path` has been dropped. */
export const dropped = (path: string): string[] =>
  dropBoxes()
    .filter((box, index) => existsSync(`${box}/${path}`) && (index === 0 || isOurs(box)))
    .map((box) => `${box}/${path}`);

/** Runs `write` on a folder in the first box that allows it. */
function inWritableBox<Result>(folder: string, write: (folder: string) => Result): Result {
  const attempt = (box: string): Result => {
    mkdirSync(join(box, folder), { recursive: true, mode: 0o700 });
    return write(join(box, folder));
  };
  try {
    return attempt(recordsFolder());
  } catch (error) {
    const box = join(temporaryRoot(), TEMPORARY_NAME);
    mkdirSync(box, { recursive: true, mode: 0o700 });
    if (!isOurs(box)) throw error;
    return attempt(box);
  }
}

/** Returns where the file went. */
export const drop = (path: string, content: string | Buffer): string =>
  inWritableBox(dirname(path), (folder) => {
    const target = join(folder, basename(path));
    replaceFiles([{ path: target, content, mode: 0o600 }]);
    return target;
  });

/** Runs `work` while no other process that writes to the same box holds the lock called `subject`. */
export function withDropLock<Result>(subject: string, work: () => Result): Result {
  const release = inWritableBox('locks', (folder) => takeLock(folder, subject));
  try {
    return work();
  } finally {
    release();
  }
}
