import { readFileSync } from 'node:fs';
import { contentHash } from '../base/hash.ts';
import { statsOf } from '../git/worktree.ts';

export { statsOf };

const MAX_HASHED_BYTES = 2 * 1024 * 1024;
const GONE = 'deleted';

/** `size:hash`. Large and unreadable files, links and submodules go by their time instead. */
export function fingerprint(path: string, stats = statsOf(path)): string {
  if (!stats) return GONE;
  const byTime = `${stats.size}:t${Math.floor(stats.mtimeMs)}`;
  if (!stats.isFile() || stats.size > MAX_HASHED_BYTES) return byTime;
  try {
    return `${stats.size}:${contentHash(readFileSync(path)).slice(0, 12)}`;
  } catch {
    return byTime;
  }
}

/** Reads the file only when its size and times leave a doubt. */
export function matchesFingerprint(path: string, saved: string, savedAt: number): boolean {
  const stats = statsOf(path);
  if (!stats) return saved === GONE;
  if (!saved.startsWith(`${stats.size}:`)) return false;
  // Some file systems keep whole seconds only.
  const tickMs = stats.ctimeMs % 1000 ? 20 : 2000;
  return stats.ctimeMs < savedAt - tickMs || fingerprint(path, stats) === saved;
}
