import { parseObject } from '../base/json.ts';
import { readBackwards } from '../files/backwards.ts';
import type { TranscriptEvent, TranscriptShape } from '../harness/harness.ts';
import { harnessNamed } from '../harness/index.ts';
import type { Session } from './record.ts';

const MEGABYTE = 1024 * 1024;

type Marks = (shape: TranscriptShape, bytesRead: number) => string[];

/** Everything in the last megabyte; beyond it, only requests, which one long turn can leave far behind. */
export const WORK: Marks = ({ marks }, bytesRead) =>
  bytesRead < MEGABYTE ? marks.all : bytesRead < 16 * MEGABYTE ? marks.requests : [];
export const LATEST: Marks = ({ marks }, bytesRead) => (bytesRead < 2 * MEGABYTE ? marks.all : []);
export const USAGE: Marks = ({ marks }, bytesRead) => (bytesRead < 2 * MEGABYTE ? marks.usage : []);

function scan(session: Session, marks: Marks, visit: (line: string, shape: TranscriptShape) => boolean): void {
  const shape = harnessNamed(session.harness)?.transcript;
  try {
    if (shape && session.transcript)
      readBackwards(
        session.transcript,
        (bytesRead) => marks(shape, bytesRead),
        (line) => visit(line, shape),
      );
  } catch {
    // Not written yet, or deleted since: there is nothing to tell.
  }
}

/** Gives `visit` a session's events, newest first, until it returns false. False when there were none. */
export function visitEvents(session: Session, marks: Marks, visit: (event: TranscriptEvent) => boolean): boolean {
  const read = harnessNamed(session.harness)?.transcript.reader();
  let hasEvents = false;
  scan(session, marks, (line) => {
    const events = read?.(parseObject(line) ?? {}) ?? [];
    hasEvents ||= events.length > 0;
    return events.every(visit);
  });
  return hasEvents;
}

export function lastEvent(session: Session, matches: (event: TranscriptEvent) => boolean): TranscriptEvent | undefined {
  let found: TranscriptEvent | undefined;
  visitEvents(session, LATEST, (event) => {
    if (matches(event)) found = event;
    return !found;
  });
  return found;
}

export const isMidTurn = (session: Session): boolean =>
  (lastEvent(session, ({ kind }) => kind !== 'usage')?.kind ?? 'turn-end') !== 'turn-end';

/** For a transcript that gave no events: whether it should have. */
export function hasUnknownShape(session: Session): boolean {
  let hasRows = false;
  let isFamiliar = false;
  scan(
    session,
    (_, bytesRead) => (bytesRead ? [] : ['"', ' ']),
    (line, { signature }) => {
      hasRows = true;
      isFamiliar = line.includes(signature);
      return !isFamiliar;
    },
  );
  return hasRows && (!isFamiliar || !!session.hadTurn);
}
