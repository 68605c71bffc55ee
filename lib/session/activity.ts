import { join } from 'node:path';
import { readObjectIfAny } from '../files/read.ts';
import type { Moment } from '../harness/harness.ts';
import { recordsFolder } from '../home/folders.ts';
import { jotRecord } from '../home/records.ts';

/** The last time that a hook fired, sent text or failed: what `doctor` reports. */
export interface Activity {
  at: number;
  cwd: string;
  text?: string;
}

export type ActivityKind = 'fired' | 'sent' | 'failed';

const fileFor = (harness: string, moment: Moment, kind: ActivityKind): string =>
  join(recordsFolder(), 'activity', `${harness}.${moment}.${kind}`);

export function noteActivity(
  harness: string,
  moment: Moment,
  kind: ActivityKind,
  cwd: string,
  text?: string,
  at = Date.now(),
): void {
  jotRecord(fileFor(harness, moment, kind), JSON.stringify({ at, cwd, text }));
}

export function lastActivity(harness: string, moment: Moment, kind: ActivityKind): Activity | undefined {
  const saved = readObjectIfAny(fileFor(harness, moment, kind));
  return typeof saved?.at === 'number' ? (saved as unknown as Activity) : undefined;
}

/** A hook's text without what it took from a transcript, which is never stored. */
export const withoutQuotes = (text: string): string =>
  text
    .replace(
      /^(?:What the user said in|Where the work stood|The plan that the user approved).*(?:\n[->(].*)*/gm,
      '(Part of a transcript was quoted here. It is not kept.)',
    )
    .replace(/, which began <carryover-notes>.*<\/carryover-notes>/, '');
