import { join } from 'node:path';
import { entriesOf } from '../files/read.ts';
import type { TaskRef } from '../task/place.ts';
import { ARCHIVE, holdsTask, mrs } from './mrs/layout.ts';

/** Ends the name of an archived task's folder: the day, the minute, and a number if that name was taken. */
const STAMP = /_(\d{8}_\d{4})(?:-(\d+))?$/;

function sortKey(folderName: string): string {
  const [, minute = '', copy = ''] = STAMP.exec(folderName) ?? [];
  return minute + copy.padStart(6, '0');
}

/** The native tasks in the archive, newest first. Each has the `name` that it had, and its folder's path as its `id`. */
export function archivedTasks(root: string, limit = Infinity): TaskRef[] {
  return entriesOf(join(root, ARCHIVE))
    .map(({ name }) => name)
    .sort((a, b) => (sortKey(a) < sortKey(b) ? 1 : -1))
    .slice(0, limit)
    .map((name) => ({ name: name.replace(STAMP, ''), id: `${ARCHIVE}/${name}`, folder: `${root}/${ARCHIVE}/${name}` }))
    .filter(({ folder }) => holdsTask(folder))
    .map((place) => ({ ...place, owns: [], root, format: mrs }));
}
