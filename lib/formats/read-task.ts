import { Notes } from '../files/notes.ts';
import type { TaskRef } from '../task/place.ts';
import type { Reader, Task } from '../task/task.ts';
import { read as amnesia } from './amnesia/read.ts';
import { read as handoff } from './handoff/read.ts';
import { read as ledger } from './ledger/read.ts';
import { read as mrs } from './mrs/read/index.ts';
import { read as planning } from './planning/read.ts';

/** Each format's reader, by the format's name. */
export const READERS: Record<string, Reader> = { mrs, amnesia, ledger, 'planning-with-files': planning, handoff };

export function readTask(ref: TaskRef): Task {
  const notes = new Notes(ref.boundary ?? ref.root, ref.folder);
  return { ...ref, ...(READERS[ref.format.name] as Reader)(ref, notes), notes };
}
