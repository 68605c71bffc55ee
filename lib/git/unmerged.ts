import { dirname } from 'node:path';
import { Notes } from '../files/notes.ts';
import { modifiedAt, pathWithin } from '../files/read.ts';
import { gitNow } from './run.ts';
import { type Worktree, worktreeAround } from './worktree.ts';

// What git says of a merge that had conflicts. It is asked only where the text of a file cannot tell.

const LEFT_BY_A_STOP = ['MERGE_HEAD', 'REBASE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'SQUASH_MSG'];

const PATCHING_TAKES_MS = 2000;

/** When a merge, rebase or the like stopped short of its commit. 0 if none has. */
export function mergeStoppedAt({ gitFolder }: Worktree): number {
  // `git am`, and with it git 2.25's rebase, leaves its record before it writes the files.
  const patchedAt = modifiedAt(`${gitFolder}/rebase-apply/patch`);
  const recorded = LEFT_BY_A_STOP.map((name) => modifiedAt(`${gitFolder}/${name}`));
  return Math.max(patchedAt && patchedAt + PATCHING_TAKES_MS, ...recorded);
}

interface Version {
  id: string;
  path: string;
}

/** Each version that git holds of those of the files that it lists as unmerged. Nothing when git fails. */
export function unmergedVersions(worktree: Worktree, files: string[], ...options: string[]): Version[] | undefined {
  const paths = files.flatMap((file) => pathWithin(worktree.top, file) || []);
  if (!paths.length) return [];
  const output = gitNow(worktree, ['--literal-pathspecs', 'ls-files', '--unmerged', ...options, '-z', '--', ...paths]);
  if (output === undefined) return undefined;
  return Array.from(output.matchAll(/\d+ (\w+) \d\t([^\0]+)\0/g), ([, id = '', path = '']) => ({ id, path }));
}

function mergeSidesOf(file: string): string[] | undefined {
  const worktree = worktreeAround(dirname(file));
  if (!worktree) return undefined;
  // `git add` settles a file whether or not its markers are gone. git remembers the sides until the next merge or checkout.
  const versions = unmergedVersions(worktree, [file], '--resolve-undo');
  // Without git's word, any file may be part of a merge that has stopped.
  if (!versions) return mergeStoppedAt(worktree) ? [] : undefined;
  return versions.length ? versions.map(({ id }) => gitNow(worktree, ['cat-file', 'blob', id]) ?? '') : undefined;
}

/** The notes in a folder, which can ask git whether a conflict in them is real. */
export const notesIn = (root: string, folder: string): Notes => new Notes(root, folder, mergeSidesOf);
