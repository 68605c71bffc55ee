import { dirname } from 'node:path';
import { worktreeKey } from '../checkpoint/checkpoint.ts';
import { isUntouchedSince, matchesFingerprint, statsIn } from '../checkpoint/fingerprint.ts';
import { readFirstSeen } from '../checkpoint/first-seen.ts';
import { isAsAtEarlierSave, standingCheckpoint } from '../checkpoint/last-save.ts';
import { MAX_COMMITS } from '../git/commits.ts';
import { mayHaveStashed } from '../git/reflog.ts';
import type { DirtyFile, GitStatus } from '../git/status.ts';
import { statsOf, type Worktree } from '../git/worktree.ts';
import { isStatePath } from '../project/project.ts';
import type { Project } from '../task/place.ts';
import type { Task } from '../task/task.ts';
import { type CommittedWork, committedWork, wasMergedAway } from './history.ts';
import { hasReturned, isDatedByStash } from './stashed.ts';

// The one rule for whether the repository has moved since a task's notes, or a handoff, were written.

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
  /** The saved revision, when work that it held is gone from HEAD. A rewrite that keeps the work does not count. */
  lostRevision?: string;
  /** Why there may be commits that are not counted. */
  gap?: CommittedWork['gap'];
  /** What may be drift or not, by the reason why that cannot be told. It is not among `files`. */
  doubts?: { filtered: DriftedFile[]; returned: DriftedFile[]; stashed?: DriftedFile[] };
}

const MAX_FILES = 500;
/** git dates commits in whole seconds. */
const COMMIT_TICK_MS = 1000;

export const hasDrifted = ({ files, commits, branch, lostRevision }: Drift): boolean =>
  !!(files.length || commits || branch || lostRevision);

/** A deleted file goes by its folder. A renamed one keeps its mtime, so it goes by ctime. */
export function changeTime(worktree: Worktree, path: string, mayBeRenamed = false): number {
  const stats = statsIn(worktree, path);
  if (!stats) return path === '.' ? 0 : changeTime(worktree, dirname(path));
  // An mtime later than the ctime is from a clock that runs ahead.
  return mayBeRenamed ? stats.ctimeMs : Math.min(stats.mtimeMs, stats.ctimeMs);
}

const RENAME_FOLLOWS_MS = 2000;

/** An editor renames the new notes into place, which renews the time of their folder, and so that of a deletion in it. */
const arrivalOf = ({ savedAt, savedIn = [], folder }: Task): number =>
  Math.max(
    ...savedIn
      .map((file) => statsOf(`${folder}/${file}`)?.ctimeMs ?? 0)
      .filter((time) => time < savedAt + RENAME_FOLLOWS_MS),
  );

