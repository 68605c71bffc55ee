import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readTextIfAny } from '../files/read.ts';
import { entriesUnder, readRepositoryConfig } from './config.ts';
import { git } from './run.ts';
import { commonFolder, type Worktree } from './worktree.ts';

export interface Remote {
  name: string;
  /** Without its user, password or query. */
  url: string;
}

const withoutCredentials = (url: string): string =>
  url.includes('://') ? url.replace(/:\/\/.*@/, '://').replace(/[?#].*/, '') : url.replace(/^[^@/:]*:[^@/]*@/, '');

export const readRemotes = (worktree: Worktree): Remote[] =>
  entriesUnder(readRepositoryConfig(worktree, 'remote')?.entries ?? [], 'remote', 'url').map(([name, url]) => ({
    name,
    url: withoutCredentials(url),
  }));

/** The same for the SSH and HTTPS addresses of one repository. */
const addressOf = (url: string): string =>
  url
    .replace(/^\w+:\/\/|^[^@/]*@/, '')
    .replace(':', '/')
    .replace(/(?:\/?\.git|\/\.)?\/?$/, '');

export const hasRemote = (worktree: Worktree, address: string): boolean =>
  readRemotes(worktree).some(({ url }) => addressOf(url) === addressOf(address));

const nameIn = (url: string): string | undefined => addressOf(url).toLowerCase().split('/').at(-1);

/** A port, a host's alias or another case changes an address, but not the name at its end. */
export const hasRemoteNamedLike = (worktree: Worktree, address: string): boolean =>
  readRemotes(worktree).some(({ url }) => nameIn(url) === nameIn(address));

/** False only for a ref that is certainly not there, which spares the start of a git that would fail. */
function mayHaveRef(worktree: Worktree, ref: string): boolean {
  const common = commonFolder(worktree);
  if ([ref, 'reftable'].some((path) => existsSync(join(common, path)))) return true;
  return !!readTextIfAny(join(common, 'packed-refs'))?.includes(` ${ref}\n`);
}

/** Where this line of work left the default branch, or else its upstream. */
export async function readBase(worktree: Worktree, branch: string | undefined): Promise<string | undefined> {
  const defaults = ['refs/remotes/origin/HEAD', 'refs/heads/main', 'refs/heads/master'].filter(
    (ref) => ref !== `refs/heads/${branch}` && mayHaveRef(worktree, ref),
  );
  const hasUpstream = readRepositoryConfig(worktree, 'merge')?.entries.some(
    ({ key }) => key === `branch.${branch}.merge`,
  );
  for (const other of [...defaults, ...(hasUpstream ? ['@{upstream}'] : [])]) {
    const output = await git(worktree, ['merge-base', 'HEAD', other]);
    if (output) return output.trim();
  }
  return undefined;
}
