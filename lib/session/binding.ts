import type { Session, Stint } from './record.ts';

// The task that a session is on, and those that it was on before, so that its words can be told apart by their times.

const MAX_STINTS = 50;

const stintOf = ({ id, identity, since, isNew, chosenAt, isMove, isWorkedOn, isShown, isWritten }: Stint): Stint => ({
  id,
  identity,
  since,
  isNew,
  chosenAt,
  isMove,
  isWorkedOn,
  isShown,
  isWritten,
});

export const stintsOf = ({ task, left }: Session): Stint[] => (task ? [...(task.earlier ?? []), task] : (left ?? []));

const history = (session: Session): Stint[] => stintsOf(session).map(stintOf).slice(-MAX_STINTS);

/** Makes a task the session's own. The talk so far goes with it, but for what was said on another task. */
export function bindTask(session: Session, { id, identity, isNew, isShown, isWritten }: Stint, at = Date.now()): void {
  const { task: last, left } = session;
  const isSame = !!last && (identity && last.identity ? last.identity === identity : last.id === id);
  const turn: Partial<Session['task']> = isSame
    ? last
    : last
      ? // Talk after a finished task leads up to the next one.
        { ...(last.isOver ? { since: last.at, chosenAt: at } : { since: at }), isNew, earlier: history(session) }
      : { since: left?.at(-1)?.since, earlier: left?.slice(0, -1) };
  session.left = undefined;
  session.task = {
    id,
    identity: identity ?? (isSame ? last?.identity : undefined),
    at: Math.max(at, turn.since ?? 0),
    since: turn.since,
    isNew: turn.isNew,
    chosenAt: turn.chosenAt,
    isMove: turn.isMove,
    isWorkedOn: turn.isWorkedOn,
    isShown: isShown && (!isSame || last.isShown),
    isWritten: isSame ? (isWritten || isShown) && last.isWritten : isWritten && !!last && !last.isOver,
    earlier: turn.earlier,
  };
}

/** For a session that has gone to a folder which lacks its task. What it said before `at` stays with that task. */
export function leaveTask(session: Session, at: number): void {
  const stints = history(session);
  if (!stints.length) return;
  session.left = [...stints, { id: '', since: Math.max(at, session.task?.at ?? 0, stints.at(-1)?.since ?? 0) }];
  session.task = undefined;
}

/** For a session that carries on from another, with no copy of its transcript. */
export function inheritTask(session: Session, { task }: Session): void {
  if (!task) return;
  const { id, identity, isOver } = task;
  session.task ??= { id, identity, isShown: true, at: session.life.startedAt, isInherited: true, isOver };
}

/** A fork has a copy of its parent's transcript up to `forkedAt`, and so its changes of task. Its own come after them. */
export function inheritStints(fork: Session, parent: Session, forkedAt: number): void {
  const all = stintsOf(parent);
  const shared = all.filter(({ since = 0 }) => since < forkedAt).map(stintOf);
  const last = shared.at(-1);
  if (!last) return;
  const [own, ownAt] = [stintsOf(fork), fork.task?.at];
  const isCurrent = shared.length === all.length;
  const at = Math.min(forkedAt, fork.life.startedAt);
  const asThen = isCurrent ? parent.task : { ...last, at, earlier: shared.slice(0, -1) };
  [fork.task, fork.left] = last.id && asThen ? [{ ...asThen }, undefined] : [undefined, shared];
  for (const stint of own) {
    const since = stint.chosenAt ?? stint.since ?? fork.life.startedAt;
    if (stint.id) bindTask(fork, stint, since);
    else leaveTask(fork, since);
  }
  if (fork.task && ownAt) fork.task.at = ownAt;
}

export function markMove({ task }: Session, isWorkedOn: boolean): void {
  if (task) Object.assign(task, { isMove: true, isWorkedOn });
}

export function markTaskOver({ task }: Session): void {
  if (task) task.isOver = true;
}

export function releaseTask(session: Session): void {
  session.task = undefined;
}
