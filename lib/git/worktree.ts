import { existsSync, lstatSync, realpathSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { entriesOf, readTextIfAny } from '../files/read.ts';

/** Read from .git directly: starting git costs more than all else that a hook does. */
export interface Worktree {
  top: string;
  gitFolder: string;
  kind: 'main' | 'linked' | 'submodule';
  /** How long each call of git may take here. A hook allows less than a command does. */
  patienceMs?: number;
  /** Set once a call has run out of time, after which git is not asked again. */
  hasHung?: boolean;
  /** Waits for a `statusCommand` that is already running. If it gives nothing, git is started anew. */
  statusOutput?: () => string | undefined;
}

/** Of the path itself, even if it is a link. Nothing if there is none. */
export function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Of the file that the path leads to, through any links. */
export const targetStats = (path: string): Stats | undefined => (existsSync(path) ? statSync(path) : undefined);

const firstLine = (path: string): string => readTextIfAny(path)?.split('\n')[0]?.trim() ?? '';

export function worktreeAt(folder: string): Worktree | undefined {
  const dotGit = join(folder, '.git');
  if (!existsSync(dotGit)) return undefined;
  if (existsSync(`${dotGit}/HEAD`)) return { top: folder, gitFolder: dotGit, kind: 'main' };
  // A sandbox may leave an empty .git folder as a mount point, which is no repository.
  const link = /^gitdir: *(.+)/.exec(firstLine(dotGit))?.[1];
  if (!link) return undefined;
  const gitFolder = resolve(folder, link);
  if (existsSync(join(gitFolder, 'commondir'))) return { top: folder, gitFolder, kind: 'linked' };
  return { top: folder, gitFolder, kind: /[\\/]modules[\\/]/.test(gitFolder) ? 'submodule' : 'main' };
}

/** A folder and those above it, nearest first. */
export function ancestors(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestors(parent)];
}

export const worktreeAround = (folder: string): Worktree | undefined =>
  worktreeAt(folder) ?? (dirname(folder) === folder ? undefined : worktreeAround(dirname(folder)));

/** The git folder that all worktrees of a repository share. */
export const commonFolder = ({ gitFolder }: Worktree): string =>
  existsSync(`${gitFolder}/commondir`) ? resolve(gitFolder, firstLine(`${gitFolder}/commondir`)) : gitFolder;

/** The tops of a linked worktree's siblings, the main one first. */
export function otherWorktrees(worktree: Worktree): string[] {
  const common = commonFolder(worktree);
  const linked = entriesOf(join(common, 'worktrees')).map(({ name }) => {
    const folder = join(common, 'worktrees', name);
    return dirname(resolve(folder, firstLine(join(folder, 'gitdir'))));
  });
  return [...(basename(common) === '.git' ? [dirname(common)] : []), ...linked]
    .filter((other) => existsSync(join(other, '.git')))
    .map((other) => realpathSync.native(other))
    .filter((other) => other !== worktree.top);
}

/** Nothing on a detached HEAD. */
export const currentBranch = ({ gitFolder }: Worktree): string | undefined =>
  /^ref: refs\/heads\/(?!\.invalid$)(.+)/.exec(firstLine(join(gitFolder, 'HEAD')))?.[1];

const writtenOnce = ({ gitFolder, kind }: Worktree): Stats | undefined =>
  statsOf(join(gitFolder, kind === 'linked' ? 'commondir' : 'description'));

/** When the checkout was made. 0 if that is not known. */
export const createdAt = (worktree: Worktree): number =>
  writtenOnce(worktree)?.mtimeMs ?? statsOf(worktree.gitFolder)?.birthtimeMs ?? 0;

/**
 * Stays the same when a checkout is renamed or moved, and differs for a new one at the same path. It is the time of a
 * file that git writes once, since the next folder to be made often gets a deleted one's inode.
 */
export function checkoutId(worktree: Worktree): string {
  const stats = writtenOnce(worktree);
  return Math.floor(stats ? stats.mtimeMs * 1000 : (statsOf(worktree.gitFolder)?.ino ?? 0)).toString(36);
}
