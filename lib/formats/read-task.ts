import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Document } from '../files/document.ts';
import { Notes } from '../files/notes.ts';
import { showable, unlessConflicted } from '../markdown/withhold.ts';
import { safeLine } from '../secrets/redact.ts';
import type { TaskRef } from '../task/place.ts';
import { type Content, type Fact, identityOf, isOpen, type Reader, type Task } from '../task/task.ts';
import { archivedFolders, readArchived } from './amnesia/archived.ts';
import { FILES as AMNESIA_FILES } from './amnesia/layout.ts';
import { read as amnesia } from './amnesia/read.ts';
import { archivedTasks } from './archived.ts';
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
  const notes = new Notes(ref.boundary ?? ref.root, ref.folder);
  return { ...ref, ...(READERS[ref.format.name] as Reader)(ref, through(notes)), notes };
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
  const readers =
    handoff.task === AMNESIA_FILES.prompt
      ? archivedFolders(root)
          .slice(0, ARCHIVES_SEARCHED)
          .map((id) => () => readArchived(root, id))
      : archivedTasks(root, ARCHIVES_SEARCHED).map((ref) => () => readTask(ref));
  for (const readOne of readers) {
    const task = readOne();
    if (isSource(task)) return task;
  }
  return undefined;
}

/** With nothing withheld, for a writer that copies facts from one place in the notes to another. Not for showing. */
export const readWholeTask = (ref: TaskRef): Task => read(ref, (notes) => notes);
