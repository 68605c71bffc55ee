import { isSameProcess } from '../base/process.ts';
import { MEGABYTE } from '../harness/read-transcript.ts';
import { adoptChoice } from '../session/choice.ts';
import type { SessionContext } from '../session/context.ts';
import { livenessOf } from '../session/life.ts';
import { lastOnTask } from '../session/own-task.ts';
import { otherSessions } from '../session/recent.ts';
import type { Session } from '../session/record.ts';
import { adoptTakeUp, linksThrough } from '../session/take-up.ts';
import { transcriptOf } from '../session/transcript.ts';
import type { Task } from '../task/task.ts';
import { onlySaysGoOn } from './go-on.ts';
import { messagesIn } from './messages.ts';

// Work that an open terminal has made its own is left alone, since it may have been overruled there.

export const REQUESTS_OF_REAL_WORK = 3;

const worked = new WeakMap<Session, boolean>();

/** A digest comes unasked to any terminal that opens, so only these show that its work was really taken up. */
function hasGoneOn(session: Session): boolean {
  if (session.chain.askedAt) return true;
  if (!worked.has(session)) {
    const { events, gapAt } = transcriptOf(session, { effort: 2 * MEGABYTE, workRows: 1 });
    const goesOn = events.some((event) => event.kind === 'edit' || (event.kind === 'said' && onlySaysGoOn(event.text)));
    worked.set(session, goesOn || gapAt !== undefined || messagesIn(events).length >= REQUESTS_OF_REAL_WORK);
  }
  return !!worked.get(session);
}

/** Whether `later` continues all of `earlier`, and not just beside its own work or up to a time before it was resumed. */
function continuesAll({ chain }: Session, { id, life }: Session): boolean {
  const { until = Infinity, besideFrom } = chain.extents?.[id] ?? {};
  return !!chain.continues?.includes(id) && life.startedAt <= (besideFrom ?? until);
}

/** Tells whether a session is open, or its work on `task` goes on in an open one. */
export function heldElsewhere(
  { project, session }: SessionContext,
  task: Task | undefined,
): (other: Session) => boolean {
  const listed = otherSessions(project, session.id);
  const isOpen = new Map(listed.map((other) => [other.id, livenessOf(other) === 'open']));
  const open = listed.filter(({ id, life }) => isOpen.get(id) && !life.isScripted);
  for (const later of open) {
    adoptChoice(project, later);
    adoptTakeUp(project, later);
  }
  const holders = open.filter((later) => !task || !later.task || lastOnTask(later, task));
  const holds = (later: Session, other: Session): boolean =>
    continuesAll(later, other) &&
    (isSameProcess(later.life.process, other.life.process) ||
      hasGoneOn(later) ||
      linksThrough(project, later).some((link) => continuesAll(link.session, other) && hasGoneOn(link.session)));
  return (other) =>
    (isOpen.get(other.id) ?? livenessOf(other) === 'open') || holders.some((later) => holds(later, other));
}
