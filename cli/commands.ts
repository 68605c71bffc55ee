import type { Command } from './command.ts';

export interface Listing {
  summary: string;
  /** Loaded on use, so that no command pays for another's libraries. */
  load(): Promise<{ command: Command }>;
}

export const COMMANDS: Record<string, Listing> = {
  // Setting up
  // Working on a task
  init: { summary: 'Start a task', load: () => import('./init.ts') },
  save: { summary: 'Update the notes and write the snapshot', load: () => import('./save.ts') },
  // Looking
  // Handing over
};
