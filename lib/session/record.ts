import { join } from 'node:path';
import { isObject, parseObject } from '../base/json.ts';
import type { NativeTask } from '../harness/harness.ts';
import { recordsFolder } from '../home/folders.ts';
import { projectKey, readRecord, sessionKey, writeRecord } from '../home/records.ts';
import type { Project } from '../task/place.ts';

/** An item of the harness's own list, and the task that the session was on when the item was first seen. */
export interface ListedTask extends NativeTask {
  owner?: string;
}

/** What is remembered of one session in one project. It points at the transcript and holds no prompt. */
export interface Session {
  version: 1;
  id: string;
  harness: string;
  workFolder: string;
  startedAt: number;
  endedAt?: number;
  /** A clear has continued it in another session. */
  succeeded?: boolean;
  /** The harness's process. */
  pid?: number;
  pidNamespace?: string;
  isSubagent?: boolean;
  transcript?: string;
  hadTurn?: boolean;
  model?: string;
  contextWindow?: number;
  /** `since` is set where it came from another task, whose work lies before that time. */
  task?: { id: string; at: number; since?: number };
  /** Which of a global and a project install is answering. */
  answeredBy?: { scope: string; at: number };
  /** Why a digest is due, on a harness that takes one only with a tool result. */
  owed?: 'clear' | 'resume' | 'compact';
  /** A hash of the digest that is in the model's history. */
  delivered?: string;
  /** Compactions since the last digest, and the repeats of session-start that they will still cause. */
  compactions?: number;
  repeats?: number;
  /** Text for the model's next prompt or tool result. A save makes it moot. */
  note?: { text: string; savedAt: number };
  reminded?: { savedAt: number; at: number; files: number; commits: number };
  /** Sessions that looked live when the last digest was made. */
  awaited?: { at: number; ids: string[] };
  warned?: boolean;
  recalled?: string[];
  list?: { at: number; items: ListedTask[] };
}

const folders = new Map<string, string>();

export function sessionsFolder(root: string): string {
  if (!folders.has(root)) folders.set(root, join(recordsFolder(), 'sessions', projectKey(root)));
  return folders.get(root) as string;
}

const fileFor = (root: string, id: string): string => `${sessionsFolder(root)}/${sessionKey(id)}.json`;

const isOptional = (value: unknown, type: string): boolean => value === undefined || typeof value === type;
const isListed = (item: unknown): boolean =>
  isObject(item) && typeof item.title === 'string' && Array.isArray(item.blockedBy);

/** A damaged record is as good as none. */
export function loadSession(root: string, id: string): Session | undefined {
  const saved = parseObject(readRecord(fileFor(root, id))) as Session | undefined;
  const isSound =
    saved?.version === 1 &&
    [saved.id, saved.harness, saved.workFolder].every((text) => typeof text === 'string') &&
    typeof saved.startedAt === 'number' &&
    [saved.transcript, saved.task?.id, saved.note?.text].every((text) => isOptional(text, 'string')) &&
    (!saved.awaited || Array.isArray(saved.awaited.ids)) &&
    (!saved.recalled || Array.isArray(saved.recalled)) &&
    (!saved.list || (Array.isArray(saved.list.items) && saved.list.items.every(isListed)));
  return isSound ? saved : undefined;
}

export const saveSession = (root: string, session: Session): boolean =>
  writeRecord(fileFor(root, session.id), JSON.stringify(session));

export function bindTask(session: Session, id: string, at = Date.now()): void {
  const earlier = session.task;
  session.task = { id, at, since: earlier && earlier.id !== id ? at : earlier?.since };
}

export const newSession = ({ workFolder }: Project, harness: string, id: string): Session => ({
  version: 1,
  id,
  harness,
  workFolder,
  // When this process began, since the agent may already be at work while an unawaited hook starts.
  startedAt: Math.floor(Date.now() - process.uptime() * 1000),
});
