import type { JsonObject } from '../lib/base/json.ts';
import type { WindowsShell } from './handler.ts';
import type { Fault } from './settings.ts';
import type { Target } from './target.ts';

/** How one harness is set up. Paths are relative to its home, or to its folder in a project. */
export interface Installer {
  /** The harness's name, which is also its command's. */
  name: string;
  projectFolder: string;
  settingsFile: string;
  windowsShell: WindowsShell;
  /** What in well-formed settings would make the harness ignore the whole file. */
  faults?(settings: JsonObject, text: string): Fault[];
  /** More fields for a hook in a project's settings. `words` are its arguments: the harness and the moment. */
  projectFields?(words: string): JsonObject;
  /** More files for a global install, given the command that runs carryover. */
  globalFiles?(command: string): Record<string, string>;
  hasStatusLine?: boolean;
  /** What the user must do when an edit moves their own hooks to other positions. */
  afterMove?: string;
  /** Why the harness will not run the installed hooks in `cwd`, each with its remedy. */
  obstacles(target: Target, settings: JsonObject, cwd: string): string[];
}
