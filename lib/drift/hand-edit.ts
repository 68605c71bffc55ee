import { takeSavePoint, worktreeKey } from '../checkpoint/checkpoint.ts';
import { seenCheckpoints, writeSeenCheckpoint } from '../checkpoint/first-seen.ts';
import { checkedOutAt } from '../git/reflog.ts';
import type { GitStatus } from '../git/status.ts';
import { otherWorktrees, type Worktree } from '../git/worktree.ts';
import { isStatePath } from '../project/project.ts';
import type { Project } from '../task/place.ts';
import { notesTime } from '../task/saved-state.ts';
import type { Task } from '../task/task.ts';
import { measureDrift } from './drift.ts';

// An edit of the notes by hand takes no checkpoint. The first hook that sees it takes one of all that is not drift then,
// while file times can still tell.

/** Worktrees can share one set of notes, and an edit does not show which of them it was made for. */
function isForThisWorktree({ workFolder }: Project, { checkpoint, root }: Task, worktree: Worktree): boolean {
  const savedIn = checkpoint?.worktree;
  if (!savedIn || savedIn === worktreeKey(worktree)) return !!savedIn || root === workFolder;
  return !otherWorktrees(worktree).some((top) => worktreeKey({ ...worktree, top }) === savedIn);
}

export function lacksCheckpoint(project: Project, task: Task): boolean {
  const { worktree } = project;
  if (!worktree || !task.isByFileTime || task.checkpoint?.exact) return false;
  const isSeen = seenCheckpoints(task.folder, worktree).some(({ exact }) => exact?.time === notesTime(task));
  return !isSeen && isForThisWorktree(project, task, worktree);
}

export async function checkpointHandEdit(project: Project, task: Task, status: GitStatus): Promise<void> {
  const { worktree, branch } = status;
  const { folder } = task;
  const time = notesTime(task);
  const drift = await measureDrift(project, task, status);
  const { filtered = [], returned = [], stashed } = drift.doubts ?? {};
  const unsaved = new Set([...drift.files, ...filtered, ...returned].map(({ path }) => path));
  const isOutside = (path: string): boolean =>
    drift.capped || !!stashed || unsaved.has(path) || isStatePath(project, path);
  const { files, complete, ...head } = takeSavePoint(
    status,
    isOutside,
    seenCheckpoints(folder, worktree).at(-1)?.exact,
  );
  const hasMoved = drift.commits || drift.gap || drift.branch || drift.files.some(({ kind }) => kind === 'committed');
  const isHeadAsThen = !hasMoved && !stashed && (checkedOutAt(worktree, time) ?? branch) === branch;
  const place = isHeadAsThen && { ...head, complete: complete && !unsaved.size };
  writeSeenCheckpoint(folder, worktree, { version: 1, complete: false, ...place, time, files });
}
