import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { finishInterrupted } from '../files/transaction.ts';
import { AREA as AMNESIA_AREA } from '../formats/amnesia/create.ts';
import { AREA } from '../formats/mrs/write/archive.ts';
import { ancestors, otherWorktrees, worktreeAround, worktreeAt } from '../git/worktree.ts';
import { findProject, projectAt } from '../project/project.ts';
import type { Project } from '../task/place.ts';

/** The same folder in the main worktree, for a folder in a linked one. A bare repository has none. */
export function inMainWorktree({ worktree, prefix }: Project): string | undefined {
  const top = worktree?.kind === 'linked' ? otherWorktrees(worktree)[0] : undefined;
  return top && worktreeAt(top)?.kind === 'main' ? join(top, prefix.slice(0, -1)) : undefined;
}

/** The folders that may hold this project's notes or archive, nearest first. They need hold no live task. */
export function possibleRoots(cwd: string): string[] {
  const start = realpathSync.native(cwd);
  const folders = ancestors(start);
  const found = findProject(cwd);
  const top = worktreeAround(start)?.top ?? found?.root;
  const near = top && folders.includes(top) ? folders.slice(0, folders.indexOf(top) + 1) : [start];
  return [
    ...new Set([...near, found?.root ?? [], near.flatMap((folder) => inMainWorktree(projectAt(folder)) ?? [])].flat()),
  ];
}

/** Completes a move that a killed command had committed. Call it before looking for the task to move. */
export function finishInterruptedMoves(cwd: string): void {
  for (const root of possibleRoots(cwd)) for (const area of [AREA, AMNESIA_AREA]) finishInterrupted(root, area);
}
