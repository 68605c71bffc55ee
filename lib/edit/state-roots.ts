import { join } from 'node:path';
import { pathWithin } from '../files/read.ts';
import { finishInterrupted } from '../files/transaction.ts';
import { AREA as AMNESIA_AREA } from '../formats/amnesia/create.ts';
import { AREA } from '../formats/mrs/write/archive.ts';
import { otherWorktrees, worktreeAt } from '../git/worktree.ts';
import { archiveRoot } from '../project/project.ts';
import { callerProject } from '../session/caller.ts';
import type { Project } from '../task/place.ts';

/** The same folder in the main worktree, for a folder in a linked one. A bare repository has none. */
export function inMainWorktree({ worktree, prefix }: Project): string | undefined {
  const top = worktree?.kind === 'linked' ? otherWorktrees(worktree)[0] : undefined;
  return top && worktreeAt(top)?.kind === 'main' ? join(top, prefix.slice(0, -1)) : undefined;
}

/** The folders that may hold a project's notes or its archive, nearest first. They need hold no live task. */
export function possibleRoots(project: Project, cwd: string): string[] {
  const nearest = archiveRoot({ ...project, refs: [] }, cwd);
  const isOwn = !project.refs.length || pathWithin(project.workFolder, nearest) !== undefined;
  return [...new Set([isOwn ? nearest : project.root, project.root, inMainWorktree(project) ?? project.root])];
}

/** Completes a move that a killed command had committed. Call it before looking for the task to move. */
export function finishInterruptedMoves(cwd: string): void {
  for (const root of possibleRoots(callerProject(cwd), cwd))
    for (const area of [AREA, AMNESIA_AREA]) finishInterrupted(root, area);
}
