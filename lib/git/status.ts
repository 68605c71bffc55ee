import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { pathWithin, readTextIfAny } from '../files/read.ts';
import { type GitCommand, gitCommand, hasOwnFilters } from './command.ts';
import { entriesUnder, parseConfig } from './config.ts';
import { git } from './run.ts';
import { commonFolder, currentBranch, statsOf, type Worktree, worktreeAt } from './worktree.ts';

export interface DirtyFile {
  /** Relative to the worktree's top. */
  path: string;
  kind: 'changed' | 'new' | 'deleted';
  conflicted: boolean;
}

export interface GitStatus {
  worktree: Worktree;
  branch?: string;
  /** Nothing before the first commit. */
  revision?: string;
  dirty: DirtyFile[];
  /** Touched files of which only the repository's own filter, which we do not run, could tell whether they changed. */
  unsure: string[];
  /** Those that are checked out, at any depth, by their paths. */
  submodules: Map<string, Worktree>;
  /** What `statusCommand` printed, and after it the same for each submodule. */
  output: string;
}

const STATUS = [
  'status',
  '--porcelain=v2',
  '--branch',
  '--no-ahead-behind',
  '--no-renames',
  '--untracked-files=all',
  // Left to itself, git would enter each submodule and run the filters that its config names.
  '--ignore-submodules=dirty',
];
const FIELDS_BEFORE_PATH: Record<string, number> = { '1': 8, u: 10, '?': 1 };
const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };
/** In a list of changes longer than this, a few placeholders more do not matter, and looking for them would be slow. */
const MAX_CHECKED_FOR_PLACEHOLDERS = 1000;

/** For a caller that starts git itself, and passes the answer on as the worktree's `statusOutput`. */
export const statusCommand = (worktree: Worktree): GitCommand | undefined => gitCommand(worktree, STATUS);

/** git writes a path that holds a quote, a backslash or a control character as a C string. */
const unquoted = (path: string): string =>
  path.startsWith('"')
    ? path
        .slice(1, -1)
        .replace(/\\(\d{3}|.)/g, (_, code: string) =>
          code.length > 1 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
        )
    : path;

/**
 * Claude Code's Linux sandbox mounts /dev/null on each protected name that the project lacks, such as `.bashrc`. While
 * a command runs, that is a device to the command, and an empty read-only file to everything else.
 */
function isSandboxPlaceholder(path: string): boolean {
  const stats = statsOf(path);
  return !!stats && (stats.isCharacterDevice() || (stats.isFile() && !stats.size && !(stats.mode & 0o222)));
}

/** `unsure` starts as every file whose content alone differs, and only from the index. */
function parseStatus(worktree: Worktree, output: string): GitStatus {
  const status: GitStatus = { worktree, dirty: [], unsure: [], submodules: new Map(), output };
  for (const row of output.split('\n')) {
    const fields = FIELDS_BEFORE_PATH[row.charAt(0)];
    if (row.startsWith('# branch.oid ') && !row.endsWith('(initial)')) status.revision = row.slice(13);
    if (row.startsWith('# branch.head ') && row !== '# branch.head (detached)') status.branch = row.slice(14);
    if (!fields) continue;
    let pathStart = 0;
    for (let field = 0; field < fields; field++) pathStart = row.indexOf(' ', pathStart) + 1;
    const path = unquoted(row.slice(pathStart));
    // A trailing slash marks a nested repository, whose work is its own.
    if (path.endsWith('/')) continue;
    const isUntracked = row[0] === '?';
    const mayBePlaceholder = isUntracked && status.dirty.length < MAX_CHECKED_FOR_PLACEHOLDERS;
    if (mayBePlaceholder && isSandboxPlaceholder(`${worktree.top}/${path}`)) continue;
    const code = isUntracked ? 'A' : row.slice(2, 4);
    const kind = code.includes('D') ? 'deleted' : code.includes('A') ? 'new' : 'changed';
    status.dirty.push({ path, kind, conflicted: row[0] === 'u' });
    if (row.startsWith('1 .M N') && row.slice(17, 23) === row.slice(24, 30)) status.unsure.push(path);
  }
  return status;
}

