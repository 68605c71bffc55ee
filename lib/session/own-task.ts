import { hasMovedTo } from '../formats/mrs/identity.ts';
import { readTask } from '../formats/read-task.ts';
import { allTasks, type Selection, selectTask } from '../project/selection.ts';
import type { Project } from '../task/place.ts';
import { identityOf, isOpen, type Task } from '../task/task.ts';
import { adoptChoice, bindTask, markTaskOver, releaseTask, terminalChoice } from './choice.ts';
import { lastActive, livenessOf } from './life.ts';
import { otherSessions } from './recent.ts';
import type { Session, Stint } from './record.ts';

/** Whether an open session in another terminal has chosen or written the task at this path. */
const isAnothersWork = (project: Project, session: Session, id: string): boolean =>
  project.refs.some((ref) => ref.id === id) &&
  otherSessions(project, session.id).some((other) => {
    adoptChoice(project, other);
    return other.task?.id === id && !other.task.isShown && livenessOf(other) === 'open';
  });

/** Until a fork's parent is known, a task is no safe guess if any session that it may be from was on another. */
const mayBeForkOfOther = (project: Project, session: Session, task: Task): boolean =>
  !!session.chain.mayBeFork &&
  !session.task &&
  otherSessions(project, session.id).some((other) => {
    adoptChoice(project, other);
    return other.harness === session.harness && other.task && !other.task.isOver && !isOnTask(other, task);
  });

/**
 * Which task a session means: its own, else the one chosen in a terminal, else what the project leaves no doubt about.
 * A session whose own task is finished or gone is not thereby working on another, unless it only came with a clear,
 * and no other terminal is at work in its place.
 */
export function sessionSelection(project: Project, session: Session, isEligible?: (task: Task) => boolean): Selection {
  const isOwn = !!session.task && !session.task.isInherited;
  const claim = session.task ?? terminalChoice(project);
  const selection = selectTask(project, claim?.id, { identity: claim?.identity, isEligible });
  if (selection.task && mayBeForkOfOther(project, session, selection.task))
    return { tasks: allTasks(project), isLost: true };
  if (!claim || (selection.task && isOpen(selection.task))) return selection;
  if (isOwn && selection.task) markTaskOver(session);
  // A task that was finished before the session was resumed does not hide an open one.
  if (isOwn && (!selection.task || (session.task?.at ?? 0) >= session.life.startedAt)) return selection;
  const isUnfinished = session.task && !session.task.isOver;
  if (isUnfinished && selection.isLost && isAnothersWork(project, session, claim.id)) return selection;
  if (!isOwn) releaseTask(session);
  return selectTask(project, undefined, { isEligible });
}

/** Binds the session to a task that it has been shown. That is no choice of its own, so an earlier one keeps its time. */
export function keepTask(session: Session, task: Task): void {
  const at = session.task && isOnTask(session, task) ? session.task.at : Date.now();
  bindTask(session, { id: task.id, identity: identityOf(task), isShown: true }, at);
}

/** Whether a stint was on this very task, and not on another that had its path. */
export const isStintOn = ({ id, identity }: Stint, task: Task): boolean =>
  id === task.id ? (identity ?? identityOf(task)) === identityOf(task) : hasMovedTo(task, identity);

/** The task of a stint, if this project has it. */
export function taskOfStint({ refs }: Project, stint: Stint | undefined): Task | undefined {
  const ref = refs.find(({ id }) => id === stint?.id);
  const task = ref && readTask(ref);
  return task && stint && isStintOn(stint, task) ? task : undefined;
}

export const isOnTask = ({ task: own }: Session, task: Task): boolean => !!own && isStintOn(own, task);

export const stintsOf = ({ task }: Session): Stint[] => (task ? [...(task.earlier ?? []), task] : []);

/** When a session was last at work on this task, or 0 if it never was. */
export function lastOnTask(session: Session, task: Task): number {
  const stints = stintsOf(session);
  const last = stints.findLastIndex((stint) => isStintOn(stint, task));
  return last < 0 ? 0 : (stints[last + 1]?.since ?? lastActive(session));
}
