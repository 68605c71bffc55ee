import { subagentBrief } from '../lib/digest/brief.ts';
import { reachesModel } from '../lib/moments/hook.ts';
import { runHook } from '../lib/moments/run.ts';
import { ownTask } from '../lib/moments/task-of.ts';
import { recordSubagent } from '../lib/session/chain.ts';

runHook('subagent-start', async (hook) => {
  const { project, event, session } = hook;
  const task = await ownTask(hook);
  if (reachesModel(hook)) return task && { toModel: subagentBrief(hook, task) };
  if (event.subagentId) recordSubagent(project, session, event.subagentId);
  return undefined;
});
