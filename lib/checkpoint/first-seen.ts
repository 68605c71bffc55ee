import { isObject, numberAt, parseObject } from '../base/json.ts';
import type { Worktree } from '../git/worktree.ts';
import { recordsFolder } from '../home/folders.ts';
import { projectKey, readRecord, writeRecord } from '../home/records.ts';
import type { Checkpoint } from '../task/saved-state.ts';
import { checkpointFrom, type SavePoint, worktreeKey } from './checkpoint.ts';

/** The times that file times cannot keep: git resets those of notes that it rewrites, and a deleted file has none. */
interface FirstSeen {
  /** When the notes came to say what they do, by a hash of each recent version. */
  versions: Map<string, number>;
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
    deletions: timesIn(stored?.deletions),
    returnedAt: numberAt(stored, 'returnedAt'),
  };
}

export function writeFirstSeen(taskFolder: string, { versions, deletions, returnedAt }: FirstSeen): void {
  const stored = { versions: Object.fromEntries(versions), deletions: Object.fromEntries(deletions), returnedAt };
  writeRecord(recordOf(taskFolder), JSON.stringify(stored));
}

/** The checkpoint that a hook took here for the last hand edit that it saw. */
export function readSeenCheckpoint(taskFolder: string, worktree: Worktree): Checkpoint | undefined {
  const text = readRecord(`${recordOf(taskFolder)}.${worktreeKey(worktree)}`);
  const stored = text ? parseObject(text) : undefined;
  return stored && checkpointFrom(stored, numberAt(stored, 'time'));
}

export const writeSeenCheckpoint = (taskFolder: string, worktree: Worktree, point: SavePoint): boolean =>
  writeRecord(`${recordOf(taskFolder)}.${worktreeKey(worktree)}`, JSON.stringify(point));
