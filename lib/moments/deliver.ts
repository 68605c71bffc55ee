import { type Occasion, restoreDigest } from '../digest/restore.ts';
import { sessionSelection } from '../session/context.ts';
import { bindTask } from '../session/record.ts';
import { isOpen } from '../task/task.ts';
import type { Answer, HookContext } from './hook.ts';
import { awaitEndings } from './late-work.ts';

/** The digest, unless a resumed session already has the same one. Restoring a task makes it the session's own. */
export async function deliverDigest(hook: HookContext, occasion: Occasion): Promise<Answer | undefined> {
  const { session } = hook;
  const selection = sessionSelection(hook);
  const { text, hash, withoutQuotes } = await restoreDigest(hook, selection, occasion);
  if (selection.task && isOpen(selection.task)) bindTask(session, selection.task.id);
  if (occasion === 'startup' || occasion === 'clear') awaitEndings(hook);
  else session.awaited = undefined;
  const isRepeat = occasion === 'resume' && session.delivered === hash;
  session.delivered = hash;
  session.owed = undefined;
  // The digest reports drift itself.
  if (!isRepeat) session.note = undefined;
  return text && !isRepeat ? { toModel: text, forTheRecord: withoutQuotes } : undefined;
}
