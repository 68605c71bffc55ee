import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { errorMessage } from '../lib/base/errors.ts';
import { readTextIfAny } from '../lib/files/read.ts';
import { runtimeFolder } from '../lib/home/folders.ts';
import { Compatibility } from './compatibility.ts';
import { mentionsHooks } from './handler.ts';
import type { Installer } from './installer.ts';
import { Manifest } from './manifest.ts';
import { ourHandlers, type WantedHook } from './merge.ts';
import { hasRuntime, isExecutable, staleBundles } from './runtime.ts';
import { checkSettings, readText } from './settings.ts';
import { projectTop, resolved, Target } from './target.ts';

export interface Installation {
  scope: 'global' | 'project';
  settingsFile: string;
  /** Whether the harness will load and run these hooks. */
  trusted: boolean;
  problems: string[];
  /** What is worth knowing, and is no fault. */
  notes: string[];
}

function inspect(target: Target, cwd: string, version: string | undefined): Installation {
  const { installer, project, settingsFile } = target;
  const place = { scope: project ? 'project' : 'global', settingsFile, notes: [] as string[] } as const;
  const compatibility = new Compatibility(target, version);
  if (compatibility.isHarmful) {
    const removal = target.installCommand().replace(' install --', ' uninstall --');
    return { ...place, trusted: false, problems: [`${compatibility.warning()} Or run: ${removal}`] };
  }
  try {
    const settings = checkSettings(settingsFile, readText(settingsFile), installer);
    const present = ourHandlers(settings);
    const isPresent = ({ event, matcher, handler }: WantedHook): boolean =>
      present.some(
        (ours) =>
          ours.event === event &&
          ours.matcher === matcher &&
          ours.handler.command === handler.command &&
          ours.handler.async === handler.async,
      );
    const { hooks, leftOut } = compatibility.safeHooks(settings);
    const lacking = new Set(hooks.filter((hook) => !isPresent(hook)).map(({ event }) => event));
    const obstacles = installer.obstacles(target, settings, cwd);
    const problems = [
      ...(compatibility.isTooOld ? [compatibility.warning()] : []),
      ...(lacking.size
        ? [`Hooks are missing or changed for ${[...lacking].join(', ')}. Run: ${target.installCommand()}`]
        : []),
      ...obstacles,
    ];
    const notes = leftOut && !target.hooks().every(isPresent) ? [leftOut] : [];
    return { ...place, trusted: !obstacles.length, problems, notes };
  } catch (error) {
    return { ...place, trusted: false, problems: [`${errorMessage(error)}. No hook runs until that is mended.`] };
  }
}

/** The installs that apply in `cwd`. */
export function installationsOf(installer: Installer, cwd: string, version: string | undefined): Installation[] {
  const [global, local] = [new Target(installer), new Target(installer, projectTop(cwd))];
  return (resolved(global.folder) === resolved(local.folder) ? [global] : [global, local])
    .filter(({ settingsFile }) => mentionsHooks(readTextIfAny(settingsFile)))
    .map((target) => inspect(target, cwd, version));
}

function fails(program: string): boolean {
  const { execaSync } = require('execa') as typeof import('execa');
  return execaSync(program, ['--version'], { reject: false, timeout: 20_000 }).failed;
}

function launchFault(node: string | undefined): string | undefined {
  if (process.platform === 'win32') return fails('node') ? 'finds no Node on PATH' : undefined;
  if (!['hook', 'carryover'].every((name) => isExecutable(join(runtimeFolder(), name)))) return 'lacks its launcher';
  // The Node that is running now needs no trial.
  return node !== process.execPath && fails(join(runtimeFolder(), 'carryover'))
    ? 'finds no Node that can run it'
    : undefined;
}

export function runtimeProblems(): string[] {
  const { node } = new Manifest();
  const fault = !hasRuntime()
    ? 'is missing'
    : (launchFault(node) ??
      (staleBundles().length ? 'is incomplete, or of another version than this command' : undefined) ??
      (node && !existsSync(node) ? `has lost its Node (${node}), and works only where PATH has one` : undefined));
  return fault ? [`The runtime in ${runtimeFolder()} ${fault}. Run: carryover install`] : [];
}
