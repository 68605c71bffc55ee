import type { NativeTask } from '../harness/harness.ts';
import type { Setting } from '../hook/hook.ts';
import type { Task } from '../task.ts';
import { DAY } from '../text/dates.ts';
import { clip, comparable } from '../text/plain.ts';
import { safeLine } from '../text/redact.ts';
import type { Session } from './record.ts';
import { predecessors } from './succession.ts';

export interface MirroredTask extends NativeTask {
  /** The titles of the unfinished tasks that it waits for. */
  waitsFor: string[];
  session: Session;
}

export const RESTORED_FOR_MS = 7 * DAY;

export function mirrorList(session: Session, taskId: string | undefined, tasks: NativeTask[]): void {
  const items = tasks.slice(-200).map((task) => ({
    ...task,
    title: clip(safeLine(task.title), 500),
    description: task.description && clip(safeLine(task.description), 4000),
  }));
  session.list = { task: taskId, at: Date.now(), items };
}

const rank = ({ status, waitsFor }: MirroredTask): number =>
  status === 'in_progress' ? 0 : status === 'completed' ? 3 : waitsFor.length ? 2 : 1;

/** The newest word on each title: in progress first, then unblocked, blocked and finished. */
export function mergeLists(sessions: Session[]): MirroredTask[] {
  const byTitle = new Map<string, MirroredTask>();
  for (const session of sessions.toSorted((a, b) => (b.list?.at ?? 0) - (a.list?.at ?? 0))) {
    const items = session.list?.items ?? [];
    for (const item of items) {
      const waitsFor = items.filter(({ id }) => item.blockedBy.includes(id)).map(({ title }) => title);
      if (!byTitle.has(comparable(item.title))) byTitle.set(comparable(item.title), { ...item, waitsFor, session });
    }
  }
  const isUnfinished = (title: string): boolean => byTitle.get(comparable(title))?.status !== 'completed';
  return [...byTitle.values()]
    .map((task) => ({ ...task, waitsFor: task.waitsFor.filter(isUnfinished) }))
    .sort((a, b) => rank(a) - rank(b));
}

/** Unfinished items of this task's recent lists. What the task's own files list, open or done, is theirs to say. */
export function unfinishedNativeTasks({ project, session }: Setting, task: Task): MirroredTask[] {
  const isCurrent = ({ list }: Session): boolean => list?.task === task.id && Date.now() - list.at < RESTORED_FOR_MS;
  const merged = mergeLists([...[session].filter(isCurrent), ...predecessors(project, session, task.id, isCurrent)]);
  if (!merged.length) return [];
  const states = new Map(task.todos.map(({ text, state }) => [comparable(text), state]));
  return merged
    .filter(({ status, title }) => status !== 'completed' && !states.has(comparable(title)))
    .map((item) => ({ ...item, waitsFor: item.waitsFor.filter((title) => states.get(comparable(title)) !== 'done') }))
    .sort((a, b) => rank(a) - rank(b));
}
