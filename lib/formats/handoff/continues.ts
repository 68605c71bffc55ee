import type { TaskRef } from '../../task/place.ts';
import { identityOf, type Task } from '../../task/task.ts';

/** Longer words, and pairs of characters in the scripts that have no spaces. */
const keyWords = (text: string): Set<string> =>
  new Set(text.toLowerCase().match(/[\u3040-\u9fff]{2}|[^\s!-/:-@[-`{-~\u3000-\u9fff]{4,}/g) ?? [text.toLowerCase()]);

/** Whether one goal reads as a rewording of the other: they share most of the shorter one's words. */
export function isSameGoal(one: string, other: string): boolean {
  const [first, second] = [keyWords(one), keyWords(other)];
  const shared = [...first].filter((word) => second.has(word)).length;
  return shared * 2 > Math.min(first.size, second.size);
}

/** Whether a handoff or ledger was written for this task, and not for another that was at its path. */
export function continues(written: Task, task: Task, refs: TaskRef[]): boolean {
  const { task: id, identity } = written.handoff ?? {};
  if (!id || !identity) return id === task.id;
  // The task may have moved, as `migrate` moves it.
  if (identity === identityOf(task)) return id === task.id || !refs.some((ref) => ref.id === id);
  // Where no save has recorded an identity, the goal stands in for it, and may since have been reworded.
  return id === task.id && !task.checkpoint?.task && isSameGoal(written.goal?.text ?? '', task.goal?.text ?? '');
}
