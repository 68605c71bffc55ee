import { errorCode, errorMessage } from '../base/errors.ts';
import { endOfLine } from '../files/backwards.ts';
import { Scan } from './scan.ts';
import type { TranscriptEvent, TranscriptFile, TranscriptReader } from './transcript.ts';

export const MEGABYTE = 1024 * 1024;
const OPENING_BYTES = 2 * MEGABYTE;
const OPENING_ROWS = 60;
const ROWS_WITH_EDITS = 600;
const MAX_ROWS = 4000;

/** How much of a transcript to read. */
export interface Depth {
  /** The bytes to search, from the end. */
  effort: number;
  /** How many of the last rows to read for all that the agent did. With none, only the user's words are read. */
  workRows: number;
}

export interface Transcript {
  /** Oldest first. */
  events: TranscriptEvent[];
  /** Where among the events a stretch was left unread. */
  gapAt?: number;
  /** What is left of the depth that was allowed. */
  left: Depth;
  /** What is wrong with the file, as the end of a sentence. */
  fault?: string;
}

export const MISSING = 'is missing';

function faultOf(scan: Scan, events: TranscriptEvent[], isWhole: boolean): string | undefined {
  const lacksWords =
    isWhole &&
    events.some(({ kind }) => kind === 'turn-end' || kind === 'reply') &&
    !events.some(({ kind }) => kind === 'said');
  if (lacksWords || (scan.hasText && !scan.isFamiliar && !events.length))
    return 'has a shape that this version does not know';
  return scan.damaged ? 'is cut off or damaged in places' : undefined;
}

/** The user's first messages, from the start of a file whose end was too long to get past. */
function openingEvents(reader: TranscriptReader, { path, end = Infinity }: TranscriptFile): TranscriptEvent[] {
  const scan = new Scan(reader, [{ marks: reader.marks.words, untilRows: MAX_ROWS }], Infinity);
  scan.read({ path, end: endOfLine(path, OPENING_BYTES, Math.min(end, 32 * OPENING_BYTES)) });
  return reader.events(scan.rows.slice(-OPENING_ROWS).reverse());
}

/** What can be read of a transcript. However long it is, that includes its opening. It never throws. */
export function readTranscript(reader: TranscriptReader, path: string, { effort, workRows }: Depth): Transcript {
  const { words, edits, work } = reader.marks;
  const stages = [
    { marks: `${work}|${edits}|${words}`, untilRows: workRows },
    { marks: `${edits}|${words}`, untilRows: workRows && ROWS_WITH_EDITS },
    { marks: words, untilRows: MAX_ROWS },
  ];
  const scan = new Scan(reader, stages, effort);
  let opening: TranscriptEvent[] | undefined;
  let fault: string | undefined;
  try {
    const files = reader.files?.(path) ?? [{ path }];
    for (const file of files) {
      const unread = scan.read(file);
      if (!unread) continue;
      const oldest = files.at(-1) as TranscriptFile;
      opening = openingEvents(reader, file === oldest ? { path: file.path, end: unread } : oldest);
      break;
    }
  } catch (error) {
    fault = errorCode(error) === 'ENOENT' ? MISSING : `cannot be read (${errorMessage(error)})`;
  }
  const events = [...(opening ?? []), ...reader.events(scan.rows.toReversed())];
  return {
    events,
    gapAt: opening?.length,
    left: { effort: scan.effort, workRows: workRows && Math.max(1, workRows - scan.rows.length) },
    fault: fault ?? faultOf(scan, events, !opening),
  };
}

/** The events in the last `rows` rows that hold one of the marks, newest first. It never throws. */
export function latestEvents(reader: TranscriptReader, path: string, marks: string, rows: number): TranscriptEvent[] {
  const scan = new Scan({ ...reader, needs: undefined }, [{ marks, untilRows: rows }], 2 * MEGABYTE);
  try {
    scan.read({ path });
  } catch {
    // It is not written yet, or has been deleted.
  }
  return reader.events(scan.rows.toReversed()).reverse();
}
