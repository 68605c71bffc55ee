import { rmdirSync } from 'node:fs';
import { DAY } from '../base/dates.ts';
import { entriesOf, modifiedAt } from '../files/read.ts';
import { pruneSpares } from '../formats/mrs/spare/deleted.ts';
import { dropped } from '../home/drop-box.ts';
import { recordsFolder } from '../home/folders.ts';
import { removeRecord, sessionKey, writeRecord } from '../home/records.ts';
import type { Project } from '../task/place.ts';
import { askForAttention, FOLDER_NOTES, sessionsAsking } from './gate.ts';
import { lastActive, livenessOf } from './life.ts';
import { loadSession, type Session } from './record.ts';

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
function pruneRecords(): void {
  const stamp = `${recordsFolder()}/pruned`;
  if (Date.now() - modifiedAt(stamp) < DAY || !writeRecord(stamp, '')) return;
  for (const name of ['sessions', 'gates', 'locks', 'activity', 'times', FOLDER_NOTES.parent])
    pruneFolder(`${recordsFolder()}/${name}`);
  dropped('choices').forEach(pruneFolder);
  pruneSpares();
}

/** For the start of a session. One that crashed could not take back its request for the launcher's attention. */
export function tidyRecords(project: Project, session: Session): void {
  for (const id of sessionsAsking().filter((key) => key !== sessionKey(session.id))) {
    const other = loadSession(id, project.root);
    if (!other || livenessOf(other) === 'over' || Date.now() - lastActive(other) > 7 * DAY) askForAttention(id, false);
  }
  pruneRecords();
}
