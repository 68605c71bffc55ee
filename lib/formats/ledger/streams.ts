import { join } from 'node:path';
import type { Notes } from '../../files/notes.ts';
import { entriesOf } from '../../files/read.ts';
import type { Document } from '../../markdown/document.ts';
import type { TaskPlace } from '../../task.ts';
import { dayOf, parseDate } from '../../text/dates.ts';
import { unquote } from '../../yaml/scalars.ts';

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

function headerValue(document: Document | undefined, key: string): string {
  const header = document?.text(document.start, Math.min(document.end, 4000)) ?? '';
  return unquote(new RegExp(`^${key} ?:(.*)`, 'im').exec(header)?.[1]?.trim() ?? '');
}

/** When a ledger was written, then what breaks a tie. */
function timesOf(file: string, document: Document | undefined): number[] {
  const times = [parseDate(file) ?? 0, parseDate(headerValue(document, 'date')) ?? 0, document?.modifiedAt ?? 0];
  const day = times.find(Boolean) ?? 0;
  return [times.find((time) => dayOf(time) === dayOf(day) && hasTimeOfDay(time)) ?? day, ...times.slice(1)];
}

/** By the date in the name, then in the front matter, then of the file. Those named for an earlier day stay unread. */
export function latestLedger(files: string[], notes: Notes): string | undefined {
  const named = files.map((file) => parseDate(file));
  const newest = named.reduce<number>((latest, time) => Math.max(latest, time ?? 0), 0);
  const newestDay = new Date(newest).setHours(0, 0, 0, 0);
  const candidates = files.filter((_, index) => (named[index] ?? newest) >= newestDay);
  // Two from one minute tie but for their files' times, which a clone resets.
  const continued = new Set(candidates.map((file) => headerValue(notes.open(file), 'prior_ledger')));
  return candidates
    .map((file) => ({ file, times: timesOf(file, notes.open(file)).toSpliced(2, 0, Number(!continued.has(file))) }))
    .sort((a, b) => a.times.map((time, index) => time - (b.times[index] as number)).find(Boolean) ?? 0)
    .at(-1)?.file;
}
