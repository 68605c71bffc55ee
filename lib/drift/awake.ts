import type { Selection } from '../project/selection.ts';
import { terminalChoice } from '../session/choice.ts';
import { sessionSelection } from '../session/own-task.ts';
import type { Session } from '../session/record.ts';
import type { Project } from '../task/place.ts';
import { isOpen, type Task } from '../task/task.ts';
import { dormantSince } from './dormancy.ts';

/** Which task a session means, where a dormant task counts only if somebody has chosen it. */
export async function awakeSelection(project: Project, session: Session): Promise<Selection> {
  const selection = sessionSelection(project, session);
  const chosenId = (session.task ?? terminalChoice(project))?.id;
  if (selection.task && selection.task.id === chosenId) return selection;
  const dormant = new Map<string, number>();
  for (const task of selection.tasks.filter(isOpen)) {
    const since = await dormantSince(project, task);
    if (since) dormant.set(task.id, since);
  }
  const isAwake = (task: Task): boolean => isOpen(task) && !dormant.has(task.id);
  return dormant.size ? { ...sessionSelection(project, session, isAwake), dormant } : selection;
}
