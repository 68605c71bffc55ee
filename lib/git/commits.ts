import { join } from 'node:path';
import { readTextIfAny } from '../files/read.ts';
import { git } from './run.ts';
import { commonFolder, type Worktree } from './worktree.ts';

// Each function here gives nothing when git fails, which a caller must not take for an empty answer.

export interface Commit {
  revision: string;
  time: number;
  /** None for a merge, whose work is in the commits that it brings. */
  paths: string[];
  isMerge: boolean;
  /** It is in the history of the revision that was asked about, but not in HEAD's. */
  isLeftBehind: boolean;
}

export const MAX_COMMITS = 200;

// Settings in the repository could otherwise run a program, open a file, or change what is printed.
const PLAIN = ['--no-ext-diff', '--no-textconv', '--no-renames', '--no-color', '-z'];
const LOG = [
  'log',
  '--no-show-signature',
  '--encoding=UTF-8',
  '--root',
  '--format=%x00%x00%m %H %ct %p',
  '--name-only',
  ...PLAIN,
];

export const isRevision = (text: string | undefined): text is string => /^[\da-f]{7,64}$/.test(text ?? '');

async function readLog(worktree: Worktree, args: string[]): Promise<Commit[] | undefined> {
  const output = await git(worktree, ['--literal-pathspecs', ...LOG, ...args]);
  return output
    ?.split(/\0\0(?=[<>-] )/)
    .slice(1)
    .map((record) => {
      const [header = '', ...paths] = record.replace('\0\n', '\0').split('\0');
      const [side, revision = '', seconds, ...parents] = header.split(' ');
      return {
        revision,
        time: Number(seconds) * 1000,
        paths: paths.filter(Boolean),
        isMerge: parents.length > 1,
        isLeftBehind: side === '<',
      };
    });
}

/** The commits that HEAD and a revision do not share, or HEAD's since a time. Newest first. */
export const readCommits = (
  worktree: Worktree,
  from: string | number,
  limit = MAX_COMMITS,
): Promise<Commit[] | undefined> =>
  readLog(worktree, [
    `--max-count=${limit}`,
    ...(typeof from === 'string' ? ['--left-right', `${from}...HEAD`] : [`--max-age=${Math.floor(from / 1000)}`]),
    '--',
  ]);

/** The newest commit that changed any of the paths, in a list that is empty if none did. */
export const lastCommitOf = (worktree: Worktree, paths: string[], from = 'HEAD'): Promise<Commit[] | undefined> =>
  readLog(worktree, ['--max-count=1', from, '--', ...paths]);

/** HEAD's commits that are in the history of none of these. Newest first. */
export const commitsAfter = (worktree: Worktree, bases: Commit[]): Promise<Commit[] | undefined> =>
  readLog(worktree, [`--max-count=${MAX_COMMITS}`, 'HEAD', ...bases.map(({ revision }) => `^${revision}`), '--']);

/** The paths in which HEAD differs from a revision, each with the id of its content there: all zeros if it had none. */
export async function pathsChangedSince(
  worktree: Worktree,
  revision: string,
): Promise<Map<string, string> | undefined> {
  const output = await git(worktree, ['diff-tree', '-r', ...PLAIN, '--raw', '--no-abbrev', revision, 'HEAD', '--']);
  if (output === undefined) return undefined;
  const rows = output.matchAll(/:\d+ \d+ (\w+) (\w+) [^\0]+\0([^\0]+)\0/g);
  // Where only the mode differs, the same content must not pass for the same file.
  return new Map(Array.from(rows, ([, id = '', now, path = '']) => [path, id === now ? 'mode' : id]));
}

/** Where HEAD has each file of a revision that has moved since, whole or mostly so. */
export async function movesSince(worktree: Worktree, revision: string): Promise<Map<string, string> | undefined> {
  const renames = ['-M', '--diff-filter=R', '--name-status'];
  const output = await git(worktree, ['diff-tree', '-r', ...PLAIN, ...renames, revision, 'HEAD', '--']);
  if (output === undefined) return undefined;
  return new Map(Array.from(output.matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0/g), ([, from = '', to = '']) => [from, to]));
}

/** True only when git answers, and says that it has no such commit. */
export const lacksRevision = async (worktree: Worktree, revision: string): Promise<boolean> =>
  (await git(worktree, ['rev-parse', '--verify', '--quiet', `${revision}^{commit}`], { exitCodes: [0, 1] })) === '';

/** Whether a shallow clone cuts the history off at this commit, which then seems to have added every file. */
export const isShallowEdge = (worktree: Worktree, revision: string): boolean =>
  !!readTextIfAny(join(commonFolder(worktree), 'shallow'))?.includes(revision);

/** Read from the commit itself, which names its parents even where a shallow clone lacks them. */
export const hasParent = async (worktree: Worktree, revision: string, parent: string): Promise<boolean> =>
  !!(await git(worktree, ['cat-file', 'commit', revision]))?.includes(`\nparent ${parent}`);
