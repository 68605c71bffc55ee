import {
  copyFileSync,
  existsSync,
  linkSync,
  lstatSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  utimesSync,
} from 'node:fs';
import { sep } from 'node:path';
import { shortHash } from '../../../base/hash.ts';
import { modifiedAt, pathWithin } from '../../../files/read.ts';
import { checkoutId, commonFolder, statsOf, type Worktree, worktreeAround } from '../../../git/worktree.ts';
import { recordsFolder } from '../../../home/folders.ts';
import { ensureFolder, writeRecord } from '../../../home/records.ts';
import type { TaskRef } from '../../../task/place.ts';
import { notesTime } from '../../../task/saved-state.ts';
import type { Task } from '../../../task/task.ts';
import { ARCHIVE, holdsTask, mrs } from '../layout.ts';

// git ignores a private task, so `git clean -x` and `git stash --all` delete it. Each has a spare copy among our records.

/** Where a spare copy's notes belong. Their folder is `top/prefix/id`. */
export interface Place {
  top: string;
  prefix: string;
  id: string;
  identity: string;
}

/** Holds the `Place`, in the spare copy's folder. */
export const PLACE_FILE = '.carryover-place';
export const ARCHIVED_SUFFIX = '.archived';

/** Neither a lock, nor a temporary file, nor one of a spare copy's own. */
export const isNotesFile = (name: string): boolean => !name.includes('.carryover-');

export const allSpares = (): string => `${recordsFolder()}/spares`;

/** The same for all worktrees of a repository and after a rename. Another for a stranger at its path, and for a copy. */
export function sparesOf(worktree: Worktree): string {
  const gitFolder = commonFolder(worktree);
  return `${allSpares()}/${checkoutId({ ...worktree, gitFolder, kind: 'main' })}-${statsOf(gitFolder)?.ino}`;
}

/** A hard link costs the same at any size, and follows an edit in place. Another file system needs a copy. */
function replaceCopy(from: string, to: string): void {
  const temporary = `${to}.${process.pid}.carryover-tmp`;
  try {
    linkSync(from, temporary);
  } catch {
    copyFileSync(from, temporary);
    const seconds = modifiedAt(from) / 1000;
    utimesSync(temporary, seconds, seconds);
  }
  renameSync(temporary, to);
}

function isCopied(from: string, to: string): boolean {
  const [original, copy] = [lstatSync(from), lstatSync(to, { throwIfNoEntry: false })];
  return original.size === copy?.size && Math.abs(original.mtimeMs - copy.mtimeMs) < 0.01;
}

/** Makes `to` hold the plain files below `from`, with their times. */
export function mirror(from: string, to: string, taskFolder = from): void {
  ensureFolder(to);
  const entries = readdirSync(from, { withFileTypes: true }).filter(({ name }) => isNotesFile(name));
  for (const entry of entries) {
    const [original, copy] = [`${from}/${entry.name}`, `${to}/${entry.name}`];
    if (entry.isDirectory()) mirror(original, copy, taskFolder);
    else if (entry.isFile() && !isCopied(original, copy)) replaceCopy(original, copy);
  }
  // The task is looked for again, since `git clean` may have been at work while its files were listed.
  for (const name of readdirSync(to))
    if (name !== PLACE_FILE && !entries.some((entry) => entry.name === name) && holdsTask(taskFolder))
      rmSync(`${to}/${name}`, { recursive: true, force: true });
}

export class Spare {
  /** Starts with a hash of the task's folder, so that the name alone shows that a task is still there. */
  private readonly path: string;

  constructor(
    private readonly ref: TaskRef,
    private readonly identity: string,
    private readonly worktree: Worktree,
  ) {
    const suffix = ref.id.startsWith(`${ARCHIVE}/`) ? ARCHIVED_SUFFIX : '';
    this.path = `${sparesOf(worktree)}/${shortHash(ref.folder)}.${shortHash(identity)}${suffix}`;
  }

  /** A quick test, by the times of the two folders: a file that is replaced changes its folder's. */
  isCurrent(task: Task): boolean {
    // A folder's time comes from a clock that can be a tick behind ours.
    return modifiedAt(this.path) >= Math.max(modifiedAt(this.ref.folder), notesTime(task) - 10);
  }

  /** Copies all that has changed, or `only` these files. False where that is forbidden, as in a sandbox: a hook does it then. */
  refresh(only?: string[]): boolean {
    const { path, identity } = this;
    const { root, id, folder } = this.ref;
    try {
      if (only) for (const file of only) replaceCopy(`${folder}/${file}`, `${path}/${file}`);
      else if (!existsSync(`${folder}/.gitignore`)) {
        // git keeps a shared task, and takes it away with its branch.
        if (existsSync(path) && holdsTask(folder)) rmSync(path, { recursive: true });
      } else if (realpathSync.native(folder).startsWith(root + sep)) {
        const { top } = this.worktree;
        if (!existsSync(`${path}/${PLACE_FILE}`))
          writeRecord(`${path}/${PLACE_FILE}`, JSON.stringify({ top, prefix: pathWithin(top, root), id, identity }));
        mirror(folder, path);
      }
      return true;
    } catch {
      return !!only && this.refresh();
    }
  }
}

/** Nothing without git, or for a task that cannot be private. */
export function spareOf(ref: TaskRef, identity: string | undefined): Spare | undefined {
  const worktree = ref.format === mrs && identity ? worktreeAround(ref.root) : undefined;
  return worktree && new Spare(ref, identity as string, worktree);
}

/** For hooks, which catch up with hand edits and with commands in a sandbox. `isHurried` trusts the quick test. */
export function keepSpare(task: Task, isHurried = false): void {
  const spare = spareOf(task, task.checkpoint?.task);
  if (!isHurried || !spare?.isCurrent(task)) spare?.refresh();
}
