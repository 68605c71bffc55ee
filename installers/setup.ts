import { dirname } from 'node:path';
import fs from 'fs-extra';
import { errorMessage } from '../lib/base/errors.ts';
import { readTextIfAny } from '../lib/files/read.ts';
import { linkTarget, replaceFiles } from '../lib/files/replace.ts';
import { isCommandOnPath, ownCommand, runtimeFolder } from '../lib/home/folders.ts';
import { mentionsHooks } from './handler.ts';
import { INSTALLERS } from './index.ts';
import { Manifest, removeIfEmpty } from './manifest.ts';
import { type Change, type Plan, planInstall, planUninstall, textHash } from './plan.ts';
import { hasRuntime, installRuntime, linkCommand, removeRecords, removeRuntime, runtimeChanges } from './runtime.ts';
import { readText, settingsValue } from './settings.ts';
import { resolved, Target } from './target.ts';

export interface TargetResult extends Pick<Plan, 'changes' | 'notes'> {
  target: Target;
  /** Why this harness was left as it was. */
  refused?: string;
}

export interface SetupResult {
  results: TargetResult[];
  runtimeChanged: boolean;
  notes: string[];
}

/** One harness's failure does not stop the others. */
function attempt(target: Target, work: () => Plan): TargetResult {
  try {
    const { changes, notes } = work();
    return { target, changes, notes };
  } catch (error) {
    return { target, changes: [], notes: [], refused: errorMessage(error) };
  }
}

function apply(changes: Change[], manifest: Manifest): void {
  const writes = changes.flatMap(({ path, after }) => (after === undefined ? [] : [{ path, content: after }]));
  for (const { path } of writes) manifest.noteNewFolders(dirname(resolved(path)));
  replaceFiles(writes);
  for (const { path, after } of changes) if (after === undefined) fs.unlinkSync(linkTarget(path));
}

function remainingSteps(target: Target, cwd: string): string[] {
  try {
    return target.installer.obstacles(target, settingsValue(readText(target.settingsFile)), cwd);
  } catch (error) {
    return [errorMessage(error)];
  }
}

function installTarget(target: Target, manifest: Manifest, statusLine: boolean): Plan {
  const { changes, notes, origin } = planInstall(target, manifest, statusLine);
  apply(changes, manifest);
  if (origin) manifest.settings[target.settingsFile] = origin;
  for (const [path, text] of Object.entries(target.files()))
    if (readTextIfAny(path) === text) manifest.hashes[path] = textHash(text);
  manifest.save();
  return { changes, notes: [...notes, ...remainingSteps(target, process.cwd())] };
}

export function install(
  targets: Target[],
  { dryRun, statusLine }: { dryRun: boolean; statusLine: boolean },
): SetupResult {
  const manifest = new Manifest();
  const runtimeChanged = runtimeChanges().length > 0;
  if (dryRun) {
    const results = targets.map((target) => attempt(target, () => planInstall(target, manifest, statusLine)));
    return { results, runtimeChanged, notes: [] };
  }
  const isFirst = !hasRuntime();
  // The runtime comes first, so that no settings file ever names a hook that does not exist.
  installRuntime(manifest);
  const results = targets.map((target) => attempt(target, () => installTarget(target, manifest, statusLine)));
  if (isFirst && results.every(({ refused }) => refused)) {
    removeRuntime(manifest);
    return { results, runtimeChanged: false, notes: [] };
  }
  const notes = [linkCommand(manifest) ?? []].flat();
  if (!isCommandOnPath())
    notes.push(
      `carryover is not on your PATH. ${notes.length || process.platform === 'win32' ? 'Run' : 'Add ~/.local/bin to it, or run'} it as ${ownCommand()}`,
    );
  manifest.save();
  return { results, runtimeChanged, notes };
}

function uninstallTarget(target: Target, manifest: Manifest): Plan {
  const plan = planUninstall(target, manifest);
  apply(plan.changes, manifest);
  delete manifest.settings[target.settingsFile];
  for (const path of Object.keys(target.files())) {
    delete manifest.hashes[path];
    if (dirname(path).endsWith('carryover')) removeIfEmpty(dirname(path));
  }
  return plan;
}

export function uninstall(targets: Target[], { dryRun }: { dryRun: boolean }): SetupResult {
  const manifest = new Manifest();
  const results = targets.map((target) =>
    attempt(target, () => (dryRun ? planUninstall : uninstallTarget)(target, manifest)),
  );
  const cleared = results.filter(({ refused }) => !refused).map(({ target }) => target.settingsFile);
  const known = [
    ...INSTALLERS.map((installer) => new Target(installer).settingsFile),
    ...Object.keys(manifest.settings),
  ];
  const users = [...new Set(known)].filter((file) => !cleared.includes(file) && mentionsHooks(readTextIfAny(file)));
  const runtimeChanged = !users.length && hasRuntime();
  const notes = users.length ? [`${runtimeFolder()} stays, for the hooks in ${users.join(', ')}`] : [];
  if (dryRun) return { results, runtimeChanged, notes };
  if (users.length) {
    manifest.removeEmptyFolders();
    if (hasRuntime()) manifest.save();
  } else {
    notes.push(...removeRecords().map((folder) => `Your temporary handoffs stay in ${folder}`));
    removeRuntime(manifest);
  }
  return { results, runtimeChanged, notes };
}
