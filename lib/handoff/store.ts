import { existsSync, mkdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { shortHash } from '../base/hash.ts';
import { inside } from '../files/boundary.ts';
import { Document } from '../files/document.ts';
import { withLock } from '../files/lock.ts';
import { entriesOf } from '../files/read.ts';
import { replaceFiles } from '../files/replace.ts';
import { readBinding } from '../formats/handoff/binding.ts';
import { KEPT_FOLDER } from '../formats/handoff/layout.ts';
import { OWNER_FILE, type Owner, temporaryFolder, temporaryFolders } from '../formats/handoff/temporary.ts';
import { unusedName } from '../formats/mrs/layout.ts';
import { ancestors, statsOf } from '../git/worktree.ts';
import { drop, withDropLock } from '../home/drop-box.ts';
import type { Project } from '../task/place.ts';
import type { Task } from '../task/task.ts';
import { allHandoffs, isKept, pathOfHandoff } from './find.ts';

/** `withLock` for a folder that may not exist yet. One that stays empty is removed, with any made above it. */
export function withLockIn<Result>(folder: string, work: () => Result): Result {
  const made = mkdirSync(folder, { recursive: true }) ?? folder;
  try {
    return withLock(folder, work);
  } finally {
    for (const empty of ancestors(folder).filter((above) => above.length >= made.length))
      if (statsOf(empty)?.isDirectory() && !entriesOf(empty).length) rmdirSync(empty);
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
  const taken = allHandoffs(project).flatMap(({ id, mainFile }) => (id === own?.id ? [] : mainFile.toLowerCase()));
  return `${unusedName(name, (candidate) => [...taken, 'readme.md'].includes(`${candidate}.md`.toLowerCase()))}.md`;
}

/** Returns where it went. */
export function storeHandoff({ root }: Project, file: string, text: string, inRepository: boolean): string {
  if (inRepository) {
    const path = join(root, KEPT_FOLDER, file);
    replaceFiles([{ path: inside(root, path), content: text }]);
    return path;
  }
  const { remote, revision } = readBinding(new Document(file, Buffer.from(text)));
  const owner: Owner = { root, remote, revision };
  drop(join(temporaryFolder(root), OWNER_FILE), JSON.stringify(owner));
  return drop(join(temporaryFolder(root), file), text);
}

/** Every file that holds this handoff. A temporary one can have older copies, from a sandbox or before a rename. */
export const copiesOf = ({ root }: Project, written: Task): string[] =>
  isKept(written)
    ? [inside(root, pathOfHandoff(written))]
    : temporaryFolders(root)
        .map((folder) => join(folder, written.mainFile))
        .filter((path) => existsSync(path));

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
