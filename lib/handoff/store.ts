import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { shortHash } from '../base/hash.ts';
import { inside } from '../files/boundary.ts';
import { withLock } from '../files/lock.ts';
import { entriesOf } from '../files/read.ts';
import { removeIfEmpty, replaceFiles } from '../files/replace.ts';
import type { Binding } from '../formats/handoff/binding.ts';
import { fileOf, KEPT_FOLDER } from '../formats/handoff/layout.ts';
import { OWNER_FILE, temporaryFiles, temporaryFolder } from '../formats/handoff/temporary.ts';
import { unusedName } from '../formats/mrs/layout.ts';
import { ancestors } from '../git/worktree.ts';
import { drop, withDropLock } from '../home/drop-box.ts';
import type { Project } from '../task/place.ts';
import type { Task } from '../task/task.ts';
import { handoffPlaces, isKept, pathOfHandoff } from './find.ts';

/** Where a handoff or ledger went, and what its author should know. */
export interface Written {
  path: string;
  report: string[];
}

/** `withLock` for a folder that may not exist yet. One that stays empty is removed, with any made above it. */
export function withLockIn<Result>(folder: string, work: () => Result): Result {
  const made = mkdirSync(folder, { recursive: true }) ?? folder;
  try {
    return withLock(folder, work);
  } finally {
    for (const above of ancestors(folder)) if (above.length >= made.length) removeIfEmpty(above);
  }
}

/**
 * Runs `work` while no other process changes this project's handoffs. A sandboxed command has a drop box of its own,
 * so the folder in the repository, which all of them share, is locked as well.
 */
export function withHandoffLock<Result>({ root }: Project, work: () => Result, makesKept = false): Result {
  const kept = join(root, KEPT_FOLDER);
  return withDropLock(`handoffs-${shortHash(root)}`, () =>
    makesKept || existsSync(kept) ? withLockIn(inside(root, kept), work) : work(),
  );
}

/** A file name from `name` that no handoff has, but for `own`. */
export function freeFileName(project: Project, name: string, own?: Task): string {
  const taken = handoffPlaces(project).flatMap((place) => (place.id === own?.id ? [] : fileOf(place).toLowerCase()));
  return `${unusedName(name, (candidate) => [...taken, 'readme.md'].includes(`${candidate}.md`.toLowerCase()))}.md`;
}

/** Returns its path. With an `owner`, by which a later clone recognises it, it is temporary and stays out of the repository. */
export function storeHandoff({ root }: Project, file: string, text: string, owner?: Partial<Binding>): string {
  if (owner) {
    const folder = temporaryFolder(root);
    drop(join(folder, OWNER_FILE), JSON.stringify({ root, remote: owner.remote, revision: owner.revision }));
    return drop(join(folder, file), text);
  }
  const path = inside(root, join(root, KEPT_FOLDER, file));
  replaceFiles([{ path, content: text }]);
  return path;
}

/** Every file that holds this handoff. A temporary one can have older copies, from a sandbox or before a rename. */
export const copiesOf = ({ root }: Project, written: Task): string[] =>
  isKept(written)
    ? [inside(root, pathOfHandoff(written))]
    : temporaryFiles(root).filter((path) => basename(path) === written.mainFile);

export function removeCopy(path: string): void {
  rmSync(path);
  const left = entriesOf(dirname(path));
  if (left.every(({ name }) => name === OWNER_FILE)) rmSync(dirname(path), { recursive: true });
}

/** Deletes handoffs, and returns where they were. */
export const discardHandoffs = (project: Project, handoffs: Task[]): string[] =>
  withHandoffLock(project, () => {
    const paths = handoffs.flatMap((written) => copiesOf(project, written));
    paths.forEach(removeCopy);
    return paths;
  });
