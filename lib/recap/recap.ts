import { basename } from 'node:path';
import { harnessNamed } from '../harness/index.ts';
import { type Depth, MEGABYTE, MISSING } from '../harness/read-transcript.ts';
import type { TranscriptEvent } from '../harness/transcript.ts';
import { projectFile } from '../project/project.ts';
import type { SessionContext } from '../session/context.ts';
import { isOnTask } from '../session/own-task.ts';
import type { Session } from '../session/record.ts';
import { transcriptOf } from '../session/transcript.ts';
import type { Task } from '../task/task.ts';
import { withoutAnsweredSecrets } from './answered-secrets.ts';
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

/** When a session's work for `task` began. What came before, in it and in those that it continues, was for another. */
function startOfWork(member: Session, events: TranscriptEvent[], task: Task | undefined): number {
  const own = member.task;
  if (own && task && !isOnTask(member, task)) return own.isOver ? own.at : Infinity;
  if (!own?.since) return 0;
  const { since, id, isNew } = own;
  // The prompt that asked for the change of task belongs to the new one.
  const prompt = events.findLast((event) => event.kind === 'said' && event.aside === undefined && event.at <= since);
  const isAboutIt =
    prompt?.kind === 'said' && (isNew || prompt.text.toLowerCase().includes(basename(id).toLowerCase()));
  const hasEditedSince =
    prompt && events.some(({ kind, at }) => (kind === 'edit' || kind === 'turn-end') && at > prompt.at && at < since);
  return isAboutIt && !hasEditedSince ? prompt.at : since;
}

/** Reads a chain of sessions, given oldest first. With a task, only their work on that task counts. */
export function readRecap(context: SessionContext, sessions: Session[], task: Task | undefined): Recap {
  const recap: Recap = { sessions, events: new Map(), messages: [], edits: new Map(), isPartial: false };
  let depth = FULL_DEPTH;
  let since = sessions.includes(context.session) ? 0 : (context.session.task?.since ?? 0);
  for (const member of sessions.toReversed()) {
    const hasEnough = depth.effort <= 0 || recap.messages.length >= ENOUGH_MESSAGES;
    if (hasEnough && member !== sessions[0]) {
      recap.isPartial = true;
      if (recap.messages[0]) recap.messages[0].followsGap = true;
      continue;
    }
    const read = transcriptOf(member, hasEnough ? { effort: EFFORT_FOR_OPENING, workRows: 0 } : depth);
    const { gapAt, fault } = read;
    const events = withoutAnsweredSecrets(read.events);
    depth = read.left;
    // No harness makes the file before the first prompt, and the last row of a running session may be half written.
    const isExpected = fault === MISSING ? !member.life.hadTranscript : member === context.session && events.length > 0;
    if (fault && !isExpected)
      context.report(
        `the ${harnessTitle(member)} transcript ${member.life.transcript} ${fault}, so the recap may lack something`,
        member.harness,
      );
    since = Math.max(since, startOfWork(member, events, task));
    const kept = since ? events.filter(({ at }) => at >= since) : events;
    if (kept.length) recap.events = new Map([[member, kept], ...recap.events]);
    recap.messages.unshift(...messagesIn(events, gapAt).filter(({ at }) => at >= since));
    recap.isPartial ||= gapAt !== undefined;
  }
  recap.messages = withoutRepeats(recap.messages);
  const lastEdits = new Map(
    allEvents(recap).flatMap((event) =>
      event.kind === 'edit' && !event.isUnanswered ? [[event.path, event.at] as const] : [],
    ),
  );
  for (const [path, at] of [...lastEdits].sort((a, b) => a[1] - b[1])) {
    const file = projectFile(context.project, path);
    if (file) recap.edits.set(file, at);
  }
  return recap;
}

export const allEvents = ({ events }: Recap): TranscriptEvent[] => [...events.values()].flat();

/** Whether a program ran the chain's last session for one prompt. */
export function isOneShot({ sessions, events }: Recap): boolean {
  const last = sessions.at(-1);
  const own = (last && events.get(last)) ?? [];
  const isScripted = !!last?.life.isScripted || own.some(({ kind }) => kind === 'scripted');
  return isScripted && own.filter(({ kind }) => kind === 'said').length < 2;
}
