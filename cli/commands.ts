import type { Command } from './command.ts';

export interface Listing {
  summary: string;
  /** Loaded on use, so that no command pays for another's libraries. */
  load(): Promise<{ command: Command }>;
}

export const COMMANDS: Record<string, Listing> = {
  // Setting up
  install: { summary: 'Add the hooks and the skill to your coding agents', load: () => import('./install.ts') },
  uninstall: { summary: 'Remove them, and keep your notes', load: () => import('./uninstall.ts') },
  doctor: { summary: 'Say whether the hooks run, and why not', load: () => import('./doctor.ts') },
  // Working on a task
  init: { summary: 'Start a task', load: () => import('./init.ts') },
  save: { summary: 'Update the notes and write the snapshot', load: () => import('./save.ts') },
  problem: { summary: 'Record an error, an attempt at it, or its fix', load: () => import('./problem.ts') },
  resource: { summary: 'Register a link, path, service or tool', load: () => import('./resource.ts') },
  pause: { summary: 'Set the task aside', load: () => import('./pause.ts') },
  block: { summary: 'Mark the task as blocked, and say by what', load: () => import('./block.ts') },
  complete: { summary: 'Mark the task as completed', load: () => import('./complete.ts') },
  archive: { summary: 'Move the task to the archive', load: () => import('./archive.ts') },
  reopen: { summary: 'Make a task active again, from the archive too', load: () => import('./reopen.ts') },
  migrate: { summary: 'Move tasks in an older layout to slots', load: () => import('./migrate.ts') },
  claim: { summary: 'Take a todo, so that no other agent does', load: () => import('./claim.ts') },
  // Looking
  recall: { summary: "Search the task's whole history", load: () => import('./recall.ts') },
  verify: { summary: 'Check the notes for damage and contradictions', load: () => import('./verify.ts') },
  list: { summary: "Show this project's tasks", load: () => import('./list.ts') },
  restore: { summary: 'Print the digest that the model gets', load: () => import('./restore.ts') },
  use: { summary: "Make a task this session's own", load: () => import('./use.ts') },
  tasks: { summary: "Show the agents' own task lists, across sessions", load: () => import('./tasks.ts') },
  statusline: { summary: 'Print goal, next action and drift in one line', load: () => import('./statusline.ts') },
  // Handing over
  handoff: { summary: 'Write a handoff that is bound to this revision', load: () => import('./handoff.ts') },
  orient: { summary: 'Check the notes against the repository', load: () => import('./orient.ts') },
};
