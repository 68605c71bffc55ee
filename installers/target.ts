import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { JsonObject } from '../lib/base/json.ts';
import { linkTarget } from '../lib/files/replace.ts';
import { worktreeAround } from '../lib/git/worktree.ts';
import type { Harness, HookEntry } from '../lib/harness/harness.ts';
import { harnessNamed } from '../lib/harness/index.ts';
import { ownCommand } from '../lib/home/folders.ts';
import skill from '../skill/SKILL.md';
import { globalCommand, projectCommand, projectPowerShellCommand } from './handler.ts';
import type { Installer } from './installer.ts';
import type { WantedHook } from './merge.ts';

/** These read and write notes, and nothing else. `orient` is not one: with --run-tests it runs a command from the notes. */
const NOTE_COMMANDS = 'init save problem resource pause block complete claim use recall restore list verify'.split(' ');

/** Where one harness gets its hooks and files: in the user's own settings, or in those of `project`. */
export class Target {
  readonly harness: Harness;
  readonly folder: string;
  readonly settingsFile: string;

  constructor(
    readonly installer: Installer,
    readonly project?: string,
  ) {
    this.harness = harnessNamed(installer.name) as Harness;
    this.folder = project ? join(project, installer.projectFolder) : this.harness.home();
    this.settingsFile = join(this.folder, installer.settingsFile);
  }

  hooks(): WantedHook[] {
    return this.harness.hooks.map((entry) => ({ ...entry, handler: this.handler(entry) }));
  }

  /** The rules that let the agent keep its notes unasked, for each way in which it is told to name the command. */
  allowRules(): string[] {
    const { allowRule } = this.installer;
    const programs = new Set(['carryover', this.command()]);
    return allowRule
      ? [...programs].flatMap((program) => NOTE_COMMANDS.map((name) => allowRule(`${program} ${name}`)))
      : [];
  }

  statusLine(): JsonObject {
    return { type: 'command', command: globalCommand(`${this.harness.name} statusline`, this.installer.windowsShell) };
  }

  /** The files that are wholly ours, by path. */
  files(): Record<string, string> {
    const command = this.command();
    const files = {
      'skills/carryover/SKILL.md': skill.replaceAll('{{command}}', () => command),
      ...(this.project ? {} : this.installer.globalFiles?.(command)),
    };
    return Object.fromEntries(Object.entries(files).map(([path, text]) => [join(this.folder, path), text]));
  }

  commandTo(verb: 'install' | 'uninstall'): string {
    return `${ownCommand()} ${verb} --${this.harness.name}${this.project ? ' --project' : ''}`;
  }

  /** A project's files are shared, so they name no path. */
  private command(): string {
    return this.project ? 'carryover' : ownCommand(false);
  }

  private handler({ moment, async }: HookEntry): JsonObject {
    const { powerShellKey, windowsShell, hookFields = (timeout) => ({ timeout }) } = this.installer;
    const words = `${this.harness.name} ${moment}`;
    return {
      type: 'command',
      command: this.project ? projectCommand(words) : globalCommand(words, windowsShell),
      ...(this.project && powerShellKey && { [powerShellKey]: projectPowerShellCommand(words) }),
      ...hookFields(moment === 'session-end' ? 3 : 10),
      ...(async && { async }),
    };
  }
}

/** Where a project install made in `cwd` goes. */
export function projectTop(cwd: string): string {
  const folder = realpathSync.native(cwd);
  return worktreeAround(folder)?.top ?? folder;
}

/** The real path, with every link followed, though its last parts may not exist yet. */
export function resolved(path: string): string {
  const target = linkTarget(path);
  return existsSync(target) ? realpathSync.native(target) : join(resolved(dirname(target)), basename(target));
}
