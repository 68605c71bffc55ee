import { basename, resolve } from 'node:path';
import { pathWithin } from '../files/read.ts';
import { isPrompt, type TranscriptEvent } from '../harness/transcript.ts';
import { stintsOf } from '../session/binding.ts';
import { isStintOn } from '../session/own-task.ts';
import type { Session, Stint } from '../session/record.ts';
import type { Task } from '../task/task.ts';
import { onlySaysGoOn } from './go-on.ts';

// Which of a session's events were for a task. What is said while on a task stays with it, whatever comes after.

const promptBefore = (events: TranscriptEvent[], time: number): TranscriptEvent | undefined =>
  events.findLast((event) => isPrompt(event) && event.at <= time);

/** The prompt that asked for a change of task belongs to the new one. */
function startOf(stints: Stint[], index: number, events: TranscriptEvent[]): number {
  const [before, stint, after] = [stints[index - 1], stints[index] as Stint, stints[index + 1]];
  const { id, since = 0, chosenAt = since, isNew, isMove, isWorkedOn, isWritten } = stint;
  const prompt = id && since ? promptBefore(events, chosenAt) : undefined;
  if (!prompt || prompt.at > since) return since;
  // One turn has finished a task and started this one, and only this one will be read.
  if (isNew && stint.chosenAt) return prompt.at;
  // An agent that ends its turn on a task that it fetched has been asked for that one, if it went to another folder for
  // it, or had only just been shown the first.
  const hasStayed = !after || events.some(({ kind, at }) => kind === 'said' && at > since && at < (after.since ?? 0));
  if (isWorkedOn && hasStayed) return prompt.at;
  const isCorrection = before?.isShown && prompt === events.find(({ kind }) => kind === 'said');
  const wasSentThere = (isMove || isCorrection) && !isWritten && hasStayed;
  const isAboutIt =
    prompt.kind === 'said' && (isNew || wasSentThere || prompt.text.toLowerCase().includes(basename(id).toLowerCase()));
  const hasEditedSince = events.some(
    ({ kind, at }) => (kind === 'edit' || kind === 'turn-end') && at > prompt.at && at < since,
  );
  return isAboutIt && !hasEditedSince ? prompt.at : since;
}

/** A session's stints on one task. After one ends, the work may go on until `doubtTo`, while it only writes to others. */
function spansOn(
  session: Session,
  events: TranscriptEvent[],
  task: Task,
): { stint: Stint; from: number; to: number; doubtTo: number }[] {
  const stints = stintsOf(session);
  const starts = stints.map((_, index) => startOf(stints, index, events));
  const firstStart = (after: number, counts: (stint: Stint) => boolean): number =>
    Math.min(...starts.filter((_, index) => index > after && counts(stints[index] as Stint)));
  return stints
    .map((stint, index) => ({
      stint,
      from: starts[index] ?? 0,
      to: firstStart(index, () => true),
      doubtTo: firstStart(index, ({ isWritten }) => !isWritten),
    }))
    .filter(({ stint }) => isStintOn(stint, task));
}

/**
 * Tells by its time whether an event of a session was for `task`, or with no task, for the work that it did last. Talk
 * that the session had no task for counts from `looseFrom`. The answer is undefined where that cannot be told.
 */
export function timesFor(
  session: Session,
  events: TranscriptEvent[],
  task: Task | undefined,
  looseFrom: number,
): (at: number) => boolean | undefined {
  const [own, stints] = [session.task, stintsOf(session)];
  const spans = task ? spansOn(session, events, task) : [];
  if (!task || !(own || spans.length)) {
    const last = task ? stints.length - 1 : stints.findLastIndex(({ id }) => id);
    const from = Math.max(looseFrom, last < 0 ? 0 : startOf(stints, last, events));
    return (at) => at >= from;
  }
  if (!spans.length) return (at) => !!own?.isOver && at >= Math.max(own.at, looseFrom);
  const isIn = (at: number): boolean => spans.some(({ from, to }) => from <= at && at < to);
  // A session that was only shown a task, and then left it, may have been at the other work from its first word.
  const wasMeant =
    spans.some(({ stint }) => stint === own || !stint.isShown) ||
    events.some((event) => event.kind === 'said' && isIn(event.at) && onlySaysGoOn(event.text));
  // Not so the turns before the one that went to another folder for it, if they edited this one.
  const move = spans.map(({ stint }) => stints[stints.indexOf(stint) + 1]).findLast((next) => next?.isMove);
  const movedAt = (move && promptBefore(events, move.since ?? 0)?.at) ?? 0;
  const isEditHere = (event: TranscriptEvent): boolean =>
    event.kind === 'edit' && isIn(event.at) && pathWithin(task.root, resolve(task.root, event.path)) !== undefined;
  const meantUntil = events.some((event) => event.at < movedAt && isEditHere(event)) ? movedAt : 0;
  const mayGoOn = (at: number): boolean => spans.some(({ to, doubtTo }) => to <= at && at < doubtTo);
  return (at) => (isIn(at) ? wasMeant || at < meantUntil || undefined : mayGoOn(at) && undefined);
}

/** Whether the session said or edited anything while on a task. The prompt that only led to a look at it is too early. */
export const workedOn = (session: Session, events: TranscriptEvent[], task: Task): boolean =>
  spansOn(session, events, task).some(({ stint: { since = 0 }, to }) =>
    events.some(({ kind, at }) => (kind === 'said' || kind === 'edit') && since <= at && at < to),
  );

/** The `looseFrom` of the sessions that this one continues: their talk goes with the task that it began on. */
export function looseBefore(session: Session, task: Task | undefined, looseFrom: number): number {
  const stints = stintsOf(session);
  const [first] = stints;
  if (!first) return looseFrom;
  if (!task) return stints.findLast(({ id }) => id)?.since ?? looseFrom;
  return isStintOn(first, task) ? (first.since ?? 0) : Infinity;
}
