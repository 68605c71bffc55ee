import { archivedTasks } from '../formats/archived.ts';
import { hasMovedTo } from '../formats/mrs/identity.ts';
import { identityIn } from '../formats/mrs/layout.ts';
import { readTask } from '../formats/read-task.ts';
import { allTasks, type Selection, selectTask } from '../project/selection.ts';
import type { Project, TaskRef } from '../task/place.ts';
import { identityOf, isOpen, type Task } from '../task/task.ts';
import { bindTask, markTaskOver, releaseTask, stintsOf } from './binding.ts';
import { adoptChoice, terminalChoice } from './choice.ts';
import { lastActive, livenessOf } from './life.ts';
import { otherSessions } from './recent.ts';
import type { Session, Stint } from './record.ts';

/** The project's other sessions, with the tasks that their next hooks would find them on. */
function othersWithChoices(project: Project, session: Session): Session[] {
  const others = otherSessions(project, session.id);
  for (const other of others) adoptChoice(project, other);
  return others;
}

/** Whether an open session in another terminal has chosen or written the task at this path. */
const isAnothersWork = (project: Project, session: Session, id: string): boolean =>
  project.refs.some((ref) => ref.id === id) &&
  othersWithChoices(project, session).some(
    (other) => other.task?.id === id && !other.task.isShown && livenessOf(other) === 'open',
  );

const RECENTLY_ARCHIVED = 10;

/** Where a stint's task is now, if it was archived lately. */
export const archivedPlace = ({ root }: Project, { identity }: Stint): TaskRef | undefined =>
  archivedTasks(root, RECENTLY_ARCHIVED).find(({ folder }) => !!identity && identityIn(folder) === identity);

/** No hook may have seen a task finished before it was archived. One that `init --force` displaced is still open. */
function isFinished(project: Project, stint: NonNullable<Session['task']>): boolean {
  if (stint.isOver) return true;
  const live = taskOfStint(project, stint);
  const archived = live ? undefined : archivedPlace(project, stint);
  const task = live ?? (archived && readTask(archived));
  return !!task && !isOpen(task);
}

/** When another session last chose this task or wrote to it. */
const lastChosen = (project: Project, session: Session, task: Task): number =>
  Math.max(
    0,
    ...othersWithChoices(project, session).map((other) =>
      other.task && !other.task.isShown && isOnTask(other, task) ? other.task.at : 0,
    ),
  );

/** Until a fork's parent is known, a task is no safe guess if any session that it may be from had another in hand. */
const mayBeForkOfOther = (project: Project, session: Session, task: Task): boolean =>
  !!session.chain.mayBeFork &&
  !session.task &&
  othersWithChoices(project, session).some(
    (other) =>
      other.harness === session.harness && other.task && !isOnTask(other, task) && !isFinished(project, other.task),
  );

/**
 * Which task a session means: its own, else the one chosen in a terminal, else what the project leaves no doubt about.
 * A session whose own task is finished or gone is not thereby working on another. A fork is free of a finished one. So is
 * a cleared session, and of one that is gone too, unless another terminal is at work in its place.
 */
export function sessionSelection(project: Project, session: Session, isEligible?: (task: Task) => boolean): Selection {
  const isOwn = !!session.task && !session.task.isInherited;
  const claim = session.task ?? terminalChoice(project);
  const options = { isEligible, lastChosen: (task: Task): number => lastChosen(project, session, task) };
  const selection = selectTask(project, claim?.id, { ...options, identity: claim?.identity });
  if (selection.task && mayBeForkOfOther(project, session, selection.task))
    return { tasks: allTasks(project), isLost: true };
  if (!claim || (selection.task && isOpen(selection.task))) return selection;
  if (isOwn && selection.task) markTaskOver(session);
  // A task that was finished before the session was resumed does not hide an open one.
  if (isOwn && (session.task?.at ?? 0) >= session.life.startedAt) return selection;
  if (selection.isLost && session.task) {
    if (isOwn && !session.chain.forkedFrom) return selection;
    if (!isFinished(project, session.task) && (isOwn || isAnothersWork(project, session, claim.id))) return selection;
  }
  if (!isOwn) releaseTask(session);
  else markTaskOver(session);
  return selectTask(project, undefined, options);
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

export function hasOpenTask(project: Project, session: Session): boolean {
  const task = taskOfStint(project, session.task);
  return !!task && isOpen(task);
}

export const isOnTask = ({ task: own }: Session, task: Task): boolean => !!own && isStintOn(own, task);

/** When a session was last at work on this task, or 0 if it never was. */
export function lastOnTask(session: Session, task: Task): number {
  const stints = stintsOf(session);
  const last = stints.findLastIndex((stint) => isStintOn(stint, task));
  return last < 0 ? 0 : (stints[last + 1]?.since ?? lastActive(session));
}
