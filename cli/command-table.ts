import type { Command } from './support/command.ts';

/** What each command does. Its code is the file of the same name in commands/. */
export const COMMANDS: Record<string, string> = {
  // Setting up
  install: 'Add the hooks and the skill to your coding agents',
  uninstall: 'Remove them, and keep your notes',
  doctor: 'Say whether the hooks run, and why not',
  // Working on a task
  init: 'Start a task',
  save: 'Update the notes and write the snapshot',
  problem: 'Record an error, an attempt at it, or its fix',
  resource: 'Register a link, path, service or tool',
  pause: 'Set the task aside',
  block: 'Mark the task as blocked, and say by what',
  complete: 'Mark the task as completed',
  archive: 'Move the task to the archive',
  reopen: 'Make a task active again, from the archive too',
  migrate: 'Move tasks in an older layout to slots',
  claim: 'Take a todo, so that no other agent does',
  // Looking
  recall: 'Search the notes, the archive and what the user said',
  verify: 'Check the notes for damage and contradictions',
  list: "Show this project's tasks",
  restore: "Print what the model gets: the notes and the user's words",
  use: "Make a task this session's own",
  tasks: "Show the agents' own task lists, across sessions",
  statusline: 'Print goal, next action and drift in one line',
  // Handing over
  handoff: 'Write a handoff that is bound to this revision',
  orient: 'Check the notes against the repository',
};

/** Loaded on use, so that no command pays for another's libraries. */
export const loadCommand = (name: string): Promise<{ command: Command }> => import(`./commands/${name}.ts`);
