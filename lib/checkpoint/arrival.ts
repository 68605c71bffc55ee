import { modifiedAt, pathWithin } from '../files/read.ts';
import { commitsMadeHere, mayHaveTakenIn, wasCheckingOut } from '../git/reflog.ts';
import { gitNow } from '../git/run.ts';
import { mergeStoppedAt } from '../git/unmerged.ts';
import { createdAt, type Worktree, worktreeAround } from '../git/worktree.ts';
import type { Task } from '../task/task.ts';
import { worktreeKey } from './checkpoint.ts';

// An edit that a pull, merge or checkout brings was made without sight of the work here, so it is no save of that work.

/** git writes the files, and then records what it did, in whole seconds. */
const RECORD_FOLLOWS_MS = 2000;
const OWN_COMMITS = 50;

/** git is started only if its own records show that it may have written the file. */
function wasBroughtByGit(worktree: Worktree, path: string, time: number): boolean {
  const isMerging = mergeStoppedAt(worktree) >= time;
  if (!isMerging && !mayHaveTakenIn(worktree, time)) return false;
  const ask = (...args: string[]): string | undefined => gitNow(worktree, ['--literal-pathspecs', ...args, '--', path]);
  const change = ask('status', '--porcelain', '--no-renames', '--untracked-files=all', '--ignore-submodules=all');
  // A merge stages what it brings, or leaves it unmerged.
  if (change) return isMerging && /^(?:[AM] |[ADU]{2})/.test(change);
  const entry = change === undefined ? undefined : ask('ls-tree', 'HEAD');
  if (entry === undefined) return isMerging || wasCheckingOut(worktree, time, RECORD_FOLLOWS_MS);
  // An ignored file is in no commit. A text that was committed here is one's own, under whatever id a rebase gave it.
  const text = /^\d+ blob (\w+)/.exec(entry)?.[1];
  const own = text ? commitsMadeHere(worktree, OWN_COMMITS) : [];
  const search = [
    'log',
    '--no-walk',
    '--ignore-missing',
    '--format=%H',
    '--raw',
    '--no-abbrev',
    '--no-renames',
    '--no-color',
    '-m',
    '--no-show-signature',
    ...own,
  ];
  return !!text && !(own.length && ask(...search)?.match(new RegExp(` ${text} [A-Z]`)));
}

function lastSaveHere({ folder, savedIn = [], earlierSave = 0, checkpoint }: Task, writtenAt: number): number {
  const worktree = worktreeAround(folder);
  const [newest] = savedIn.map((file) => `${folder}/${file}`).sort((a, b) => modifiedAt(b) - modifiedAt(a));
  const path = worktree && newest && pathWithin(worktree.top, newest);
  if (!worktree || !path || !wasBroughtByGit(worktree, path, writtenAt)) return writtenAt;
  const byCommand = checkpoint?.worktree === worktreeKey(worktree) ? (checkpoint.supersededTime ?? 0) : 0;
  // A time of 0 would pass for notes that have none.
  return Math.min(writtenAt, Math.max(earlierSave, byCommand) || createdAt(worktree) || 1);
}

/**
 * Sets `savedAt` back to the last save here, if git brought the edit. That is found out only when it is asked for, and
 * only until a hook has remembered it: most tasks are read just for their status.
 */
export function discountArrival(task: Task): Task {
  const { isByFileTime, writtenAt, earlierSave, checkpoint } = task;
  if (!isByFileTime || !writtenAt || earlierSave === undefined || checkpoint?.exact) return task;
  let savedAt: number | undefined;
  const get = (): number => {
    savedAt ??= lastSaveHere(task, writtenAt);
    return savedAt;
  };
  return Object.defineProperty(task, 'savedAt', { get, enumerable: true });
}

/** Whether git brought the last edit of the notes. */
export const hasArrived = ({ savedAt, writtenAt = 0 }: Task): boolean => savedAt < writtenAt;
