import { answerPointer, deliverOwed } from '../lib/moments/deliver.ts';
import { runHook } from '../lib/moments/run.ts';
import { ownTask } from '../lib/moments/task-of.ts';
import { withinSizeCap } from '../lib/moments/tool-call.ts';
import { takeNote } from '../lib/session/delivery.ts';

runHook('prompt', async (hook) => {
  const { event, session } = hook;
  if (event.inSubagent) return undefined;
  const digest = (await deliverOwed(hook)) ?? (await answerPointer(hook));
  const task = session.delivery.note && (await ownTask(hook));
  return withinSizeCap(hook, task, digest, [takeNote(session, task)]);
});
