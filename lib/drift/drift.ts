import { dirname, join } from 'node:path';
import { modifiedAt } from '../files/read.ts';
import { type Commit, MAX_COMMITS, readCommits } from '../git/commits.ts';
import type { DirtyFile, GitStatus } from '../git/status.ts';
import { isStatePath, type Project } from '../project.ts';
import type { Checkpoint, Task } from '../task.ts';
import { worktreeKey } from './checkpoint.ts';
import { matchesFingerprint, statsOf } from './fingerprint.ts';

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

async function commitsSince(task: Task, { worktree, revision }: GitStatus): Promise<Commit[] | 'unrelated'> {
  const saved = task.checkpoint?.revision;
  if (!revision || (saved && revision.startsWith(saved))) return [];
  // With no revision to compare, an untouched reflog proves that HEAD has not moved.
  if (!saved && (modifiedAt(join(worktree.gitFolder, 'logs/HEAD')) || Infinity) < task.savedAt) return [];
  const commits = (await readCommits(worktree, saved ?? task.savedAt)) ?? [];
  return commits === 'unrelated' && !saved ? [] : commits;
}

function isUnchanged(exact: Checkpoint['exact'], path: string, absolute: string): boolean | undefined {
  const saved = exact?.files.get(path);
  if (exact && saved) return matchesFingerprint(absolute, saved, exact.time);
  return exact?.complete ? false : undefined;
}

/** With `notBefore`, files that last changed before that time are left out. */
export async function measureDrift(project: Project, task: Task, status: GitStatus, notBefore = 0): Promise<Drift> {
  const { checkpoint, savedAt } = task;
  const exact = checkpoint?.exact;
  const files = new Map<string, DriftedFile | undefined>();
  let drifted = 0;
  const hasDeletions = status.dirty.some(({ kind }) => kind === 'deleted');

  const consider = (path: string, kind: DriftedFile['kind']): boolean => {
    if (isStatePath(project, path)) return false;
    if (drifted >= MAX_FILES) return true;
    if (!files.has(path)) {
      const absolute = `${status.worktree.top}/${path}`;
      const unchanged = isUnchanged(exact, path, absolute);
      const changedAt = unchanged ? 0 : changeTime(absolute, kind === 'new' && hasDeletions);
      const isNewer = changedAt >= notBefore && (unchanged === undefined ? changedAt > savedAt : !unchanged);
      files.set(path, isNewer ? { path, kind, changedAt } : undefined);
      if (isNewer) drifted++;
    }
    return files.get(path) !== undefined;
  };

  for (const { path, kind } of status.dirty) consider(path, kind);

  const history = await commitsSince(task, status);
  let commits = 0;
  for (const { time, paths } of history === 'unrelated' ? [] : history) {
    // Notes that were edited by hand and then committed cover all that is older, however new a checkout makes it look.
    if (!exact && paths.some((path) => isStatePath(project, path, [task]))) {
      if (!status.dirty.some(({ path }) => isStatePath(project, path, [task]))) break;
    }
    const changed = paths.filter((path) => consider(path, 'committed'));
    if (changed.length || (!paths.length && time + 1000 > savedAt)) commits++;
  }

  // Saved work that has since been reverted. Another checkout never had it.
  if (exact && checkpoint.worktree === worktreeKey(status.worktree)) {
    for (const path of exact.files.keys())
      consider(path, statsOf(`${status.worktree.top}/${path}`) ? 'changed' : 'deleted');
  }

  const now = status.branch ?? 'a detached HEAD';
  return {
    files: [...files.values()].filter((file) => file !== undefined).sort((a, b) => b.changedAt - a.changedAt),
    commits,
    capped: drifted >= MAX_FILES || (history !== 'unrelated' && history.length >= MAX_COMMITS),
    branch: checkpoint?.branch && checkpoint.branch !== now ? { saved: checkpoint.branch, now } : undefined,
    lostRevision: history === 'unrelated' ? checkpoint?.revision : undefined,
  };
}
