import { DAY } from '../base/dates.ts';
import { CHECKOUT_TAKES_MS, savedTime } from '../checkpoint/last-save.ts';
import { modifiedAt } from '../files/read.ts';
import { type Commit, isShallowEdge, lastCommitOf, readCommits } from '../git/commits.ts';
import { wasCheckingOut } from '../git/reflog.ts';
import { type GitStatus, readStatus } from '../git/status.ts';
import type { Worktree } from '../git/worktree.ts';
import { isStatePath } from '../project/project.ts';
import type { Project } from '../task/place.ts';
import { notesTime } from '../task/saved-state.ts';
import type { Task } from '../task/task.ts';
import { cleanNotes } from './history.ts';

const DORMANT_AFTER = { ms: 14 * DAY, commits: 5 };
/** Enough to find five among commits that change only notes. */
const COMMITS_READ = 30;

const isOld = (time: number): boolean => time < Date.now() - DORMANT_AFTER.ms;

/** A checkout gives old notes a new file time, and so does a copy of the whole repository, which renews HEAD with them. */
const mayBeCopied = (worktree: Worktree, time: number): boolean =>
  Math.abs(modifiedAt(`${worktree.gitFolder}/HEAD`) - time) < CHECKOUT_TAKES_MS ||
  wasCheckingOut(worktree, time, CHECKOUT_TAKES_MS);

/**
 * When a dormant task was last saved: one that nobody has saved for 14 days, while the repository gained five commits.
 * Nothing for any other, or when git cannot tell. `status` spares a second `git status`, where one is needed at all.
 */
export async function dormantSince(
  project: Project,
  task: Task,
  status?: GitStatus | Promise<GitStatus | undefined>,
): Promise<number | undefined> {
  const { worktree } = project;
  if (!worktree) return undefined;
  const { checkpoint } = task;
  let time = notesTime(task);
  let notesCommit: Commit | undefined;
  if (task.isByFileTime || !checkpoint?.exact) {
    const stated = savedTime(task);
    const isStatedRecent = stated !== time && !isOld(stated);
    if (isStatedRecent || !(isOld(time) || mayBeCopied(worktree, time))) return undefined;
    const known = await (status ?? readStatus(worktree));
    const notes = known && cleanNotes(project, task, known);
    [notesCommit] = (notes && (await lastCommitOf(worktree, notes))) ?? [];
    // Notes at the edge of a shallow clone are at least as old as that commit, and may say how much older.
    const older = notesCommit && isShallowEdge(worktree, notesCommit.revision) ? stated : time;
    time = Math.min(time, older, notesCommit?.time ?? time);
  }
  if (!isOld(time)) return undefined;

  const base = notesCommit?.revision ?? (checkpoint?.exact && checkpoint.revision);
  const commits =
    (base ? await readCommits(worktree, base, COMMITS_READ) : undefined) ??
    (await readCommits(worktree, time, COMMITS_READ));
  const gained = (commits ?? []).filter(
    ({ paths, isLeftBehind, isMerge }) =>
      !isLeftBehind && !isMerge && (!paths.length || paths.some((path) => !isStatePath(project, path))),
  );
  return gained.length >= DORMANT_AFTER.commits ? time : undefined;
}
