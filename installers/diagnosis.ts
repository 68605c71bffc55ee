import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { errorMessage } from '../lib/base/errors.ts';
import { readTextIfAny } from '../lib/files/read.ts';
import { ownCommand, runtimeFolder } from '../lib/home/folders.ts';
import { mentionsHooks } from './handler.ts';
import type { Installer } from './installer.ts';
import { Manifest } from './manifest.ts';
import { ourHandlers } from './merge.ts';
import { hasRuntime, staleBundles } from './runtime.ts';
import { checkSettings, readText } from './settings.ts';
import { projectTop, resolved, Target } from './target.ts';

export interface Installation {
  scope: 'global' | 'project';
  settingsFile: string;
  /** Whether the harness will load and run these hooks. */
  trusted: boolean;
  problems: string[];
}

function inspect(target: Target, cwd: string): Installation {
  const { installer, project, settingsFile } = target;
  const place = { scope: project ? 'project' : 'global', settingsFile } as const;
  try {
    const settings = checkSettings(settingsFile, readText(settingsFile), installer.faults);
    const present = ourHandlers(settings);
    const lacking = Object.entries(target.handlers())
      .filter(
        ([event, { command }]) => !present.some((ours) => ours.event === event && ours.handler.command === command),
      )
      .map(([event]) => event);
    const repair = `${ownCommand()} install --${installer.name}${project ? ' --project' : ''}`;
    const obstacles = installer.obstacles(target, settings, cwd);
    const gaps = lacking.length ? [`Hooks are missing or changed for ${lacking.join(', ')}. Run: ${repair}`] : [];
    return { ...place, trusted: !obstacles.length, problems: [...gaps, ...obstacles] };
  } catch (error) {
    return { ...place, trusted: false, problems: [`${errorMessage(error)}. No hook runs until that is mended.`] };
  }
}

/** The installs that apply in `cwd`. */
export function installationsOf(installer: Installer, cwd: string): Installation[] {
  const [global, local] = [new Target(installer), new Target(installer, projectTop(cwd))];
  return (resolved(global.folder) === resolved(local.folder) ? [global] : [global, local])
    .filter(({ settingsFile }) => mentionsHooks(readTextIfAny(settingsFile)))
    .map((target) => inspect(target, cwd));
}

function launchFault(): string | undefined {
  if (process.platform === 'win32')
    return execaSync('node', ['--version'], { reject: false }).failed ? 'finds no Node on PATH' : undefined;
  if (!existsSync(join(runtimeFolder(), 'hook'))) return 'lacks its launcher';
  const { failed } = execaSync(join(runtimeFolder(), 'carryover'), ['--version'], { reject: false, timeout: 20_000 });
  return failed ? 'finds no Node that can run it' : undefined;
}

export function runtimeProblems(): string[] {
  const { node } = new Manifest();
  const fault = !hasRuntime()
    ? 'is missing'
    : (launchFault() ??
      (staleBundles().length ? 'is incomplete, or of another version than this command' : undefined) ??
      (node && !existsSync(node) ? `has lost its Node (${node}), and works only where PATH has one` : undefined));
  return fault ? [`The runtime in ${runtimeFolder()} ${fault}. Run: carryover install`] : [];
}
