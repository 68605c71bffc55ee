import { join } from 'node:path';
import type { Notes } from '../../files/notes.ts';
import { entriesOf } from '../../files/read.ts';
import type { TaskPlace } from '../../task.ts';
import { dayOf, parseDate } from '../../text/dates.ts';

export const HANDOFFS = 'thoughts/shared/handoffs';
export const DEFAULT_STREAM = 'general';

const isLedgerName = (name: string): boolean => /^[^.].*\.ya?ml$|^\d{4}-\d\d-\d\d.*\.md$/i.test(name);

export const ledgersIn = (folder: string): string[] =>
  entriesOf(folder)
    .filter((entry) => !entry.isDirectory() && isLedgerName(entry.name))
    .map(({ name }) => name);

/** Each folder of ledgers is a task. So are ledgers that were put in no stream. */
export function findStreams(root: string, names: string[]): TaskPlace[] {
  if (!names.includes('thoughts')) return [];
  return entriesOf(join(root, HANDOFFS))
    .filter((entry) => !entry.isFile() && !/^\.|^archived?$/.test(entry.name))
    .map(({ name }) => ({ name, id: `${HANDOFFS}/${name}` }))
    .concat({ name: 'handoffs', id: HANDOFFS })
    .map((stream) => ({ ...stream, folder: `${root}/${stream.id}`, owns: [HANDOFFS] }))
    .filter(({ folder }) => ledgersIn(folder).length);
}

const hasTimeOfDay = (time: number): boolean => new Date(time).setHours(0, 0, 0, 0) !== time;

/** When a ledger was written, then what breaks a tie. */
function timesOf(file: string, notes: Notes): number[] {
  const document = notes.open(file);
  const stated = /^date ?:(.*)/im.exec(document?.text(document.start, Math.min(document.end, 4000)) ?? '')?.[1];
  const times = [parseDate(file) ?? 0, parseDate(stated ?? '') ?? 0, document?.modifiedAt ?? 0];
  const day = times.find(Boolean) ?? 0;
  return [times.find((time) => dayOf(time) === dayOf(day) && hasTimeOfDay(time)) ?? day, ...times.slice(1)];
}

/** By the date in the name, then in the front matter, then of the file. Those named for an earlier day stay unread. */
export function latestLedger(files: string[], notes: Notes): string | undefined {
  const named = files.map((file) => parseDate(file));
  const newest = named.reduce<number>((latest, time) => Math.max(latest, time ?? 0), 0);
  const newestDay = new Date(newest).setHours(0, 0, 0, 0);
  return files
    .filter((_, index) => (named[index] ?? newest) >= newestDay)
    .map((file) => ({ file, times: timesOf(file, notes) }))
    .sort((a, b) => a.times.map((time, index) => time - (b.times[index] as number)).find(Boolean) ?? 0)
    .at(-1)?.file;
}
