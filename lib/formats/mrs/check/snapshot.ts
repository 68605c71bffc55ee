import { DAY, dayOf, MINUTE, minuteOf, parseDate } from '../../../base/dates.ts';
import type { Document } from '../../../files/document.ts';
import type { Notes } from '../../../files/notes.ts';
import { excerptOf } from '../../../markdown/excerpt.ts';
import { dateOfEntry } from '../../../markdown/log.ts';
import { factAt, sectionsNamed } from '../../../markdown/sections.ts';
import { type Defect, warning } from '../../../task/task.ts';
import { FILES } from '../layout.ts';
import { checkRepeats, type Stated } from './state.ts';

const SECTIONS = [
  'Context',
  'Recent Progress',
  'Current Focus',
  'Blockers',
  'Files Modified',
  'Next Session Should Know',
];
const STALE_AFTER_DAYS = 7;
const SAME_WRITE_MS = 2000;
const FIX = 'Run: carryover save';

/** Looks at both ends, since some logs put new entries on top. */
function newestEntryDate(log: Document): number | undefined {
  const { headings } = excerptOf(log, []);
  const dates = [...headings.slice(0, 4), ...headings.slice(-4)]
    .map((heading) => dateOfEntry(log, { heading }))
    .filter((date) => date && date <= Date.now());
  return dates.length ? Math.max(...dates) : undefined;
}

/** A clone resets modification times, so they decide only what the stated dates leave open. */
function isNewer(source: Document, stated: number | undefined, snapshot: Document, taken: number): boolean {
  if (stated && dayOf(stated) !== dayOf(taken)) return stated > taken;
  const hasTimeOfDay = minuteOf(taken).slice(-5) !== '00:00';
  if (stated && hasTimeOfDay && stated >= taken + MINUTE) return true;
  return source.modifiedAt > snapshot.modifiedAt + SAME_WRITE_MS;
}

export function* checkAge(snapshot: Document, notes: Notes, { savedOn, checkpoint }: Stated): Iterable<Defect> {
  const [title] = sectionsNamed(snapshot, 'snapshot');
  const at = factAt(snapshot, title?.heading.start ?? 0);
  const taken = parseDate(title?.title ?? '');
  if (!taken) return yield warning(at, 'has no "# Snapshot: YYYY-MM-DD HH:MM" title with a clear date', FIX);
  const days = (Date.now() - taken) / DAY;
  if (days > STALE_AFTER_DAYS) yield warning(at, `is ${Math.floor(days)} days old`, FIX);
  const newer = [FILES.state, FILES.decisions, FILES.findings, FILES.progress].filter((file) => {
    const source = notes.open(file);
    if (!source || (file === FILES.state && checkpoint?.exact)) return false;
    return isNewer(source, file === FILES.state ? parseDate(savedOn ?? '') : newestEntryDate(source), snapshot, taken);
  });
  if (newer.length) yield warning(at, `is older than ${newer.join(' and ')}`, FIX);
}

export function* checkSnapshot(snapshot: Document): Iterable<Defect> {
  const missing = SECTIONS.filter((title) => !sectionsNamed(snapshot, title.toLowerCase()).length);
  if (missing.length) yield warning(factAt(snapshot, 0), `has no "${missing.join('", "')}"`, FIX);
  yield* checkRepeats(snapshot, SECTIONS);
}
