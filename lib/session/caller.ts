import { existsSync } from 'node:fs';
import { pathWithin } from '../files/read.ts';
import { projectAt, projectFor } from '../project/project.ts';
import type { Selection } from '../project/selection.ts';
import type { Project } from '../task/place.ts';
import { isOpen, type Task } from '../task/task.ts';
import { followFork } from './chain.ts';
import { adoptChoice, callingSession, readChoice } from './choice.ts';
import { markVisitor } from './life.ts';
import { sessionSelection, taskOfStint } from './own-task.ts';
import { newSession, type Session } from './record.ts';
import { adoptTakeUp } from './take-up.ts';
import { lookFrom, projectOfSession, worksElsewhere } from './whereabouts.ts';

// What a command means by "this project" and "this task": the same as the hooks of the session whose shell runs it.

/** An agent that has only stepped into a folder below its project still means that project. */
export function callerProject(cwd = process.cwd()): Project {
  const here = projectFor(cwd);
  const record = callingSession(here)?.record;
  const own = record && projectOfSession(record, cwd, here, 'command');
  if (!own || own === here) return here;
  const isBelow = pathWithin(own.workFolder, here.workFolder) !== undefined;
  return isBelow && (own.refs.length || !here.refs.length) ? own : here;
}

/** A session's record with its latest choice of task, and the project that the record is of. */
function withProject(here: Project, record: Session | undefined): { record: Session; own: Project } | undefined {
  if (!record) return undefined;
  const { workFolder } = record.life;
  const own =
    workFolder === here.workFolder ? here : existsSync(workFolder) ? projectFor(workFolder) : projectAt(workFolder);
  adoptChoice(own, record);
  return { record, own };
}

/** The calling session as its next hook would find it. In a plain terminal, a new one with no id. */
export function callerSession(project: Project): Session {
  const caller = callingSession(project);
  const { record, own } = withProject(project, caller?.record) ?? {};
  // Another worktree, or the project under a new name, may hold the very same task.
  const isHere = record && (own === project || taskOfStint(project, record.task));
  const session = isHere ? record : newSession(project, caller?.harness.name ?? '', caller?.id ?? '');
  if (record && !isHere) markVisitor(session, record);
  if (caller) adoptChoice(project, session, true);
  if (caller) adoptTakeUp(project, session);
  followFork(project, session);
  return session;
}

export interface LeftBehind {
  project: Project;
  /** Nothing if it has gone from there. */
  task?: Task;
  /** The session chose it, and it is unfinished. */
  isInHand?: boolean;
  /** Only a resume has put its shell here, where it has no task to come back to. */
  isPutBack?: boolean;
}

/** The task that the calling session has in another folder, if only its shell is `here`. */
export function taskLeftBehind(here: Project): LeftBehind | undefined {
  const { record, own = here } = withProject(here, callingSession(here)?.record) ?? {};
  const stint = record?.task;
  if (!stint) return undefined;
  const look = own === here ? lookFrom(record, here) : undefined;
  if (look?.isOver) return { project: look.home, task: taskOfStint(look.home, readChoice(look.home, record.id)) };
  if (own === here || taskOfStint(here, stint)) return undefined;
  const task = taskOfStint(own, stint);
  const isUnfinished = !!task && isOpen(task);
  // A session that chose a task here earlier may be coming back to it.
  const choice = readChoice(here, record.id);
  if (choice && (choice.at > stint.at || !isUnfinished || !worksElsewhere(record, here, own))) return undefined;
  const isPutBack = !choice && !!record.life.isPutBack && record.life.launchFolder === here.workFolder;
  return { project: own, task, isInHand: isUnfinished && !stint.isShown, isPutBack };
}

export const callerSelection = (project: Project): Selection => sessionSelection(project, callerSession(project));
