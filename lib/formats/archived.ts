import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Document } from '../files/document.ts';
import { readMovePlan } from '../files/move-plan.ts';
import { Notes } from '../files/notes.ts';
import { entriesOf } from '../files/read.ts';
import { showable } from '../markdown/withhold.ts';
import type { TaskRef } from '../task/place.ts';
import type { Content } from '../task/task.ts';
import { ARCHIVE as AMNESIA_ARCHIVE } from './amnesia/layout.ts';
import { read as readAmnesia } from './amnesia/read.ts';
import { ARCHIVE, CONTAINER, holdsTask, isNativePath, mrs } from './mrs/layout.ts';

/** Ends the name of an archived task's folder: the day, the minute, and a number if that name was taken. */
const STAMP = /_(\d{8}_\d{4})(?:-(\d+))?$/;

function sortKey(folderName: string): string {
  const [, minute = '', copy = ''] = STAMP.exec(folderName) ?? [];
  return minute + copy.padStart(6, '0');
}

/** By their names in the archive, the folders that a killed command had yet to move there. */
function onTheirWay(root: string): Map<string, string> {
  const moves = readMovePlan(root, CONTAINER, isNativePath)?.moves ?? [];
  const waiting = moves.filter(({ to }) => dirname(to) === ARCHIVE && !existsSync(join(root, to)));
  return new Map(waiting.map(({ from, to }) => [basename(to), from]));
}

/** The native tasks in the archive, newest first. Each has the `name` that it had, and its folder's path as its `id`. */
export function archivedTasks(root: string, limit = Infinity): TaskRef[] {
  const waiting = onTheirWay(root);
  return [...entriesOf(join(root, ARCHIVE)).map(({ name }) => name), ...waiting.keys()]
    .sort((a, b) => (sortKey(a) < sortKey(b) ? 1 : -1))
    .slice(0, limit)
    .map((name) => ({ name: name.replace(STAMP, ''), id: waiting.get(name) ?? `${ARCHIVE}/${name}` }))
    .map((place) => ({ ...place, folder: `${root}/${place.id}`, owns: [], root, format: mrs }))
    .filter(({ folder }) => holdsTask(folder));
}

/** An archived amnesia task's files get other names, or their folder would itself be found as a task. */
export const archivedName = (file: string): string => `old-${file}`;

/** The folders of the archived amnesia tasks, relative to the project and newest first. */
export const archivedAmnesiaFolders = (root: string, limit: number): string[] =>
  entriesOf(join(root, AMNESIA_ARCHIVE))
    .filter(({ name }) => !name.startsWith('.'))
    .map(({ name }) => `${AMNESIA_ARCHIVE}/${name}`)
    .reverse()
    .slice(0, limit);

class ArchivedNotes extends Notes {
  override open(file: string): Document | undefined {
    return super.open(archivedName(file));
  }
}

export const readArchivedAmnesia = (root: string, id: string): Content =>
  readAmnesia(undefined, new ArchivedNotes(root, join(root, id)).shownAs(showable));
