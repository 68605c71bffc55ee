import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { discountArrival } from '../checkpoint/arrival.ts';
import type { Document } from '../files/document.ts';
import type { Notes } from '../files/notes.ts';
import { notesIn } from '../git/unmerged.ts';
import { showable, unlessConflicted } from '../markdown/withhold.ts';
import { safeLine } from '../secrets/redact.ts';
import type { TaskRef } from '../task/place.ts';
import { type Content, type Fact, identityOf, isOpen, type Reader, type Task } from '../task/task.ts';
import { FILES as AMNESIA_FILES } from './amnesia/layout.ts';
import { read as amnesia } from './amnesia/read.ts';
import { archivedAmnesiaFolders, archivedTasks, readArchivedAmnesia } from './archived.ts';
import { read as handoff } from './handoff/read.ts';
import { read as ledger } from './ledger/read.ts';
import { FILES } from './mrs/layout.ts';
import { read as mrs } from './mrs/read/index.ts';
import { read as planning } from './planning/read.ts';

/** Each format's reader, by the format's name. */
export const READERS: Record<string, Reader> = {
  mrs,
  amnesia,
  ledger,
  continuity: ledger,
  'planning-with-files': planning,
  handoff,
};

const ARCHIVES_SEARCHED = 20;

function read(ref: TaskRef, through: (notes: Notes) => Notes): Task {
  const notes = notesIn(ref.boundary ?? ref.root, ref.folder);
  const content = (READERS[ref.format.name] as Reader)(ref, through(notes));
  // A spread would run the getters by which a reader puts off work until it is asked for.
  const copy = (task: object, part: object): object =>
    Object.defineProperties(task, Object.getOwnPropertyDescriptors(part));
  return discountArrival([ref, content, { notes }].reduce(copy, {}) as Task);
}

/** The native table of resources has a finer rule of its own, by which a note is withheld with its row. */
const shown = (document: Document): Document =>
  document.file === FILES.resources ? unlessConflicted(document) : showable(document);

/**
 * Restricted entries and conflicted text are taken out of each file before its format's reader sees it, so that no
 * fact, warning or search result can quote them. `task.notes` holds the files whole.
 */
export function readTask(ref: TaskRef): Task {
  const task = read(ref, (notes) => notes.shownAs(shown));
  // What is left of a conflicted file cannot show that the work is over.
  if (!isOpen(task) && task.notes.conflicts([task.mainFile]).length) return { ...task, status: 'unknown' };
  const source = archivedSource(task);
  if (!source) return task;
  return { ...task, status: source.status === 'completed' ? 'completed' : 'cancelled', next: undefined, todos: [] };
}

/** The task that a handoff or ledger was written for, if it is in the archive. One that is merely absent may be another clone's. */
function archivedSource({ root, handoff, goal }: Task): Content | undefined {
  if (!handoff?.task) return undefined;
  const startOf = (fact: Fact | undefined): string | undefined => fact && safeLine(fact.text).slice(0, 100);
  // The first release recorded no identity.
  const isSource = (task: Content): boolean =>
    handoff.identity
      ? identityOf(task) === handoff.identity
      : !!goal && startOf(task.goal) === startOf(goal) && !existsSync(join(root, handoff.task as string));
  const format = handoff.task === AMNESIA_FILES.prompt ? 'amnesia' : 'mrs';
  for (const archived of archiveOf(root, ARCHIVES_SEARCHED)[format]) {
    const task = archived.read();
    if (isSource(task)) return task;
  }
  return undefined;
}

/** Each format's archived tasks, newest first and not yet read. `id` is the folder, relative to the project. */
export const archiveOf = (
  root: string,
  limit = Infinity,
): Record<'mrs' | 'amnesia', { id: string; read(): Content }[]> => ({
  mrs: archivedTasks(root, limit).map((ref) => ({ id: ref.id, read: () => readTask(ref) })),
  amnesia: archivedAmnesiaFolders(root, limit).map((id) => ({ id, read: () => readArchivedAmnesia(root, id) })),
});

/** With nothing withheld, for a writer that copies facts from one place in the notes to another. Not for showing. */
export const readWholeTask = (ref: TaskRef): Task => read(ref, (notes) => notes);
