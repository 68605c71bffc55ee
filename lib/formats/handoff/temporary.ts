import { realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { shortHash } from '../../base/hash.ts';
import { stringAt } from '../../base/json.ts';
import { entriesOf, pathWithin, readObjectIfAny } from '../../files/read.ts';
import { hasVisited } from '../../git/reflog.ts';
import { hasRemote } from '../../git/remotes.ts';
import { checkoutId, statsOf, worktreeAround } from '../../git/worktree.ts';
import { dropped, PROJECT_DROPS } from '../../home/drop-box.ts';

// Temporary handoffs are kept outside the project, in a folder named for both its identity and its path. Either can
// change while the project stays the same: a rename changes the path, and a fresh clone in its place the identity.

const BY_PROJECT = `${PROJECT_DROPS}/.projects`;
/** Holds the project's `root`, `remote` and `revision`, which decide where only half of a folder's name fits. */
export const OWNER_FILE = 'owner.json';

function projectId(root: string): string {
  const worktree = worktreeAround(root);
  return shortHash(worktree ? `${checkoutId(worktree)}/${pathWithin(worktree.top, root)}` : `${statsOf(root)?.ino}`);
}

const folderName = (root: string): string => `${projectId(root)}.${shortHash(root)}`;

/** Where, in a drop box, this project's temporary handoffs are written. */
export const temporaryFolder = (root: string): string => join(BY_PROJECT, folderName(root));

function belongsTo(root: string, ownName: string, folder: string): boolean {
  const [id, path] = basename(folder).split('.');
  const [isSameProject, isSamePath] = [ownName.startsWith(`${id}.`), ownName.endsWith(`.${path}`)];
  if (isSameProject === isSamePath) return isSamePath;
  const owner = readObjectIfAny(join(folder, OWNER_FILE));
  const [oldRoot, remote, revision] = ['root', 'remote', 'revision'].map((key) => stringAt(owner, key));
  // A copy can keep the identity too, but then the original is still in its place.
  if (isSameProject) return !!oldRoot && projectId(oldRoot) !== id;
  const worktree = worktreeAround(root);
  if (!worktree) return !revision;
  return (!!remote && hasRemote(worktree, remote)) || (!!revision && hasVisited(worktree, revision));
}

/** Every folder that holds temporary handoffs of this project. */
export function temporaryFolders(root: string): string[] {
  const all = dropped(BY_PROJECT).flatMap((parent) => entriesOf(parent).map(({ name }) => `${parent}/${name}`));
  const ownName = all.length ? folderName(root) : '';
  const own = all.filter((folder) => belongsTo(root, ownName, folder));
  // The first release went by the path alone.
  const byPath = dropped(`${PROJECT_DROPS}/${root[1] === ':' ? root.replace(':', '') : root}/.carryover/handoffs`);
  return [...own, ...byPath].map((folder) => realpathSync.native(folder));
}
