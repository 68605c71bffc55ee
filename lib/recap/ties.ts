import { stemsOf } from '../formats/cues.ts';
import type { Session } from '../session/record.ts';
import { openTodos, type Task } from '../task/task.ts';
import { onlySaysGoOn } from './go-on.ts';
import type { Recap } from './recap.ts';

// A session gets the only open task whatever it was opened for, so being on a task does not show that it worked on it.

const MOST_COMPARED = 20;

/** Whether some session of a recap neither chose the task, nor was told to go on, nor used a word of its goal or steps. */
export function hasUntiedWords({ events }: Recap, task: Task, reader: Session): boolean {
  const stemsOfTask = (): string[] =>
    [task.goal, task.next, ...openTodos(task).slice(0, MOST_COMPARED)].flatMap((fact) => stemsOf(fact?.text ?? ''));
  return [...events].some(([{ id, task: stint, chain }, own]) => {
    if (id === reader.id || !(stint?.isShown || stint?.isWritten) || (stint.isShown && chain.askedAt)) return false;
    const said = own.flatMap((event) => (event.kind === 'said' && event.at > (stint.since ?? 0) ? event.text : []));
    if (!said.length || said.some(onlySaysGoOn)) return false;
    const known = new Set(stemsOfTask());
    return !said.slice(-MOST_COMPARED).some((text) => stemsOf(text).some((stem) => known.has(stem)));
  });
}
