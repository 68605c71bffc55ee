import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { stringAt } from '../lib/base/json.ts';
import { readObjectIfAny } from '../lib/files/read.ts';
import { ancestors } from '../lib/git/worktree.ts';
import { type Copy, commandFolders, liveExtensions } from './copies.ts';
import { resolved, type Target } from './target.ts';

// Finds a harness's program and its version, without starting the program where its files tell.

const PATIENCE_MS = 5000;
const VERSION = /\d+\.\d+\.\d+/;

/** A repository can put a program there, and npx then adds the folder to PATH. */
const isPackageFolder = (path: string): boolean => /node_modules[\\/]\.bin/.test(path);

const searchPath = (): string[] => (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);

function programsIn(folders: string[], { harness }: Target): string[] {
  const names = process.platform === 'win32' ? [`${harness.name}.exe`, `${harness.name}.cmd`] : [harness.name];
  return folders.flatMap((folder) => names.map((name) => join(folder, name))).filter((path) => existsSync(path));
}

const programsOf = (target: Target): string[] => [
  ...programsIn(searchPath(), target),
  ...(target.installer.releases.usualPaths?.(target.harness.home()) ?? []).filter((path) => existsSync(path)),
];

/** The program that the user starts this harness with. */
function programOf(target: Target): string | undefined {
  const found = programsOf(target);
  return found.find((path) => !isPackageFolder(path)) ?? found[0];
}

export function isHarnessPresent(target: Target): boolean {
  const folders = [target.harness.home(), ...(target.installer.sharesProjectFolder ? [] : [target.folder])];
  return folders.some((folder) => existsSync(folder)) || programOf(target) !== undefined;
}

function packageVersion(program: string, npmName: string): string | undefined {
  // The command is a link into its package, or a script that has node_modules beside it.
  const folders = [...ancestors(dirname(resolved(program))), join(dirname(program), 'node_modules', npmName)];
  const manifests = folders.map((folder) => readObjectIfAny(join(folder, 'package.json')));
  return stringAt(
    manifests.find((manifest) => stringAt(manifest, 'name')?.startsWith(npmName)),
    'version',
  );
}

/** From a path such as claude/versions/2.1.358 or Caskroom/codex/0.177.4/codex. Node's own version must not pass for it. */
const pathVersion = (program: string, name: string): string | undefined =>
  new RegExp(`[\\\\/]${name}(?:-code|-cli)?(?:[\\\\/]versions)?[\\\\/-]v?(\\d+\\.\\d+\\.\\d+)`).exec(
    resolved(program),
  )?.[1];

/** Runs it in a throwaway home, since some harnesses write to theirs even to print a version. */
function statedVersion(program: string, name: string): string | undefined {
  if (isPackageFolder(program)) return undefined;
  const { execaSync } = require('execa') as typeof import('execa');
  const home = mkdtempSync(join(tmpdir(), 'carryover-version-'));
  const PATH = searchPath()
    .filter((folder) => !isPackageFolder(folder))
    .join(delimiter);
  const { stdout } = execaSync(program, ['--version'], {
    cwd: home,
    env: { PATH, HOME: home, USERPROFILE: home, TMPDIR: home },
    extendEnv: false,
    stdin: 'ignore',
    timeout: PATIENCE_MS,
    killSignal: 'SIGKILL',
    reject: false,
  });
  rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  // A wrapper may first print the version of something else, such as Node's.
  const lines = (stdout ?? '').split('\n').filter((line) => VERSION.test(line));
  const own = lines.find((line) => line.toLowerCase().includes(name)) ?? lines.find((line) => /^\s*v?\d/.test(line));
  return own && VERSION.exec(own)?.[0];
}

function versionOf({ installer: { name, releases }, harness }: Target, program: string): string | undefined {
  const installed = packageVersion(program, releases.npmName) ?? pathVersion(program, name);
  const versions = [installed ?? [], releases.unpackedVersions?.(harness.home()) ?? []].flat();
  return versions.sort((a, b) => (isOlder(a, b) ? 1 : -1))[0] ?? statedVersion(program, name);
}

export function findVersion(target: Target): string | undefined {
  const program = programOf(target);
  return program && versionOf(target, program);
}

/** The other copies that are below the minimum. A shell alias, another Node version or an editor may start one. */
export function outdatedCopies(target: Target): string[] {
  const { minimum, npmName, extension } = target.installer.releases;
  const programs = [...programsOf(target), ...programsIn(commandFolders(npmName), target)];
  const byFile = new Map(programs.toReversed().map((program) => [resolved(program), program]));
  byFile.delete(resolved(programOf(target) ?? ''));
  const copies: Copy[] = [
    ...[...byFile.values()].map((path) => ({ path, version: versionOf(target, path) ?? minimum })),
    ...(extension ? liveExtensions(extension.id).filter(({ version }) => !isOlder(version, extension.since)) : []),
  ];
  return copies.filter(({ version }) => isOlder(version, minimum)).map(({ path }) => path);
}

export const isOlder = (version: string, than: string): boolean =>
  version.localeCompare(than, 'en', { numeric: true }) < 0;
