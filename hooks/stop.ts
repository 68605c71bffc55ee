import { runHook } from '../lib/moments/run.ts';
import { isWatched, ownTask } from '../lib/moments/task-of.ts';
import { ignoreTurns, reviewTurn } from '../lib/moments/turn-end.ts';

runHook('stop', async (hook) => {
  if (hook.event.inSubagent) return undefined;
  const task = await ownTask(hook);
  return isWatched(hook, task) ? reviewTurn(hook, task) : ignoreTurns(hook, task);
});
