// What a person has typed after a task's status, as in "paused: waiting for Bob".

import { statedStatus, taskStatusOf } from '../task/status.ts';
import type { Fact } from '../task/task.ts';

/** The whole line as a note, if it says more than the status. */
export const remarkOnStatus = (status: Fact | undefined): Fact[] =>
  status && statedStatus(status.text)?.remark ? [{ ...status, text: `Status: ${status.text}` }] : [];

/** "Waiting for Bob" may explain a new halt, but is false once the work has gone on or ended. */
export const outdatesRemark = (earlier: string | undefined, status: string): boolean =>
  !['paused', 'blocked', taskStatusOf(earlier) ?? 'active'].includes(status) && !!statedStatus(earlier)?.remark;
