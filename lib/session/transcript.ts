import { harnessNamed } from '../harness/index.ts';
import { type Depth, latestEvents, readTranscript, type Transcript } from '../harness/read-transcript.ts';
import { isPrompt, type TranscriptEvent } from '../harness/transcript.ts';
import type { Session } from './record.ts';

/** More rows about work than all but the longest turns have. */
export const ROWS_OF_A_TURN = 400;

export const openingOf = (events: TranscriptEvent[]): TranscriptEvent | undefined =>
  events.find(({ kind }) => kind === 'said' || kind === 'compaction');

export function transcriptOf({ harness, life, chain }: Session, depth: Depth): Transcript {
  const reader = harnessNamed(harness)?.transcript;
  if (!reader || !life.transcript) return { events: [], left: depth };
  const own = readTranscript(reader, life.transcript, depth);
  const opening = openingOf(own.events);
  if (!chain.forkedFrom || opening?.kind !== 'compaction' || own.gapAt !== undefined) return own;
  // A fork copies nothing from before its parent's last compaction.
  const { events, gapAt, left } = readTranscript(reader, chain.forkedFrom, own.left);
  const earlier = events.filter(({ at }) => at < opening.at);
  return { ...own, events: [...earlier, ...own.events], gapAt: gapAt && Math.min(gapAt, earlier.length), left };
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

/** When the present turn began, or the one that has just ended. Nothing if that lies too far back to tell. */
export const lastPromptAt = (session: Session): number | undefined =>
  latestOf(session, 'work', ROWS_OF_A_TURN).find(isPrompt)?.at;

/** How many prompts have come since the agent's first answer after that time. */
export function turnsAfter(session: Session, time: number): number {
  const events = latestOf(session, 'work', ROWS_OF_A_TURN).filter(({ at }) => at > time);
  const firstAnswer = events.findLastIndex(({ kind }) => kind === 'reply');
  return events.slice(0, firstAnswer + 1).filter(isPrompt).length;
}

export function isMidTurn(session: Session): boolean {
  const last = latestOf(session, 'work', 4).find(({ kind }) => kind !== 'usage' && kind !== 'compaction');
  return !!last && !['turn-end', 'interrupted', 'service-error'].includes(last.kind);
}
