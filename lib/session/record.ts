import { existsSync } from 'node:fs';
import { isObject, type JsonObject, parseObject } from '../base/json.ts';
import type { ProcessId } from '../base/process.ts';
import { harnessNamed } from '../harness/index.ts';
import type { NativeTask } from '../harness/transcript.ts';
import { recordsFolder } from '../home/folders.ts';
import { projectKey, readRecord, sessionKey, writeRecord } from '../home/records.ts';
import type { Project } from '../task/place.ts';

/** An item of the harness's own list, and the task that the session was on when the item was first seen. */
export interface ListedTask extends NativeTask {
  owner?: string;
}

/** How far the work had got beyond the save of `savedAt` when the session was reminded. */
export interface Reminded {
  savedAt: number;
  at: number;
  files: number;
  commits: number;
}

/** A stretch of a session on one task. It lasts until the next begins. */
export interface Stint {
  id: string;
  identity?: string;
  /** When the session turned to this task from another, and whether it started this one then. */
  since?: number;
  isNew?: boolean;
  /** When it chose this task, if `since` is the earlier end of a finished one. */
  chosenAt?: number;
  /** It went to another folder to choose it. */
  isMove?: boolean;
  /** The turn which did so had edited only that folder. */
  isWorkedOn?: boolean;
  /** The task only came with a digest or a clear: the session never chose it or wrote to it. */
  isShown?: boolean;
  /** The session came from another task by a write alone, which may have been no more than a note on the side. */
  isWritten?: boolean;
}

/** How much of an earlier session another continues. */
export interface Extent {
  /** When it was taken up. If it is resumed after that, it goes its own way. */
  until?: number;
  /** From this time on, it ran beside the work that is continued, and was no part of it. */
  besideFrom?: number;
  /** The task that the user last asked for it on. */
  askedFor?: Stint;
  /** The folder that it was asked for in, if the session was launched in another project. */
  askedIn?: string;
}

/**
 * What is remembered of one session. It points at the transcript and holds no prompt.
 * Each group is changed only by the file that its comment names.
 */
export interface Session {
  version: 2;
  id: string;
  harness: string;
  /** Where and when it runs: session/life.ts. */
  life: {
    /** The folder that it began in or has moved to, from which its project is found. */
    startFolder: string;
    /** The `workFolder` that its terminal had first. */
    launchFolder?: string;
    /** A resume has put its shell back there, which the agent may not know. */
    isPutBack?: boolean;
    workFolder: string;
    /** The last few that it had before. */
    earlierFolders?: string[];
    startedAt: number;
    endedAt?: number;
    process?: ProcessId;
    transcript?: string;
    /** The transcript has been seen to exist. */
    hadTranscript?: boolean;
    /** It stands in, for one command, for a session whose record is of another project. Never stored. */
    isVisitor?: boolean;
    isSubagent?: boolean;
    /** A program started it, and not a person. */
    isScripted?: boolean;
    /** Tells its checkout from another at the same path. */
    checkout?: string;
    /** Does that for `workFolder` where there is no git. */
    folder?: { inode: number; bornAt: number };
    /** Which of a global and a project install answered last. */
    answeredBy?: { scope: string; at: number };
  };
  /** How it follows on from other sessions, by their ids: session/chain.ts and session/take-up.ts. */
  chain: {
    /** The sessions whose work it continues, oldest first. */
    continues?: string[];
    extents?: Record<string, Extent>;
    /** When it last took up earlier work on request, and not just with a digest. */
    askedAt?: number;
    /** The session that it took the place of in its terminal. */
    replaced?: string;
    /** The session that a pointer told it of, until its first prompt. */
    offered?: string;
    /** It began as a resume, though we had never seen it, so it may be a fork of another. */
    mayBeFork?: boolean;
    /** The transcript of the session that it is a fork of. */
    forkedFrom?: string;
  };
  /** The task that it works on: session/binding.ts. */
  task?: Stint & {
    /** When the session last chose it or wrote to it. */
    at: number;
    /** The session's stints before this one, oldest first. */
    earlier?: Stint[];
    /** It only came with a clear. */
    isInherited?: boolean;
    /** It has been seen to be finished, so what follows `at` was not for it. */
    isOver?: boolean;
  };
  /** In place of `task`, once it has left that in another folder: its stints. The last has an empty id, and is on no task. */
  left?: Stint[];
  /** What the model has been sent, and is still to be sent: session/delivery.ts. */
  delivery: {
    /** Why a digest is due, while no hook that reaches the model has run. */
    owed?: 'startup' | 'clear' | 'resume' | 'compact';
    /** A hash of the digest that is in the model's history. */
    digest?: string;
    /** Compactions since the last digest, and the repeats of session-start that they will still cause. */
    compactions?: number;
    repeats?: number;
    /** When the last compaction that we know of happened, where only the transcript tells. */
    compactedAt?: number;
    /** Text for the model's next prompt or tool result. A save after `savedAt` makes it moot. */
    note?: { text: string; savedAt: number };
    /** The last drift reminder. */
    reminded?: Reminded;
    /** A reminder that the launcher may show at the end of the turn. */
    prepared?: { reminded: Reminded; toModel: string };
  };
  /** How near compaction is: moments/pressure.ts. */
  pressure: { model?: string; window?: number; point?: number; warnedAt?: number; wasUnawaited?: boolean };
  /** The fixes that were recalled since the last compaction: moments/known-fix.ts. */
  recalled?: string[];
  /** A copy of the harness's own task list: session/native-tasks.ts. */
  list?: { at: number; items: ListedTask[] };
}

