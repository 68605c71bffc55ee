import type { Status } from '../task/task.ts';
import type { Changes } from './writer-contract.ts';

/**
 * The status that a save sets, if any. Clearing the last blocker makes a task active. So does giving a finished task a new
 * goal or todo, which would otherwise never be restored.
 */
export function statusAfter(before: Status, changes: Changes, blockersLeft: () => unknown[]): Changes['status'] {
  const isFreed = before === 'blocked' && changes.unblocked.length > 0 && !blockersLeft().length;
  const isRevived = (before === 'completed' || before === 'cancelled') && (!!changes.goal || changes.todos.length > 0);
  return changes.status ?? (isFreed || isRevived ? 'active' : undefined);
}
