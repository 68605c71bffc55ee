import { worktreeKey } from '../checkpoint/checkpoint.ts';
import { statsIn } from '../checkpoint/fingerprint.ts';
import { standingCheckpoint } from '../checkpoint/last-save.ts';
import { MAX_COMMITS } from '../git/commits.ts';
import type { GitStatus } from '../git/status.ts';
import { isStatePath } from '../project/project.ts';
import type { Project } from '../task/place.ts';
import type { Task } from '../task/task.ts';
import { areInNewFiles, changeTime, type DriftedFile, FileJudge } from './files.ts';
import { type CommittedWork, committedWork, movedSubmodules, wasMergedAway } from './history.ts';
import { isDatedByStash } from './stashed.ts';

// The one rule for whether the repository has moved since a task's notes, or a handoff, were written.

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

/** With `notBefore`, files that last changed before that time are left out. */
export async function measureDrift(project: Project, task: Task, status: GitStatus, notBefore = 0): Promise<Drift> {
  const { worktree } = status;
  const checkpoint = standingCheckpoint(task, worktree);
  const exact = checkpoint?.exact;
  const history = await committedWork(project, task, checkpoint, status);
  const savedAt = Math.min(task.savedAt, (history.notesCommit?.time ?? Infinity) + COMMIT_TICK_MS);
  const [{ differing }, submodules] = [history, await movedSubmodules(status, savedAt)];
  const files = new FileJudge(task, status, { time: savedAt, exact, differing, submodules }, notBefore);
  const judged = new Map<string, DriftedFile | undefined>();
  const returned: DriftedFile[] = [];
  let drifted = 0;

  /** Judges a path once, and says whether it has drifted. */
  function consider(path: string, kind: DriftedFile['kind'], isKnownNewer = false): boolean {
    if (isStatePath(project, path)) return false;
    if (drifted >= MAX_FILES) return true;
    if (!judged.has(path)) {
      const { file, verdict } = files.judge(path, kind, isKnownNewer);
      judged.set(path, verdict === 'newer' ? file : undefined);
      if (verdict === 'newer') drifted++;
      if (verdict === 'back from a stash') returned.push(file);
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
  for (const path of differing?.keys() ?? []) consider(path, 'committed');

  // Uncommitted work that has been reverted since the save. Another checkout never had it.
  if (!checkpoint?.worktree || checkpoint.worktree === worktreeKey(worktree))
    for (const path of exact?.files.keys() ?? []) consider(path, statsIn(worktree, path) ? 'changed' : 'deleted');

  const doubtful = (some: Pick<DriftedFile, 'path' | 'kind'>[]): DriftedFile[] =>
    some
      .filter(({ path }) => !isStatePath(project, path) && !judged.get(path))
      .slice(0, MAX_FILES)
      .map(({ path, kind }) => ({ path, kind, changedAt: changeTime(worktree, path) }));
  const touched = doubtful(
    status.unsure.filter((path) => !judged.has(path)).map((path) => ({ path, kind: 'changed' })),
  );
  const filtered = touched.filter(({ changedAt }) => changedAt > savedAt);
  const stashed = !exact && !history.notesCommit && isDatedByStash(task, worktree) ? doubtful(status.dirty) : undefined;

  const missing = history.dropped?.filter((path) => judged.get(path) && !files.dirty.has(path)) ?? [];
  const missingIds = missing.map((path) => differing?.get(path));
  const isLost = missing.length > 0 && !areInNewFiles(status, missingIds);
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
