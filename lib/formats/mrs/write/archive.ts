import { existsSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { compactStamp } from '../../../base/dates.ts';
import { Misuse, Refusal } from '../../../base/errors.ts';
import { inside } from '../../../files/boundary.ts';
import { isLockOrLeftover, withLock } from '../../../files/lock.ts';
import { entriesOf } from '../../../files/read.ts';
import type { TaskPlace } from '../../../task/place.ts';
import type { Archived } from '../../writer-contract.ts';
import { ARCHIVE, CONTAINER, FILES, findTasks, holdsTask, isSlotName, unusedName } from '../layout.ts';

const STAMP = /_\d{8}_\d{4}(?:-\d+)?$/;

/** Paths relative to the project. */
export interface Move {
  from: string;
  to: string;
}

export const tasksAt = (root: string): TaskPlace[] => findTasks(root, readdirSync(root));

export function slotId(name: string): string {
  if (!isSlotName(name.toLowerCase())) throw new Misuse(`"${name}" is reserved and cannot name a task`);
  return `${CONTAINER}/${name}`;
}

/** One rename, except for a task that lies directly in the container, beside things that are not its own. */
export function movesOf(root: string, id: string, destination: string): Move[] {
  if (id !== CONTAINER) return [{ from: id, to: destination }];
  const isOwn = (name: string): boolean =>
    !['archive', '.migrations', '.gitignore'].includes(name) &&
    !isLockOrLeftover(name) &&
    !(isSlotName(name) && holdsTask(join(root, id, name)));
  return entriesOf(join(root, id))
    .map(({ name }) => name)
    .filter(isOwn)
    .sort((a, b) => Number(a === FILES.state) - Number(b === FILES.state))
    .map((name) => ({ from: `${id}/${name}`, to: `${destination}/${name}` }));
}

export function move(root: string, { from, to }: Move): void {
  const target = inside(root, join(root, to));
  mkdirSync(dirname(target), { recursive: true });
  renameSync(inside(root, join(root, from)), target);
  // The lock under which a folder moved has moved with it.
  for (const { name } of entriesOf(target)) if (isLockOrLeftover(name)) rmSync(join(target, name), { force: true });
}

/** The caller holds the task's lock. */
export function moveToArchive(root: string, { id, name }: TaskPlace): string {
  const base = `${ARCHIVE}/${name.replaceAll('/', '-').replace(/^\./, '')}_${compactStamp(Date.now())}`;
  const destination = unusedName(base, (candidate) => existsSync(join(root, candidate)));
  for (const step of movesOf(root, id, destination)) move(root, step);
  return destination;
}

export const archiveTask = (root: string, task: TaskPlace): string =>
  withLock(inside(root, task.folder), () => moveToArchive(root, task));

/** Newest first. */
export const archivedAt = (root: string): Archived[] =>
  entriesOf(join(root, ARCHIVE))
    .filter(({ name }) => holdsTask(join(root, ARCHIVE, name)))
    .map(({ name }) => ({ name: name.replace(STAMP, ''), label: name, when: STAMP.exec(name)?.[0] ?? '' }))
    .sort((a, b) => (a.when < b.when ? 1 : -1));

export function unarchive(root: string, { label }: Archived, slot: string): string {
  const id = slotId(slot);
  return withLock(inside(root, join(root, CONTAINER)), () => {
    if (tasksAt(root).some(({ name }) => name === slot) || entriesOf(join(root, id)).length)
      throw new Refusal(`"${slot}" is in use. Give the archived task another name with --as NAME`);
    if (existsSync(join(root, id))) rmdirSync(join(root, id));
    move(root, { from: `${ARCHIVE}/${label}`, to: id });
    return id;
  });
}
