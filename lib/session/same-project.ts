import { checkoutId, statsOf, worktreeAround } from '../git/worktree.ts';
import type { Project } from '../task/place.ts';
import type { Session } from './record.ts';

// A path does not identify a project: it may have been renamed, or another may stand in its place.

/** Where the system keeps no time of birth it gives the last change's, so an equal one counts only with another inode. */
function isNewFolder({ life: { workFolder, folder } }: Session): boolean {
  const stats = statsOf(workFolder);
  if (!folder || !stats || stats.birthtimeMs === folder.bornAt) return false;
  return stats.birthtimeMs !== stats.ctimeMs || stats.ino !== folder.inode;
}

/** Without git, only the folder's inode and time of birth show a rename. */
function isRenamedTo({ life: { folder } }: Session, { workFolder }: Project): boolean {
  const stats = statsOf(workFolder);
  return !!folder && stats?.ino === folder.inode && stats.birthtimeMs === folder.bornAt;
}

/** Whether a session worked in this project: under its old name too, but not in a stranger that had its path. */
export function workedHere(session: Session, project: Project): boolean {
  const { workFolder, checkout } = session.life;
  const own = project.worktree && checkoutId(project.worktree);
  if (workFolder === project.workFolder) return checkout && own ? checkout === own : !isNewFolder(session);
  if (!own) return !checkout && isRenamedTo(session, project);
  if (checkout !== own || !`${workFolder}/`.endsWith(`/${project.prefix}`)) return false;
  // A copy has the same mark as its original, but only after a rename is the original gone.
  const there = worktreeAround(workFolder);
  return !there || checkoutId(there) !== own;
}
