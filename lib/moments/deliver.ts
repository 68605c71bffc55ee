import { subagentBrief } from '../digest/brief.ts';
import { defused, FENCE_CLOSE, PROVENANCE } from '../digest/frame.ts';
import { type DigestRequest, restoreDigest } from '../digest/restore.ts';
import { newDeletionNotice } from '../formats/mrs/spare/deleted.ts';
import type { Reply } from '../harness/harness.ts';
import { onlySaysGoOn } from '../recap/go-on.ts';
import { offer } from '../session/chain.ts';
import { forgetDigest, type Occasion, oweDigest, recordDigest, takeOwed } from '../session/delivery.ts';
import { dropEarlyStatus, keepEarlyStatus } from '../session/early-status.ts';
import { keepTask } from '../session/own-task.ts';
import { takeUp } from '../session/take-up.ts';
import { latestOf } from '../session/transcript.ts';
import { isOpen } from '../task/task.ts';
import { type HookContext, together } from './hook.ts';
import { lateWarningNotice } from './pressure.ts';
import { restUntilWork } from './rest.ts';
import { ownTask, selectionOf } from './task-of.ts';

async function send(hook: HookContext, request: DigestRequest): Promise<Reply | undefined> {
  const { session, event } = hook;
  const selection = await selectionOf(hook);
  const task = selection.task && isOpen(selection.task) ? selection.task : undefined;
  // A fork has its parent's digest in its history, and its parent is known only once its transcript is written.
  if (!task && session.chain.mayBeFork && request.occasion === 'resume')
    return selection.isLost ? oweDigest(session, 'resume') : undefined;
  const { text, toUser, hash, takesUp, pointsTo, status } = await restoreDigest(hook, selection, request);
  // Restoring a task makes it the session's own, and a recap makes its work the session's own.
  if (task) keepTask(session, task);
  if (takesUp) takeUp(session, takesUp, !!request.askedBy);
  if (request.recapOnly) {
    offer(session, pointsTo?.latest.id);
    return text ? { toModel: text, toUser } : undefined;
  }
  if (pointsTo && event.prompt === undefined) offer(session, pointsTo.latest.id);
  if (task) keepEarlyStatus(hook.project.worktree);
  else dropEarlyStatus();
  if (hook.moment === 'session-start' && request.occasion !== 'compact') restUntilWork(hook, task, status);
  const isNew = recordDigest(session, request.occasion, hash);
  if (hook.harness.forgetsOnResume && hook.moment === 'session-start') forgetDigest(session);
  const reply = text && isNew ? { toModel: text + lateWarningNotice(hook), toUser } : undefined;
  const deleted = newDeletionNotice(hook.project, hook.command);
  return deleted
    ? together({ toModel: `carryover: ${defused(deleted)}`, toUser: `carryover: ${deleted}` }, reply)
    : reply;
}

/** Where only a tool call reaches the model, the prompt that led to it is in the transcript. */
function firstPrompt({ event, session }: HookContext): string | undefined {
  return event.tool ? latestOf(session, 'work', 200).findLast((each) => each.kind === 'said')?.text : event.prompt;
}

/** The digest for this occasion, unless a resumed session already has the same one. */
export function deliverDigest(hook: HookContext, occasion: Occasion): Promise<Reply | undefined> {
  const isFresh = occasion === 'startup' || occasion === 'clear';
  return send(hook, { occasion, askedBy: isFresh && onlySaysGoOn(firstPrompt(hook)) ? 'prompt' : undefined });
}

/** What became due at a moment that could not reach the model. */
export async function deliverOwed(hook: HookContext): Promise<Reply | undefined> {
  const { session, event } = hook;
  const occasion = takeOwed(session);
  const { command = '', output = '' } = event.tool ?? {};
  const wasFetched = /\b(?:restore|use)\b/.test(command) && output.includes(PROVENANCE) && output.includes(FENCE_CLOSE);
  if (!occasion || wasFetched) return undefined;
  if (!session.life.isSubagent) return deliverDigest(hook, occasion);
  const task = await ownTask(hook);
  return task && { toModel: subagentBrief(hook, task) };
}

/** The first prompt after a pointer gets the recap if it only says to go on. Any other starts fresh work. */
export async function answerPointer(hook: HookContext): Promise<Reply | undefined> {
  const { session, event } = hook;
  if (session.chain.offered && onlySaysGoOn(event.prompt))
    return send(hook, { occasion: 'startup', askedBy: 'prompt', recapOnly: true });
  offer(session, undefined);
  return undefined;
}
