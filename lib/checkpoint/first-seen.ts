import { isObject, type JsonObject, listAt, numberAt, parseObject } from '../base/json.ts';
import type { Worktree } from '../git/worktree.ts';
import { recordsFolder } from '../home/folders.ts';
import { projectKey, readRecord, writeRecord } from '../home/records.ts';
import type { Checkpoint } from '../task/saved-state.ts';
import { checkpointFrom, type SavePoint, worktreeKey } from './checkpoint.ts';

/** The times that file times cannot keep: git resets those of notes that it rewrites, and a deleted file has none. */
interface FirstSeen {
  /** When the notes came to say what they do, by a hash of each recent version. */
  versions: Map<string, number>;
  /** For each of `versions`' times at which git brought the version, the time of the last save here before it. */
  arrivals: Map<string, number>;
  /** The latest time at which each deleted file can have gone, by its absolute path. */
  deletions: Map<string, number>;
  /** The one of `versions`' times that is no save's, but that of a stash's return. */
  returnedAt?: number;
}

const recordOf = (taskFolder: string): string => `${recordsFolder()}/times/${projectKey(taskFolder)}`;

const timesIn = (stored: unknown): Map<string, number> =>
  new Map(Object.entries(isObject(stored) ? stored : {}).map(([key, time]) => [key, Number(time) || Infinity]));

export function readFirstSeen(taskFolder: string): FirstSeen {
  const text = readRecord(recordOf(taskFolder));
  const stored = text ? parseObject(text) : undefined;
  return {
    versions: timesIn(stored?.versions),
    arrivals: timesIn(stored?.arrivals),
    deletions: timesIn(stored?.deletions),
    returnedAt: numberAt(stored, 'returnedAt'),
  };
}

export function writeFirstSeen(taskFolder: string, { versions, arrivals, deletions, returnedAt }: FirstSeen): void {
  const kept = new Set(Array.from(versions.values(), String));
  const stored = {
    versions: Object.fromEntries(versions),
    arrivals: Object.fromEntries([...arrivals].filter(([time]) => kept.has(time))),
    deletions: Object.fromEntries(deletions),
    returnedAt,
  };
  writeRecord(recordOf(taskFolder), JSON.stringify(stored));
}

/** A stash or a checkout shows other versions of the notes for a while, and then this one again. */
const CHECKPOINTS_KEPT = 4;

const checkpointsFile = (taskFolder: string, worktree: Worktree): string =>
  `${recordOf(taskFolder)}.${worktreeKey(worktree)}`;

const storedIn = (file: string): JsonObject[] =>
  listAt(parseObject(readRecord(file) || '{}'), 'points').filter(isObject);

/** The checkpoints that hooks took here for the last edits by hand, the last taken last. */
export const seenCheckpoints = (taskFolder: string, worktree: Worktree): Checkpoint[] =>
  storedIn(checkpointsFile(taskFolder, worktree)).map((stored) => checkpointFrom(stored, numberAt(stored, 'time')));

export function writeSeenCheckpoint(taskFolder: string, worktree: Worktree, point: SavePoint): void {
  const file = checkpointsFile(taskFolder, worktree);
  writeRecord(file, JSON.stringify({ points: [...storedIn(file), point].slice(-CHECKPOINTS_KEPT) }));
}
