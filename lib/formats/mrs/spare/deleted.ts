import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DAY } from '../../../base/dates.ts';
import { shortHash } from '../../../base/hash.ts';
import { stringAt } from '../../../base/json.ts';
import { someOf } from '../../../base/plain.ts';
import { entriesOf, modifiedAt, readObjectIfAny } from '../../../files/read.ts';
import { gitNow } from '../../../git/run.ts';
import { otherWorktrees, type Worktree, worktreeAround } from '../../../git/worktree.ts';
import { ownCommand } from '../../../home/folders.ts';
import { removeRecord, writeRecord } from '../../../home/records.ts';
import { safeClip } from '../../../secrets/redact.ts';
import type { Project } from '../../../task/place.ts';
import { liveAndArchived } from '../identity.ts';
import { FILES, holdsTask, identityIn } from '../layout.ts';
import { ARCHIVED_SUFFIX, allSpares, isNotesFile, PLACE_FILE, type Place, spareOf, sparesOf } from './keep.ts';

/** A private task of which only the spare copy is left. */
export interface DeletedTask extends Place {
  spare: string;
  root: string;
}

// Marks in a spare copy's folder. They go when it is refreshed, that is, when the notes are back.
const TOLD = '.carryover-told';
export const PASSED_OVER = '.carryover-passed-over';
const MISSED = '.carryover-missed';

const KEPT_FOR_MS = 30 * DAY;
const MAX_ASKED_OF_GIT = 3;

export function placeOf(spare: string): Place {
  const stored = readObjectIfAny(`${spare}/${PLACE_FILE}`);
  const field = (key: keyof Place): string => stringAt(stored, key) ?? '';
  return { top: field('top'), prefix: field('prefix'), id: field('id'), identity: field('identity') };
}

/** A task whose snapshot is damaged has no identity to show, but is still there. */
function isInPlace({ top, prefix, id, identity }: Place): boolean {
  const folder = join(top, prefix, id);
  return holdsTask(folder) && (identityIn(folder) ?? identity) === identity;
}

/** Where the notes belong now, which is this worktree if theirs was renamed or removed. */
const rootOf = ({ top, prefix }: Place, worktree: Worktree): string =>
  join(otherWorktrees(worktree).includes(top) ? top : worktree.top, prefix);

/** A task has several spare copies once its project has been renamed. */
const lastChange = (spare: string): number =>
  Math.max(0, ...entriesOf(spare).map(({ name }) => (isNotesFile(name) ? modifiedAt(`${spare}/${name}`) : 0)));

/** Newest first. The spare copy of a task that has only been moved or archived is made to follow it. */
export function deletedTasks(worktree: Worktree | undefined, isWanted = (_name: string) => true): DeletedTask[] {
  if (!worktree || !existsSync(sparesOf(worktree))) return [];
  const folder = sparesOf(worktree);
  const spares = entriesOf(folder).flatMap(({ name }) => (isWanted(name) ? `${folder}/${name}` : []));
  const deleted: DeletedTask[] = [];
  for (const spare of spares.sort((a, b) => lastChange(b) - lastChange(a))) {
    const place = placeOf(spare);
    const root = place.id && holdsTask(spare) && !isInPlace(place) && rootOf(place, worktree);
    if (!root || deleted.some(({ identity }) => identity === place.identity)) continue;
    const moved = liveAndArchived(root).find((ref) => identityIn(ref.folder) === place.identity);
    if (!moved) deleted.push({ ...place, spare, root });
    else if (spareOf(moved, place.identity)?.refresh()) discardSpare(spare);
  }
  return deleted;
}

/** For a command that has started, archived or moved a task. */
export function keepSpares({ root, refs, worktree }: Project): void {
  for (const each of new Set([root, ...refs.map((ref) => ref.root)]))
    for (const ref of liveAndArchived(each)) spareOf(ref, identityIn(ref.folder))?.refresh();
  deletedTasks(worktree);
}

export function discardSpare(spare: string): void {
  try {
    rmSync(spare, { recursive: true });
  } catch {
    // A sandbox forbids it, and a hook does it later.
  }
}

/** The task was shared on another branch, or `git stash --all` took it. A second copy would then be in git's way. */
export function isKeptByGit({ root, id, identity }: DeletedTask): boolean {
  const worktree = worktreeAround(root);
  const search = ['log', '--all', '--full-history', '--no-textconv', '-1', '--format=%h', `-S"task":"${identity}"`];
  return !!worktree && !!gitNow(worktree, [...search, '--', `:(literal)${join(root, id, FILES.snapshot)}`]);
}

/** `rm -rf` cannot be told from `git clean`, so the notes are only offered. */
function noticeOf(deleted: DeletedTask[], command: () => string): string {
  const folderOf = ({ prefix, id }: Place): string => safeClip(prefix ? `${prefix}/${id}` : id, 60);
  const notesIn = (some: DeletedTask[]): string => `The notes in ${someOf([...new Set(some.map(folderOf))], 3)}`;
  const inGit = deleted.slice(0, MAX_ASKED_OF_GIT).filter(isKeptByGit);
  const gone = deleted.filter((task) => !inGit.includes(task));
  return [
    inGit.length && `${notesIn(inGit)} are not here now, but git has them in a stash or another commit.`,
    gone.length &&
      `${notesIn(gone)} were deleted, perhaps by git clean. If that was not meant, bring them back: ${command()} reopen --deleted`,
  ]
    .filter(Boolean)
    .join(' ');
}

export const lacking = (deleted: DeletedTask[], ...marks: string[]): DeletedTask[] =>
  deleted.filter(({ spare }) => !marks.some((mark) => existsSync(`${spare}/${mark}`)));

function marked(deleted: DeletedTask[], mark: string): DeletedTask[] {
  for (const { spare } of deleted) writeRecord(`${spare}/${mark}`, '');
  return deleted;
}

/** For a command that finds no task. Empty if nothing was deleted. */
export const deletionNotice = ({ worktree }: Project): string =>
  noticeOf(lacking(deletedTasks(worktree), PASSED_OVER), ownCommand);

/** For `init`. Whoever starts anew is told once more, and then no longer. */
export const lastDeletionNotice = ({ worktree }: Project): string =>
  noticeOf(marked(lacking(deletedTasks(worktree), PASSED_OVER), PASSED_OVER), ownCommand);

/** For a session: each deletion once, and none of an archived task or of one whose place a new task has taken. */
export function newDeletionNotice({ worktree, refs }: Project, command: () => string): string {
  const taken = refs.map(({ folder }) => `${shortHash(folder)}.`);
  const isVacated = (name: string): boolean =>
    !name.endsWith(ARCHIVED_SUFFIX) && !taken.some((start) => name.startsWith(start));
  return noticeOf(marked(lacking(deletedTasks(worktree, isVacated), TOLD, PASSED_OVER), TOLD), command);
}

/** A spare copy lasts as long as its notes do, and for a month after they were first missed. */
export function pruneSpares(): void {
  for (const repository of entriesOf(allSpares())) {
    const folder = `${allSpares()}/${repository.name}`;
    for (const { name } of entriesOf(folder)) {
      const [spare, mark] = [`${folder}/${name}`, `${folder}/${name}/${MISSED}`];
      if (isInPlace(placeOf(spare))) removeRecord(mark);
      else if (!existsSync(mark)) writeRecord(mark, '');
      else if (Date.now() - modifiedAt(mark) > KEPT_FOR_MS) discardSpare(spare);
    }
    if (!entriesOf(folder).length) discardSpare(folder);
  }
}
