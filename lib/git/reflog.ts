import { join } from 'node:path';
import { visitLines } from '../files/backwards.ts';
import { modifiedAt } from '../files/read.ts';
import { statsOf, type Worktree } from './worktree.ts';

// git's own record of where HEAD has been, which answers some questions without starting git.

const MAX_SCANNED_BYTES = 256_000;

const reflogOf = ({ gitFolder }: Worktree): string => join(gitFolder, 'logs/HEAD');

/** 0 where git keeps no such record. */
export const headMovedAt = (worktree: Worktree): number => modifiedAt(reflogOf(worktree));

/** Gives `visit` the recent lines, newest first, until it returns false. */
function scan(worktree: Worktree, visit: (line: string) => boolean): void {
  if (statsOf(reflogOf(worktree))?.isFile()) visitLines(reflogOf(worktree), MAX_SCANNED_BYTES, visit);
}

/** Whether, within `marginMs` of that time, git did something that rewrites files: a clone, checkout, pull or reset. */
export function wasCheckingOut(worktree: Worktree, time: number, marginMs: number): boolean {
  let found = false;
  scan(worktree, (line) => {
    const [, seconds, action = ''] = /> (\d+) [+-]\d{4}\t?(\w*)/.exec(line) ?? [];
    const at = Number(seconds) * 1000;
    found = action !== 'commit' && Math.abs(at - time) < marginMs;
    return !found && !(at < time - marginMs);
  });
  return found;
}

export function hasVisited(worktree: Worktree, revision: string): boolean {
  let found = false;
  scan(worktree, (line) => {
    found = line.includes(revision);
    return !found;
  });
  return found;
}
