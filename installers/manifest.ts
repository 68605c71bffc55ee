import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isObject, listAt, stringAt } from '../lib/base/json.ts';
import { readObjectIfAny, readTextIfAny } from '../lib/files/read.ts';
import { removeIfEmpty, replaceFiles } from '../lib/files/replace.ts';
import { ancestors } from '../lib/git/worktree.ts';
import { runtimeFolder } from '../lib/home/folders.ts';
import type { Origin } from './merge.ts';

export const manifestFile = (): string => join(runtimeFolder(), 'installed.json');

export const missingFolders = (folder: string): string[] =>
  ancestors(folder).filter((ancestor) => !existsSync(ancestor));

/** What installs have done, so that uninstall can undo that and no more. */
export class Manifest {
  /** Each settings file that got our hooks. */
  readonly settings: Record<string, Origin>;
  /** A hash of each file that is wholly ours, to tell an older version from the user's edit. */
  readonly hashes: Record<string, string>;
  /** The Node that the launchers try first. */
  node?: string;
  private readonly folders: Set<string>;

  /** `made` are folders that this process has just made. */
  constructor(made: string[] = []) {
    const saved = readObjectIfAny(manifestFile());
    this.settings = isObject(saved?.settings) ? (saved.settings as Record<string, Origin>) : {};
    this.hashes = isObject(saved?.hashes) ? (saved.hashes as Record<string, string>) : {};
    this.node = stringAt(saved, 'node');
    this.folders = new Set([...listAt(saved, 'folders').map(String), ...made]);
  }

  /** Call before making `folder`, so that uninstall can remove it and the parents made for it. */
  noteNewFolders(folder: string): void {
    for (const missing of missingFolders(folder)) this.folders.add(missing);
  }

  /** Removes the folders that we made, as far as they are empty. */
  removeEmptyFolders(): void {
    for (const folder of [...this.folders].sort().reverse()) if (removeIfEmpty(folder)) this.folders.delete(folder);
  }

  save(): void {
    const content = JSON.stringify({ ...this, folders: [...this.folders] });
    if (content !== readTextIfAny(manifestFile())) replaceFiles([{ path: manifestFile(), content, mode: 0o600 }]);
  }
}
