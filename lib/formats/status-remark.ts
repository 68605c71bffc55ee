// What a person has typed after a task's status, as in "paused: waiting for Bob".

import { statedStatus, taskStatusOf } from '../task/status.ts';
import type { Fact } from '../task/task.ts';

/** The whole line as a note, if it says more than the status. */
export const remarkOnStatus = (status: Fact | undefined): Fact[] =>
  status && statedStatus(status.text)?.remark ? [{ ...status, text: `Status: ${status.text}` }] : [];

/** A remark on a halt or an end gives its reason, which is false once the work goes on. */
export const outdatesRemark = (earlier: string | undefined, status: string): boolean =>
  status === 'active' && (taskStatusOf(earlier) ?? 'active') !== 'active' && !!statedStatus(earlier)?.remark;
