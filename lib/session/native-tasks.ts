import { DAY } from '../base/dates.ts';
import { comparable } from '../base/plain.ts';
import { MEGABYTE } from '../harness/read-transcript.ts';
import type { NativeTask } from '../harness/transcript.ts';
import { safeClip } from '../secrets/redact.ts';
import { identityOf, type Task } from '../task/task.ts';
import type { ListedTask, Session } from './record.ts';
import { maskedTask, maskerFor } from './told-secrets.ts';
import { latestOf, transcriptOf } from './transcript.ts';

export interface MirroredTask extends ListedTask {
  /** The titles of the unfinished tasks that it waits for. */
  waitsFor: string[];
  session: Session;
}

export const RESTORED_FOR_MS = 7 * DAY;

export const ownerKey = (task: Task): string => `${task.id}#${identityOf(task)}`;

/** Most updates change only a status, and need no look at the transcript. */
function withoutToldSecrets(session: Session, tasks: NativeTask[]): NativeTask[] {
  const known = new Set(session.list?.items.flatMap(({ title, description }) => [title, description]));
  if (tasks.every(({ title, description }) => known.has(title) && known.has(description))) return tasks;
  const { events: talk } = transcriptOf(session, { effort: 16 * MEGABYTE, workRows: 0 });
  const mask = maskerFor([...talk, ...latestOf(session, 'work', 20).reverse()]);
  return mask ? tasks.map((task) => maskedTask(task, mask)) : tasks;
}

export function mirrorList(
  session: Session,
  task: Task | undefined,
  tasks: NativeTask[],
  at = Date.now(),
  isMasked = false,
): void {
  const owners = new Map(session.list?.items.map(({ title, owner }) => [title, owner]));
  const items = (isMasked ? tasks : withoutToldSecrets(session, tasks)).slice(-200).map((item) => {
    const title = safeClip(item.title, 500);
    const description = item.description && safeClip(item.description, 4000);
    return { ...item, title, description, owner: owners.get(title) ?? (task && ownerKey(task)) };
  });
  session.list = { at, items };
}

/** Items planned before the session had chosen a task belong to the one that it then chose. */
export function adoptList({ list }: Session, task: Task): void {
  for (const item of list?.items ?? []) item.owner ??= ownerKey(task);
}

const rank = ({ status, waitsFor }: MirroredTask): number =>
  status === 'in_progress' ? 0 : status === 'completed' ? 3 : waitsFor.length ? 2 : 1;

/** The newest word on each title: in progress first, then unblocked, blocked and finished. */
export function mergeLists(sessions: Session[], task?: Task): MirroredTask[] {
  const owner = task && ownerKey(task);
  const byTitle = new Map<string, MirroredTask>();
  for (const session of sessions.toSorted((a, b) => (b.list?.at ?? 0) - (a.list?.at ?? 0))) {
    const items = (session.list?.items ?? []).filter((item) => !owner || item.owner === owner);
    for (const item of items) {
      const waitsFor = items.filter(({ id }) => item.blockedBy.includes(id)).map(({ title }) => title);
      if (!byTitle.has(comparable(item.title))) byTitle.set(comparable(item.title), { ...item, waitsFor, session });
    }
  }
  const isUnfinished = (title: string): boolean => byTitle.get(comparable(title))?.status !== 'completed';
  return [...byTitle.values()]
    .map((item) => ({ ...item, waitsFor: item.waitsFor.filter(isUnfinished) }))
    .sort((a, b) => rank(a) - rank(b));
}

/** The unfinished items of these sessions' recent lists. What the task's own files list, open or done, is theirs to say. */
export function unfinishedItems(sessions: Session[], task: Task | undefined): MirroredTask[] {
  const merged = mergeLists(
    sessions.filter(({ list }) => list && Date.now() - list.at < RESTORED_FOR_MS),
    task,
  );
  if (!merged.length) return [];
  const states = new Map(task?.todos.map(({ text, state }) => [comparable(text), state]));
  return merged
    .filter(({ status, title }) => status !== 'completed' && !states.has(comparable(title)))
    .map((item) => ({ ...item, waitsFor: item.waitsFor.filter((title) => states.get(comparable(title)) !== 'done') }))
    .sort((a, b) => rank(a) - rank(b));
}
