import { existsSync } from 'node:fs';
import { DAY } from '../base/dates.ts';
import { projectFor } from '../project/project.ts';
import { safeClip } from '../secrets/redact.ts';
import type { SessionContext } from '../session/context.ts';
import { lastActive, livenessOf } from '../session/life.ts';
import { hasOpenTask, isOnTask, taskOfStint } from '../session/own-task.ts';
import { otherSessions } from '../session/recent.ts';
import { loadSession, type Session } from '../session/record.ts';
import { turnsAfter } from '../session/transcript.ts';
import { lookFrom } from '../session/whereabouts.ts';
import type { Project } from '../task/place.ts';
import type { Task } from '../task/task.ts';
import { fencedInline } from './frame.ts';

// A clear or a restart puts the agent back where it was launched, though its work may have gone on to another folder.

const cleared = ({ chain }: Session): Session | undefined => (chain.replaced ? loadSession(chain.replaced) : undefined);

/** The other folder in which a session was last on a task that is still open. A mere look counts only just after it. */
function folderOfTask(project: Project, session: Session | undefined, wasCleared: boolean): string | undefined {
  const folder = session?.life.workFolder;
  if (!folder || folder === project.workFolder || !existsSync(folder)) return undefined;
  const there = projectFor(folder);
  return hasOpenTask(there, session) && (wasCleared || !lookFrom(session, there)) ? folder : undefined;
}

/** A script sends one prompt, and a person behind such a program sends more. Only one that has moved is worth reading. */
const isOfPerson = (session: Session): boolean =>
  !session.life.isScripted || (!!session.life.earlierFolders && turnsAfter(session, 0) > 0);

/** The session that was cleared, or else the last that began here and has ended. Nothing if none has moved. */
function predecessor(project: Project, session: Session): Session | undefined {
  const before = cleared(session);
  const begunHere = otherSessions(project, session.id).filter(({ life }) => life.launchFolder === project.workFolder);
  // Mostly none has left this folder, and then no transcript need be looked at.
  if ([before, ...begunHere].every((each) => !each || each.life.workFolder === project.workFolder)) return undefined;
  const ended = begunHere
    .filter(isOfPerson)
    .map((other) => ({ other, time: lastActive(other) }))
    .filter(({ time }) => time > Date.now() - 7 * DAY)
    .sort((a, b) => b.time - a.time)
    .map(({ other }) => other);
  return [before, ...ended].find(
    (each) => each && existsSync(each.life.transcript ?? '') && livenessOf(each) === 'over',
  );
}

/** For the digest of a task in a new session. It is not yet redacted. */
export function leftTaskWarning({ project, session, command }: SessionContext, task: Task): string[] {
  const before = cleared(session) ?? predecessor(project, session);
  const folder = before && !isOnTask(before, task) && folderOfTask(project, before, !!session.chain.replaced);
  const opening = session.chain.replaced
    ? 'Before the clear, this terminal was on'
    : 'The last session here went on to';
  return folder ? [`${opening} another task, in ${folder}. For that one, run there: ${command()} restore`] : [];
}

/** For a new session with no task, which would otherwise take it that there is no work. */
export function leftTaskLine({ project, session, command }: SessionContext): string {
  const last = predecessor(project, session);
  const folder = folderOfTask(project, last, !!session.chain.replaced);
  return folder && !taskOfStint(project, last?.task)
    ? `carryover: the last session here went on to a task in ${fencedInline(safeClip(folder, 150))}. Only if the user's request continues it, run there: ${command()} restore`
    : '';
}
