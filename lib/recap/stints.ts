import { basename } from 'node:path';
import type { TranscriptEvent } from '../harness/transcript.ts';
import { isStintOn, stintsOf } from '../session/own-task.ts';
import type { Session, Stint } from '../session/record.ts';
import type { Task } from '../task/task.ts';

// Which of a session's events were for a task. What is said while on a task stays with it, whatever comes after.

/** The prompt that asked for a change of task belongs to the new one. */
function startOf({ since, id, isNew }: Stint, events: TranscriptEvent[]): number {
  if (!since) return 0;
  const prompt = events.findLast((event) => event.kind === 'said' && event.aside === undefined && event.at <= since);
  const isAboutIt =
    prompt?.kind === 'said' && (isNew || prompt.text.toLowerCase().includes(basename(id).toLowerCase()));
  const hasEditedSince =
    prompt && events.some(({ kind, at }) => (kind === 'edit' || kind === 'turn-end') && at > prompt.at && at < since);
  return isAboutIt && !hasEditedSince ? prompt.at : since;
}

/**
 * Tells by its time whether an event of a session was for `task`, or with no task, for the work that it did last. Talk
 * that the session had no task for counts from `looseFrom`.
 */
export function timesFor(
  session: Session,
  events: TranscriptEvent[],
  task: Task | undefined,
  looseFrom: number,
): (at: number) => boolean {
  const own = session.task;
  if (!own || !task) {
    const from = Math.max(looseFrom, own ? startOf(own, events) : 0);
    return (at) => at >= from;
  }
  const stints = stintsOf(session).map((stint) => ({ from: startOf(stint, events), isOn: isStintOn(stint, task) }));
  const finishedAt = own.isOver && !stints.at(-1)?.isOn ? own.at : Infinity;
  return (at) => (at >= finishedAt ? at >= looseFrom : !!stints.findLast(({ from }) => from <= at)?.isOn);
}

/** The `looseFrom` of the sessions that this one continues: their talk goes with the task that it began on. */
export function looseBefore(session: Session, task: Task | undefined, looseFrom: number): number {
  const [first] = stintsOf(session);
  if (!first) return looseFrom;
  if (!task) return session.task?.since ?? looseFrom;
  return isStintOn(first, task) ? (first.since ?? 0) : Infinity;
}
