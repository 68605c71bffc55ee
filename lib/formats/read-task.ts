import type { Document } from '../files/document.ts';
import { Notes } from '../files/notes.ts';
import { showable, unlessConflicted } from '../markdown/withhold.ts';
import type { TaskRef } from '../task/place.ts';
import type { Reader, Task } from '../task/task.ts';
import { read as amnesia } from './amnesia/read.ts';
import { read as handoff } from './handoff/read.ts';
import { read as ledger } from './ledger/read.ts';
import { FILES } from './mrs/layout.ts';
import { read as mrs } from './mrs/read/index.ts';
import { read as planning } from './planning/read.ts';

/** Each format's reader, by the format's name. */
export const READERS: Record<string, Reader> = { mrs, amnesia, ledger, 'planning-with-files': planning, handoff };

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
export const readTask = (ref: TaskRef): Task => read(ref, (notes) => notes.shownAs(shown));

/** With nothing withheld, for a writer that copies facts from one place in the notes to another. Not for showing. */
export const readWholeTask = (ref: TaskRef): Task => read(ref, (notes) => notes);
