import { takeSavePoint } from '../checkpoint/checkpoint.ts';
import { readSeenCheckpoint, writeSeenCheckpoint } from '../checkpoint/first-seen.ts';
import { CHECKOUT_TAKES_MS } from '../checkpoint/last-save.ts';
import { headMovedAt, wasCheckingOut } from '../git/reflog.ts';
import type { GitStatus } from '../git/status.ts';
import type { Worktree } from '../git/worktree.ts';
import { isStatePath } from '../project/project.ts';
import type { Project } from '../task/place.ts';
import type { Task } from '../task/task.ts';
import { changeTime } from './drift.ts';
import { cleanNotes } from './history.ts';
import { isDatedByStash } from './stashed.ts';

// An edit of the notes by hand takes no checkpoint. The first hook that sees it takes one, while file times can still
// tell which work came before it.

export const lacksCheckpoint = (task: Task, worktree: Worktree | undefined): boolean =>
  !!worktree &&
  !!task.isByFileTime &&
  !task.checkpoint?.exact &&
  readSeenCheckpoint(task.folder, worktree)?.exact?.time !== task.savedAt;

export function checkpointHandEdit(project: Project, task: Task, status: GitStatus): void {
  const { worktree } = status;
  const { savedAt: time, folder } = task;
  const isTimedByGit =
    isDatedByStash(task, worktree) ||
    (wasCheckingOut(worktree, time, CHECKOUT_TAKES_MS) && cleanNotes(project, task, status));
  const work = status.dirty.filter(({ path }) => !isStatePath(project, path));
  const older = isTimedByGit ? [] : work.filter(({ path }) => changeTime(worktree, path, true) <= time);
  const earlier = readSeenCheckpoint(folder, worktree)?.exact;
  const { files, complete, ...head } = takeSavePoint({ ...status, dirty: older }, () => false, earlier);
  const isHeadAsThen = !isTimedByGit && (headMovedAt(worktree) || Infinity) <= time;
  const place = isHeadAsThen && { ...head, complete: complete && older.length === work.length };
  writeSeenCheckpoint(folder, worktree, { version: 1, complete: false, ...place, time, files });
}
