import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { errorMessage } from '../lib/base/errors.ts';
import { readTextIfAny } from '../lib/files/read.ts';
import { runtimeFolder } from '../lib/home/folders.ts';
import { safeHooks, tooOld } from './compatibility.ts';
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
  const blocked = (problem: string): Installation => ({ ...place, trusted: false, problems: [problem] });
  const old = tooOld(target, version);
  if (old?.isHarmful) return blocked(`${old.warning} Or run: ${target.commandTo('uninstall')}`);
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
    const { hooks, leftOut, danger } = safeHooks(target, settings, version);
    const lacking = new Set(hooks.filter((hook) => !isPresent(hook)).map(({ event }) => event));
    const obstacles = installer.obstacles(target, settings, cwd);
    const missing = `Hooks are missing or changed for ${[...lacking].join(', ')}. Run: ${target.commandTo('install')}`;
    const problems = [old?.warning ?? [], danger ?? [], lacking.size ? missing : [], obstacles].flat();
    const notes = leftOut && !danger ? [leftOut] : [];
    return { ...place, trusted: !obstacles.length, problems, notes };
  } catch (error) {
    return blocked(`${errorMessage(error)}. No hook runs until that is mended.`);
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
