import { noteActivity } from '../session/activity.ts';
import { offer } from '../session/chain.ts';
import { confirmReminder, takeNote } from '../session/delivery.ts';
import { takeCompaction, takeFirstPrompt, takePrintTime, wakeAt } from '../session/gate.ts';
import { forgetWhatWasSaid } from './compaction.ts';
import type { HookContext } from './hook.ts';
import { learnCompactionPoint } from './pressure.ts';

function catchUpWithReminder({ harness, session, project }: HookContext): void {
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

function catchUpWithCompaction(hook: HookContext): void {
  const { harness, session, project } = hook;
  const compaction = takeCompaction(session.id);
  if (!compaction) return;
  const { at, isAutomatic, text } = compaction;
  if (isAutomatic) learnCompactionPoint(hook, at);
  forgetWhatWasSaid(hook);
  noteActivity(harness.name, 'pre-compact', 'fired', project.workFolder, undefined, at);
  noteActivity(harness.name, 'pre-compact', 'sent', project.workFolder, text, at);
}

/** Brings the record up to date with what the launcher has printed or let pass since the last hook. */
export function catchUpWithLauncher(hook: HookContext): void {
  catchUpWithReminder(hook);
  catchUpWithCompaction(hook);
  if (hook.session.chain.offered && takeFirstPrompt(hook.session.id)) offer(hook.session, undefined);
}
