import { readFileSync, realpathSync, type Stats } from 'node:fs';
import { dirname } from 'node:path';
import { contentHash, loadCrypto } from '../base/hash.ts';
import { pathWithin } from '../files/read.ts';
import { statsOf, type Worktree } from '../git/worktree.ts';

const MAX_HASHED_BYTES = 2 * 1024 * 1024;
const GONE = 'deleted';

/** By worktree, whether each folder that has been asked about lies inside it. Thousands of files share a few folders. */
const checkedFolders = new WeakMap<Worktree, Map<string, boolean>>();

/** A file of the worktree. One that lies beyond a link to a folder outside is not there, as git also holds. */
export function statsIn(worktree: Worktree, path: string): Stats | undefined {
  const { top } = worktree;
  const stats = statsOf(`${top}/${path}`);
  if (!stats || dirname(path) === '.') return stats;
  const isInside = checkedFolders.get(worktree) ?? new Map<string, boolean>();
  const folder = `${top}/${dirname(path)}`;
  if (!isInside.has(folder)) {
    const real = realpathSync.native(folder);
    checkedFolders.set(worktree, isInside.set(folder, real === folder || pathWithin(top, real) !== undefined));
  }
  return isInside.get(folder) ? stats : undefined;
}

/** Nothing for a large or unreadable file, a link or a submodule. */
export function hashableContent(worktree: Worktree, path: string, stats: Stats): Buffer | undefined {
  try {
    return stats.isFile() && stats.size <= MAX_HASHED_BYTES ? readFileSync(`${worktree.top}/${path}`) : undefined;
  } catch {
    return undefined;
  }
}

/** The ids that git may give this content: in either kind of repository, as it is or with its line endings converted. */
export function blobIds(content: Buffer): string[] {
  const raw = content.toString('latin1');
  return [...new Set([raw, raw.replaceAll('\r\n', '\n')])].flatMap((text) =>
    ['sha1', 'sha256'].map((kind) =>
      loadCrypto().createHash(kind).update(`blob ${text.length}\0${text}`, 'latin1').digest('hex'),
    ),
  );
}

/** Whether the file is what git stored as `id`, which is all zeros for a file that was not there. */
export function matchesBlob(worktree: Worktree, path: string, id: string, savedAt: number): boolean {
  const stats = statsIn(worktree, path);
  if (!stats) return /^0+$/.test(id);
  if (isUntouchedSince(stats, savedAt)) return true;
  const content = hashableContent(worktree, path, stats);
  return !!content && blobIds(content).includes(id);
}

/** `size:hash`, or the file's time where it has no hashable content. */
export function fingerprint(worktree: Worktree, path: string, stats = statsIn(worktree, path)): string {
  if (!stats) return GONE;
  const content = hashableContent(worktree, path, stats);
  return `${stats.size}:${content ? contentHash(content).slice(0, 12) : `t${Math.floor(stats.mtimeMs)}`}`;
}

/** Goes by ctime, which no program can set back, and allows for the coarse clock that file systems stamp it from. */
export function isUntouchedSince({ ctimeMs }: Stats, time: number): boolean {
  const tickMs = ctimeMs % 1000 ? 20 : 2000;
  return ctimeMs < time - tickMs;
}

/** Reads the file only when its size and times leave a doubt. */
export function matchesFingerprint(worktree: Worktree, path: string, saved: string, savedAt: number): boolean {
  const stats = statsIn(worktree, path);
  // Only a device has no size and no hash: the first release recorded a sandbox's placeholders so.
  if (!stats) return saved === GONE || saved.startsWith('0:t');
  if (!saved.startsWith(`${stats.size}:`)) return false;
  return isUntouchedSince(stats, savedAt) || fingerprint(worktree, path, stats) === saved;
}
