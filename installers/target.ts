import { existsSync, realpathSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import type { JsonObject } from '../lib/base/json.ts';
import { linkTarget } from '../lib/files/replace.ts';
import { worktreeAround } from '../lib/git/worktree.ts';
import type { Harness, Moment } from '../lib/harness/harness.ts';
import { harnessNamed } from '../lib/harness/index.ts';
import { ownCommand } from '../lib/home/folders.ts';
import skill from '../skill/SKILL.md';
import { globalCommand, projectCommand } from './handler.ts';
import type { Installer } from './installer.ts';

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

  handlers(): Record<string, JsonObject> {
    return Object.fromEntries(
      Object.entries(this.harness.events).map(([event, moment]) => [event, this.handler(moment)]),
    );
  }

  statusLine(): JsonObject {
    return { type: 'command', command: globalCommand(`${this.harness.name} statusline`, this.installer.windowsShell) };
  }

  /** The files that are wholly ours, by path. */
  files(): Record<string, string> {
    const command = this.project ? 'carryover' : ownCommand(false);
    const files = {
      'skills/carryover/SKILL.md': skill.replaceAll('{{command}}', () => command),
      ...(this.project ? {} : this.installer.globalFiles?.(command)),
    };
    return Object.fromEntries(Object.entries(files).map(([path, text]) => [join(this.folder, path), text]));
  }

  isHarnessPresent(): boolean {
    const commands = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, this.harness.name));
    return [this.harness.home(), this.folder, ...commands].some((path) => existsSync(path));
  }

  private handler(moment: Moment): JsonObject {
    const words = `${this.harness.name} ${moment}`;
    const commands = this.project
      ? { command: projectCommand(words), ...this.installer.projectFields?.(words) }
      : { command: globalCommand(words, this.installer.windowsShell) };
    return { type: 'command', ...commands, timeout: moment === 'session-end' ? 3 : 10 };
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
