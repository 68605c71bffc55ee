import { awakeSelection } from '../drift/awake.ts';
import { keepSpare } from '../formats/mrs/spare/keep.ts';
import type { Selection } from '../project/selection.ts';
import { followFork } from '../session/chain.ts';
import { keepTask } from '../session/own-task.ts';
import { isOpen, type Task } from '../task/task.ts';
import type { HookContext } from './hook.ts';

export async function selectionOf({ project, session, moment }: HookContext): Promise<Selection> {
  followFork(project, session);
  const selection = await awakeSelection(project, session);
  for (const task of selection.tasks) keepSpare(task, moment !== 'tool');
  return selection;
}

/** The open task that the session works on, if that is certain. */
export async function ownTask(hook: HookContext): Promise<Task | undefined> {
  const { task, tasks } = await selectionOf(hook);
  if (!task || !isOpen(task)) return undefined;
  if (tasks.length === 1) keepTask(hook.session, task);
  return task;
}

/** Whether the session is to be reminded of unsaved work on this task. */
export const isWatched = ({ config, session }: HookContext, task: Task | undefined): task is Task =>
  !!task && task.status !== 'paused' && config.drift !== 'off' && !session.life.isSubagent;
