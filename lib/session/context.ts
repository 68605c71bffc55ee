import type { Config } from '../home/config.ts';
import type { Project } from '../task/place.ts';
import type { Session } from './record.ts';

/** Where a text for the model is being made: in a hook, or in a command that shows the same. */
export interface SessionContext {
  project: Project;
  config: Config;
  session: Session;
  /** What the agent types to run carryover. */
  command(): string;
  /** Notes a fault in what a harness wrote, for `doctor`, and carries on. */
  report(fault: string, harness: string): void;
}
