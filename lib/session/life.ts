import { existsSync } from 'node:fs';
import { MINUTE } from '../base/dates.ts';
import { argumentsOf, identify, isRunning } from '../base/process.ts';
import { modifiedAt } from '../files/read.ts';
import { checkoutId, statsOf } from '../git/worktree.ts';
import type { Harness, HookEvent } from '../harness/harness.ts';
import { harnessNamed } from '../harness/index.ts';
import type { Project } from '../task/place.ts';
import { forgetEnd, reportedEnd } from './gate.ts';
import type { Session } from './record.ts';
import { isMidTurn, latestOf } from './transcript.ts';

// Where and when a session runs, and whether it still does.

const SAME_EVENT_MS = 5000;
const FOLDERS_KEPT = 8;

function isScripted(session: Session, { hookVariables: { attended }, scriptedFlag }: Harness): boolean {
  if (attended) return process.env[attended] === '0';
  if (scriptedFlag && session.life.process)
    return argumentsOf(session.life.process).some((word) => scriptedFlag.test(word));
  return latestOf(session, 'work', 4).some(({ kind }) => kind === 'scripted');
}

/** Notes what any hook shows: that the session runs, and in which process and project. */
export function observe(session: Session, project: Project, harness: Harness, event: HookEvent): void {
  const { life } = session;
  const pid = Number(process.env[harness.hookVariables.pid ?? ''] || process.env.CARRYOVER_PARENT);
  life.process = pid > 1 ? identify(pid) : undefined;
  if (life.workFolder !== project.workFolder)
    life.earlierFolders = [...new Set([life.workFolder, ...(life.earlierFolders ?? [])])].slice(0, FOLDERS_KEPT);
  life.workFolder = project.workFolder;
  life.transcript = event.transcript ?? life.transcript;
  life.hadTranscript ||= !!life.transcript && existsSync(life.transcript);
  life.checkout = project.worktree && checkoutId(project.worktree);
  const stats = statsOf(project.workFolder);
  life.folder = stats && { inode: stats.ino, bornAt: stats.birthtimeMs };
  life.isScripted ??= isScripted(session, harness);
  life.isSubagent ||= event.isSubagentSession;
}

/** A session that had ended is at work again. What changed meanwhile is for the digest to report, not for a reminder. */
export function reopen(session: Session, isResume: boolean): void {
  session.life.endedAt = undefined;
  forgetEnd(session.id);
  if (isResume) session.life.startedAt = Date.now();
}

export function moveTo(session: Session, folder: string): void {
  session.life.startFolder = folder;
}

export function markLaunchFolder(session: Session, folder: string): void {
  session.life.launchFolder = folder;
}

export function markPutBack(session: Session, isPutBack: boolean): void {
  session.life.isPutBack = isPutBack || undefined;
}

export function markVisitor({ life }: Session, { life: { launchFolder, workFolder } }: Session): void {
  Object.assign(life, { isVisitor: true, launchFolder: launchFolder ?? workFolder });
}

export function end(session: Session): undefined {
  session.life.endedAt ??= Date.now();
}

export function markSubagent(session: Session): void {
  session.life.isSubagent = true;
}

/** With both a global and a project install, each event comes twice. */
export const isAnsweredByOther = ({ life: { answeredBy } }: Session, scope: string): boolean =>
  !!answeredBy && answeredBy.scope !== scope && Date.now() - answeredBy.at < SAME_EVENT_MS;

export function noteAnswer(session: Session, scope: string): void {
  session.life.answeredBy = { scope, at: Date.now() };
}

export const lastActive = ({ life }: Session): number =>
  Math.max(life.startedAt, life.transcript ? modifiedAt(life.transcript) : 0);

export const endedAt = (session: Session): number => session.life.endedAt ?? reportedEnd(session.id);

/** `unknown` where its process cannot be seen from here, or serves every terminal. */
export function livenessOf(session: Session): 'over' | 'open' | 'unknown' {
  if (endedAt(session)) return 'over';
  const runs = session.life.process && isRunning(session.life.process);
  if (runs === false) return 'over';
  if (!runs) return 'unknown';
  if (harnessNamed(session.harness)?.processServes !== 'all') return 'open';
  return Date.now() - lastActive(session) < MINUTE && isMidTurn(session) ? 'open' : 'unknown';
}
