import { harnessNamed } from '../harness/index.ts';
import { type Depth, latestEvents, readTranscript, type Transcript } from '../harness/read-transcript.ts';
import type { TranscriptEvent } from '../harness/transcript.ts';
import type { Session } from './record.ts';

export function transcriptOf({ harness, life }: Session, depth: Depth): Transcript {
  const reader = harnessNamed(harness)?.transcript;
  return reader && life.transcript ? readTranscript(reader, life.transcript, depth) : { events: [], left: depth };
}

/** The events in a session's last `rows` rows about one thing, newest first. */
export function latestOf(
  { harness, life }: Session,
  about: 'work' | 'usage' | 'compaction',
  rows: number,
): TranscriptEvent[] {
  const { transcript: reader, compactionSignal: signal } = harnessNamed(harness) ?? {};
  if (!reader || !life.transcript) return [];
  const { words, edits, work, usage } = reader.marks;
  const compaction = typeof signal === 'object' ? signal.transcriptText : usage;
  return latestEvents(reader, life.transcript, { work: `${work}|${edits}|${words}`, usage, compaction }[about], rows);
}

export function isMidTurn(session: Session): boolean {
  const last = latestOf(session, 'work', 4).find(({ kind }) => kind !== 'usage' && kind !== 'compaction');
  return !!last && !['turn-end', 'interrupted', 'service-error'].includes(last.kind);
}
