import { join } from 'node:path';
import fs from 'fs-extra';
import { entriesOf } from '../lib/files/read.ts';
import { dropped, PROJECT_DROPS } from '../lib/home/drop-box.ts';
import { removeIfEmpty } from './manifest.ts';

const holdsFiles = (folder: string): boolean =>
  entriesOf(folder).some((entry) => !entry.isDirectory() || holdsFiles(join(folder, entry.name)));

/** Removes what the hooks have recorded. Notes kept outside their project stay, and their folders are returned. */
export function removeRecords(): string[] {
  const kept = dropped(PROJECT_DROPS).filter(holdsFiles);
  for (const box of dropped('.')) {
    for (const { name } of entriesOf(box)) if (!kept.includes(join(box, name))) fs.removeSync(join(box, name));
    removeIfEmpty(box);
  }
  return kept;
}
