import { numberAt, stringAt } from '../base/json.ts';
import { readObjectIfAny } from '../files/read.ts';
import type { Harness } from '../harness/harness.ts';
import { HARNESSES } from '../harness/index.ts';
import { drop, dropped } from '../home/drop-box.ts';
import { projectKey, removeRecord, sessionKey } from '../home/records.ts';
import type { Project } from '../task/place.ts';
import { bindTask, loadSession, type Session } from './record.ts';

/** Stands in for a session when a person runs `use` in a plain terminal. */
const TERMINAL = 'terminal';

const choiceFile = ({ workFolder }: Project, sessionId: string): string =>
  `choices/${projectKey(workFolder)}.${sessionKey(sessionId)}`;

function readChoice(project: Project, sessionId: string): { id: string; at: number } | undefined {
  return dropped(choiceFile(project, sessionId))
    .map(readObjectIfAny)
    .map((saved) => ({ id: stringAt(saved, 'id') ?? '', at: numberAt(saved, 'at') ?? 0 }))
    .sort((a, b) => b.at - a.at)[0];
}

/** The agent session whose shell runs this command. One started inside another inherits both ids; it is the younger. */
export function callingSession(project: Project): { id: string; harness: Harness; record?: Session } | undefined {
  return HARNESSES.flatMap((harness) => {
    const id = process.env[harness.sessionVariable];
    return id ? [{ id, harness, record: loadSession(project.root, id) }] : [];
  }).sort((a, b) => (b.record?.startedAt ?? 0) - (a.record?.startedAt ?? 0))[0];
}

/** Takes over what the session's own commands have chosen since its last hook. */
export function adoptChoice(project: Project, session: Session): void {
  const choice = readChoice(project, session.id);
  if (choice?.id && choice.at > (session.task?.at ?? 0)) bindTask(session, choice.id, choice.at);
}

export function terminalChoice(project: Project): string | undefined {
  const chosen = readChoice(project, TERMINAL)?.id;
  return project.refs.find(({ id }) => id === chosen)?.id;
}

/** The id of the task that the caller is known to work on. */
export function chosenTask(project: Project): string | undefined {
  const caller = callingSession(project);
  if (caller?.record) adoptChoice(project, caller.record);
  return caller?.record?.task?.id ?? (caller && readChoice(project, caller.id)?.id) ?? terminalChoice(project);
}

/** Makes a task the calling session's own, or with no session, the default in this worktree. */
export function chooseTask(project: Project, id: string): void {
  drop(choiceFile(project, callingSession(project)?.id ?? TERMINAL), JSON.stringify({ id, at: Date.now() }));
}

/** A session belongs to the task that it last wrote or restored. A person who moves to another task ends their `use`. */
export function noteWorkOn(project: Project, id: string): void {
  try {
    if (callingSession(project)) chooseTask(project, id);
    else if (terminalChoice(project) !== id) dropped(choiceFile(project, TERMINAL)).forEach(removeRecord);
  } catch {
    // With nowhere to write, the command's own work still stands.
  }
}

/** Who is writing, for the notes. */
export const authorName = (project: Project): string => callingSession(project)?.harness.title ?? 'carryover';
