import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { errorMessage } from '../lib/base/errors.ts';
import { entriesOf, readTextIfAny } from '../lib/files/read.ts';
import { linkTarget, type Replacement, removeIfEmpty, replaceFiles } from '../lib/files/replace.ts';
import { dropped, PROJECT_DROPS } from '../lib/home/drop-box.ts';
import { homeFolder, recordsFolder, runtimeFolder } from '../lib/home/folders.ts';
import { commandLauncher, hookLauncher } from './launcher.ts';
import { type Manifest, manifestFile } from './manifest.ts';

// Hooks run from a copy of the bundles, which outlives the npx cache or the checkout that it came from.

const BUNDLE_FOLDERS = ['cli', 'hooks'];
const LAUNCHERS = { hook: hookLauncher, carryover: commandLauncher };

const remove = (path: string): void => fs.rmSync(path, { recursive: true, force: true });
const inRuntime = (name: string): string => join(runtimeFolder(), name);
const commandLink = (): string => join(homeFolder(), '.local/bin/carryover');
const isLinked = (): boolean =>
  Boolean(fs.lstatSync(commandLink(), { throwIfNoEntry: false })?.isSymbolicLink()) &&
  fs.readlinkSync(commandLink()) === inRuntime('carryover');

const bundlesIn = (folder: string): string[] => [
  'carryover.cjs',
  'hook.cjs',
  ...BUNDLE_FOLDERS.flatMap((part) =>
    entriesOf(join(folder, part))
      .filter(({ name }) => name.endsWith('.cjs'))
      .map(({ name }) => `${part}/${name}`),
  ),
];

export const isExecutable = (path: string): boolean =>
  process.platform === 'win32' || Boolean((fs.statSync(path, { throwIfNoEntry: false })?.mode ?? 0) & 0o100);

/** The bundles that the runtime lacks, or has in another version than this command's. */
export const staleBundles = (): Replacement[] =>
  bundlesIn(__dirname)
    .map((name) => ({ path: inRuntime(name), content: fs.readFileSync(join(__dirname, name)) }))
    .filter(({ path, content }) => !fs.existsSync(path) || !content.equals(fs.readFileSync(path)));

export function runtimeChanges(): Replacement[] {
  const launchers = Object.entries(LAUNCHERS)
    .map(([name, script]) => ({ path: inRuntime(name), content: script(process.execPath), mode: 0o755 }))
    .filter(({ path, content }) => readTextIfAny(path) !== content || !isExecutable(path));
  return [...staleBundles(), ...launchers];
}

export const hasRuntime = (): boolean => fs.existsSync(inRuntime('carryover.cjs'));

/** Returns whether anything had to be written. */
export function installRuntime(manifest: Manifest): boolean {
  // The hooks make the records folder later, and uninstall must know that it is ours.
  manifest.noteNewFolders(recordsFolder());
  manifest.node = process.execPath;
  const changes = runtimeChanges();
  if (!changes.length) return false;
  replaceFiles(changes);
  for (const name of Object.keys(LAUNCHERS)) fs.chmodSync(inRuntime(name), 0o755);
  const current = bundlesIn(__dirname);
  const obsolete = bundlesIn(runtimeFolder()).filter((name) => !current.includes(name));
  for (const name of ['cache', ...obsolete]) remove(inRuntime(name));
  return true;
}

/** Puts the command in ~/.local/bin. Says why not, if it could not. */
export function linkCommand(manifest: Manifest): string | undefined {
  const link = commandLink();
  try {
    if (process.platform === 'win32' || isLinked()) return undefined;
    if (fs.lstatSync(link, { throwIfNoEntry: false }))
      // A global npm install may have put this very program there.
      return linkTarget(link).endsWith('/carryover.cjs') ? undefined : `${link} is not ours and was left alone.`;
    manifest.noteNewFolders(dirname(link));
    fs.mkdirSync(dirname(link), { recursive: true });
    fs.symlinkSync(inRuntime('carryover'), link);
    return undefined;
  } catch (error) {
    return `${link} could not be made: ${errorMessage(error)}`;
  }
}

/** File by file, since the folder may hold more than we put there: a clone of the project, say. */
export function removeRuntime(manifest: Manifest): void {
  if (isLinked()) fs.unlinkSync(commandLink());
  for (const name of [...bundlesIn(runtimeFolder()), ...Object.keys(LAUNCHERS), 'cache']) remove(inRuntime(name));
  remove(manifestFile());
  for (const folder of BUNDLE_FOLDERS) removeIfEmpty(inRuntime(folder));
  manifest.removeEmptyFolders();
}

const holdsFiles = (folder: string): boolean =>
  entriesOf(folder).some((entry) => !entry.isDirectory() || holdsFiles(join(folder, entry.name)));

/** Removes what the hooks have recorded. Notes kept outside their project stay, and their folders are returned. */
export function removeRecords(): string[] {
  const kept = dropped(PROJECT_DROPS).filter(holdsFiles);
  for (const box of dropped('.')) {
    for (const { name } of entriesOf(box)) if (!kept.includes(join(box, name))) remove(join(box, name));
    removeIfEmpty(box);
  }
  return kept;
}
