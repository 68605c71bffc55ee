import { readStatus } from '../lib/git/status.ts';
import { measurePressure, takeWarning } from '../lib/moments/pressure.ts';
import { sessionDrift, takeReminder } from '../lib/moments/reminder.ts';
import { runHook } from '../lib/moments/run.ts';
import { ownTask } from '../lib/session/context.ts';
import { keepAwake, setAllowance } from '../lib/session/gate.ts';
import { pruneRecords } from '../lib/session/prune.ts';

runHook('stop', async (hook) => {
  const { project, config, event, session } = hook;
  session.hadTurn = true;
  pruneRecords();
  if (config.drift === 'off' || session.isSubagent) return undefined;
  // Where a task is likely, git works while the notes are read.
  const early = session.task && readStatus(project.worktree);
  const task = ownTask(hook);
  if (!task || task.status === 'paused') return undefined;

  const status = early ?? readStatus(project.worktree);
  const { nearAt, allowance } = measurePressure(hook);
  if (nearAt) keepAwake(session.id);
  else setAllowance(session.id, allowance);
  const drift = await sessionDrift(hook, task, await status);
  if (!drift) return undefined;

  const reminder = takeReminder(hook, task, drift);
  if (reminder && config.drift === 'save' && !event.isExtraRound) {
    return { demand: `${reminder.toModel}\nSave now and end the turn. Start no other work.` };
  }
  const text = [reminder?.toModel, nearAt && takeWarning(hook, task, nearAt)].filter(Boolean).join('\n');
  if (text) session.note = { text, savedAt: task.savedAt };
  return reminder && { toUser: reminder.toUser };
});
