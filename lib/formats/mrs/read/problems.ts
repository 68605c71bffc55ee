import type { Document } from '../../../files/document.ts';
import { fieldValue, type Item, itemsIn, itemsOfHeading } from '../../../markdown/items.ts';
import { type Entry, entriesMatching, entriesOf, logOf } from '../../../markdown/log.ts';
import { factAt, titleOf } from '../../../markdown/sections.ts';
import { recordStatusOf } from '../../../task/status.ts';
import type { KnownFix, Log } from '../../../task/task.ts';

export const PROBLEM_FIELDS = [
  'Status',
  'Signature',
  'Scope',
  'Cause',
  'Tried',
  'Resolution',
  'Verification',
  'Source',
  'Last verified',
  'Recheck when',
];
export const PROBLEM_STATUSES = ['open', 'resolved', 'stale', 'superseded'];

export interface Problem {
  id: string;
  symptom: string;
  status: string;
  entry: Entry;
  /** Its fields, above `### Attempts`. */
  items: Item[];
  /** By its name in lower case; empty when missing or a placeholder. */
  field(name: string): string;
}

export function problemAt(document: Document, entry: Entry): Problem | undefined {
  const [, id, symptom = ''] =
    (entry.heading && /^(P\d+)\b[\s:：—–-]*(.*)/is.exec(titleOf(document, entry.heading))) ?? [];
  if (!id || !entry.heading) return undefined;
  const items = itemsOfHeading(document, entry.heading);
  const field = (name: string): string => fieldValue(items, name);
  const status = recordStatusOf(field('status')) ?? '';
  return { id: id.toUpperCase(), symptom, status, entry, items, field };
}

const STATUS_FIELD = /status[*:]{1,5}(.{1,60})/gi;

/** Found in the file's bytes, so that a long file is not decoded. */
function entriesWithStatus(document: Document, entries: Entry[], wanted: string): Entry[] {
  const statuses = new Map<string, string | undefined>();
  return entriesMatching(document, entries, STATUS_FIELD, ([, stated = '']) => {
    if (!statuses.has(stated)) statuses.set(stated, recordStatusOf(Buffer.from(stated, 'latin1').toString()));
    return statuses.get(stated) === wanted;
  });
}

/** Open problems first. */
export function problemLog(document: Document): Log {
  const entries = entriesOf(document).filter(({ heading }) => heading);
  return logOf(document, entries, entriesWithStatus(document, entries, 'open').slice(-10), 4, (entry) => {
    const problem = problemAt(document, entry);
    if (!problem || problem.status === 'superseded') return '';
    const [label, lesson] =
      problem.status === 'resolved' ? ['Fix', problem.field('resolution')] : ['Tried', problem.field('tried')];
    return `${problem.id} (${problem.status || 'no status'}): ${problem.symptom}${lesson && `. ${label}: ${lesson}`}`;
  });
}

export function knownFixes(document: Document): KnownFix[] {
  return entriesWithStatus(document, entriesOf(document), 'resolved').flatMap((entry) => {
    const line = /^[-*+ ]{0,5}signature[*:]{1,5}.*/im.exec(document.raw.slice(entry.start, entry.end));
    if (!line) return [];
    const start = entry.start + line.index;
    const read: KnownFix['read'] = () => {
      const problem = problemAt(document, entry);
      const fix = problem?.status === 'resolved' && problem.field('resolution');
      return fix ? { ...factAt(document, entry.start, fix), id: problem.id, scope: problem.field('scope') } : undefined;
    };
    return [{ signature: fieldValue(itemsIn(document, { start, end: start + 1 }), 'signature'), read }];
  });
}
