import { realpathSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { shortHash } from '../../base/hash.ts';
import { stringAt } from '../../base/json.ts';
import { entriesOf, modifiedAt, pathWithin, readObjectIfAny, readTextIfAny } from '../../files/read.ts';
import { isRevision } from '../../git/commits.ts';
import { hasVisited } from '../../git/reflog.ts';
import { hasRemote, hasRemoteNamedLike } from '../../git/remotes.ts';
import { gitNow } from '../../git/run.ts';
import { checkoutId, commonFolder, statsOf, type Worktree, worktreeAround } from '../../git/worktree.ts';
import { dropped, PROJECT_DROPS } from '../../home/drop-box.ts';

// Temporary handoffs are kept outside the project, in a folder named for both its identity and its path. Either can
// change while the project stays the same: a rename changes the path, and a fresh clone in its place the identity.

const BY_PROJECT = `${PROJECT_DROPS}/.projects`;
/** Holds the project's `root`, `remote` and `revision`, which decide where only half of a folder's name fits. */
export const OWNER_FILE = 'owner.json';

interface Origin {
  remote?: string;
  revision?: string;
}

function projectId(root: string): string {
  const worktree = worktreeAround(root);
  return shortHash(worktree ? `${checkoutId(worktree)}/${pathWithin(worktree.top, root)}` : `${statsOf(root)?.ino}`);
}

const folderName = (root: string): string => `${projectId(root)}.${shortHash(root)}`;

/** Where, in a drop box, this project's temporary handoffs are written. */
export const temporaryFolder = (root: string): string => join(BY_PROJECT, folderName(root));

const idOf = (folder: string): string | undefined => basename(folder).split('.')[0];

function ownerOf(folder: string): Origin & { root?: string } {
  const owner = readObjectIfAny(join(folder, OWNER_FILE));
  return { root: stringAt(owner, 'root'), remote: stringAt(owner, 'remote'), revision: stringAt(owner, 'revision') };
}

/** Where the project that wrote `folder` at `root` is now, if it has written from there or lies beside its old place. */
function movedTo(root: string, folder: string, all: string[]): string | undefined {
  const id = idOf(folder);
  const top = worktreeAround(root)?.top ?? root;
  const recorded = all.flatMap((other) => (idOf(other) === id && ownerOf(other).root) || []);
  const beside = entriesOf(dirname(top)).flatMap((entry) =>
    entry.isDirectory() ? join(dirname(top), entry.name, relative(top, root)) : [],
  );
  return [...recorded, ...beside].find((place) => projectId(place) === id);
}

/** Whether this is a clone of the repository that wrote a handoff. Clones of one template share commits, so a remote must fit too. */
const isSameRepository = (worktree: Worktree, { remote, revision }: Origin): boolean =>
  (!!remote && hasRemote(worktree, remote)) ||
  ((!remote || hasRemoteNamedLike(worktree, remote)) && !!revision && hasVisited(worktree, revision));

function belongsTo(root: string, ownName: string, folder: string, all: string[]): boolean {
  const [id, path] = basename(folder).split('.');
  const [isSameProject, isSamePath] = [ownName.startsWith(`${id}.`), ownName.endsWith(`.${path}`)];
  if (isSameProject === isSamePath) return isSamePath;
  const owner = ownerOf(folder);
  // A copy can keep the identity too, but then the original is still in its place.
  if (isSameProject) return !!owner.root && projectId(owner.root) !== id;
  const worktree = worktreeAround(root);
  if (!(worktree ? isSameRepository(worktree, owner) : !owner.revision)) return false;
  // A project that lives on leaves nothing to the next at its path, unless that was cloned from it.
  const moved = movedTo(root, folder, all);
  return !moved || (!!worktree && hasRemote(worktree, worktreeAround(moved)?.top ?? moved));
}

/** The first release kept handoffs by the project's path alone, so only what one records tells whose it is. */
function isOldOwn(worktree: Worktree | undefined, file: string): boolean {
  const [header = ''] = /^---\r?\n.*?\n---/s.exec(readTextIfAny(file) ?? '') ?? [];
  const [remote, revision] = ['remote', 'revision'].map(
    (key) => new RegExp(`^${key}:(?: >-)?\\s+['"]?([^\\s'"]+)`, 'm').exec(header)?.[1],
  );
  if (!worktree) return !isRevision(revision);
  if (remote && hasRemote(worktree, remote)) return true;
  // Only a checkout that was there to write it can have changed its remote since, or have had no commit yet.
  const wasThere = modifiedAt(file) >= modifiedAt(`${commonFolder(worktree)}/description`);
  if (!isRevision(revision)) return wasThere;
  if (remote && !wasThere) return false;
  return hasVisited(worktree, revision) || gitNow(worktree, ['cat-file', '-e', revision]) !== undefined;
}

const oldFolders = (root: string): string[] =>
  dropped(`${PROJECT_DROPS}/${root[1] === ':' ? root.replace(':', '') : root}/.carryover/handoffs`);

function ownFolders(root: string): string[] {
  const all = dropped(BY_PROJECT).flatMap((parent) => entriesOf(parent).map(({ name }) => `${parent}/${name}`));
  const ownName = all.length ? folderName(root) : '';
  return all.filter((folder) => belongsTo(root, ownName, folder, all));
}

/** Every file among this project's temporary handoffs. */
export function temporaryFiles(root: string): string[] {
  const filesIn = (folder: string): string[] =>
    entriesOf(folder).flatMap((entry) => (entry.isDirectory() ? [] : join(realpathSync.native(folder), entry.name)));
  const old = oldFolders(root).flatMap(filesIn);
  const worktree = old.length ? worktreeAround(root) : undefined;
  return [...ownFolders(root).flatMap(filesIn), ...old.filter((file) => isOldOwn(worktree, file))];
}