/** The folder that lists a project's sessions. Version 1 kept their records there too. */
export const sessionsFolder = (root: string): string => `${recordsFolder()}/sessions/${projectKey(root)}`;

const recordFile = (id: string): string => `${recordsFolder()}/sessions/${sessionKey(id)}.json`;

/** Version 1 had the same facts as loose fields. */
function fromVersion1(old: JsonObject): JsonObject {
  const { id, harness, task, reminded, recalled, list, owed, compactions, repeats, note, model } = old;
  const { workFolder, startedAt, endedAt, transcript, isSubagent, answeredBy, pid } = old;
  const process = pid ? { pid, namespace: old.pidNamespace } : undefined;
  return {
    ...{ version: 2, id, harness, task, recalled, list, chain: {} },
    life: { startFolder: workFolder, workFolder, startedAt, endedAt, process, transcript, isSubagent, answeredBy },
    delivery: { owed, digest: old.delivered, compactions, repeats, note, reminded },
    pressure: { model, window: old.contextWindow, warnedAt: old.warned ? startedAt : undefined },
  };
}

const isOptionalText = (value: unknown): boolean => value === undefined || typeof value === 'string';
const isOptionalList = (value: unknown): boolean => value === undefined || Array.isArray(value);
const isListed = (item: unknown): boolean =>
  isObject(item) && typeof item.title === 'string' && Array.isArray(item.blockedBy);
const isStint = (item: unknown): boolean => isObject(item) && typeof item.id === 'string';

function isSound(session: Session): boolean {
  const { version, id, harness, life, chain, delivery, pressure, task, left, recalled, list } = session;
  return (
    version === 2 &&
    [life, chain, delivery, pressure].every(isObject) &&
    [id, harness, life.startFolder, life.workFolder].every((text) => typeof text === 'string') &&
    typeof life.startedAt === 'number' &&
    [life.transcript, task?.id, delivery.note?.text, chain.replaced, chain.offered, chain.forkedFrom].every(
      isOptionalText,
    ) &&
    [chain.continues, life.earlierFolders, recalled, task?.earlier, left].every(isOptionalList) &&
    [...(task?.earlier ?? []), ...(left ?? [])].every(isStint) &&
    (!list || (Array.isArray(list.items) && list.items.every(isListed)))
  );
}

/** A damaged record is as good as none. `root` is where a record of version 1 would be. */
export function loadSession(id: string, root?: string): Session | undefined {
  const text = readRecord(recordFile(id)) || (root && readRecord(`${sessionsFolder(root)}/${sessionKey(id)}.json`));
  const saved = text ? parseObject(text) : undefined;
  const session = (saved?.version === 1 ? fromVersion1(saved) : saved) as Session | undefined;
  if (!session || !isSound(session)) return undefined;
  const { life, harness } = session;
  // No hook need have run since it moved.
  if (life.transcript && !existsSync(life.transcript))
    life.transcript = harnessNamed(harness)?.movedTranscript?.(life.transcript) ?? life.transcript;
  return session;
}

export const saveSession = (session: Session): boolean => writeRecord(recordFile(session.id), JSON.stringify(session));

export const newSession = (
  { workFolder }: Project,
  harness: string,
  id: string,
  startFolder = workFolder,
): Session => ({
  version: 2,
  id,
  harness,
  // When this process began, since the agent may already be at work while an unawaited hook starts.
  life: {
    startFolder,
    workFolder,
    launchFolder: workFolder,
    startedAt: Math.floor(Date.now() - process.uptime() * 1000),
  },
  chain: {},
  delivery: {},
  pressure: {},
});
