import { noteActivity } from '../session/activity.ts';
import { confirmReminder, takeNote } from '../session/delivery.ts';
import { takePrintTime, wakeAt } from '../session/gate.ts';
import type { HookContext } from './hook.ts';

/** Brings the record up to date with the prepared texts that the launcher has printed since the last hook. */
export function catchUpWithLauncher({ harness, session, project }: HookContext): void {
  const remindedAt = takePrintTime(session.id, 'stop');
  if (remindedAt) confirmReminder(session, remindedAt);
  const sentAt = takePrintTime(session.id, 'prompt');
  const text = session.delivery.note?.text;
  // The prompt's terms waited for a mark that is now gone, so Node delivers the note.
  if (remindedAt && !sentAt) wakeAt(session.id, 'prompt');
  if (!sentAt || !text) return;
  takeNote(session, undefined);
  noteActivity(harness.name, 'prompt', 'sent', project.workFolder, text, sentAt);
}
