import { dirname } from 'node:path';
import { Notes } from '../files/notes.ts';
import { modifiedAt, pathWithin } from '../files/read.ts';
import { gitNow } from './run.ts';
import { type Worktree, worktreeAround } from './worktree.ts';

// What git says of a merge that is not finished. It is asked only where the text of a file cannot tell.

const LEFT_BY_A_STOP = ['MERGE_HEAD', 'REBASE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'SQUASH_MSG'];

/** When a merge, rebase or the like stopped short of its commit. 0 if none has. */
export const mergeStoppedAt = ({ gitFolder }: Worktree): number =>
  Math.max(...LEFT_BY_A_STOP.map((name) => modifiedAt(`${gitFolder}/${name}`)));

/** Each version that git holds of those of the files that it lists as unmerged. Nothing when git fails. */
export function unmergedVersions(worktree: Worktree, files: string[]): { id: string; path: string }[] | undefined {
  const paths = files.flatMap((file) => pathWithin(worktree.top, file) || []);
  if (!paths.length) return [];
  const output = gitNow(worktree, ['--literal-pathspecs', 'ls-files', '--unmerged', '-z', '--', ...paths]);
  if (output === undefined) return undefined;
  return Array.from(output.matchAll(/\d+ (\w+) \d\t([^\0]+)\0/g), ([, id = '', path = '']) => ({ id, path }));
}

function mergeSidesOf(file: string): string[] | undefined {
  const worktree = worktreeAround(dirname(file));
  if (!worktree) return undefined;
  const versions = unmergedVersions(worktree, [file]);
  // Without git's word, any file may be part of a merge that has stopped.
  if (!versions) return mergeStoppedAt(worktree) ? [] : undefined;
  return versions.length ? versions.map(({ id }) => gitNow(worktree, ['cat-file', 'blob', id]) ?? '') : undefined;
}

/** The notes in a folder, which can ask git whether a conflict in them is real. */
export const notesIn = (root: string, folder: string): Notes => new Notes(root, folder, mergeSidesOf);
