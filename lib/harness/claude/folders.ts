import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { entriesOf } from '../../files/read.ts';

// Claude Code keeps a transcript in a folder named after the working one, and moves it on entering or leaving a worktree.

const OF_WORKTREE = '--claude-worktrees-';

export const isFiledUnder = (transcript: string, folder: string): boolean =>
  basename(dirname(transcript)) === folder.replace(/[^a-z\d]/gi, '-');

/** Whether one folder is for a worktree of the repository that the other is for. */
const isWorktreeOf = (name: string, other: string): boolean =>
  name.includes(OF_WORKTREE) && other.startsWith(name.slice(0, name.indexOf(OF_WORKTREE)));

const listed = new Map<string, string[]>();

export function movedTranscript(path: string): string | undefined {
  const [projects, own] = [dirname(dirname(path)), basename(dirname(path))];
  const names = listed.get(projects) ?? entriesOf(projects).map(({ name }) => name);
  listed.set(projects, names);
  return names
    .filter((name) => isWorktreeOf(name, own) || isWorktreeOf(own, name))
    .map((name) => join(projects, name, basename(path)))
    .find((moved) => existsSync(moved));
}
