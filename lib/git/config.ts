import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute } from 'node:path';
import { pathWithin, readRegularFile, throughLinks } from '../files/read.ts';
import { folderFrom, homeFolder } from '../home/folders.ts';
import { commonFolder, targetStats, type Worktree } from './worktree.ts';

// Read here and not through `git config`, which would be a second process before every `git status`.

export interface ConfigEntry {
  /** As git spells it: `section.subsection.name`, with the first and last in lower case. */
  key: string;
  value: string;
}

interface Config {
  entries: ConfigEntry[];
  /** Every file that was read, or would be if it existed. */
  files: string[];
}

const MAX_FILES = 50;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', b: '\b', '\n': '' };
/** A comment, a section's header, or a name with its value. */
const TOKEN =
  /[ \t\r\n]*(?:[#;][^\n]*|\[([\w.-]*)(?:[ \t]+"((?:[^"\\\n]|\\[^\n])*)")?\]|([\w-]+)[ \t]*(?:=[ \t]*((?:"(?:[^"\\\n]|\\.)*"|[^"\\\n#;]|\\.)*))?|$)/sy;

/** Throws for a text that is not in git's config syntax. */
export function parseConfig(source: string): ConfigEntry[] {
  const text = source.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
  const entries: ConfigEntry[] = [];
  let prefix = '';
  for (TOKEN.lastIndex = 0; TOKEN.lastIndex < text.length; ) {
    const token = TOKEN.exec(text);
    if (!token || token[0].includes('\0')) throw new SyntaxError('not a git config file');
    const [, section, subsection, name, written = ''] = token;
    if (section !== undefined)
      prefix = section.toLowerCase() + (subsection === undefined ? '' : `.${subsection.replace(/\\(.)/gs, '$1')}`);
    if (!name) continue;
    const value = written
      .replace(/(?<![ \t\r])[ \t\r]+$/, '')
      .replace(/"|\\(.)/gs, (_, escaped = '') => ESCAPES[escaped] ?? escaped);
    entries.push({ key: `${prefix}.${name.toLowerCase()}`, value });
  }
  return entries;
}

function includedFile(path: string, from: string): string {
  // Our reading of such a path could differ from git's, and we would then vouch for the wrong file.
  if (/^~(?!\/)|^%\(|^:\(|[^\S ]|^ |\ufffd/.test(path)) throw new SyntaxError('an include that only git can find');
  if (path.startsWith('~/')) return homeFolder() + path.slice(1);
  // Not `join`, which would take `link/..` for the folder that holds the link.
  return isAbsolute(path) ? path : `${dirname(from)}/${path}`;
}

/**
 * Nothing if a file is unreadable or may not be included. One that has none of `words` (in lower case) is not parsed,
 * which spares most hooks the compiling of the patterns above.
 */
function readConfig(
  paths: string[],
  words: string[],
  isInclude: (key: string) => boolean,
  mayInclude = (_file: string) => true,
): Config | undefined {
  const files: string[] = [];
  function entriesIn(file: string): ConfigEntry[] {
    if (files.push(file) > MAX_FILES) throw new RangeError('too many includes');
    // A sandbox hides a file by mounting /dev/null over it.
    if (targetStats(file)?.isCharacterDevice() ?? true) return [];
    const text = readRegularFile(file).bytes.toString();
    const lowered = text.toLowerCase();
    if (![...words, 'include'].some((word) => lowered.includes(word))) return [];
    return parseConfig(text).flatMap((entry) => {
      if (!isInclude(entry.key)) return entry;
      const included = includedFile(entry.value, file);
      if (!mayInclude(included)) throw new RangeError('an include from outside');
      return entriesIn(included);
    });
  }
  try {
    return { entries: paths.flatMap(entriesIn), files };
  } catch {
    return undefined;
  }
}

const isAnyInclude = (key: string): boolean => key.startsWith('include') && key.endsWith('.path');
const usersGitFolder = (): string => `${folderFrom('XDG_CONFIG_HOME', '.config')}/git`;

function usersConfigFiles(): string[] {
  const { GIT_CONFIG_NOSYSTEM, GIT_CONFIG_SYSTEM = '/etc/gitconfig', GIT_CONFIG_GLOBAL } = process.env;
  const own = GIT_CONFIG_GLOBAL ? [GIT_CONFIG_GLOBAL] : [`${usersGitFolder()}/config`, `${homeFolder()}/.gitconfig`];
  return GIT_CONFIG_NOSYSTEM ? own : [GIT_CONFIG_SYSTEM, ...own];
}

const realPath = (path: string): string => (existsSync(path) ? realpathSync.native(path) : path);
const liesIn = (folder: string, path: string): boolean => pathWithin(realPath(folder), path) !== undefined;

/** A file that the user's config includes, or one such as `~/.gitconfig-work`, which only some repositories do. */
function isUsersConfig(path: string): boolean {
  const name = basename(path);
  if (liesIn(homeFolder(), path) && name.includes('gitconfig')) return true;
  if (liesIn(usersGitFolder(), path) && name !== 'credentials') return true;
  return !!readConfig(usersConfigFiles(), [], isAnyInclude)?.files.some((file) => realPath(file) === realPath(path));
}

function mayBeIncluded(worktree: Worktree, file: string): boolean {
  // The second is the main worktree, or a submodule's parent.
  const folders = [worktree.top, commonFolder(worktree).replace(/[\\/]\.git(?:[\\/].*)?$/, '')];
  const isInside = (path: string): boolean => folders.some((folder) => liesIn(folder, path));
  const [named, real] = [throughLinks(file), realPath(file)];
  // The name of a link counts only if the repository cannot have made the link.
  return !existsSync(file) || isInside(real) || isUsersConfig(isInside(named) ? real : named);
}

const repositoryFiles = (worktree: Worktree): string[] => [
  `${commonFolder(worktree)}/config`,
  `${worktree.gitFolder}/config.worktree`,
];

/** The include because of which git is not run here, if there is one. */
export function refusedInclude(worktree: Worktree): string | undefined {
  let refused: string | undefined;
  readConfig(repositoryFiles(worktree), [], isAnyInclude, (file) => {
    if (!mayBeIncluded(worktree, file)) refused = file;
    return !refused;
  });
  return refused;
}

/**
 * The repository's own settings and all that they include, under whatever condition. git cannot be told to skip an
 * include, so there is nothing if one leads outside both the repository and the user's own git configuration.
 */
export const readRepositoryConfig = (worktree: Worktree, ...words: string[]): Config | undefined =>
  readConfig(repositoryFiles(worktree), words, isAnyInclude, (file) => mayBeIncluded(worktree, file));

/** The file that the setting `core.NAME` means where no repository overrides it. `usual` is git's default name for it. */
export function usersOwnFile(name: string, usual: string): string {
  const config = readConfig(usersConfigFiles(), [name], (key) => key === 'include.path');
  return config?.entries.findLast(({ key }) => key === `core.${name}`)?.value ?? `${usersGitFolder()}/${usual}`;
}

/** The entries `section.*.name`, each with its subsection. */
export const entriesUnder = (entries: ConfigEntry[], section: string, name: string): [string, string][] =>
  entries
    .filter(({ key }) => key.startsWith(`${section}.`) && key.endsWith(`.${name}`))
    .map(({ key, value }) => [key.slice(section.length + 1, -name.length - 1), value]);
