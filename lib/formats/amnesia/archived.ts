import { join } from 'node:path';
import type { Document } from '../../files/document.ts';
import { Notes } from '../../files/notes.ts';
import { entriesOf } from '../../files/read.ts';
import { showable } from '../../markdown/withhold.ts';
import type { Content, Reader } from '../../task/task.ts';
import { ARCHIVE, FORMAT_NAME } from './layout.ts';
import { read } from './read.ts';

/** Archived files get other names, or their folder would itself be found as a task. */
export const archivedName = (file: string): string => `old-${file}`;

/** The folders of the archived amnesia tasks, relative to the project and newest first. */
export const archivedFolders = (root: string, limit: number): string[] =>
  entriesOf(join(root, ARCHIVE))
    .filter(({ name }) => !name.startsWith('.'))
    .map(({ name }) => `${ARCHIVE}/${name}`)
    .reverse()
    .slice(0, limit);

class ArchivedNotes extends Notes {
  override open(file: string): Document | undefined {
    return super.open(archivedName(file));
  }
}

export function readArchived(root: string, id: string): Content {
  const place = { name: FORMAT_NAME, id, folder: join(root, id), owns: [], root };
  return (read as Reader)(place, new ArchivedNotes(root, place.folder).shownAs(showable));
}
