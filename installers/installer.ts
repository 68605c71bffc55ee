import type { JsonObject } from '../lib/base/json.ts';
import type { WindowsShell } from './handler.ts';
import type { Dialect } from './settings.ts';
import type { Target } from './target.ts';

/** How one harness is set up. Paths are relative to its home, or to its folder in a project. */
export interface Installer extends Dialect {
  /** The harness's name, which is also its command's. */
  name: string;
  projectFolder: string;
  /** The project folder is not this harness's alone, so finding it does not show that the harness is in use. */
  sharesProjectFolder?: boolean;
  settingsFile: string;
  /** The keys that the settings file must have beside `hooks`. */
  requiredSettings?: JsonObject;
  /** Each event lists its hooks directly, and not in groups that share a matcher. */
  hasFlatHooks?: boolean;
  /** The fields that every hook has beside its command, given its time limit. By default: `timeout`, in seconds. */
  hookFields?(seconds: number): JsonObject;
  /** The field in which a project's hook gives a second command, for Windows. */
  powerShellKey?: string;
  /** The shell that runs hooks on Windows, if not PowerShell. */
  windowsShell?: WindowsShell;
  /** More files for a global install, given the command that runs carryover. */
  globalFiles?(command: string): Record<string, string>;
  hasStatusLine?: boolean;
  /** The entry of `permissions.allow` that lets the agent run a command, with any arguments, unasked. */
  allowRule?(command: string): string;
  /** What the user must do when an edit moves their own hooks to other positions. */
  afterMove?: string;
  /** Why the harness will not run the installed hooks in `cwd`, each with its remedy. */
  obstacles(target: Target, settings: JsonObject, cwd: string): string[];
  releases: Releases;
}

export interface Releases {
  minimum: string;
  /** The start of the names of the npm packages that hold the program. */
  npmName: string;
  /** Where the harness's own installer puts the program, given the harness's home. */
  usualPaths?(home: string): string[];
  /** Its editor extension, which holds a copy of the program, of the same version, from version `since` on. */
  extension?: { id: string; since: string };
  /** For a harness whose program only starts the newest of the versions that it keeps elsewhere. */
  unpackedVersions?(home: string): string[];
  /** Set where a version below the minimum ignores a whole settings file that names an event which it does not know. */
  ignoresFileOnUnknownEvent?: {
    /** The events that those versions know too. */
    knownEvents: string[];
    /** Whether these settings restrain the agent, so that ignoring them would be dangerous. */
    restrains(settings: JsonObject): boolean;
  };
}
