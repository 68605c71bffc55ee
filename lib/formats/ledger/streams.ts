import { dayOf, parseDate } from '../../base/dates.ts';
import type { Document } from '../../files/document.ts';
import type { Notes } from '../../files/notes.ts';
import { unquote } from '../../markdown/yaml/scalars.ts';

const hasTimeOfDay = (time: number): boolean => new Date(time).setHours(0, 0, 0, 0) !== time;

function headerValues(document: Document | undefined, key: string): string[] {
  const header = document?.text(document.start, Math.min(document.end, 4000)) ?? '';
  const lines = header.matchAll(new RegExp(`^[*_>]{0,2}(?:${key})[* ]{0,3}[:：][*_]{0,2}(.*)`, 'gim'));
  return Array.from(lines, ([, value = '']) => unquote(value.trim()));
}

/** The latest date that a ledger gives itself: one that is kept up to date has `Updated:` beside `date:`. */
export const statedDate = (document: Document | undefined): string | undefined =>
  headerValues(document, 'date|(?:last[ _])?updated|(?:最[后後])?更新(?:时间|時間)?')
    .filter((value) => parseDate(value))
    .sort((a, b) => (parseDate(b) ?? 0) - (parseDate(a) ?? 0))[0];

/** When a ledger was written, then what breaks a tie. */
function timesOf(file: string, document: Document | undefined): number[] {
  const times = [parseDate(file) ?? 0, parseDate(statedDate(document) ?? '') ?? 0, document?.modifiedAt ?? 0];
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
  const continued = new Set(candidates.flatMap((file) => headerValues(notes.open(file), 'prior_ledger')));
  return candidates
    .map((file) => ({ file, times: timesOf(file, notes.open(file)).toSpliced(2, 0, Number(!continued.has(file))) }))
    .sort((a, b) => a.times.map((time, index) => time - (b.times[index] as number)).find(Boolean) ?? 0)
    .at(-1)?.file;
}
