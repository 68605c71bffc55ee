import { harnessNamed } from '../harness/index.ts';
import { type Depth, MEGABYTE, MISSING } from '../harness/read-transcript.ts';
import type { TranscriptEvent } from '../harness/transcript.ts';
import { projectFile } from '../project/project.ts';
import type { SessionContext } from '../session/context.ts';
import { isOnTask } from '../session/own-task.ts';
import type { Session } from '../session/record.ts';
import { transcriptOf } from '../session/transcript.ts';
import type { Task } from '../task/task.ts';
import { type Message, messagesIn, withoutRepeats } from './messages.ts';

/** What the transcripts of a chain of sessions say. All lists are oldest first, and nothing is redacted yet. */
export interface Recap {
  sessions: Session[];
  /** The events of each session that had any. */
  events: Map<Session, TranscriptEvent[]>;
  messages: Message[];
  /** The project's files that an edit tool changed, and when it last did. */
  edits: Map<string, number>;
  /** Parts of the chain were too long to read. */
  isPartial: boolean;
}

const FULL_DEPTH: Depth = { effort: 16 * MEGABYTE, workRows: 100 };
/** Past this many, no more messages could be shown, so of the older sessions only the first is read. */
const ENOUGH_MESSAGES = 80;
const EFFORT_FOR_OPENING = MEGABYTE;

export const harnessTitle = ({ harness }: Session): string => harnessNamed(harness)?.title ?? harness;

/** What came before this time in a session belonged to another task. */
function startOfWork({ session }: SessionContext, member: Session, task: Task | undefined): number {
  const isCurrent = member === session || (task && isOnTask(member, task));
  return Math.max(session.task?.since ?? 0, (isCurrent ? member.task?.since : member.task?.at) ?? 0);
}

/** Reads a chain of sessions, given oldest first. With a task, only their work on that task counts. */
export function readRecap(context: SessionContext, sessions: Session[], task: Task | undefined): Recap {
  const recap: Recap = { sessions, events: new Map(), messages: [], edits: new Map(), isPartial: false };
  let depth = FULL_DEPTH;
  for (const member of sessions.toReversed()) {
    const hasEnough = depth.effort <= 0 || recap.messages.length >= ENOUGH_MESSAGES;
    if (hasEnough && member !== sessions[0]) {
      recap.isPartial = true;
      if (recap.messages[0]) recap.messages[0].followsGap = true;
      continue;
    }
    const { events, gapAt, left, fault } = transcriptOf(
      member,
      hasEnough ? { effort: EFFORT_FOR_OPENING, workRows: 0 } : depth,
    );
    depth = left;
    // No harness makes the file before the first prompt, and the last row of a running session may be half written.
    const isExpected = fault === MISSING ? !member.life.hadTranscript : member === context.session && events.length > 0;
    if (fault && !isExpected)
      context.report(
        `the ${harnessTitle(member)} transcript ${member.life.transcript} ${fault}, so the recap may lack something`,
      );
    const since = startOfWork(context, member, task);
    const kept = since ? events.filter(({ at }) => at >= since) : events;
    if (kept.length) recap.events = new Map([[member, kept], ...recap.events]);
    recap.messages.unshift(...messagesIn(events, gapAt).filter(({ at }) => at >= since));
    recap.isPartial ||= gapAt !== undefined;
  }
  recap.messages = withoutRepeats(recap.messages);
  const lastEdits = new Map(
    allEvents(recap).flatMap((event) => (event.kind === 'edit' ? [[event.path, event.at] as const] : [])),
  );
  for (const [path, at] of [...lastEdits].sort((a, b) => a[1] - b[1])) {
    const file = projectFile(context.project, path);
    if (file) recap.edits.set(file, at);
  }
  return recap;
}

export const allEvents = ({ events }: Recap): TranscriptEvent[] => [...events.values()].flat();

/** Real work is an edit, or three requests. */
export const isRealWork = ({ edits, messages }: Recap): boolean =>
  messages.length >= 3 || (messages.length > 0 && edits.size > 0);

/** Whether a program ran the chain's last session for one prompt. */
export function isOneShot({ sessions, events }: Recap): boolean {
  const own = events.get(sessions.at(-1) as Session) ?? [];
  return own.some(({ kind }) => kind === 'scripted') && own.filter(({ kind }) => kind === 'said').length < 2;
}
