import { isObject, parseObject } from '../base/json.ts';
import { recordsFolder } from '../home/folders.ts';
import { projectKey, readRecord, writeRecord } from '../home/records.ts';

/** The times that file times cannot keep: git resets those of notes that it rewrites, and a deleted file has none. */
interface FirstSeen {
  /** When the notes came to say what they do, by a hash of each recent version. */
  versions: Map<string, number>;
  /** The latest time at which each deleted file can have gone, by its absolute path. */
  deletions: Map<string, number>;
}

const recordOf = (taskFolder: string): string => `${recordsFolder()}/times/${projectKey(taskFolder)}`;

const timesIn = (stored: unknown): Map<string, number> =>
  new Map(Object.entries(isObject(stored) ? stored : {}).map(([key, time]) => [key, Number(time) || Infinity]));

export function readFirstSeen(taskFolder: string): FirstSeen {
  const text = readRecord(recordOf(taskFolder));
  const stored = text ? parseObject(text) : undefined;
  return { versions: timesIn(stored?.versions), deletions: timesIn(stored?.deletions) };
}

export function writeFirstSeen(taskFolder: string, { versions, deletions }: FirstSeen): void {
  const stored = { versions: Object.fromEntries(versions), deletions: Object.fromEntries(deletions) };
  writeRecord(recordOf(taskFolder), JSON.stringify(stored));
}
