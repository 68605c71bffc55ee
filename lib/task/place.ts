import type { Worktree } from '../git/worktree.ts';

// Where tasks are, as far as that is known without reading them.

export interface TaskPlace {
  name: string;
  /** Where it is, relative to the project: what a session remembers its task by. */
  id: string;
  folder: string;
  /** Paths below the project that are state, and so never drift. */
  owns: string[];
  /** The files that hold it, relative to `folder`, where finding it has listed them already. */
  files?: string[];
  /** What links in its notes may not leave, if not the project. */
  boundary?: string;
  /** The project's own files name it as the task in hand, as `.planning/.active_plan` does. */
  isPointedAt?: boolean;
}

export interface Format {
  name: string;
  /** Shell globs. A folder in which none matches holds no such state. */
  markers: string[];
  /** Text that any tool call which writes this state contains. */
  mentions: string[];
  /** The carryover command that brings such a task up to date. Without one, its files are edited by hand. */
  saveCommand?: string;
  find(root: string, names: string[]): TaskPlace[];
}

export interface TaskRef extends TaskPlace {
  root: string;
  format: Format;
}

export interface Project {
  /** The folder that holds the state. */
  root: string;
  /** Where the agent works: `root`, or the same place in a linked worktree that has no state of its own. */
  workFolder: string;
  worktree?: Worktree;
  /** `workFolder` as git names it: empty, or ending in a slash. */
  prefix: string;
  refs: TaskRef[];
}
