import { worktreeKey } from '../checkpoint/checkpoint.ts';
import { readTask } from '../formats/read-task.ts';
import { currentBranch } from '../git/worktree.ts';
import type { Project } from '../task/place.ts';
import { isOpen, type Task } from '../task/task.ts';

export interface Selection {
  /** Nothing when it is not certain which task is meant. */
  task?: Task;
  /** Why this one, when there was a choice to make. */
  reason?: string;
  /** Every task, unless the session's own made reading the others needless. */
  tasks: Task[];
}

const only = <Item>(items: Item[]): Item | undefined => (items.length === 1 ? items[0] : undefined);

/** A handoff for a task that is still here is part of that task, and no task of its own. */
export function allTasks(project: Project): Task[] {
  return project.refs.map(readTask).filter(({ handoff }) => !project.refs.some(({ id }) => id === handoff?.task));
}

/** The session's own task; else the only open one; else the only one saved on this branch or worktree. Never the newest. */
export function selectTask(project: Project, ownId: string | undefined): Selection {
  const own = project.refs.find(({ id }) => id === ownId);
  if (own) {
    const task = readTask(own);
    return { task, tasks: [task] };
  }
  const tasks = allTasks(project);
  // A session whose task has been archived is not thereby working on another.
  if (ownId) return { tasks };
  const open = tasks.filter(isOpen);
  if (open.length < 2 || !project.worktree) return { task: only(open), tasks };
  const branch = currentBranch(project.worktree);
  const here = worktreeKey(project.worktree);
  const onBranch = open.filter(({ checkpoint }) => branch && checkpoint?.branch === branch);
  if (only(onBranch)) return { task: onBranch[0], reason: 'the only open task saved on this branch', tasks };
  const inWorktree = (onBranch.length ? onBranch : open).filter(({ checkpoint }) => checkpoint?.worktree === here);
  // Everything is saved in the main worktree by default, so being there says nothing.
  const task = project.worktree.kind === 'linked' ? only(inWorktree) : undefined;
  return { task, reason: task && 'the only open task saved in this worktree', tasks };
}
