import { posix } from 'node:path';
import { hasArrived } from '../checkpoint/arrival.ts';
import { CHECKOUT_TAKES_MS } from '../checkpoint/last-save.ts';
import { pathWithin } from '../files/read.ts';
import {
  type Commit,
  commitsAfter,
  hasParent,
  isRevision,
  isShallowEdge,
  lacksRevision,
  lastCommitOf,
  MAX_COMMITS,
  movesSince,
  pathsChangedSince,
  readCommits,
} from '../git/commits.ts';
import { headMovedAt, revisionAt, tipOnLeaving, wasCheckingOut } from '../git/reflog.ts';
import { git } from '../git/run.ts';
import type { GitStatus } from '../git/status.ts';
import type { Worktree } from '../git/worktree.ts';
import type { Project } from '../task/place.ts';
import type { Checkpoint } from '../task/saved-state.ts';
import type { Task } from '../task/task.ts';

/** What has been committed since a task's last save. */
export interface CommittedWork {
  commits: Commit[];
  /** The commit that the notes came in, when `commits` are those after it and so newer whatever file times say. */
  notesCommit?: Commit;
  /** Set when history was rewritten: the paths in which HEAD differs from the saved revision, with their ids there. */
  differing?: Map<string, string>;
  /** Those of `differing` that a commit changed before the save, and that no commit in its place changes or moves. */
  dropped?: string[];
  /** Why the commits could not all be found out. */
  gap?: 'git failed' | 'revision missing';
}

const NO_WORK: CommittedWork = { commits: [] };
const FAILED: CommittedWork = { commits: [], gap: 'git failed' };

/** The task's files as git names them, if they are in this worktree and have no uncommitted change. */
export function cleanNotes(project: Project, task: Task, { dirty }: GitStatus): string[] | undefined {
  const folder = task.root === project.workFolder ? pathWithin(task.root, task.folder) : undefined;
  if (folder === undefined) return undefined;
  const paths = (task.savedIn ?? [task.mainFile]).map((file) => posix.join(project.prefix, folder, file));
  return dirty.some(({ path }) => paths.includes(path)) ? undefined : paths;
}

/** An amend, rebase or squash replaces commits, so only a difference in content tells whether the work has moved. */
async function sinceRevision(worktree: Worktree, revision: string): Promise<CommittedWork | undefined> {
  const all = await readCommits(worktree, revision);
  if (!all) return undefined;
  const replaced = all.filter(({ isLeftBehind }) => isLeftBehind);
  const commits = all.filter(({ isLeftBehind }) => !isLeftBehind);
  if (!replaced.length) return { commits };
  const differing = await pathsChangedSince(worktree, revision);
  if (!differing) return undefined;
  const redone = new Set(commits.flatMap((commit) => commit.paths));
  // Past the limit, the commit that redoes a path may be one that was not read.
  const changed = all.length < MAX_COMMITS ? replaced.flatMap((commit) => commit.paths) : [];
  const missed = changed.filter((path) => differing.has(path) && !redone.has(path));
  const moves = missed.length && redone.size ? await movesSince(worktree, revision) : new Map<string, string>();
  if (!moves) return undefined;
  return {
    commits: commits
      .map((commit) => ({ ...commit, paths: commit.paths.filter((path) => differing.has(path)) }))
      .filter((commit) => commit.paths.length),
    differing,
    // A file that is only back at its old path has lost its move.
    dropped: missed.filter((path) => !redone.has(moves.get(path) ?? '')),
  };
}

/** Notes that git joined by itself cover only what either side's notes did. */
async function sinceBothSides(worktree: Worktree, notes: string[], merge: Commit): Promise<CommittedWork> {
  const [ours, theirs] = await Promise.all(
    [1, 2].map((side) => lastCommitOf(worktree, notes, `${merge.revision}^${side}`)),
  );
  const commits = ours && theirs && (await commitsAfter(worktree, [...ours, ...theirs]));
  return commits ? { commits, notesCommit: merge } : FAILED;
}

