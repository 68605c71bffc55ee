import { MINUTE } from '../base/dates.ts';
import { isAlive, pidNamespace } from '../base/process.ts';
import { modifiedAt } from '../files/read.ts';
import type { Harness } from '../harness/harness.ts';
import type { Project } from '../task/place.ts';
import { adoptChoice } from './choice.ts';
import { otherSessions } from './recent.ts';
import { type Session, saveSession } from './record.ts';
import { isMidTurn } from './transcript.ts';

const lastActive = ({ transcript, startedAt }: Session): number =>
  Math.max(startedAt, transcript ? modifiedAt(transcript) : 0);

/** Whether no terminal can still be working in it. Where its process cannot be seen, a long silence has to do. */
export function isOver(session: Session): boolean {
  if (session.endedAt) return true;
  if (session.pid && session.pidNamespace === pidNamespace()) return !isAlive(session.pid);
  return Date.now() - lastActive(session) > 60 * MINUTE;
}

/** In a process that may serve several terminals, the cleared session is known only when there is one candidate. */
function clearedAmong(siblings: Session[]): Session | undefined {
  const [open, ...alsoOpen] = siblings.filter(({ endedAt }) => !endedAt);
  const ended = siblings.find(({ endedAt }) => endedAt && endedAt > (open?.startedAt ?? 0));
  return ended ?? (open && !alsoOpen.length && !isMidTurn(open) ? open : undefined);
}

/** Ends the session that a new one replaces, and hands on its task where the link between them is certain. */
export function succeed(project: Project, harness: Harness, session: Session, isClear: boolean): void {
  if (!session.pid || !(isClear || harness.oneSessionPerProcess)) return;
  const siblings = otherSessions(project.root, session.id).filter(
    (other) =>
      other.pid === session.pid &&
      other.pidNamespace === session.pidNamespace &&
      other.harness === session.harness &&
      !other.succeeded,
  );
  const replaced = harness.oneSessionPerProcess ? siblings[0] : clearedAmong(siblings);
  if (!replaced) return;
  adoptChoice(project, replaced);
  replaced.endedAt ??= Date.now();
  replaced.succeeded = true;
  saveSession(project.root, replaced);
  const isStillHere = project.refs.some(({ id }) => id === replaced.task?.id);
  if (isClear && harness.oneSessionPerProcess && replaced.task && isStillHere)
    session.task ??= { id: replaced.task.id, at: session.startedAt };
}

/** Earlier sessions on this task that are over, the last active first. */
export function predecessors(
  project: Project,
  session: Session,
  taskId: string,
  isRelevant: (other: Session) => boolean,
): Session[] {
  return otherSessions(project.root, session.id).filter((other) => {
    if (!isRelevant(other)) return false;
    adoptChoice(project, other);
    return other.task?.id === taskId && isOver(other);
  });
}
