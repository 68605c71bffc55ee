import { existsSync } from 'node:fs';
import { visitLines } from '../files/backwards.ts';
import { modifiedAt } from '../files/read.ts';
import { statsOf, type Worktree } from './worktree.ts';

// git's own record of where HEAD has been, which answers some questions without starting git.

const MAX_SCANNED_BYTES = 256_000;
const BYTES_FOR_COMMITS = 64 * 1024;

const reflogOf = ({ gitFolder }: Worktree): string => `${gitFolder}/logs/HEAD`;

/** 0 where git keeps no such record. */
export const headMovedAt = (worktree: Worktree): number => modifiedAt(reflogOf(worktree));

/** git keeps whole seconds. `at` is NaN for a line that is no entry. */
function entryOf(line: string): { at: number; message: string } {
  const [, seconds, message = ''] = /> (\d+) [+-]\d{4}\t?(.*)/.exec(line) ?? [];
  return { at: Number(seconds) * 1000, message };
}

/** The branch or commit that this entry's checkout left, if it is one. */
const placeLeft = (message: string): string | undefined => /^checkout: moving from (\S+)/.exec(message)?.[1];

/** Asks `judge` about the recent lines, newest first, until it gives a verdict. False if it gives none. */
function search(worktree: Worktree, judge: (line: string) => boolean | undefined): boolean {
  let verdict: boolean | undefined;
  if (statsOf(reflogOf(worktree))?.isFile())
    visitLines(reflogOf(worktree), MAX_SCANNED_BYTES, (line) => {
      verdict = judge(line);
      return verdict === undefined;
    });
  return !!verdict;
}

const happenedNear = (worktree: Worktree, time: number, marginMs: number, kind: RegExp): boolean =>
  search(worktree, (line) => {
    const { at, message } = entryOf(line);
    if (at < time - marginMs) return false;
    return (kind.test(message) && Math.abs(at - time) < marginMs) || undefined;
  });

/** Whether, within `marginMs` of that time, git did something that rewrites files: a clone, checkout, pull or reset. */
export const wasCheckingOut = (worktree: Worktree, time: number, marginMs: number): boolean =>
  happenedNear(worktree, time, marginMs, /^(?!commit\b)/);

/**
 * Whether what git stored at that time can have been for a stash. One of a few paths leaves no entry, so the switch
 * that follows stands for it, unless a commit explains the storing.
 */
export const wasStashing = (worktree: Worktree, time: number, marginMs: number): boolean =>
  happenedNear(worktree, time, marginMs, /^(?!commit\b|checkout:|clone:)/) ||
  (happenedNear(worktree, time, marginMs, /^checkout:/) && !happenedNear(worktree, time, marginMs, /^commit\b/));

/** Whether HEAD has moved since `time`, other than by a clone or a plain commit. */
export const mayHaveTakenIn = (worktree: Worktree, time: number): boolean =>
  headMovedAt(worktree) >= time &&
  search(worktree, (line) => {
    const { at, message } = entryOf(line);
    if (at + 1000 < time) return false;
    const [before, after] = line.split(' ', 2);
    return (before !== after && !/^(?:commit(?! \(merge)|clone)\b/.test(message)) || undefined;
  });

/** The last few commits that `git commit` made in this worktree, whatever has become of them. */
export function commitsMadeHere(worktree: Worktree, most: number): string[] {
  const commits: string[] = [];
  search(worktree, (line) => {
    const revision = line.split(' ', 2)[1] ?? '';
    if (/^commit\b/.test(entryOf(line).message) && /^[\da-f]{40,64}$/.test(revision)) commits.push(revision);
    return commits.length < most ? undefined : true;
  });
  return commits;
}

/** A stash shows in the reflog as the reset that follows it. */
export const mayHaveStashed = (worktree: Worktree, since: number): boolean =>
  headMovedAt(worktree) > since &&
  search(worktree, (line) => {
    const { at, message } = entryOf(line);
    return at + 1000 < since ? false : message === 'reset: moving to HEAD' || undefined;
  });

/** The branch, or commit, that was checked out at `time`, if the worktree has been switched since. */
export function checkedOutAt(worktree: Worktree, time: number): string | undefined {
  let earliest: string | undefined;
  let isPastLast = false;
  if (headMovedAt(worktree) > time)
    search(worktree, (line) => {
      const { at, message } = entryOf(line);
      // Within the same second, only the last line is known to be later.
      const isLater = at > time || (!isPastLast && at + 1000 > time);
      isPastLast = true;
      if (isLater) earliest = placeLeft(message) ?? earliest;
      return isLater && undefined;
    });
  return earliest;
}

/** The commit that HEAD was at when the second of `time` began, if it has moved since `time`. */
export function revisionAt(worktree: Worktree, time: number): string | undefined {
  let revision: string | undefined;
  if (headMovedAt(worktree) > time)
    search(worktree, (line) => {
      if (entryOf(line).at + 1000 <= time) return false;
      const before = line.slice(0, line.indexOf(' '));
      // A clone comes from nothing.
      if (/[^0]/.test(before)) revision = before;
      return undefined;
    });
  return revision;
}

/** The commit that a branch was at when this worktree last left it. */
export function tipOnLeaving(worktree: Worktree, branch: string): string | undefined {
  let tip: string | undefined;
  search(worktree, (line) => {
    if (placeLeft(entryOf(line).message) === branch) tip = line.slice(0, line.indexOf(' '));
    return tip ? true : undefined;
  });
  return tip;
}

export const hasVisited = (worktree: Worktree, revision: string): boolean =>
  search(worktree, (line) => line.includes(revision) || undefined);

/** The recent commits made in this worktree, newest first. None if HEAD has not moved since `since`. */
export function commitsInReflog(worktree: Worktree, since: number): { time: number; subject: string }[] {
  const commits: { time: number; subject: string }[] = [];
  if (existsSync(reflogOf(worktree)) && headMovedAt(worktree) >= since)
    visitLines(reflogOf(worktree), BYTES_FOR_COMMITS, (line) => {
      const { at, message } = entryOf(line);
      const subject = /^commit(?: \(initial\))?: ?(.*)/.exec(message)?.[1];
      if (subject !== undefined) commits.push({ time: at, subject });
      return true;
    });
  return commits;
}
