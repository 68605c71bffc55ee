import { hasArrived } from '../checkpoint/arrival.ts';
import { readFirstSeen, writeFirstSeen } from '../checkpoint/first-seen.ts';
import type { GitStatus } from '../git/status.ts';
import type { Project } from '../task/place.ts';
import { notesTime } from '../task/saved-state.ts';
import type { Task } from '../task/task.ts';
import { changeTime } from './files.ts';
import { checkpointHandEdit, lacksCheckpoint } from './hand-edit.ts';
import { isDatedByStash } from './stashed.ts';

const MAX_VERSIONS = 20;
const MAX_DELETIONS = 500;

/**
 * Records, outside the project, when the notes came to say what they do and when each deleted file went. A later
 * stash or checkout then passes for no save, and an old deletion for no new work. It writes only if there is news.
 */
export async function rememberTimes(project: Project, task: Task, status: GitStatus | undefined): Promise<void> {
  if (status && lacksCheckpoint(project, task)) await checkpointHandEdit(project, task, status);
  const known = readFirstSeen(task.folder);
  const version = task.savedVersion?.();
  const isNewVersion = version && !known.versions.has(version);
  const returnedAt = isNewVersion && status && isDatedByStash(task, status.worktree) ? task.savedAt : known.returnedAt;
  if (isNewVersion) known.versions.set(version, notesTime(task));
  if (isNewVersion && hasArrived(task)) known.arrivals.set(String(notesTime(task)), task.savedAt);

  let { deletions } = known;
  if (status) {
    const { top } = status.worktree;
    const deleted = status.dirty.filter(({ kind }) => kind === 'deleted').slice(0, MAX_DELETIONS);
    deletions = new Map(
      deleted.map(({ path }) => [
        `${top}/${path}`,
        known.deletions.get(`${top}/${path}`) ?? changeTime(status.worktree, path),
      ]),
    );
  }
  if (isNewVersion || [...deletions.keys()].join() !== [...known.deletions.keys()].join())
    writeFirstSeen(task.folder, {
      ...known,
      versions: new Map([...known.versions].slice(-MAX_VERSIONS)),
      deletions,
      returnedAt,
    });
}
