import { entriesOf, modifiedAt, pathWithin } from '../files/read.ts';
import { commitsMadeHere, mayHaveTakenIn, wasCheckingOut } from '../git/reflog.ts';
import { gitNow } from '../git/run.ts';
import { mergeStoppedAt } from '../git/unmerged.ts';
import { createdAt, type Worktree, worktreeAround } from '../git/worktree.ts';
import { recordsFolder } from '../home/folders.ts';
import type { Task } from '../task/task.ts';
import { worktreeKey } from './checkpoint.ts';

// A save that a pull, merge or checkout brings was made without sight of the work here, so it is no save of that work.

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

/** The time of the last save by command that was committed here, or 0. Later saves from elsewhere have replaced its line. */
function lastCommittedSave(worktree: Worktree, file: string): number {
  const [path, own] = [pathWithin(worktree.top, file), commitsMadeHere(worktree, OWN_COMMITS)];
  if (!path || !own.length) return 0;
  const mark = `"worktree":"${worktreeKey(worktree)}"`;
  const lines = gitNow(worktree, ['--literal-pathspecs', 'grep', '-hF', '--no-color', '-e', mark, ...own, '--', path]);
  return Math.max(0, ...Array.from(lines?.matchAll(/"time":(\d+)/g) ?? [], ([, time]) => Number(time)));
}

/** A save from a worktree that one's own sessions have worked in is one's own, though that worktree may be gone. */
const hasSessionsIn = (key: string | undefined): boolean =>
  entriesOf(`${recordsFolder()}/sessions`).some((entry) => entry.isDirectory() && entry.name.endsWith(`-${key}`));

function lastSaveHere(task: Task, savedAt: number): number {
  const { folder, savedIn = [], earlierSave = 0, isByFileTime, checkpoint, checkpointFile } = task;
  if (!isByFileTime && hasSessionsIn(checkpoint?.worktree)) return savedAt;
  const worktree = worktreeAround(folder);
  const holder = checkpointFile && `${folder}/${checkpointFile}`;
  const files = savedIn.map((file) => `${folder}/${file}`);
  const changed = isByFileTime ? files.sort((a, b) => modifiedAt(b) - modifiedAt(a))[0] : holder;
  const path = worktree && changed && pathWithin(worktree.top, changed);
  if (!path || !wasBroughtByGit(worktree, path, isByFileTime ? savedAt : modifiedAt(changed))) return savedAt;
  const isOwn = checkpoint?.worktree === worktreeKey(worktree);
  const byCommand = isOwn ? (checkpoint.supersededTime ?? savedAt) : holder ? lastCommittedSave(worktree, holder) : 0;
  // A time of 0 would pass for notes that have none.
  return Math.min(savedAt, Math.max(earlierSave, byCommand) || createdAt(worktree) || 1);
}

/**
 * Sets `savedAt` back to the last save here, if git brought a later one. That is found out only when it is asked for, and
 * only until a hook has remembered it: most tasks are read just for their status.
 */
export function discountArrival(task: Task): Task {
  const { savedAt: stated, writtenAt, earlierSave, checkpoint, checkpointFile } = task;
  if (!writtenAt || earlierSave === undefined || (checkpoint?.exact && !checkpointFile)) return task;
  let savedAt: number | undefined;
  const get = (): number => {
    savedAt ??= lastSaveHere(task, stated);
    return savedAt;
  };
  return Object.defineProperty(task, 'savedAt', { get, enumerable: true });
}

/** Whether git brought the last edit of the notes. */
export const hasArrived = ({ savedAt, writtenAt = 0 }: Task): boolean => savedAt < writtenAt;
