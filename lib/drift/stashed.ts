import { hasArrived } from '../checkpoint/arrival.ts';
import { blobIds, hashableContent, statsIn } from '../checkpoint/fingerprint.ts';
import { readFirstSeen } from '../checkpoint/first-seen.ts';
import { modifiedAt } from '../files/read.ts';
import { wasCheckingOut, wasStashing } from '../git/reflog.ts';
import { commonFolder, type Worktree } from '../git/worktree.ts';
import type { Task } from '../task/task.ts';

/** A stash stores the files, and then resets HEAD, which the reflog records in whole seconds. */
const STASH_TAKES_MS = 5000;

/** When git last stored this content. 0 if it has not, or has packed it. */
const storedAt = (worktree: Worktree, content: Buffer): number =>
  Math.max(
    ...blobIds(content).map((id) => modifiedAt(`${commonFolder(worktree)}/objects/${id.slice(0, 2)}/${id.slice(2)}`)),
  );

/**
 * Whether the time of the last save is only that at which a stash returned a hand edit. The edit's own time is then
 * lost. It shows in that git had stored the text before the file was written.
 */
export function isDatedByStash(task: Task, worktree: Worktree): boolean {
  const { isByFileTime, savedAt, savedIn = [], folder, notes } = task;
  // A merge also stores a text before it writes it.
  if (!isByFileTime || hasArrived(task)) return false;
  const { versions, returnedAt } = readFirstSeen(folder);
  const seen = [...versions.values()];
  if (seen.includes(savedAt)) return returnedAt === savedAt;
  // Hashing is slow to load, so the reflog is asked first whether git can have stashed anything since the last version.
  const since = Math.max(0, ...seen.filter((time) => time < savedAt));
  if (!wasCheckingOut(worktree, (since + savedAt) / 2, (savedAt - since) / 2 + STASH_TAKES_MS)) return false;
  return savedIn.some((file) => {
    const document = modifiedAt(`${folder}/${file}`) === savedAt ? notes.open(file) : undefined;
    const time = document ? storedAt(worktree, document.bytes) : 0;
    return time > since && time < savedAt && wasStashing(worktree, time, STASH_TAKES_MS);
  });
}

/** Whether the file's time may be only that of its return from a stash made after `since`. A deletion leaves no proof. */
export function hasReturned(worktree: Worktree, path: string, since: number): boolean {
  const stats = statsIn(worktree, path);
  if (!stats) return true;
  const content = hashableContent(worktree, path, stats);
  const time = content ? storedAt(worktree, content) : 0;
  return time > since && time < stats.mtimeMs && wasStashing(worktree, time, STASH_TAKES_MS);
}
