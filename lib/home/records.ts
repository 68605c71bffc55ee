import { existsSync, mkdirSync, readFileSync, renameSync, unlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { shortHash } from '../base/hash.ts';

export function ensureFolder(folder: string): void {
  if (!existsSync(folder)) mkdirSync(folder, { recursive: true, mode: 0o700 });
}

/** Whole or not at all, but not synced: a lost record costs little. False when it could not be written. */
export function writeRecord(path: string, content: string | Buffer): boolean {
  try {
    ensureFolder(dirname(path));
    const temporary = `${path}.${process.pid}`;
    writeFileSync(temporary, content, { mode: 0o600 });
    renameSync(temporary, path);
    return true;
  } catch {
    return false;
  }
}

/**
 * For a record whose readers can do without it, and can tell when it is cut short. Renaming over a file makes ext4 start
 * writing to the disk, which takes several times as long.
 */
export function jotRecord(path: string, content: string): boolean {
  try {
    ensureFolder(dirname(path));
    removeRecord(path);
    writeFileSync(path, content, { mode: 0o600 });
    return true;
  } catch {
    return false;
  }
}

/** Empty when missing or unreadable. Records are ours, so they need none of the care that a project's files do. */
export function readRecord(path: string): string {
  try {
    return existsSync(path) ? readFileSync(path, 'utf8') : '';
  } catch {
    return '';
  }
}

export function removeRecord(path: string): void {
  try {
    if (existsSync(path)) unlinkSync(path);
  } catch {
    // Another hook was first.
  }
}

export const projectKey = (root: string): string =>
  `${basename(root)
    .replace(/[^\w-]/g, '_')
    .slice(0, 40)}-${shortHash(root)}`;

/** A session id as a file name. */
export const sessionKey = (id: string): string => (/^[\w-]{1,80}$/.test(id) ? id : `id-${shortHash(id)}`);
