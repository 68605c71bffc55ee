import { readSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { entriesOf, withRegularFile } from '../../files/read.ts';
import type { TranscriptFile } from '../transcript.ts';

// A revert or a fork starts a new rollout, whose first row names the part of an older one that still counts.
// They lie in sessions/YYYY/MM/DD, as rollout-TIME-THREAD.jsonl or, after a revert, rollout-TIME-THREAD_ID.jsonl.

const MAX_FILES = 20;
const FIRST_ROW_BYTES = 128 * 1024;

/** The newest rollout whose name holds `part`, in the day folders below `folder` from `oldestDay` on. */
function newestRollout(folder: string, part: string, oldestDay = '', depth = 3): string | undefined {
  for (const { name } of entriesOf(folder).reverse()) {
    const path = join(folder, name);
    if (depth && path < oldestDay.slice(0, path.length)) break;
    const found = depth ? newestRollout(path, part, oldestDay, depth - 1) : name.includes(part) && path;
    if (found) return found;
  }
  return undefined;
}

function baseOf(path: string, sessions: string): TranscriptFile | undefined {
  const buffer = Buffer.allocUnsafe(FIRST_ROW_BYTES);
  const length = withRegularFile(path, (descriptor) => readSync(descriptor, buffer, 0, buffer.length, 0));
  const start = buffer.subarray(0, length).indexOf('"history_base":{');
  const base = start < 0 ? '' : (buffer.toString('latin1', start, start + 300).split('}', 1)[0] as string);
  const [id, end] = [/"thread_id":"([\w-]+)"/.exec(base)?.[1], /"end_byte_offset":(\d+)/.exec(base)?.[1]];
  const older = id && end && newestRollout(sessions, `${id}.jsonl`);
  return older ? { path: older, end: Number(end) } : undefined;
}

export function rolloutFiles(path: string): TranscriptFile[] {
  const day = dirname(path);
  const thread = /^rollout-.{19}-([\da-f-]{36})/.exec(basename(path))?.[1];
  if (!thread || !/\d{4}.\d\d.\d\d$/.test(day)) return [{ path }];
  const sessions = join(day, '../../..');
  // With no task the hooks sleep through a revert, so the path on record may be that of an older file.
  const files: TranscriptFile[] = [];
  let file: TranscriptFile | undefined = { path: newestRollout(sessions, `${thread}_`, day) ?? path };
  for (; file && files.length < MAX_FILES; file = baseOf(file.path, sessions)) files.push(file);
  return files;
}
