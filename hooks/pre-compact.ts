import { summariserBrief } from '../lib/digest/brief.ts';
import { learnCompactionPoint } from '../lib/moments/pressure.ts';
import { runHook } from '../lib/moments/run.ts';
import { ownTask } from '../lib/session/context.ts';
import { keepAwake } from '../lib/session/gate.ts';

runHook('pre-compact', (hook) => {
  const { harness, event, session } = hook;
  if (event.inSubagent) return undefined;
  if (event.isAutomatic) learnCompactionPoint(hook);
  // The next cycle starts with nothing said, and on fresh terms.
  Object.assign(session, { delivered: undefined, warned: false, recalled: undefined });
  keepAwake(session.id);
  const task = harness.speaksToSummariser ? ownTask(hook) : undefined;
  return task && { toModel: summariserBrief(task) };
});
