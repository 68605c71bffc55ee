import { git } from './run.ts';
import type { Worktree } from './worktree.ts';

export interface Commit {
  time: number;
  paths: string[];
}

export const MAX_COMMITS = 200;

// Settings in the repository could otherwise run a program, or change what is printed.
const NAMES = ['--no-ext-diff', '--no-textconv', '--no-renames', '--no-relative', '--name-only', '-z'];
const LOG = ['log', '--no-show-signature', ...NAMES, '--format=%x01%m %ct %p', `--max-count=${MAX_COMMITS}`];

export const isRevision = (text: string | undefined): text is string => /^[\da-f]{7,64}$/.test(text ?? '');

/** Newest first. 'unrelated' when `from` is a revision that HEAD does not descend from; nothing when git hangs. */
export async function readCommits(
  worktree: Worktree,
  from: string | number,
): Promise<Commit[] | 'unrelated' | undefined> {
  const range =
    typeof from === 'string' ? ['--left-right', `${from}...HEAD`] : [`--max-age=${Math.floor(from / 1000)}`];
  const { ok, answered, output } = await git(worktree, [...LOG, ...range, '--']);
  if (!answered) return undefined;
  if (!ok) return 'unrelated';
  const commits: Commit[] = [];
  for (const record of output.split('\x01').slice(1)) {
    const [header = '', ...paths] = record.split('\0');
    const [side, seconds, ...parents] = header.split(' ');
    if (side === '<') return 'unrelated';
    if (parents.length < 2)
      commits.push({
        time: Number(seconds) * 1000,
        paths: paths.map((path) => path.replace(/^\n/, '')).filter(Boolean),
      });
  }
  return commits;
}

/** The paths in which HEAD differs from a revision. None if the repository no longer has it. */
export async function pathsChangedSince(worktree: Worktree, revision: string): Promise<string[]> {
  const { output } = await git(worktree, ['diff', ...NAMES, revision, 'HEAD', '--']);
  return output.split('\0').filter(Boolean);
}

export async function lastCommitOf(worktree: Worktree, path: string): Promise<string | undefined> {
  const { output } = await git(worktree, ['--literal-pathspecs', 'rev-list', '--max-count=1', 'HEAD', '--', path]);
  return output.trim() || undefined;
}