/** With `notBefore`, files that last changed before that time are left out. */
export async function measureDrift(project: Project, task: Task, status: GitStatus, notBefore = 0): Promise<Drift> {
  const { worktree } = status;
  const checkpoint = standingCheckpoint(task, worktree);
  const exact = checkpoint?.exact;
  const history = await committedWork(project, task, checkpoint, status);
  const savedAt = Math.min(task.savedAt, (history.notesCommit?.time ?? Infinity) + COMMIT_TICK_MS);
  const deletions = status.dirty.some(({ kind }) => kind === 'deleted') && readFirstSeen(task.folder).deletions;

  /** Nothing where the checkpoint does not know, and only the file's time can tell. */
  function isAsSaved(path: string, isDirty: boolean): boolean | undefined {
    const saved = exact?.files.get(path);
    if (!exact) return undefined;
    // All that is known of a file listed by name alone is that it was uncommitted.
    if (saved === '') return isDirty;
    if (saved) return matchesFingerprint(worktree, path, saved, exact.time);
    // `git reset --soft` makes committed files look new without touching them.
    const stats = history.differing?.has(path) && statsIn(worktree, path);
    if (stats && isUntouchedSince(stats, exact.time)) return true;
    return exact.complete ? false : undefined;
  }

  const dirty = new Set(status.dirty.map(({ path }) => path));
  const judged = new Map<string, DriftedFile | undefined>();
  const returned: DriftedFile[] = [];
  const wasStashed = !exact?.complete && mayHaveStashed(worktree, savedAt);
  let drifted = 0;

  /** For a file that only its time shows to be newer. */
  function isNewerByContent(file: DriftedFile): boolean {
    if (isAsAtEarlierSave(task, worktree, file.path)) return false;
    if (file.kind === 'deleted' && file.changedAt <= arrivalOf(task)) return false;
    const isInDoubt = wasStashed && dirty.has(file.path) && hasReturned(worktree, file.path, savedAt);
    if (isInDoubt) returned.push(file);
    return !isInDoubt;
  }

  /** Judges a path once, and says whether it has drifted. */
  function consider(path: string, kind: DriftedFile['kind'], isKnownNewer = false): boolean {
    if (isStatePath(project, path)) return false;
    if (drifted >= MAX_FILES) return true;
    if (!judged.has(path)) {
      const asSaved = isAsSaved(path, dirty.has(path));
      const seenGone = (deletions && kind === 'deleted' && deletions.get(`${worktree.top}/${path}`)) || Infinity;
      const changedAt = asSaved ? 0 : Math.min(seenGone, changeTime(worktree, path, kind === 'new' && !!deletions));
      const file = { path, kind, changedAt };
      let isNewer = changedAt >= notBefore && (asSaved === undefined ? isKnownNewer || changedAt > savedAt : !asSaved);
      if (isNewer && asSaved === undefined) isNewer = isNewerByContent(file);
      judged.set(path, isNewer ? file : undefined);
      if (isNewer) drifted++;
    }
    return judged.get(path) !== undefined;
  }

  for (const { path, kind } of status.dirty) consider(path, kind);
  const isAllNewer = !!history.notesCommit;
  const commits = history.commits.filter(({ time, paths, isMerge }) =>
    paths.length
      ? paths.filter((path) => consider(path, 'committed', isAllNewer)).length
      : !isMerge && (isAllNewer || time + (checkpoint?.revision ? COMMIT_TICK_MS : 0) > savedAt),
  );
  for (const path of history.differing ?? []) consider(path, 'committed');

  // Uncommitted work that has been reverted since the save. Another checkout never had it.
  if (!checkpoint?.worktree || checkpoint.worktree === worktreeKey(worktree))
    for (const path of exact?.files.keys() ?? []) consider(path, statsIn(worktree, path) ? 'changed' : 'deleted');

  const doubtful = (files: Pick<DriftedFile, 'path' | 'kind'>[]): DriftedFile[] =>
    files
      .filter(({ path }) => !isStatePath(project, path) && !judged.get(path))
      .slice(0, MAX_FILES)
      .map(({ path, kind }) => ({ path, kind, changedAt: changeTime(worktree, path) }));
  const touched = doubtful(
    status.unsure.filter((path) => !judged.has(path)).map((path) => ({ path, kind: 'changed' })),
  );
  const filtered = touched.filter(({ changedAt }) => changedAt > savedAt);
  const stashed = !exact && !history.notesCommit && isDatedByStash(task, worktree) ? doubtful(status.dirty) : undefined;

  const isLost = history.dropped?.some((path) => judged.get(path) && !dirty.has(path));
  const [saved, now] = [checkpoint?.branch, status.branch ?? 'a detached HEAD'];
  const isElsewhere = saved && saved !== now && (isLost || history.gap || !(await wasMergedAway(worktree, saved)));
  return {
    files: [...judged.values()].filter((file) => file !== undefined).sort((a, b) => b.changedAt - a.changedAt),
    commits: commits.length,
    capped: drifted >= MAX_FILES || history.commits.length >= MAX_COMMITS,
    branch: isElsewhere ? { saved, now } : undefined,
    lostRevision: isLost ? checkpoint?.revision : undefined,
    gap: history.gap,
    doubts: filtered.length || returned.length || stashed ? { filtered, returned, stashed } : undefined,
  };
}
