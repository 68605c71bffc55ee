import { deliverOwed } from '../lib/moments/deliver.ts';
import { isUnawaited } from '../lib/moments/hook.ts';
import { knownFixes, recalledFix } from '../lib/moments/known-fix.ts';
import { restThroughCompactions } from '../lib/moments/rest.ts';
import { runHook } from '../lib/moments/run.ts';
import { isWatched, ownTask } from '../lib/moments/task-of.ts';
import { checkPressure, copyTaskList, restUntilNeeded, withinSizeCap } from '../lib/moments/tool-call.ts';
import { previewTurn } from '../lib/moments/turn-end.ts';
import { bindToWrittenTask, rememberHandEdit } from '../lib/moments/writes.ts';
import { takeNote } from '../lib/session/delivery.ts';

runHook('tool', async (hook) => {
  const { event, session } = hook;
  const call = event.tool;
  if (!call) return undefined;
  const isMain = !event.inSubagent;
  // Text from an unawaited hook may come late, so it delivers nothing that another hook can.
  const delivers = isMain && !isUnawaited(hook);
  if (isMain) bindToWrittenTask(hook, call);
  const digest = delivers ? await deliverOwed(hook) : undefined;
  const task = await ownTask(hook);
  await rememberHandEdit(hook, task);
  if (isMain) copyTaskList(hook, task, call);
  const note = delivers ? takeNote(session, task) : undefined;
  const fixes = knownFixes(hook, task);
  const fix = recalledFix(hook, fixes, call);
  const { warning, isPending } = await checkPressure(hook, task, call);
  const isCloseToReminder = isUnawaited(hook) && isWatched(hook, task) && !isPending && (await previewTurn(hook, task));
  restUntilNeeded(hook, task, fixes, isPending || isCloseToReminder);
  if (isMain) restThroughCompactions(hook, task);
  return withinSizeCap(hook, task, digest, [note, fix, warning]);
});
