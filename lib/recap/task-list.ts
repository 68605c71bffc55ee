import { harnessNamed } from '../harness/index.ts';
import type { SessionContext } from '../session/context.ts';
import { lastActive, livenessOf } from '../session/life.ts';
import { type MirroredTask, mirrorList, unfinishedItems } from '../session/native-tasks.ts';
import { otherSessions } from '../session/recent.ts';
import type { Session } from '../session/record.ts';
import type { Task } from '../task/task.ts';
import type { Recap } from './recap.ts';

/** With no task the hooks sleep and copy no list, so it is read from the harness's own files or transcript. */
function withCurrentList(session: Session, recap: Recap, task: Task | undefined): Session {
  const copy = { ...session };
  const stored = harnessNamed(session.harness)?.taskList.stored?.(session.id);
  const written = recap.events.get(session)?.findLast((event) => event.kind === 'list');
  if (stored?.length) mirrorList(copy, task, stored, lastActive(session));
  else if (written && written.at > (session.list?.at ?? 0)) mirrorList(copy, task, written.tasks, written.at, true);
  return copy;
}

/**
 * What is unfinished in the harness's own task list: for the recap's sessions, and with a task also for the other
 * sessions of this harness that are over. A plain terminal belongs to no harness, and gets those of all.
 */
export function unfinishedListItems(
  { project, session }: SessionContext,
  recap: Recap | undefined,
  task: Task | undefined,
): MirroredTask[] {
  // The present list of a session that has moved on is for other work.
  const members = recap?.sessions.filter((member) => !recap.movedOn.has(member)).slice(-3) ?? [];
  const recapped = recap ? members.map((member) => withCurrentList(member, recap, task)) : [];
  const isOwnHarness = ({ harness }: Session): boolean => !session.harness || harness === session.harness;
  const others = task
    ? otherSessions(project, session.id).filter(
        (other) => other.list && isOwnHarness(other) && livenessOf(other) === 'over',
      )
    : [];
  const rest = [session, ...others].filter(({ id }) => !recapped.some((member) => member.id === id));
  return unfinishedItems([...recapped, ...rest], task);
}
