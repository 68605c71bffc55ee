import { readFileSync, realpathSync, type Stats } from 'node:fs';
import { dirname, join } from 'node:path';
import { contentHash } from '../base/hash.ts';
import { pathWithin } from '../files/read.ts';
import { statsOf } from '../git/worktree.ts';

const MAX_HASHED_BYTES = 2 * 1024 * 1024;
const GONE = 'deleted';

/** A file of the worktree at `top`. One that lies beyond a link to a folder outside is not there, as git also holds. */
export function statsIn(top: string, path: string): Stats | undefined {
  const stats = statsOf(join(top, path));
  if (!stats || dirname(path) === '.') return stats;
  return pathWithin(top, realpathSync.native(join(top, dirname(path)))) === undefined ? undefined : stats;
}

/** `size:hash`. Large and unreadable files, links and submodules go by their time instead. */
export function fingerprint(top: string, path: string, stats = statsIn(top, path)): string {
  if (!stats) return GONE;
  const byTime = `${stats.size}:t${Math.floor(stats.mtimeMs)}`;
  if (!stats.isFile() || stats.size > MAX_HASHED_BYTES) return byTime;
  try {
    return `${stats.size}:${contentHash(readFileSync(join(top, path))).slice(0, 12)}`;
  } catch {
    return byTime;
  }
}

/** Goes by ctime, which no program can set back, and allows for the coarse clock that file systems stamp it from. */
export function isUntouchedSince({ ctimeMs }: Stats, time: number): boolean {
  const tickMs = ctimeMs % 1000 ? 20 : 2000;
  return ctimeMs < time - tickMs;
}

/** Reads the file only when its size and times leave a doubt. */
export function matchesFingerprint(top: string, path: string, saved: string, savedAt: number): boolean {
  const stats = statsIn(top, path);
  // Only a device has no size and no hash: the first release recorded a sandbox's placeholders so.
  if (!stats) return saved === GONE || saved.startsWith('0:t');
  if (!saved.startsWith(`${stats.size}:`)) return false;
  return isUntouchedSince(stats, savedAt) || fingerprint(top, path, stats) === saved;
}
