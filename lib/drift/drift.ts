import { dirname } from 'node:path';
import { worktreeKey } from '../checkpoint/checkpoint.ts';
import { matchesFingerprint } from '../checkpoint/fingerprint.ts';
import { MAX_COMMITS } from '../git/commits.ts';
import type { DirtyFile, GitStatus } from '../git/status.ts';
import { statsOf } from '../git/worktree.ts';
import { isStatePath } from '../project/project.ts';
import type { Project } from '../task/place.ts';
import type { Checkpoint } from '../task/saved-state.ts';
import type { Task } from '../task/task.ts';
import { committedWork, standingCheckpoint } from './history.ts';

export interface DriftedFile {
  path: string;
  kind: DirtyFile['kind'] | 'committed';
  changedAt: number;
}

/** Project work that is newer than a task's last save. */
export interface Drift {
  files: DriftedFile[];
  commits: number;
  /** The counts stopped at a limit. */
  capped: boolean;
  branch?: { saved: string; now: string };
  /** The saved revision, when HEAD does not descend from it. */
  lostRevision?: string;
}

const MAX_FILES = 500;

export const hasDrifted = ({ files, commits, branch, lostRevision }: Drift): boolean =>
  !!(files.length || commits || branch || lostRevision);

/** A deleted file goes by its folder. A renamed one keeps its mtime, so it goes by ctime. */
function changeTime(path: string, mayBeRenamed: boolean): number {
  const stats = statsOf(path);
  if (!stats) return dirname(path) === path ? 0 : changeTime(dirname(path), false);
  return mayBeRenamed ? Math.max(stats.mtimeMs, stats.ctimeMs) : stats.mtimeMs;
}

function isUnchanged(exact: Checkpoint['exact'], path: string, absolute: string): boolean | undefined {
  const saved = exact?.files.get(path);
  if (exact && saved) return matchesFingerprint(absolute, saved, exact.time);
  return exact?.complete ? false : undefined;
}

/** With `notBefore`, files that last changed before that time are left out. */
export async function measureDrift(project: Project, task: Task, status: GitStatus, notBefore = 0): Promise<Drift> {
  const { savedAt } = task;
  const checkpoint = standingCheckpoint(task, status.worktree);
  const exact = checkpoint?.exact;
  const files = new Map<string, DriftedFile | undefined>();
  let drifted = 0;
  const hasDeletions = status.dirty.some(({ kind }) => kind === 'deleted');

  const consider = (path: string, kind: DriftedFile['kind'], isKnownNewer = false): boolean => {
    if (isStatePath(project, path)) return false;
    if (drifted >= MAX_FILES) return true;
    if (!files.has(path)) {
      const absolute = `${status.worktree.top}/${path}`;
      const unchanged = isUnchanged(exact, path, absolute);
      const changedAt = unchanged ? 0 : changeTime(absolute, kind === 'new' && hasDeletions);
      const isNewer =
        changedAt >= notBefore && (unchanged === undefined ? isKnownNewer || changedAt > savedAt : !unchanged);
      files.set(path, isNewer ? { path, kind, changedAt } : undefined);
      if (isNewer) drifted++;
    }
    return files.get(path) !== undefined;
  };

  for (const { path, kind } of status.dirty) consider(path, kind);

  const history = await committedWork(project, task, checkpoint, status);
  let commits = 0;
  for (const { time, paths } of history.commits) {
    const changed = paths.filter((path) => consider(path, 'committed', history.isAllNewer));
    if (changed.length || (!paths.length && (history.isAllNewer || time + 1000 > savedAt))) commits++;
  }
  for (const path of history.rewritten ?? []) consider(path, 'committed');

  // Saved work that has since been reverted. Another checkout never had it.
  if (exact && checkpoint.worktree === worktreeKey(status.worktree)) {
    for (const path of exact.files.keys())
      consider(path, statsOf(`${status.worktree.top}/${path}`) ? 'changed' : 'deleted');
  }

  const now = status.branch ?? 'a detached HEAD';
  return {
    files: [...files.values()].filter((file) => file !== undefined).sort((a, b) => b.changedAt - a.changedAt),
    commits,
    capped: drifted >= MAX_FILES || history.commits.length >= MAX_COMMITS,
    branch: checkpoint?.branch && checkpoint.branch !== now ? { saved: checkpoint.branch, now } : undefined,
    lostRevision: history.rewritten ? checkpoint?.revision : undefined,
  };
}
