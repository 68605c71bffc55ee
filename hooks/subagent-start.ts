import { subagentBrief } from '../lib/digest/brief.ts';
import { runHook } from '../lib/moments/run.ts';
import { ownTask } from '../lib/session/context.ts';
import { newSession, saveSession } from '../lib/session/record.ts';

runHook('subagent-start', (hook) => {
  const { project, harness, event, session } = hook;
  const task = ownTask(hook);
  if (harness.speaksAtStart) return task && { toModel: subagentBrief(hook, task) };
  // Here the child is a session of its own, which gets its brief with its first tool result.
  if (event.subagentId) {
    const child = newSession(project, harness.name, event.subagentId);
    saveSession(project.root, { ...child, isSubagent: true, task: session.task, owed: 'clear' });
  }
  return undefined;
});
