import { rememberTimes } from '../drift/remember.ts';
import { readStatus } from '../git/status.ts';
import type { Reply } from '../harness/harness.ts';
import { leaveNote, recordPrepared, recordReminder } from '../session/delivery.ts';
import { keepEarlyStatus } from '../session/early-status.ts';
import { LONG_SLEEP, setAllowance, wakeAt } from '../session/gate.ts';
import type { Task } from '../task/task.ts';
import type { HookContext } from './hook.ts';
import { takeWarning, watchPressure } from './pressure.ts';
import { dueReminder, sessionDrift, slackOfReminder } from './reminder.ts';
import { restThroughStops, restWithNote, restWithReminder } from './rest.ts';

const FILES_IN_A_TURN = 4;

/** For a session that is reminded of nothing. */
export function ignoreTurns(hook: HookContext, task: Task | undefined): undefined {
  recordReminder(hook.session, undefined);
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
  await rememberTimes(project, task, status);
  const drift = await sessionDrift(hook, task, status);
  const reminder = dueReminder(hook, task, drift);
  recordReminder(session, reminder?.reminded);
  const demandsSave = reminder && config.drift === 'save' && !event.isExtraRound;
  const warning = drift && nearAt && !demandsSave && takeWarning(hook, task, nearAt);
  if (!demandsSave) leaveNote(session, [reminder?.toModel, warning].filter(Boolean).join('\n'), task);

  keepEarlyStatus(project.worktree);
  restWithNote(hook, task);
  const awaitsWarning = nearAt && !warning;
  if (awaitsWarning) wakeAt(session.id, 'tool');
  restThroughStops(hook, task, status, awaitsWarning ? undefined : slackOfReminder(hook, task, drift));
  if (demandsSave) return { demand: `${reminder.toModel}\nSave now and end the turn. Start no other work.` };
  return reminder && { toUser: reminder.toUser };
}

/**
 * A hook that nobody waits for does the looking ahead of time, so that the end of the turn may not have to. Returns
 * whether the next edit could change what is due then.
 */
export async function previewTurn(hook: HookContext, task: Task): Promise<boolean> {
  const { project, config, session } = hook;
  const status = await readStatus(project.worktree);
  const drift = await sessionDrift(hook, task, status);
  const reminder = dueReminder(hook, task, drift);
  const slack = reminder ? undefined : slackOfReminder(hook, task, drift);
  const canPrepare = config.drift === 'remind' && !session.delivery.note;
  recordPrepared(session, canPrepare ? reminder : undefined);
  if (!reminder) restThroughStops(hook, task, status, slack);
  else if (canPrepare) restWithReminder(hook, task, status, reminder);
  else wakeAt(session.id, 'stop');
  return !!status && config.drift === 'remind' && (slack?.files ?? 0) <= FILES_IN_A_TURN;
}
