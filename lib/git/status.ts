import { git } from './run.ts';
import { type Worktree, worktreeAt } from './worktree.ts';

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
}

const FIELDS_BEFORE_PATH: Record<string, number> = { '1': 8, u: 10, '?': 1 };

/** Nothing without a worktree, or when git fails or hangs. */
export async function readStatus(worktree: Worktree | undefined): Promise<GitStatus | undefined> {
  if (!worktree) return undefined;
  const { ok, output } = await git(worktree, [
    'status',
    '--porcelain=v2',
    '-z',
    '--branch',
    '--no-ahead-behind',
    '--no-renames',
    '--untracked-files=all',
  ]);
  if (!ok) return undefined;
  const status: GitStatus = { worktree, dirty: [] };
  const submodules: string[] = [];
  for (const row of output.split('\0')) {
    const fields = FIELDS_BEFORE_PATH[row.charAt(0)];
    if (row.startsWith('# branch.oid ') && !row.endsWith('(initial)')) status.revision = row.slice(13);
    else if (row.startsWith('# branch.head ') && !row.endsWith('(detached)')) status.branch = row.slice(14);
    // A trailing slash marks a nested repository, whose work is its own.
    else if (fields && !row.endsWith('/')) {
      let pathStart = 0;
      for (let field = 0; field < fields; field++) pathStart = row.indexOf(' ', pathStart) + 1;
      const code = row[0] === '?' ? 'A' : row.slice(2, 4);
      const kind = code.includes('D') ? 'deleted' : code.includes('A') ? 'new' : 'changed';
      const path = row.slice(pathStart);
      // A submodule at its recorded commit stands for the changes inside it.
      if (row[0] === '1' && row.startsWith('.M S.', 2)) submodules.push(path);
      else status.dirty.push({ path, kind, conflicted: row[0] === 'u' });
    }
  }
  for (const folder of submodules) {
    const inner = await readStatus(worktreeAt(`${worktree.top}/${folder}`));
    for (const file of inner?.dirty ?? []) status.dirty.push({ ...file, path: `${folder}/${file.path}` });
  }
  return status;
}
