import { existsSync, realpathSync, statSync } from 'node:fs';
import { delimiter, isAbsolute, resolve, sep } from 'node:path';
import { pathWithin } from '../files/read.ts';
import { homeFolder } from '../home/folders.ts';
import { type ConfigEntry, entriesUnder, readRepositoryConfig, usersOwnFile } from './config.ts';
import { commonFolder, targetStats, type Worktree } from './worktree.ts';

/** A call of git that takes no lock, fetches nothing, and uses no program or outside file that the repository names. */
export interface GitCommand {
  /** An absolute path. */
  program: string;
  args: string[];
  /** Changes to the caller's environment. A variable with no value is to be unset. */
  environment: Record<string, string | undefined>;
  /** The command is safe only until one of these files changes or appears. */
  dependsOn: string[];
}

const PROGRAM = process.platform === 'win32' ? 'git.exe' : 'git';
/** The settings under `core` that name a file of patterns, and git's default name for each. */
const PATTERN_FILES = { excludesfile: 'ignore', attributesfile: 'attributes' };

/** A relative entry, or one that npx has added, would find a program that came with the project. */
const trustedPath = (): string[] =>
  (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder) && !folder.includes('node_modules'));

function isProgram(path: string): boolean {
  const stats = targetStats(path);
  return !!stats?.isFile() && (process.platform === 'win32' || !!(stats.mode & 0o111));
}

/** `git status` pipes files through these. Filters in the user's own config, such as Git LFS, are the user's choice. */
function filtersNamedIn(entries: ConfigEntry[]): string[] {
  const named = ['clean', 'process'].flatMap((name) => entriesUnder(entries, 'filter', name).map(([filter]) => filter));
  // Git LFS in turn runs the extensions that a repository names.
  if (entries.some(({ key }) => key.startsWith('lfs.extension.'))) named.push('lfs');
  return [...new Set(named)];
}

/** Whether `gitCommand` switches any filter off here. */
export const hasOwnFilters = (worktree: Worktree): boolean =>
  filtersNamedIn(readRepositoryConfig(worktree, 'filter', 'lfs')?.entries ?? []).length > 0;

/** A repository may name a file of patterns that lies inside it. In place of any other, the user's own is read. */
function patternFiles(worktree: Worktree, entries: ConfigEntry[]): { name: string; file: string }[] {
  return Object.entries(PATTERN_FILES).flatMap(([name, usual]) => {
    const named = entries.findLast(({ key }) => key === `core.${name}`);
    if (!named) return [];
    const file = resolve(worktree.top, named.value.replace(/^~(?=\/)/, homeFolder));
    const real = targetStats(file)?.isFile() && realpathSync.native(file);
    const isInside = real && [worktree.top, commonFolder(worktree)].some((folder) => pathWithin(folder, real));
    return { name, file: isInside ? real : usersOwnFile(name, usual) };
  });
}

/** Nothing when git is not installed, or the repository's config cannot be made harmless. */
export function gitCommand(worktree: Worktree, args: string[]): GitCommand | undefined {
  const { top, gitFolder } = worktree;
  const path = trustedPath();
  const folder = path.find((entry) => isProgram(`${entry}/${PROGRAM}`));
  const config = readRepositoryConfig(worktree, 'filter', 'lfs', ...Object.keys(PATTERN_FILES));
  if (!folder || !config || !existsSync(gitFolder)) return undefined;
  const filters = filtersNamedIn(config.entries);
  // `-c` has no way to spell such a name.
  if (filters.some((name) => /[=\ufffd]/.test(name))) return undefined;
  const lists = patternFiles(worktree, config.entries);
  const settings = [
    // Empty, since git before 2.36 would run a program called "false".
    'core.fsmonitor=',
    'core.hooksPath=/dev/null',
    'core.quotePath=false',
    'log.mailmap=false',
    'diff.orderFile=/dev/null',
    ...lists.map(({ name, file }) => `core.${name}=${file}`),
    ...filters.flatMap((name) => ['clean', 'process', 'required'].map((key) => `filter.${name}.${key}=`)),
  ];
  // Naming the folders holds git to the config that was read above. It also skips git's check of who owns them, so
  // another user's repository is left for git to find, and to refuse unless it has been declared safe.
  const isOwn = !process.getuid || [top, gitFolder].every((owned) => statSync(owned).uid === process.getuid?.());
  const dotGit = `${top}${sep}.git`;
  return {
    program: `${folder}/${PROGRAM}`,
    args: ['--no-pager', '--no-optional-locks', ...settings.flatMap((setting) => ['-c', setting]), '-C', top, ...args],
    environment: {
      PATH: path.join(delimiter),
      GIT_DIR: isOwn ? gitFolder : undefined,
      GIT_COMMON_DIR: isOwn ? commonFolder(worktree) : undefined,
      GIT_WORK_TREE: top,
      GIT_INDEX_FILE: undefined,
      GIT_OBJECT_DIRECTORY: undefined,
      GIT_NO_LAZY_FETCH: '1',
      // For a git that is too old to know the variable above.
      GIT_ALLOW_PROTOCOL: 'none',
    },
    dependsOn: [...config.files, ...lists.map(({ file }) => file), ...(gitFolder === dotGit ? [] : [dotGit])],
  };
}
