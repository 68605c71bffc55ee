import { isSameProcess } from '../base/process.ts';
import { MEGABYTE, type Transcript } from '../harness/read-transcript.ts';
import { adoptChoice } from '../session/choice.ts';
import type { SessionContext } from '../session/context.ts';
import { livenessOf } from '../session/life.ts';
import { isOnTask, lastOnTask } from '../session/own-task.ts';
import { otherSessions } from '../session/recent.ts';
import type { Session } from '../session/record.ts';
import { adoptTakeUp, isAllBeside, type Link, linksThrough } from '../session/take-up.ts';
import { transcriptOf } from '../session/transcript.ts';
import type { Project } from '../task/place.ts';
import type { Task } from '../task/task.ts';
import { onlySaysGoOn } from './go-on.ts';
import { messagesIn } from './messages.ts';
import { workedOn } from './stints.ts';

// Work that an open terminal has made its own is left alone, since it may have been overruled there.

export const REQUESTS_OF_REAL_WORK = 3;

const transcripts = new WeakMap<Session, Transcript>();

function wordsAndEdits(session: Session): Transcript {
  if (!transcripts.has(session)) transcripts.set(session, transcriptOf(session, { effort: 2 * MEGABYTE, workRows: 1 }));
  return transcripts.get(session) as Transcript;
}

/** A digest comes unasked to any terminal that opens, so only these show that its sessions really took the work up. */
function haveGoneOn(sessions: Session[]): boolean {
  let requests = 0;
  return sessions.some((session) => {
    if (session.chain.askedAt) return true;
    const { events, gapAt } = wordsAndEdits(session);
    const goesOn = events.some((event) => event.kind === 'edit' || (event.kind === 'said' && onlySaysGoOn(event.text)));
    requests += messagesIn(events).length;
    return goesOn || gapAt !== undefined || requests >= REQUESTS_OF_REAL_WORK;
  });
}

/** Whether `later` continues all of `earlier`: not just beside its own work, nor with more said there after a resume. */
function continuesAll({ chain }: Session, earlier: Session): boolean {
  const extent = chain.extents?.[earlier.id];
  if (!chain.continues?.includes(earlier.id) || isAllBeside(extent)) return false;
  const end = extent?.besideFrom ?? extent?.until ?? Infinity;
  return (
    earlier.life.startedAt <= end || !wordsAndEdits(earlier).events.some(({ kind, at }) => kind === 'said' && at > end)
  );
}

/** Whether `later` stands in the terminal of `earlier`, or its chain has gone on from that work. */
const hasMadeOwn = (project: Project, later: Session, earlier: Session): boolean =>
  isSameProcess(later.life.process, earlier.life.process) ||
  haveGoneOn(
    linksThrough(project, later)
      .flatMap(({ session }) => (continuesAll(session, earlier) ? session : []))
      .reverse(),
  );

/** A session that only looked at a task, and left, has overruled nothing there. */
function hasStakeIn(session: Session, task: Task | undefined): boolean {
  if (!task || !session.task || isOnTask(session, task)) return true;
  if (!lastOnTask(session, task)) return false;
  const { events, gapAt } = wordsAndEdits(session);
  return gapAt !== undefined || workedOn(session, events, task);
}

/** The other open sessions, as their next hooks would find them. */
function openSessions({ project, session }: SessionContext): Session[] {
  const open = otherSessions(project, session.id).filter((each) => livenessOf(each) === 'open');
  for (const each of open) {
    adoptChoice(project, each);
    adoptTakeUp(project, each);
  }
  return open;
}

/** Tells whether a session is open, or its work on `task` goes on in an open one. */
export function heldElsewhere(context: SessionContext, task: Task | undefined): (other: Session) => boolean {
  const open = openSessions(context).filter(({ life }) => !life.isScripted);
  const holds = (later: Session, other: Session): boolean =>
    continuesAll(later, other) && hasStakeIn(later, task) && hasMadeOwn(context.project, later, other);
  return (other) => livenessOf(other) === 'open' || open.some((later) => holds(later, other));
}

/** When the user last spoke in an open terminal that was given some of `sessions` too. One word can overrule them. */
export function lastSaidOver(context: SessionContext, sessions: Session[], task: Task | undefined): number {
  const times = openSessions(context)
    .filter((later) => sessions.some((each) => continuesAll(later, each)) && hasStakeIn(later, task))
    .flatMap((later) => linksThrough(context.project, later))
    .filter((link) => !sessions.some(({ id }) => id === link.session.id))
    // A script sends one prompt, and a person behind such a program sends more.
    .map(
      ({ session }) =>
        messagesIn(wordsAndEdits(session).events)
          .slice(session.life.isScripted ? 1 : 0)
          .at(-1)?.at ?? 0,
    );
  return Math.max(0, ...times);
}

/** What continuing `latest` takes up. Work that it only got with a digest stays with the open terminal that holds it. */
export function linksOnOffer(context: SessionContext, latest: Session, task: Task | undefined): Link[] {
  const { project, session } = context;
  const links = linksThrough(project, latest).filter((link) => link.session.id !== session.id);
  if (links.length < 2 || isSameProcess(latest.life.process, session.life.process)) return links;
  const isHeld = heldElsewhere(context, task);
  return links.filter(({ session: each }) => each === latest || !isHeld(each) || hasMadeOwn(project, latest, each));
}
