import { numberAt, stringAt } from '../base/json.ts';
import { lineageOf } from '../base/process.ts';
import { readObjectIfAny } from '../files/read.ts';
import type { Harness } from '../harness/harness.ts';
import { HARNESSES } from '../harness/index.ts';
import { drop, dropped } from '../home/drop-box.ts';
import { projectKey, removeRecord, sessionKey } from '../home/records.ts';
import type { Project } from '../task/place.ts';
import { bindTask } from './binding.ts';
import { livenessOf } from './life.ts';
import { otherSessions } from './recent.ts';
import { loadSession, type Session } from './record.ts';
import { isMidTurn, turnsAfter } from './transcript.ts';

// The task that a session, or a person in a plain terminal, has chosen. A command leaves its choice in a file, because
// it may run in a sandbox that cannot write the session's record. The session's next hook takes it over.

/** Stands in for a session when a person runs `use` in a plain terminal. */
const TERMINAL = 'terminal';

export interface Choice {
  id: string;
  identity?: string;
  /** The task has just been started. */
  isNew?: boolean;
  /** It was written to, and not asked for. */
  isWritten?: boolean;
}

type Place = Pick<Project, 'workFolder'>;

const choiceFile = ({ workFolder }: Place, sessionId: string): string =>
  `choices/${projectKey(workFolder)}.${sessionKey(sessionId)}`;

export function readChoice(project: Place, sessionId: string): (Choice & { at: number }) | undefined {
  return dropped(choiceFile(project, sessionId))
    .map(readObjectIfAny)
    .map((saved) => ({
      id: stringAt(saved, 'id') ?? '',
      identity: stringAt(saved, 'identity'),
      isNew: saved?.isNew === true,
      isWritten: saved?.isWritten === true,
      at: numberAt(saved, 'at') ?? 0,
    }))
    .filter(({ id }) => id)
    .sort((a, b) => b.at - a.at)[0];
}

/**
 * A choice in another folder dates no words after its turn: had the session stayed there, a hook would have followed it.
 * A task that it started there waits one turn more.
 */
export const hasLapsed = (session: Session, project: Place, { at, isNew }: Choice & { at: number }): boolean =>
  session.life.workFolder !== project.workFolder && turnsAfter(session, at) > (isNew ? 1 : 0);

/** Takes over what the session's own commands have chosen since its last hook. For the next command there, nothing lapses. */
export function adoptChoice(project: Place, session: Session, isForCommand = false): void {
  const choice = readChoice(project, session.id);
  // What it chose in a folder that it has left counts again only when it is back.
  const leftAt = session.life.workFolder === project.workFolder ? 0 : (session.left?.at(-1)?.since ?? 0);
  if (choice && choice.at > (session.task?.at ?? leftAt) && (isForCommand || !hasLapsed(session, project, choice)))
    bindTask(session, choice, choice.at);
}

/** Where a shell names its harness but not its session: the one whose process is above ours, or else alone in mid-turn. */
function unnamedSession(project: Project, { name, shellSignature }: Harness): Session | undefined {
  if (!process.env[shellSignature ?? '']) return undefined;
  const open = otherSessions(project, '').filter((other) => other.harness === name && livenessOf(other) === 'open');
  if (open.length < 2) return open[0];
  const lineage = lineageOf(Number(process.env.CARRYOVER_PARENT) || process.ppid);
  const [above] = lineage.flatMap((pid) => open.filter(({ life }) => life.process?.pid === pid));
  const busy = above ? [above] : open.filter(isMidTurn);
  return busy.length === 1 ? busy[0] : undefined;
}

/** The agent session whose shell runs this command. One started inside another inherits both ids; it is the younger. */
export function callingSession(project: Project): { id: string; harness: Harness; record?: Session } | undefined {
  return HARNESSES.flatMap((harness) => {
    const id = process.env[harness.sessionVariable ?? ''] ?? unnamedSession(project, harness)?.id;
    return id ? [{ id, harness, record: loadSession(id, project.root) }] : [];
  }).sort((a, b) => (b.record?.life.startedAt ?? 0) - (a.record?.life.startedAt ?? 0))[0];
}

export function forgetChoice(project: Place, sessionId: string): void {
  dropped(choiceFile(project, sessionId)).forEach(removeRecord);
}

export const terminalChoice = (project: Project): Choice | undefined => readChoice(project, TERMINAL);

/** Makes a task the calling session's own, or with no session, the default in this worktree. */
export function chooseTask(project: Project, choice: Choice, sessionId = callingSession(project)?.id): void {
  const chooser = sessionId || TERMINAL;
  const earlier = readChoice(project, chooser);
  // A save may follow `init` or `use` before any hook has seen those.
  const same = earlier?.id === choice.id && earlier.identity === choice.identity ? earlier : undefined;
  const [isNew, isWritten] = [choice.isNew || same?.isNew, choice.isWritten && (same?.isWritten ?? true)];
  drop(choiceFile(project, chooser), JSON.stringify({ ...choice, isNew, isWritten, at: Date.now() }));
}

/** For a session that leaves its folder for another, so that it finds its task again when it comes back. */
export function leaveTaskBehind(session: Session): void {
  // One command line may have chosen a task and then changed directory.
  adoptChoice(session.life, session);
  const { id, life, task } = session;
  try {
    if (task) drop(choiceFile(life, id), JSON.stringify({ id: task.id, identity: task.identity, at: task.at }));
  } catch {
    // With nowhere to write, the hook still has its text to deliver.
  }
}

/** A session belongs to the task that it last wrote or restored. A person who moves to another task ends their `use`. */
export function noteWorkOn(project: Project, choice: Choice): void {
  try {
    if (callingSession(project)) chooseTask(project, choice);
    else if (terminalChoice(project)?.id !== choice.id) forgetChoice(project, TERMINAL);
  } catch {
    // With nowhere to write, the command's own work still stands.
  }
}

/** Who is writing, for the notes. */
export const authorName = (project: Project): string => callingSession(project)?.harness.title ?? 'carryover';
