import { basename } from 'node:path';
import { isSameProcess } from '../base/process.ts';
import { stemsOf } from '../formats/cues.ts';
import type { Session } from '../session/record.ts';
import { openTodos, type Task } from '../task/task.ts';
import { onlySaysGoOn } from './go-on.ts';
import type { Recap } from './recap.ts';

// A session gets the only open task whatever it was opened for, so being on a task does not show that it worked on it.

const MOST_COMPARED = 20;

/**
 * Whether a recap holds a session of another terminal that neither chose the task, nor was told to go on, nor used a
 * word of its goal or steps.
 */
export function hasUntiedWords({ events }: Recap, task: Task, reader: Session): boolean {
  const stemsOfTask = (): string[] =>
    [task.goal, task.next, ...openTodos(task).slice(0, MOST_COMPARED)].flatMap((fact) => stemsOf(fact?.text ?? ''));
  return [...events].some(([{ id, task: stint, chain, life }, all]) => {
    const isOwn = id === reader.id || isSameProcess(life.process, reader.life.process);
    if (!stint || !(stint.isWritten || (stint.isShown && !isOwn && !chain.askedAt))) return false;
    const since = all.filter(({ at }) => at > (stint.since ?? 0));
    const said = since.flatMap((event) => (event.kind === 'said' ? event.text : []));
    if (!said.length || said.some(onlySaysGoOn)) return false;
    const edited = since.flatMap((event) => (event.kind === 'edit' ? basename(event.path) : []));
    const known = new Set(stemsOfTask());
    const texts = [...said.slice(-MOST_COMPARED), ...edited.slice(-MOST_COMPARED)];
    return !texts.some((text) => stemsOf(text).some((stem) => known.has(stem)));
  });
}
