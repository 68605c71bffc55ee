import { harnessNamed } from '../harness/index.ts';
import { type Depth, MEGABYTE, MISSING } from '../harness/read-transcript.ts';
import type { TranscriptEvent } from '../harness/transcript.ts';
import { projectFile } from '../project/project.ts';
import type { SessionContext } from '../session/context.ts';
import type { Session } from '../session/record.ts';
import { isAllBeside, type Link } from '../session/take-up.ts';
import { transcriptOf } from '../session/transcript.ts';
import type { Task } from '../task/task.ts';
import { withoutAnsweredSecrets } from './answered-secrets.ts';
import { type Message, messagesIn, withoutRepeats } from './messages.ts';
import { looseBefore, timesFor } from './stints.ts';

/** What the transcripts of a chain of sessions say. All lists are oldest first, and nothing is redacted yet. */
export interface Recap {
  links: Link[];
  sessions: Session[];
  /** The events of each session that had any. Of work done beside the chain's own, only the messages count. */
  events: Map<Session, TranscriptEvent[]>;
  messages: Message[];
  /** The project's files that an edit tool changed, and when it last did. */
  edits: Map<string, number>;
  /** When its sessions were at other work: on another task, or in another terminal. */
  away: { from: number; to: number }[];
  /** The sessions whose last events were such work. */
  movedOn: Set<Session>;
  /** Parts of the chain were too long to read. */
  isPartial: boolean;
  /** When the user last said something that is left out, but may have been about this work. */
  doubtedAt?: number;
}

const FULL_DEPTH: Depth = { effort: 16 * MEGABYTE, workRows: 100 };
/** Past this many, no more messages could be shown, so of the older sessions only the first is read. */
const ENOUGH_MESSAGES = 80;
const EFFORT_FOR_OPENING = MEGABYTE;

export const harnessTitle = ({ harness }: Session): string => harnessNamed(harness)?.title ?? harness;

/** Adds the events of a session that `isOwn` accepts, before those of the later sessions, and notes when the rest were. */
function addEvents(recap: Recap, member: Session, events: TranscriptEvent[], isOwn: (at: number) => boolean): void {
  const kept: TranscriptEvent[] = [];
  let away: Recap['away'][number] | undefined;
  for (const event of events) {
    if (isOwn(event.at)) {
      kept.push(event);
      away = undefined;
    } else if (away) away.to = event.at;
    else {
      away = { from: event.at, to: event.at };
      recap.away.push(away);
    }
  }
  if (away) recap.movedOn.add(member);
  if (kept.length) recap.events = new Map([[member, kept], ...recap.events]);
}

/** Reads a chain of sessions, given oldest first. With a task, only their work on that task counts. */
export function readRecap(context: SessionContext, links: Link[], task: Task | undefined): Recap {
  const sessions = links.map(({ session }) => session);
  const recap: Recap = {
    ...{ links, sessions, events: new Map(), messages: [], edits: new Map() },
    ...{ away: [], movedOn: new Set(), isPartial: false },
  };
  // Sessions beside have an allowance of their own, so that they push none of the terminal's words out.
  const [forOwn, forBeside] = [
    { depth: FULL_DEPTH, messages: 0 },
    { depth: FULL_DEPTH, messages: 0 },
  ];
  const opening = links.find((link) => !isAllBeside(link));
  const ownStart = sessions.includes(context.session) ? 0 : (context.session.task?.since ?? 0);
  // The nearest session that continues another says what that one's talk with no task was for.
  const loose = new Map<string, number>();
  const handBack = (later: Session): number => {
    const from = loose.get(later.id) ?? ownStart;
    const before = looseBefore(later, task, from);
    for (const id of later.chain.continues ?? []) loose.set(id, before);
    return from;
  };
  handBack(context.session);
  for (const link of links.toReversed()) {
    const { session: member, until = Infinity, besideFrom = Infinity } = link;
    const looseFrom = handBack(member);
    const allowance = isAllBeside(link) ? forBeside : forOwn;
    const hasEnough = allowance.depth.effort <= 0 || allowance.messages >= ENOUGH_MESSAGES;
    if (hasEnough && link !== opening) {
      recap.isPartial = true;
      const next = recap.messages.find(({ isBeside = false }) => isBeside === isAllBeside(link));
      if (next) next.followsGap = true;
      continue;
    }
    const read = transcriptOf(member, hasEnough ? { effort: EFFORT_FOR_OPENING, workRows: 0 } : allowance.depth);
    const { gapAt, fault } = read;
    const events = withoutAnsweredSecrets(read.events);
    allowance.depth = read.left;
    // No harness makes the file before the first prompt, and the last row of a running session may be half written.
    const isExpected = fault === MISSING ? !member.life.hadTranscript : member === context.session && events.length > 0;
    if (fault && !isExpected)
      context.report(
        `the ${harnessTitle(member)} transcript ${member.life.transcript} ${fault}, so the recap may lack something`,
        member.harness,
      );
    const isForTask = timesFor(member, events, task, looseFrom);
    const counts = (at: number): boolean => at <= until && !!isForTask(at);
    addEvents(recap, member, events, (at) => at < besideFrom && counts(at));
    const said = messagesIn(events, gapAt);
    const messages = said.filter(({ at }) => counts(at));
    const doubted = said.findLast(({ at }) => !counts(at) && isForTask(at) !== false);
    if (doubted) recap.doubtedAt = Math.max(recap.doubtedAt ?? 0, doubted.at);
    if (messages[0] && !forOwn.messages && messages[0].at < besideFrom) messages[0].opensSitting = true;
    for (const { at } of messages) (at < besideFrom ? forOwn : forBeside).messages++;
    recap.messages.unshift(...messages.map((each) => (each.at < besideFrom ? each : { ...each, isBeside: true })));
    recap.isPartial ||= gapAt !== undefined;
  }
  if (links.length > 1) recap.messages.sort((a, b) => a.at - b.at);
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

export const ownMessages = ({ messages }: Recap): Message[] => messages.filter(({ isBeside }) => !isBeside);

/** Whether a program ran the chain's last session for one prompt. */
export function isOneShot({ sessions, events }: Recap): boolean {
  const last = sessions.at(-1);
  const own = (last && events.get(last)) ?? [];
  const isScripted = !!last?.life.isScripted || own.some(({ kind }) => kind === 'scripted');
  return isScripted && own.filter(({ kind }) => kind === 'said').length < 2;
}
