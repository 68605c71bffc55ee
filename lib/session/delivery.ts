import type { Task } from '../task/task.ts';
import type { Reminded, Session } from './record.ts';

// What the model has been sent and is still to be sent, so that each text arrives, and arrives once.

export type Occasion = NonNullable<Session['delivery']['owed']>;

/** A compaction that is still owed its digest outranks a later resume. */
export function oweDigest({ delivery }: Session, occasion: Occasion): undefined {
  if (occasion !== 'resume' || !delivery.owed) delivery.owed = occasion;
}

/** For a harness that starts the session again once for each compaction, but only at its next request. */
export function countCompaction({ delivery }: Session): void {
  delivery.compactions = (delivery.compactions ?? 0) + 1;
  delivery.repeats = 0;
}

/** Why a digest is due at this start of the session. Undefined for the repeats that several compactions cause. */
export function occasionOfStart({ delivery }: Session, origin: Occasion): Occasion | undefined {
  const { compactions = 0, repeats = 0 } = delivery;
  const isRepeat = origin === 'compact' && repeats > 0;
  delivery.repeats = origin === 'compact' ? Math.max(0, (isRepeat ? repeats : compactions) - 1) : 0;
  delivery.compactions = 0;
  return isRepeat ? undefined : compactions ? 'compact' : origin;
}

/** True once for each compaction that a transcript shows. */
export function isNewCompaction({ delivery, life }: Session, at: number): boolean {
  if (at <= (delivery.compactedAt ?? life.startedAt)) return false;
  delivery.compactedAt = at;
  return true;
}

export function takeOwed({ delivery }: Session): Occasion | undefined {
  const { owed } = delivery;
  delivery.owed = undefined;
  return owed;
}

/** Notes the digest with this hash as sent. False when a resumed session has the same one in its history. */
export function recordDigest({ delivery }: Session, occasion: Occasion, hash: string): boolean {
  if (occasion === 'resume' && delivery.digest === hash) return false;
  delivery.digest = hash;
  // A digest reports drift itself.
  delivery.note = undefined;
  return true;
}

/** The model no longer has the last digest. */
export function forgetDigest({ delivery }: Session): void {
  delivery.digest = undefined;
}

export function leaveNote({ delivery }: Session, text: string, { savedAt }: Pick<Task, 'savedAt'>): void {
  if (text) delivery.note = { text, savedAt };
}

/** The text that was left for the model, unless a save of `task` has overtaken it. */
export function takeNote({ delivery }: Session, task: Task | undefined): string | undefined {
  const { note } = delivery;
  delivery.note = undefined;
  return note && task?.savedAt === note.savedAt ? note.text : undefined;
}

/** Notes a drift reminder as given or, with none, that the one which was prepared will not be. */
export function recordReminder({ delivery }: Session, reminded: Reminded | undefined): void {
  delivery.prepared = undefined;
  delivery.reminded = reminded ?? delivery.reminded;
}

export function recordPrepared(
  { delivery }: Session,
  reminder: { reminded: Reminded; toModel: string } | undefined,
): void {
  delivery.prepared = reminder && { reminded: reminder.reminded, toModel: reminder.toModel };
}

/** The launcher has shown the user the prepared reminder, so the model is due its part. */
export function confirmReminder(session: Session, at: number): void {
  const { prepared } = session.delivery;
  if (!prepared) return;
  recordReminder(session, { ...prepared.reminded, at });
  leaveNote(session, prepared.toModel, prepared.reminded);
}
