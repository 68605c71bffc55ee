import { worktreeKey } from '../checkpoint/checkpoint.ts';
import { continues } from '../formats/handoff/continues.ts';
import { hasMovedTo } from '../formats/mrs/identity.ts';
import { readTask } from '../formats/read-task.ts';
import { currentBranch, otherWorktrees, worktreeAt } from '../git/worktree.ts';
import type { Project } from '../task/place.ts';
import { notesTime } from '../task/saved-state.ts';
import { isOpen, type Task } from '../task/task.ts';

export interface Selection {
  /** Nothing when it is not certain which task is meant. */
  task?: Task;
  /** Why this one, when there was a choice to make. */
  reason?: string;
  /** The open tasks that were passed over as dormant, by id, and when each was last saved. */
  dormant?: Map<string, number>;
  /** The chosen task is no longer here. */
  isLost?: boolean;
  /** Every task, unless the session's own made reading the others needless. */
  tasks: Task[];
}

export const only = <Item>(items: Item[]): Item | undefined => (items.length === 1 ? items[0] : undefined);

/** A handoff for a task that is still here is part of that task, and no task of its own. */
export function allTasks(project: Project): Task[] {
  const tasks = project.refs.map(readTask);
  const isPartOf = (written: Task, task: Task): boolean =>
    written.handoff?.task === task.id || continues(written, task, project.refs);
  return tasks.filter((written) => !written.handoff?.task || !tasks.some((task) => isPartOf(written, task)));
}

/** Whether a task was last saved in another linked worktree that still exists, on a branch other than this one's. */
function belongsElsewhere({ worktree }: Project, { checkpoint }: Task): boolean {
  if (!worktree || !checkpoint?.worktree || checkpoint.worktree === worktreeKey(worktree)) return false;
  if (checkpoint.branch === currentBranch(worktree)) return false;
  const others = otherWorktrees(worktree).flatMap((top) => worktreeAt(top) ?? []);
  return others.some((other) => other.kind === 'linked' && worktreeKey(other) === checkpoint.worktree);
}

/** When the plan that is named as active is over, one that nobody has turned to since is not thereby taken up again. */
const wasLeft = (task: Task, tasks: Task[], lastChosen: Options['lastChosen']): boolean =>
  tasks.some(
    (named) =>
      named.isPointedAt &&
      named.format === task.format &&
      !isOpen(named) &&
      Math.max(notesTime(task), lastChosen?.(task) ?? 0) <= notesTime(named),
  );

interface Options {
  /** That of the task which `ownId` named when it was chosen. */
  identity?: string;
  /** Which tasks may be meant without having been chosen. */
  isEligible?(task: Task): boolean;
  lastChosen?(task: Task): number;
}

/** The chosen task; else the only open one; else the only one saved on this branch or worktree. Never the newest. */
export function selectTask(
  project: Project,
  ownId: string | undefined,
  { identity, isEligible = isOpen, lastChosen }: Options = {},
): Selection {
  const ref = project.refs.find(({ id }) => id === ownId);
  const own = ref && readTask(ref);
  // Another task may have taken its path. That is certain only where a save has recorded that one's identity.
  if (own && (!identity || (own.checkpoint?.task ?? identity) === identity)) return { task: own, tasks: [own] };
  const tasks = allTasks(project);
  const moved = tasks.find((task) => hasMovedTo(task, identity));
  if (ownId) return { task: moved, tasks, isLost: !moved };
  const open = tasks.filter(
    (task) => isEligible(task) && !belongsElsewhere(project, task) && !wasLeft(task, tasks, lastChosen),
  );
  const named = open.length > 1 && only(open.filter(({ isPointedAt }) => isPointedAt));
  if (named) return { task: named, reason: 'the plan that its own files name as active', tasks };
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
