import { fitParts } from '../digest/budget.ts';
import { fenced, PROVENANCE } from '../digest/frame.ts';
import { nativePart, unsavedPart } from '../digest/session-parts.ts';
import { harnessNamed } from '../harness/index.ts';
import { ownTask } from '../session/context.ts';
import { keepAwake } from '../session/gate.ts';
import { unfinishedNativeTasks } from '../session/native-tasks.ts';
import { otherSessions } from '../session/recent.ts';
import type { Session } from '../session/record.ts';
import { isOver } from '../session/succession.ts';
import { findUnsavedWork } from '../session/unsaved.ts';
import type { Answer, HookContext } from './hook.ts';

// A harness may say only later that a session was cleared or quit. Until then it looks live, and a digest leaves it out.

const BUDGET = 1500;

const endsLateBy = ({ harness }: Session): number => harnessNamed(harness)?.endReportedWithinMs ?? 0;

/** Notes the sessions that a digest had to pass over, and that may in fact have ended. */
export function awaitEndings({ project, session }: HookContext): void {
  const ids = otherSessions(project.root, session.id)
    .filter((other) => endsLateBy(other) && !isOver(other))
    .map(({ id }) => id);
  session.awaited = ids.length ? { at: Date.now(), ids } : undefined;
}

/** For a session that is ending. */
export function wakeThoseWaiting({ project, session }: HookContext): void {
  if (!endsLateBy(session)) return;
  for (const other of otherSessions(project.root, session.id))
    if (other.awaited?.ids.includes(session.id)) keepAwake(other.id);
}

/** What the digest would have held, had it been known then that those sessions were over. */
export function takeLateWork(hook: HookContext): Answer | undefined {
  const { project, session, config } = hook;
  const { awaited } = session;
  if (!awaited) return undefined;
  const ended = otherSessions(project.root, session.id).filter(
    ({ id, endedAt }) => endedAt && awaited.ids.includes(id),
  );
  awaited.ids = awaited.ids.filter((id) => !ended.some((other) => other.id === id));
  if (!awaited.ids.length) session.awaited = undefined;
  // One that ended later than that was really open in another terminal.
  const wasOver = (other: Session): boolean =>
    ended.includes(other) && (other.endedAt as number) < awaited.at + endsLateBy(other);
  const task = ended.some(wasOver) ? ownTask(hook) : undefined;
  if (!task) return undefined;
  const unsaved = config.unsavedWork ? findUnsavedWork(hook, task, wasOver) : undefined;
  const listed = unfinishedNativeTasks(hook, task).filter((item) => wasOver(item.session));
  const lines = fitParts([unsavedPart(unsaved), nativePart(listed)], BUDGET);
  const header = 'carryover: the session before this one left work that is not in the task notes.';
  return lines.length ? { toModel: `${header} ${PROVENANCE}\n${fenced(lines)}`, forTheRecord: header } : undefined;
}
