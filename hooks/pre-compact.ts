import { summariserBrief } from '../lib/digest/brief.ts';
import { forgetWhatWasSaid, noteCompaction } from '../lib/moments/compaction.ts';
import { reachesModel } from '../lib/moments/hook.ts';
import { learnCompactionPoint } from '../lib/moments/pressure.ts';
import { restThroughCompactions } from '../lib/moments/rest.ts';
import { runHook } from '../lib/moments/run.ts';
import { ownTask } from '../lib/moments/task-of.ts';

runHook('pre-compact', async (hook) => {
  if (hook.event.inSubagent) return undefined;
  if (hook.event.isAutomatic) learnCompactionPoint(hook);
  forgetWhatWasSaid(hook);
  noteCompaction(hook);
  const task = reachesModel(hook) ? await ownTask(hook) : undefined;
  restThroughCompactions(hook, task);
  return task && { toModel: summariserBrief(task) };
});
