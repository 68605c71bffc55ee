import { entriesUnder, readRepositoryConfig } from './config.ts';
import { git } from './run.ts';
import type { Worktree } from './worktree.ts';

export interface Remote {
  name: string;
  /** Without its user, password or query. */
  url: string;
}

const withoutCredentials = (url: string): string =>
  url.includes('://') ? url.replace(/:\/\/.*@/, '://').replace(/[?#].*/, '') : url.replace(/^[^@/:]*:[^@/]*@/, '');

export const readRemotes = (worktree: Worktree): Remote[] =>
  entriesUnder(readRepositoryConfig(worktree)?.entries ?? [], 'remote', 'url').map(([name, url]) => ({
    name,
    url: withoutCredentials(url),
  }));

/** The same for the SSH and HTTPS addresses of one repository. */
export const addressOf = (url: string): string =>
  url
    .replace(/^\w+:\/\/|^[^@/]*@/, '')
    .replace(':', '/')
    .replace(/(?:\/?\.git|\/\.)?\/?$/, '');

/** Where this line of work left the default branch, or else its upstream. */
export async function readBase(worktree: Worktree, branch: string | undefined): Promise<string | undefined> {
  for (const other of ['origin/HEAD', 'main', 'master', '@{upstream}'].filter((name) => name !== branch)) {
    const output = await git(worktree, ['merge-base', 'HEAD', other]);
    if (output) return output.trim();
  }
  return undefined;
}
