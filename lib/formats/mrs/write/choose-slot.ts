import { join } from 'node:path';
import type { TaskRef } from '../../../task/place.ts';
import type { NewTask } from '../../lifecycle.ts';
import { readTask } from '../../read-task.ts';
import { CONTAINER, isSlotName, unusedName } from '../layout.ts';
import { isVacant, tasksAt } from './archive.ts';

/** The new task's name, and the tasks that must be archived first. */
export function chooseSlot(root: string, task: NewTask): { slot: string; inTheWay: TaskRef[] } {
  const tasks = tasksAt(root);
  // Two names that differ in case are one folder on macOS and Windows.
  const named = (slot: string): TaskRef[] => tasks.filter(({ name }) => name.toLowerCase() === slot.toLowerCase());
  if (task.slot) return { slot: task.slot, inTheWay: named(task.slot) };

  // A name that another branch has committed, or whose folder holds that branch's ignored logs, is that branch's.
  const isFree = (slot: string): boolean =>
    isSlotName(slot) &&
    !named(slot).length &&
    !task.committedSlots.has(slot) &&
    !task.namesElsewhere.includes(slot) &&
    isVacant(join(root, CONTAINER, slot));
  const isOwn = (slot: string): boolean => named(slot).some((ref) => !task.isAnothers(readTask(ref)));
  const usual = unusedName(task.defaultSlot, (slot) => !isFree(slot) && !isOwn(slot));
  // In the place of a committed task, a private one would be committed as a change to it.
  const mustDiffer = !task.shared && task.committedSlots.has(usual);
  return { slot: mustDiffer ? unusedName(task.defaultSlot, (slot) => !isFree(slot)) : usual, inTheWay: named(usual) };
}
