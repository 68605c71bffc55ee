import { pidNamespace } from '../base/process.ts';
import { takeLock } from '../files/lock.ts';
import type { Harness, HookEvent } from '../harness/harness.ts';
import { recordsFolder } from '../home/folders.ts';
import { ensureFolder, sessionKey } from '../home/records.ts';
import type { Project } from '../task/place.ts';
import { adoptChoice } from './choice.ts';
import { keepAwake, sleepThroughPrompts } from './gate.ts';
import { markRecent } from './recent.ts';
import { loadSession, newSession, type Session, saveSession, sessionsFolder } from './record.ts';
import { succeed } from './succession.ts';

interface Call {
  project: Project;
  harness: Harness;
  event: HookEvent;
  /** The install that made this call: global or project. */
  scope: string;
}

const SAME_EVENT_MS = 5000;

function lockSession(project: Project, id: string): (() => void) | undefined {
  try {
    ensureFolder(sessionsFolder(project.root));
    ensureFolder(`${recordsFolder()}/locks`);
    return takeLock(`${recordsFolder()}/locks`, sessionKey(id), 4500);
  } catch {
    return undefined;
  }
}

function observe(session: Session, { project, harness, event }: Call): void {
  if (event.inSubagent) return;
  const pid = Number((harness.pidVariable && process.env[harness.pidVariable]) || process.env.CARRYOVER_PARENT);
  session.pid = pid > 1 ? pid : undefined;
  session.pidNamespace = pidNamespace();
  session.workFolder = project.workFolder;
  session.transcript = event.transcript ?? session.transcript;
  session.model = event.model ?? session.model;
  session.contextWindow = event.contextWindow ?? session.contextWindow;
  session.isSubagent ||= event.isSubagentSession;
  session.endedAt = undefined;
}

/** Lends a hook its session's record, under a lock, and stores what the hook changes. */
export async function withSession<Result>(
  call: Call,
  work: (session: Session) => Result | Promise<Result>,
): Promise<{ result?: Result; isRecorded: boolean }> {
  const { project, harness, event, scope } = call;
  const id = event.sessionId ?? '';
  const release = id ? lockSession(project, id) : undefined;
  try {
    const known = id ? loadSession(project.root, id) : undefined;
    // With both a global and a project install, each event comes twice.
    const earlier = known?.answeredBy;
    if (earlier && earlier.scope !== scope && Date.now() - earlier.at < SAME_EVENT_MS) return { isRecorded: true };
    const session = known ?? {
      ...newSession(project, harness.name, id),
      owed: harness.speaksAtStart ? undefined : 'clear',
    };
    observe(session, call);
    if (release && !known && !session.isSubagent) succeed(project, harness, session, event.origin === 'clear');
    adoptChoice(project, session);
    const result = await work(session);
    session.answeredBy = { scope, at: Date.now() };
    const isRecorded = !!release && saveSession(project.root, session);
    if (isRecorded) {
      if (!session.isSubagent) markRecent(project.root, id);
      if (session.owed || session.note) keepAwake(id);
      else sleepThroughPrompts(id);
    }
    return { result, isRecorded };
  } finally {
    release?.();
  }
}
