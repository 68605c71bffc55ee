import { join } from 'node:path';
import fs from 'fs-extra';
import { compactStamp } from '../../../base/dates.ts';
import { Misuse, Refusal } from '../../../base/errors.ts';
import { inside } from '../../../files/boundary.ts';
import type { Document } from '../../../files/document.ts';
import { isLockOrLeftover } from '../../../files/lock.ts';
import { MOVING, type Move } from '../../../files/move-plan.ts';
import { entriesOf } from '../../../files/read.ts';
import { type Area, STAGING, type Transaction, transact, writeStaged } from '../../../files/transaction.ts';
import type { TaskRef } from '../../../task/place.ts';
import { identityOf, type Task } from '../../../task/task.ts';
import { refuseConflicts } from '../../lifecycle.ts';
import { readTask, readWholeTask } from '../../read-task.ts';
import type { Edit } from '../../writer-contract.ts';
import { ARCHIVE, CONTAINER, findTasks, holdsTask, isNativePath, isSlotName, mrs, unusedName } from '../layout.ts';

export const AREA: Area = { folder: CONTAINER, lockedFolder: CONTAINER, isState: isNativePath };

export const tasksAt = (root: string): TaskRef[] =>
  findTasks(root, fs.readdirSync(root)).map((place) => ({ ...place, root, format: mrs }));

export function slotId(name: string): string {
  if (!isSlotName(name.toLowerCase())) throw new Misuse(`"${name}" is reserved and cannot name a task`);
  return `${CONTAINER}/${name}`;
}

/** Nothing is at `path`, or a folder with only the .gitignore that `rm *` leaves behind. */
export function isVacant(path: string): boolean {
  const stats = fs.lstatSync(path, { throwIfNoEntry: false });
  const isLeftover = (name: string): boolean => name === '.gitignore' || isLockOrLeftover(name);
  return !stats || (stats.isDirectory() && fs.readdirSync(path).every(isLeftover));
}

/** Makes way for a task at `path`. False if something there is worth keeping. */
export function clearFolder(path: string): boolean {
  if (!isVacant(path)) return false;
  fs.removeSync(path);
  return true;
}

/** One rename, except for a task that lies directly in the container, beside things that are not its own. */
export function movesOf(root: string, id: string, destination: string): Move[] {
  if (id !== CONTAINER) return [{ from: id, to: destination }];
  const isOwn = (name: string): boolean =>
    !['archive', '.migrations', '.gitignore', STAGING, MOVING].includes(name) &&
    !isLockOrLeftover(name) &&
    `${id}/${name}` !== destination &&
    !(isSlotName(name) && holdsTask(join(root, id, name)));
  return entriesOf(join(root, id))
    .filter(({ name }) => isOwn(name))
    .map(({ name }) => ({ from: `${id}/${name}`, to: `${destination}/${name}` }));
}

export function archivePath(root: string, name: string, alsoTaken: (path: string) => boolean = () => false): string {
  const base = `${ARCHIVE}/${name.replaceAll('/', '-').replace(/^\./, '')}_${compactStamp(Date.now())}`;
  return unusedName(base, (candidate) => fs.existsSync(join(root, candidate)) || alsoTaken(candidate));
}

/** Adds a task's move to the archive to a transaction. `extraFiles` sees the task under its lock, and may refuse. */
export function stageArchiving(
  transaction: Transaction,
  ref: TaskRef,
  extraFiles: (task: Task) => Document[],
): { from: Task; to: string } {
  transaction.lock(ref.id);
  const task = readTask(ref);
  const documents = extraFiles(task);
  refuseConflicts(task);
  const to = archivePath(ref.root, ref.name, (path) => transaction.willMake(path));
  transaction.leave(ref.id);
  // A copy from an earlier stay in the archive gives way to the new one.
  const stale = documents.map(({ file }) => `${ref.id}/${file}`).filter((path) => fs.existsSync(join(ref.root, path)));
  for (const path of stale) transaction.discard(path);
  for (const step of movesOf(ref.root, ref.id, to)) transaction.move(step.from, step.to);
  for (const { file, bytes } of documents) transaction.create(`${to}/${file}`, bytes);
  return { from: task, to };
}

/** Returns where the task went, relative to the project. */
export const archiveTask = (meant: Task, extraFiles: (task: Task) => Document[]): string =>
  transact(meant.root, AREA, (transaction) =>
    stageArchiving(transaction, meant, (task) => {
      if (identityOf(task) !== identityOf(meant))
        throw new Refusal(`another command has just moved or replaced ${meant.id}. Nothing was archived.`);
      return extraFiles(task);
    }),
  ).to;

/** Moves an archived task to a slot, together with the edit that `change` makes to it. */
export function unarchive(archived: TaskRef, slot: string, change: (task: Task) => Edit): Edit {
  const [{ root }, id] = [archived, slotId(slot)];
  return transact(root, AREA, (transaction) => {
    if (!holdsTask(inside(root, archived.folder))) throw new Refusal(`${archived.id} is no longer there`);
    const isNameTaken = tasksAt(root).some(({ name }) => name.toLowerCase() === slot.toLowerCase());
    if (isNameTaken || !clearFolder(join(root, id)))
      throw new Refusal(`"${slot}" is in use. Give the archived task another name with --as NAME`);
    const task = readWholeTask(archived);
    refuseConflicts(task);
    const edit = change(task);
    writeStaged(transaction.relocate(slot, { from: archived.id, to: id }), edit.documents);
    return edit;
  });
}
