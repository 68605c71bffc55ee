import { basename, join } from 'node:path';
import fs from 'fs-extra';
import { transact } from '../../../files/transaction.ts';
import { mrs, unusedName } from '../layout.ts';
import { AREA, clearFolder } from '../write/archive.ts';
import { keepWorkingFilesPrivate } from '../write/create.ts';
import { type DeletedTask, discardSpare } from './deleted.ts';
import { isNotesFile, spareOf } from './keep.ts';

/** Puts a deleted task back as it was, under another name if its own is in use. Returns its id. */
export function recover({ spare, root, id: before, identity }: DeletedTask): string {
  // `git clean` may have taken the folder around the notes too.
  fs.ensureDirSync(root);
  const id = transact(root, AREA, (transaction) => {
    const free = unusedName(before, (candidate) => !clearFolder(join(root, candidate)));
    const filter = (path: string): boolean => isNotesFile(basename(path));
    fs.copySync(spare, transaction.arrive(basename(free), free), { preserveTimestamps: true, filter });
    keepWorkingFilesPrivate(root, transaction);
    return free;
  });
  discardSpare(spare);
  spareOf({ name: basename(id), id, folder: `${root}/${id}`, owns: [], root, format: mrs }, identity)?.refresh();
  return id;
}