/**
 * With a ref or the index lost in a crash, git still exits 0, and lists every file as new or deleted. A branch that has
 * yet to get its first commit has HEAD naming it, and no reflog.
 */
function isDamaged({ worktree, branch, revision, output }: GitStatus): boolean {
  if (revision) return output.includes('\n1 D. ') && !existsSync(`${worktree.gitFolder}/index`);
  if (branch === '(unknown)' && currentBranch(worktree) !== branch) return true;
  return !!statsOf(`${commonFolder(worktree)}/logs/refs/heads/${branch}`)?.size;
}

/** Without its filter, git compares a touched file with the filter's output. Only a new size then shows a change. */
async function sortOutFiltered(status: GitStatus): Promise<boolean> {
  const { worktree } = status;
  const listed = await git(worktree, ['ls-files', '--debug', '-z', '--', '.', ':(exclude,attr:!filter)']);
  if (listed === undefined) return false;
  const rows = listed.matchAll(/([^\0]+)\0[^\0]*?size: (\d+).*\n/g);
  const sizes = new Map(Array.from(rows, ([, path, size]) => [path, Number(size)]));
  // The index keeps 32 bits of a size, and 0 where it does not know it.
  const unsure = new Set(
    status.unsure.filter((path) =>
      [0, (statsOf(`${worktree.top}/${path}`)?.size ?? 0) % 2 ** 32].includes(sizes.get(path) ?? -1),
    ),
  );
  status.unsure = [...unsure];
  status.dirty = status.dirty.filter(({ path }) => !unsure.has(path));
  return true;
}

/** The submodules that are checked out inside the worktree, but for those whose changes the project ignores. */
function submodulesOf({ top, patienceMs }: Worktree): Worktree[] {
  const file = `${top}/.gitmodules`;
  if (!statsOf(file)?.isFile()) return [];
  try {
    const entries = parseConfig(readTextIfAny(file) ?? '');
    const ignored = new Map(entriesUnder(entries, 'submodule', 'ignore'));
    const folders = entriesUnder(entries, 'submodule', 'path')
      .filter(([name]) => !['dirty', 'all'].includes(ignored.get(name) ?? ''))
      .map(([, path]) => join(top, path));
    return [...new Set(folders)]
      .filter((folder) => pathWithin(top, folder) && existsSync(folder) && realpathSync.native(folder) === folder)
      .flatMap((folder) => worktreeAt(folder) ?? [])
      .map((submodule) => ({ ...submodule, patienceMs }));
  } catch {
    // A merge may have left conflict markers in the file.
    return [];
  }
}

/** Nothing without a worktree, or when git fails, hangs or reads a damaged repository. */
export async function readStatus(worktree: Worktree | undefined): Promise<GitStatus | undefined> {
  if (!worktree) return undefined;
  // The caller goes on with its own work before it waits for a status that is already running.
  const running = worktree.statusOutput && (await Promise.resolve().then(worktree.statusOutput));
  const [output, ...submodules] = await Promise.all([
    running || git(worktree, STATUS),
    ...submodulesOf(worktree).map(readStatus),
  ]);
  if (!output) return undefined;
  const status = parseStatus(worktree, output);
  if (isDamaged(status)) return undefined;
  if (!status.unsure.length || !hasOwnFilters(worktree)) status.unsure = [];
  else if (!(await sortOutFiltered(status))) return undefined;
  for (const inner of submodules) {
    if (!inner) return undefined;
    const folder = pathWithin(worktree.top, inner.worktree.top);
    for (const file of inner.dirty) status.dirty.push({ ...file, path: `${folder}/${file.path}` });
    for (const path of inner.unsure) status.unsure.push(`${folder}/${path}`);
    status.submodules.set(`${folder}`, inner.worktree);
    for (const [path, nested] of inner.submodules) status.submodules.set(`${folder}/${path}`, nested);
    status.output += inner.output;
  }
  return status;
}
