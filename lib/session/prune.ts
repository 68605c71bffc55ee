import { rmdirSync } from 'node:fs';
import { DAY } from '../base/dates.ts';
import { entriesOf, modifiedAt } from '../files/read.ts';
import { dropped } from '../home/drop-box.ts';
import { recordsFolder } from '../home/folders.ts';
import { removeRecord, writeRecord } from '../home/records.ts';

const KEPT_FOR_MS = 30 * DAY;

function pruneFolder(folder: string): void {
  for (const entry of entriesOf(folder)) {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) {
      pruneFolder(path);
      if (!entriesOf(path).length && Date.now() - modifiedAt(path) > DAY) rmdirSync(path);
    } else if (entry.isFile() && Date.now() - modifiedAt(path) > KEPT_FOR_MS) removeRecord(path);
  }
}

/** Removes records that are a month old, at most once a day. */
export function pruneRecords(): void {
  const stamp = `${recordsFolder()}/pruned`;
  if (Date.now() - modifiedAt(stamp) < DAY || !writeRecord(stamp, '')) return;
  for (const name of ['sessions', 'gates', 'locks', 'activity']) pruneFolder(`${recordsFolder()}/${name}`);
  dropped('choices').forEach(pruneFolder);
}
