import { existsSync, lstatSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { replaceFiles } from '../files/replace.ts';
import { recordsFolder } from './folders.ts';

// Where a command leaves something for a later hook. A sandboxed command may not write the home folder, so there are two.

export const TEMPORARY_NAME = `carryover-${process.getuid?.() ?? 'user'}`;

export const temporaryFolder = (): string => join(process.env.TMPDIR || process.env.TEMP || '/tmp', TEMPORARY_NAME);

/** Anyone can make a folder of this name in /tmp. */
function isOurs(folder: string): boolean {
  const stats = lstatSync(folder);
  return stats.isDirectory() && (!process.getuid || (stats.uid === process.getuid() && !(stats.mode & 0o077)));
}

/** The places where `path` has been dropped. */
export const dropped = (path: string): string[] =>
  [recordsFolder(), temporaryFolder()]
    .filter((box, index) => existsSync(join(box, path)) && (index === 0 || isOurs(box)))
    .map((box) => join(box, path));

function dropInto(box: string, path: string, content: string): string {
  mkdirSync(dirname(join(box, path)), { recursive: true, mode: 0o700 });
  replaceFiles([{ path: join(box, path), content, mode: 0o600 }]);
  return join(box, path);
}

export function drop(path: string, content: string): string {
  try {
    return dropInto(recordsFolder(), path, content);
  } catch (error) {
    mkdirSync(temporaryFolder(), { recursive: true, mode: 0o700 });
    if (!isOurs(temporaryFolder())) throw error;
    return dropInto(temporaryFolder(), path, content);
  }
}

export const PROJECT_DROPS = 'for';

/** Dropped state for one project. The path mirrors the project's, so that the launcher can test for it. */
export const projectDrop = (root: string): string => join(PROJECT_DROPS, root.replace(/^(\w):/, '$1'), '.carryover');
