import { join } from 'node:path';
import { Refusal } from '../base/errors.ts';
import { Document } from '../files/document.ts';
import { entriesOf } from '../files/read.ts';
import { writeStaged } from '../files/transaction.ts';
import { unmergedVersions } from '../git/unmerged.ts';
import { worktreeAround } from '../git/worktree.ts';
import type { TaskRef } from '../task/place.ts';
import type { Task } from '../task/task.ts';
import { readWholeTask } from './read-task.ts';
import type { Occasion } from './writer-contract.ts';

// What the formats share in starting and moving tasks. It is no part of `Writer`, so that `save` never loads it.

export interface NewTask {
  goal: string;
  next?: string;
  complexity: 'small' | 'medium' | 'large';
  requirements: string[];
  multiAgent: boolean;
  /** Archive an unfinished task that is in the way. */
  force: boolean;
  /** Meant to be committed. */
  shared: boolean;
  /** The name that the user gave. */
  slot?: string;
  /** The name to start from without one. */
  defaultSlot: string;
  /** The names of the tasks that git tracks, on any branch. */
  committedSlots: Set<string>;
  /** The names of tasks that the caller sees in another worktree's folder, which one of the same name would hide. */
  namesElsewhere: string[];
  /** Whether a task belongs to another worktree, and so is never in this one's way. */
  isAnothers(task: Task): boolean;
  /** The files to write over the first ones, before anyone can see the task. */
  amend(task: Task): Document[];
  /** What lies outside a task's folder and must go into the archive with it. */
  filesToArchiveWith(task: Task): Document[];
}

export interface Created {
  id: string;
  /** git ignores it. */
  isPrivate: boolean;
  /** What was moved out of its way. */
  report: string[];
}

export function refuseUnlessReplaceable(old: Task, { force }: NewTask, message: string): void {
  if (!force && !['completed', 'cancelled'].includes(old.status)) throw new Refusal(message);
}

export const archivedLine = ({ status }: Task, to: string): string =>
  `Archived the ${status === 'completed' ? 'completed' : 'old'} task in ${to}`;

export const documentOf = (file: string, parts: string[], separator = '\n'): Document =>
  new Document(file, Buffer.from(`${parts.join(separator)}\n`));

/** Moving a file that git has left conflicted would hide it from the merge. */
export function refuseConflicts({ notes }: Pick<Task, 'notes'>, files?: string[]): void {
  const names = files ?? entriesOf(notes.folder).flatMap(({ name }) => (/\.md$/i.test(name) ? [name] : []));
  for (const name of names) notes.open(name);
  notes.refuseConflicts(names);
  // Some conflicts leave no marker, as when one side has deleted the file.
  const worktree = worktreeAround(notes.folder);
  const paths = names.map((name) => join(notes.folder, name));
  const [unmerged] = (worktree && unmergedVersions(worktree, paths)) ?? [];
  if (unmerged)
    throw new Refusal(`git lists ${unmerged.path} as unmerged. Settle it, then git add it. Nothing was written.`);
}

/** `staged.folder` is where a transaction is preparing the task. */
export function writeNewTask(staged: TaskRef, documents: Document[], task: NewTask, { point }: Occasion): void {
  writeStaged(staged.folder, documents, point.time);
  writeStaged(staged.folder, task.amend(readWholeTask(staged)), point.time);
}
