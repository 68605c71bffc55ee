import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { readMovePlan } from '../files/move-plan.ts';
import { entriesOf } from '../files/read.ts';
import type { TaskRef } from '../task/place.ts';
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
