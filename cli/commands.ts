import type { Command } from './command.ts';

export interface Listing {
  summary: string;
  /** Loaded on use, so that no command pays for another's libraries. */
  load(): Promise<{ command: Command }>;
}

export const COMMANDS: Record<string, Listing> = {
  // Setting up
  // Working on a task
  // Looking
  // Handing over
};
