import { git } from './run.ts';
import type { Worktree } from './worktree.ts';

// Each function here gives nothing when git fails, which a caller must not take for an empty answer.

export interface Commit {
  revision: string;
  time: number;
  paths: string[];
  /** It is in the history of the revision that was asked about, but not in HEAD's. */
  isLeftBehind: boolean;
}

export const MAX_COMMITS = 200;

// Settings in the repository could otherwise run a program, open a file, or change what is printed.
const NAMES = ['--no-ext-diff', '--no-textconv', '--no-renames', '--no-color', '-O/dev/null', '--name-only', '-z'];
const LOG = ['log', '--no-show-signature', '--encoding=UTF-8', '--root', '--format=%x00%x00%m %H %ct', ...NAMES];

export const isRevision = (text: string | undefined): text is string => /^[\da-f]{7,64}$/.test(text ?? '');

async function readLog(worktree: Worktree, args: string[]): Promise<Commit[] | undefined> {
  const output = await git(worktree, ['--literal-pathspecs', ...LOG, ...args]);
  return output
    ?.split(/\0\0(?=[<>-] )/)
    .slice(1)
    .map((record) => {
      const [header = '', ...paths] = record.replace('\0\n', '\0').split('\0');
      const [side, revision = '', seconds] = header.split(' ');
      return { revision, time: Number(seconds) * 1000, paths: paths.filter(Boolean), isLeftBehind: side === '<' };
    });
}

/** The commits that HEAD and a revision do not share, or HEAD's since a time. Newest first, and without merges. */
export const readCommits = (worktree: Worktree, from: string | number): Promise<Commit[] | undefined> =>
  readLog(worktree, [
    '--no-merges',
    `--max-count=${MAX_COMMITS}`,
    ...(typeof from === 'string' ? ['--left-right', `${from}...HEAD`] : [`--max-age=${Math.floor(from / 1000)}`]),
    '--',
  ]);

/** The newest commit that changed any of the paths, in a list that is empty if none did. */
export const lastCommitOf = (worktree: Worktree, paths: string[]): Promise<Commit[] | undefined> =>
  readLog(worktree, ['--max-count=1', 'HEAD', '--', ...paths]);

/** The paths in which HEAD differs from a revision. */
export async function pathsChangedSince(worktree: Worktree, revision: string): Promise<string[] | undefined> {
  const output = await git(worktree, ['diff-tree', '-r', ...NAMES, revision, 'HEAD', '--']);
  return output?.split('\0').filter(Boolean);
}

/** True only when git answers, and says that it has no such commit. */
export const lacksRevision = async (worktree: Worktree, revision: string): Promise<boolean> =>
  (await git(worktree, ['rev-list', '--ignore-missing', '--max-count=1', revision, '--'])) === '';
