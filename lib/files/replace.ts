import {
  accessSync,
  closeSync,
  constants,
  fchmodSync,
  fsyncSync,
  futimesSync,
  lstatSync,
  mkdirSync,
  openSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { errorCode, errorMessage, Refusal } from '../base/errors.ts';

export interface Replacement {
  path: string;
  content: Buffer | string;
  /** Permissions for a new file. An existing file keeps those that it has. */
  mode?: number;
  /** The modification time to give the file, if not the present. Readers take that time for the last save's. */
  modifiedAt?: number;
}

const CAUSES: Record<string, string> = {
  ENOENT: 'it was moved or deleted',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EACCES: 'this user may not write there',
  ENOTDIR: 'a file stands where a folder must be',
  EEXIST: 'a file of that name is in the way',
  EROFS: 'it is read-only',
};

export const whyNotWritten = (error: unknown): string => CAUSES[errorCode(error) ?? ''] ?? errorMessage(error);

/** The file that a chain of links ends at, whether or not it exists yet. */
export function linkTarget(path: string): string {
  let target = path;
  for (let hops = 0; lstatSync(target, { throwIfNoEntry: false })?.isSymbolicLink(); hops++) {
    if (hops > 32) throw new Refusal(`${path} is a loop of links`);
    target = resolve(realpathSync(dirname(target)), readlinkSync(target));
  }
  return target;
}

function stage({ path, content, mode, modifiedAt }: Replacement, staged: Map<string, string>): void {
  const target = linkTarget(path);
  const existing = lstatSync(target, { throwIfNoEntry: false });
  // A rename would replace a read-only file without complaint.
  if (existing && !(existing.mode & 0o222)) throw new Refusal('it is read-only');
  if (existing) accessSync(target, constants.W_OK);
  mkdirSync(dirname(target), { recursive: true });
  const temporary = join(dirname(target), `.${basename(target)}.${process.pid}.carryover-tmp`);
  if (lstatSync(temporary, { throwIfNoEntry: false })) rmSync(temporary);
  const descriptor = openSync(temporary, 'wx', existing?.mode ?? mode);
  staged.set(temporary, target);
  try {
    writeFileSync(descriptor, content);
    if (existing) fchmodSync(descriptor, existing.mode);
    if (modifiedAt) futimesSync(descriptor, modifiedAt / 1000, modifiedAt / 1000);
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Writes every file beside its target before renaming any: a full disk changes none, and a kill leaves each whole. */
export function replaceFiles(replacements: Replacement[]): void {
  const staged = new Map<string, string>();
  for (const replacement of replacements) {
    try {
      stage(replacement, staged);
    } catch (error) {
      for (const temporary of staged.keys()) rmSync(temporary, { force: true });
      throw new Refusal(`cannot write ${replacement.path}: ${whyNotWritten(error)}. It is unchanged.`, {
        cause: error,
      });
    }
  }
  for (const [temporary, target] of staged) renameSync(temporary, target);
}

/** A temporary file that a killed writer left behind. */
export const isLeftover = (name: string): boolean => name.endsWith('.carryover-tmp');

export function removeIfEmpty(folder: string): boolean {
  try {
    rmdirSync(folder);
    return true;
  } catch {
    return false;
  }
}
