import type { Command } from './support/command.ts';

export interface Listing {
  summary: string;
  /** Loaded on use, so that no command pays for another's libraries. */
  load(): Promise<{ command: Command }>;
}

export const COMMANDS: Record<string, Listing> = {
  // Setting up
  install: {
    summary: 'Add the hooks and the skill to your coding agents',
    load: () => import('./commands/install.ts'),
  },
  uninstall: { summary: 'Remove them, and keep your notes', load: () => import('./commands/uninstall.ts') },
  doctor: { summary: 'Say whether the hooks run, and why not', load: () => import('./commands/doctor.ts') },
  // Working on a task
  init: { summary: 'Start a task', load: () => import('./commands/init.ts') },
  save: { summary: 'Update the notes and write the snapshot', load: () => import('./commands/save.ts') },
  problem: { summary: 'Record an error, an attempt at it, or its fix', load: () => import('./commands/problem.ts') },
  resource: { summary: 'Register a link, path, service or tool', load: () => import('./commands/resource.ts') },
  pause: { summary: 'Set the task aside', load: () => import('./commands/pause.ts') },
  block: { summary: 'Mark the task as blocked, and say by what', load: () => import('./commands/block.ts') },
  complete: { summary: 'Mark the task as completed', load: () => import('./commands/complete.ts') },
  archive: { summary: 'Move the task to the archive', load: () => import('./commands/archive.ts') },
  reopen: { summary: 'Make a task active again, from the archive too', load: () => import('./commands/reopen.ts') },
  migrate: { summary: 'Move tasks in an older layout to slots', load: () => import('./commands/migrate.ts') },
  claim: { summary: 'Take a todo, so that no other agent does', load: () => import('./commands/claim.ts') },
  // Looking
  recall: {
    summary: 'Search the notes, the archive and what the user said',
    load: () => import('./commands/recall.ts'),
  },
  verify: { summary: 'Check the notes for damage and contradictions', load: () => import('./commands/verify.ts') },
  list: { summary: "Show this project's tasks", load: () => import('./commands/list.ts') },
  restore: {
    summary: "Print what the model gets: the notes and the user's words",
    load: () => import('./commands/restore.ts'),
  },
  use: { summary: "Make a task this session's own", load: () => import('./commands/use.ts') },
  tasks: { summary: "Show the agents' own task lists, across sessions", load: () => import('./commands/tasks.ts') },
  statusline: {
    summary: 'Print goal, next action and drift in one line',
    load: () => import('./commands/statusline.ts'),
  },
  // Handing over
  handoff: { summary: 'Write a handoff that is bound to this revision', load: () => import('./commands/handoff.ts') },
  orient: { summary: 'Check the notes against the repository', load: () => import('./commands/orient.ts') },
};
