import { mkdirSync, unlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { errorMessage } from '../lib/base/errors.ts';
import { takeLock } from '../lib/files/lock.ts';
import { readTextIfAny } from '../lib/files/read.ts';
import { linkTarget, removeIfEmpty } from '../lib/files/replace.ts';
import { setAsideOnlyCopies } from '../lib/formats/mrs/spare/set-aside.ts';
import { isCommandOnPath, ownCommand, runtimeFolder } from '../lib/home/folders.ts';
import { mentionsHooks } from './handler.ts';
import { INSTALLERS } from './index.ts';
import { Manifest, missingFolders } from './manifest.ts';
import { type Extras, type Plan, planInstall, planUninstall, textHash } from './plan.ts';
import { hasRuntime, installRuntime, linkCommand, removeRecords, removeRuntime, runtimeChanges } from './runtime.ts';
import { readText, settingsValue } from './settings.ts';
import { resolved, Target } from './target.ts';
import { writeSettings } from './write-settings.ts';

export interface SetupResult {
  results: Plan[];
  runtimeChanged: boolean;
  notes: string[];
}

/** One harness's failure does not stop the others. */
const planEach = (targets: Target[], work: (target: Target) => Plan): Plan[] =>
  targets.map((target) => {
    try {
      return work(target);
    } catch (error) {
      return { target, changes: [], notes: [], refused: errorMessage(error) };
    }
  });

/** Makes a plan's changes, and notes in the manifest what is now installed. */
function apply(plan: Plan, manifest: Manifest): Plan {
  const { target, changes, origin, refused } = plan;
  // A refused install may still have changes, which take earlier hooks out.
  if (refused && !changes.length) return plan;
  const writes = changes.flatMap(({ path, after }) => (after === undefined ? [] : [{ path, content: after }]));
  for (const { path } of writes) manifest.noteNewFolders(dirname(resolved(path)));
  writeSettings(writes);
  for (const { path, after } of changes) if (after === undefined) unlinkSync(linkTarget(path));
  if (!origin) {
    delete manifest.settings[target.settingsFile];
    for (const path of Object.keys(target.files())) {
      delete manifest.hashes[path];
      if (dirname(path).endsWith('carryover')) removeIfEmpty(dirname(path));
    }
    return plan;
  }
  manifest.settings[target.settingsFile] = origin;
  for (const [path, text] of Object.entries(target.files()))
    if (readTextIfAny(path) === text) manifest.hashes[path] = textHash(text);
  manifest.save();
  return { ...plan, notes: [...plan.notes, ...remainingSteps(target)] };
}

function remainingSteps(target: Target): string[] {
  try {
    return target.installer.obstacles(target, settingsValue(readText(target.settingsFile)), process.cwd());
  } catch (error) {
    return [errorMessage(error)];
  }
}

/** Gives the work the install record, with no other install or uninstall under way. */
function withManifest<Result>(work: (manifest: Manifest) => Result): Result {
  // The lock is a file in the runtime folder, so that is made first, and removed again if it ends up empty.
  const made = missingFolders(runtimeFolder());
  mkdirSync(runtimeFolder(), { recursive: true });
  const release = takeLock(runtimeFolder(), 'install');
  const manifest = new Manifest(made);
  try {
    return work(manifest);
  } finally {
    release();
    if (!hasRuntime() && removeIfEmpty(runtimeFolder())) manifest.removeEmptyFolders();
  }
}

export function install(targets: Target[], extras: Extras, dryRun: boolean): SetupResult {
  if (!dryRun) return withManifest((manifest) => installAll(targets, manifest, extras));
  const manifest = new Manifest();
  const results = planEach(targets, (target) => planInstall(target, manifest, extras));
  return { results, runtimeChanged: runtimeChanges().length > 0, notes: [] };
}

function installAll(targets: Target[], manifest: Manifest, extras: Extras): SetupResult {
  const isFirst = !hasRuntime();
  // The runtime comes first, so that no settings file ever names a hook that does not exist.
  const runtimeChanged = installRuntime(manifest);
  const results = planEach(targets, (target) => apply(planInstall(target, manifest, extras), manifest));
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

export const uninstall = (targets: Target[], dryRun: boolean): SetupResult =>
  dryRun
    ? uninstallAll(targets, new Manifest(), true)
    : withManifest((manifest) => uninstallAll(targets, manifest, false));

function uninstallAll(targets: Target[], manifest: Manifest, dryRun: boolean): SetupResult {
  const results = planEach(targets, (target) => {
    const plan = planUninstall(target, manifest);
    return dryRun ? plan : apply(plan, manifest);
  });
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
    notes.push(...setAsideOnlyCopies());
    notes.push(...removeRecords().map((folder) => `Your temporary handoffs stay in ${folder}`));
    removeRuntime(manifest);
  }
  return { results, runtimeChanged, notes };
}
