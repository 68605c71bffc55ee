import { existsSync, realpathSync } from 'node:fs';
import { takeLock } from '../files/lock.ts';
import type { Harness, HookEvent, Moment } from '../harness/harness.ts';
import { recordsFolder } from '../home/folders.ts';
import { ensureFolder, sessionKey } from '../home/records.ts';
import { projectFor } from '../project/project.ts';
import type { Project } from '../task/place.ts';
import { leaveTask, markMove } from './binding.ts';
import { replaceEarlier, suspectFork } from './chain.ts';
import { adoptChoice, forgetChoice, leaveTaskBehind, readChoice } from './choice.ts';
import { oweDigest } from './delivery.ts';
import { openGate } from './gate.ts';
import { isAnsweredByOther, markLaunchFolder, markPutBack, moveTo, noteAnswer, observe, reopen } from './life.ts';
import { markRecent } from './recent.ts';
import { loadSession, newSession, type Session, saveSession } from './record.ts';
import { adoptTakeUp } from './take-up.ts';
import { lastPromptAt } from './transcript.ts';
import {
  isPutBackIn,
  leavesTask,
  lookFrom,
  mayMoveTo,
  projectOfSession,
  type TaskCheck,
  wasInOtherWorktree,
  workBeganAt,
} from './whereabouts.ts';

interface Call {
  harness: Harness;
  moment: Moment;
  event: HookEvent;
  /** The install that made this call: global or project. */
  scope: string;
  hasOpenTask?: TaskCheck;
}

function lockSession(id: string): (() => void) | undefined {
  try {
    ensureFolder(`${recordsFolder()}/locks`);
    return takeLock(`${recordsFolder()}/locks`, sessionKey(id), 4500);
  } catch {
    return undefined;
  }
}

const existingFolder = (...paths: (string | undefined)[]): string =>
  realpathSync.native(paths.find((path) => path && existsSync(path)) ?? '.');

export interface Located {
  project: Project;
  session: Session;
  /** Another folder that the session may turn out to work in, by the end of the turn. */
  visited?: Project;
  /** A resume reports the launch folder, and the agent may yet re-enter the worktree that the session was in. */
  isPlaceUnsure?: boolean;
}

/** Moves a session to another folder, and marks from when its words belong there. */
function follow(session: Session, cwd: string, here: Project, isLaunch: boolean): void {
  if (!isLaunch) leaveTaskBehind(session);
  moveTo(session, cwd);
  const [before, workedFrom] = [session.task?.since, workBeganAt(session, here)];
  adoptChoice(here, session);
  if (session.task?.since !== before) markMove(session, !!workedFrom);
  // A choice that has lapsed is taken over from this turn on.
  const hasLaterChoice = (readChoice(here, session.id)?.at ?? 0) > (session.task?.at ?? Infinity);
  if (hasLaterChoice || leavesTask(session, here))
    leaveTask(session, (isLaunch ? undefined : (workedFrom ?? lastPromptAt(session))) ?? Date.now());
}

/** The session's record, or a new one, and the project that it works in. */
function locate({ harness, moment, event, hasOpenTask }: Call, id: string): Located & { isNew: boolean } {
  const shell = existingFolder(event.cwd);
  const startFolder = existingFolder(process.env[harness.hookVariables.startFolder ?? ''], shell);
  const atShell = projectFor(shell);
  const known = id ? loadSession(id, atShell.root) : undefined;
  const session = known ?? newSession(atShell, harness.name, id, startFolder);
  const isLaunch = moment === 'session-start' && event.origin !== 'compact';
  const isOwnFolder = !isLaunch && !event.inSubagent && session.life.workFolder === atShell.workFolder;
  const look = isOwnFolder ? lookFrom(session, atShell) : undefined;
  // An agent that edits by absolute paths can go back to its work, and leave its shell where it looked.
  const [cwd, here] = look?.isOver && moment !== 'tool' ? [look.home.workFolder, look.home] : [shell, atShell];
  // A resume puts the shell back where the agent was launched, which says nothing of the folder that the work is in.
  const isPutBack = isLaunch && isPutBackIn(session, here, hasOpenTask);
  if (isLaunch) moveTo(session, isPutBack ? session.life.workFolder : startFolder);
  if (isPutBack) markLaunchFolder(session, here.workFolder);
  const project = event.inSubagent
    ? projectFor(existingFolder(session.life.startFolder))
    : projectOfSession(session, cwd, here, moment === 'tool' || isPutBack ? 'mid-turn' : 'between turns');
  if (project === here) markPutBack(session, false);
  else if (isPutBack) {
    // In a worktree, an old choice would draw the session back at the end of its turn.
    if (wasInOtherWorktree(session, here)) forgetChoice(here, id);
    markPutBack(session, true);
  }
  if (project === here && known && known.life.workFolder !== here.workFolder) follow(session, cwd, here, isLaunch);
  const isVisit = !event.inSubagent && project !== here && mayMoveTo(session, project, here);
  const visited = isVisit ? here : project === atShell ? look?.home : undefined;
  return { project, session, isNew: !known, visited, isPlaceUnsure: isPutBack && project === here };
}

/** Lends a hook its session's record, under a lock, and stores what the hook changes. */
export async function withSession<Result>(
  call: Call,
  work: (located: Located) => Promise<Result>,
): Promise<{ result?: Result; isRecorded: boolean }> {
  const { harness, moment, event, scope } = call;
  const id = event.sessionId ?? '';
  const release = id ? lockSession(id) : undefined;
  try {
    const { isNew, ...located } = locate(call, id);
    const { project, session } = located;
    if (isAnsweredByOther(session, scope)) return { isRecorded: true };
    if (!event.inSubagent) observe(session, project, harness, event);
    // A hook that the agent does not wait for may outlive its session.
    if (moment !== 'tool') reopen(session, moment === 'session-start' && event.origin === 'resume');
    // The start of the session may not have been awaited, or may come after this hook.
    if (isNew && !harness.reachesModel.includes('session-start')) oweDigest(session, event.origin ?? 'startup');
    if (isNew && event.origin === 'resume') suspectFork(session);
    if (release && (isNew || event.origin === 'resume') && !session.life.isSubagent)
      replaceEarlier(project, harness, session, event.origin === 'clear');
    adoptChoice(project, session);
    adoptTakeUp(project, session);
    const result = await work(located);
    noteAnswer(session, scope);
    const isRecorded = !!release && saveSession(session);
    if (isRecorded) openGate(id);
    if (isRecorded && !session.life.isSubagent) markRecent(project, session);
    return { result, isRecorded };
  } finally {
    release?.();
  }
}
