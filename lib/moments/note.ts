import { ownTask } from '../session/context.ts';
import type { HookContext } from './hook.ts';

/** The text that the end of the last turn left for the model, unless a save has overtaken it. */
export function takeNote(hook: HookContext): string | undefined {
  const { note } = hook.session;
  hook.session.note = undefined;
  return note && ownTask(hook)?.savedAt === note.savedAt ? note.text : undefined;
}
