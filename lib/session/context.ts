import type { Config } from '../home/config.ts';
import { type Selection, selectTask } from '../project/selection.ts';
import type { Project } from '../task/place.ts';
import { isOpen, type Task } from '../task/task.ts';
import { terminalChoice } from './choice.ts';
import { bindTask, type Session } from './record.ts';

/** Where a text for the model is being made: in a hook, or in a command that shows the same. */
export interface SessionContext {
  project: Project;
  config: Config;
  session: Session;
  /** What the agent types to run carryover. */
  command(): string;
  /** Notes a fault for `doctor`, and carries on. */
  report(fault: string): void;
}

export function sessionSelection({ project, session }: SessionContext): Selection {
  const selection = selectTask(project, session.task?.id ?? terminalChoice(project));
  // A task that was finished before this session began does not hide an open one.
  const isOver =
    selection.task && !isOpen(selection.task) && (!session.task || selection.task.savedAt < session.startedAt);
  return isOver ? selectTask(project, undefined) : selection;
}

/** The open task that the session works on, if that is certain. */
export function ownTask(context: SessionContext): Task | undefined {
  const { task, tasks } = sessionSelection(context);
  if (!task || !isOpen(task)) return undefined;
  if (!context.session.task && tasks.length === 1) bindTask(context.session, task.id);
  return task;
}
