import { rememberTimes } from '../drift/remember.ts';
import { readStatus } from '../git/status.ts';
import type { Reply } from '../harness/harness.ts';
import { leaveNote } from '../session/delivery.ts';
import { LONG_SLEEP, setAllowance, wakeAt } from '../session/gate.ts';
import type { Task } from '../task/task.ts';
import { prepareEarlyStatus } from './early-status.ts';
import type { HookContext } from './hook.ts';
import { takeWarning, watchPressure } from './pressure.ts';
import { isReminderDue, sessionDrift, slackOfReminder, takeReminder } from './reminder.ts';
import { restThroughStops, restWithNote } from './rest.ts';

/** For a session that is reminded of nothing. */
export function ignoreTurns(hook: HookContext, task: Task | undefined): undefined {
  setAllowance(hook.session.id, LONG_SLEEP);
  restThroughStops(hook, task);
  return undefined;
}

/** Tells the user now, and the model with its next prompt, if the notes have fallen behind. */
export async function reviewTurn(hook: HookContext, task: Task): Promise<Reply | undefined> {
  const { project, config, event, session } = hook;
  const pending = readStatus(project.worktree);
  const nearAt = watchPressure(hook);
  const status = await pending;
  rememberTimes(task, status);
  const drift = await sessionDrift(hook, task, status);
  const reminder = drift && takeReminder(hook, task, drift);
  const demandsSave = reminder && config.drift === 'save' && !event.isExtraRound;
  const warning = drift && nearAt && !demandsSave && takeWarning(hook, task, nearAt);
  if (!demandsSave) leaveNote(session, [reminder?.toModel, warning].filter(Boolean).join('\n'), task);

  prepareEarlyStatus(hook, true);
  restWithNote(hook, task);
  const awaitsWarning = nearAt && !warning;
  if (awaitsWarning) wakeAt(session.id, 'tool');
  restThroughStops(hook, task, status, awaitsWarning ? undefined : slackOfReminder(hook, task, drift));
  if (demandsSave) return { demand: `${reminder.toModel}\nSave now and end the turn. Start no other work.` };
  return reminder && { toUser: reminder.toUser };
}

/** A hook that nobody waits for does the looking ahead of time, so that the end of the turn may not have to. */
export async function previewTurn(hook: HookContext, task: Task): Promise<void> {
  const status = await readStatus(hook.project.worktree);
  const drift = await sessionDrift(hook, task, status);
  if (drift && isReminderDue(hook, task, drift)) wakeAt(hook.session.id, 'stop');
  else restThroughStops(hook, task, status, slackOfReminder(hook, task, drift));
}