/** Notes that have been committed cover all that is older than their commit. Nothing if they never were. */
async function sinceNotesCommit(
  status: GitStatus,
  notes: string[],
  isBrought = false,
): Promise<CommittedWork | undefined> {
  const found = await lastCommitOf(status.worktree, notes);
  if (!found) return FAILED;
  const [notesCommit] = found;
  if (!notesCommit) return undefined;
  if (isBrought && notesCommit.isMerge) return sinceBothSides(status.worktree, notes, notesCommit);
  const commits =
    notesCommit.revision === status.revision ? [] : await readCommits(status.worktree, notesCommit.revision);
  return commits ? { commits, notesCommit } : FAILED;
}

/** A shallow clone lacks the saved revision, and so does any clone made after that revision was rebased or squashed. */
async function withoutRevision(status: GitStatus, saved: string, notes: string[] | undefined): Promise<CommittedWork> {
  const { worktree } = status;
  if (!(await lacksRevision(worktree, saved))) return FAILED;
  const work = (notes && (await sinceNotesCommit(status, notes))) ?? NO_WORK;
  const base = work.notesCommit?.revision;
  const isWhole = base && (!isShallowEdge(worktree, base) || (await hasParent(worktree, base, saved)));
  return isWhole ? work : { gap: 'revision missing', ...work };
}

/** For notes that name no revision. git is not started if HEAD has stayed where it was. */
async function sinceTime(worktree: Worktree, time: number): Promise<CommittedWork> {
  const commits = (headMovedAt(worktree) || Infinity) < time ? [] : await readCommits(worktree, time);
  return commits ? { commits } : FAILED;
}

/** Whether a branch is gone, and HEAD has its work. One that was only renamed, or given up, is still another branch. */
export async function wasMergedAway(worktree: Worktree, branch: string): Promise<boolean> {
  const tip = tipOnLeaving(worktree, branch);
  if (!isRevision(tip) || (await git(worktree, ['for-each-ref', '--count=1', `refs/heads/${branch}`])) !== '')
    return false;
  const work = await sinceRevision(worktree, tip);
  return !!work && !work.dropped?.length;
}

/** For each submodule whose HEAD has moved since `time`, the files in which it now differs, where git can tell. */
export async function movedSubmodules({ submodules }: GitStatus, time: number): Promise<Map<string, string[]>> {
  const moved = new Map<string, string[]>();
  for (const [folder, submodule] of submodules) {
    const before = revisionAt(submodule, time);
    const changed = isRevision(before) ? await pathsChangedSince(submodule, before) : undefined;
    if (changed?.size)
      moved.set(
        folder,
        Array.from(changed.keys(), (path) => `${folder}/${path}`),
      );
  }
  return moved;
}

export async function committedWork(
  project: Project,
  task: Task,
  checkpoint: Checkpoint | undefined,
  status: GitStatus,
): Promise<CommittedWork> {
  const { worktree, revision } = status;
  const saved = checkpoint?.revision;
  if (!revision || (saved && revision.startsWith(saved))) return NO_WORK;
  const notes = cleanNotes(project, task, status);
  const isExact = task.checkpoint?.exact || (saved && checkpoint.exact?.complete);
  const handKept = isExact ? undefined : notes;
  // After a checkout the notes' file times are git's, and say nothing of when they were written.
  const byCommit =
    handKept &&
    (hasArrived(task) || wasCheckingOut(worktree, task.savedAt, CHECKOUT_TAKES_MS)) &&
    (await sinceNotesCommit(status, handKept, hasArrived(task)));
  if (byCommit) return byCommit;

  const work = saved
    ? ((await sinceRevision(worktree, saved)) ?? (await withoutRevision(status, saved, notes)))
    : await sinceTime(worktree, task.savedAt);
  const covered = work.commits.findIndex(({ paths }) => paths.some((path) => handKept?.includes(path)));
  return covered < 0 ? work : { ...work, commits: work.commits.slice(0, covered) };
}
