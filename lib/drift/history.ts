import { join } from 'node:path';
import { worktreeKey } from '../checkpoint/checkpoint.ts';
import { readBackwards } from '../files/backwards.ts';
import { modifiedAt, pathWithin } from '../files/read.ts';
import { type Commit, lastCommitOf, pathsChangedSince, readCommits } from '../git/commits.ts';
import type { GitStatus } from '../git/status.ts';
import type { Worktree } from '../git/worktree.ts';
import type { Project } from '../task/place.ts';
import type { Checkpoint } from '../task/saved-state.ts';
import type { Task } from '../task/task.ts';

/** What has been committed since a task's last save. */
export interface CommittedWork {
  commits: Commit[];
  /** They are known to follow the save, whatever the files' times say. */
  isAllNewer?: boolean;
  /** Set when HEAD does not descend from the saved revision: the paths in which the two differ. */
  rewritten?: string[];
}

const CHECKOUT_TAKES_MS = 60_000;

/** An edit by hand, made in this worktree on its present branch, leaves nothing for an older checkpoint to say. */
export function standingCheckpoint({ checkpoint, savedAt }: Task, worktree: Worktree): Checkpoint | undefined {
  const isEditedHere = checkpoint && !checkpoint.exact && checkpoint.worktree === worktreeKey(worktree);
  return isEditedHere && modifiedAt(join(worktree.gitFolder, 'HEAD')) < savedAt ? undefined : checkpoint;
}

/** Whether git was checking files out at that time, so that a file's time may be git's and not its writer's. */
function wasCheckingOut(reflog: string, time: number): boolean {
  let found = false;
  readBackwards(
    reflog,
    (bytesRead) => (bytesRead < 256_000 ? ['> '] : []),
    (line) => {
      const [, seconds, action = ''] = /> (\d+) [+-]\d{4}\t?(\w*)/.exec(line) ?? [];
      const at = Number(seconds) * 1000;
      found = action !== 'commit' && Math.abs(at - time) < CHECKOUT_TAKES_MS;
      return !found && !(at < time - CHECKOUT_TAKES_MS);
    },
  );
  return found;
}

export async function committedWork(
  project: Project,
  task: Task,
  checkpoint: Checkpoint | undefined,
  status: GitStatus,
): Promise<CommittedWork> {
  const { worktree, revision, dirty } = status;
  const saved = checkpoint?.revision;
  if (!revision || (saved && revision.startsWith(saved))) return { commits: [] };
  const below = pathWithin(task.root, join(task.folder, task.mainFile));
  const notes = project.prefix + below;
  // Notes with no exact checkpoint, once committed, cover all that is older than their commit.
  const goesByCommit =
    !checkpoint?.exact && below && project.root === project.workFolder && !dirty.some(({ path }) => path === notes);
  const reflog = join(worktree.gitFolder, 'logs/HEAD');
  const movedAt = modifiedAt(reflog);

  const base =
    goesByCommit &&
    movedAt &&
    wasCheckingOut(reflog, task.savedAt) &&
    (await lastCommitOf(worktree, [notes]))?.[0]?.revision;
  // With no revision to compare, an untouched reflog proves that HEAD has not moved.
  if (base === revision || (!base && !saved && movedAt && movedAt < task.savedAt)) return { commits: [] };
  const commits = (await readCommits(worktree, base || (saved ?? task.savedAt))) ?? [];
  if (commits.some(({ isLeftBehind }) => isLeftBehind))
    return { commits: [], rewritten: saved ? await pathsChangedSince(worktree, saved) : undefined };
  const ownCommit = goesByCommit ? commits.findIndex(({ paths }) => paths.includes(notes)) : -1;
  return { commits: ownCommit < 0 ? commits : commits.slice(0, ownCommit), isAllNewer: !!base };
}
