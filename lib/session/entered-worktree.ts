import { otherWorktrees } from '../git/worktree.ts';
import { harnessNamed } from '../harness/index.ts';
import { projectAt } from '../project/project.ts';
import type { Project } from '../task/place.ts';
import { otherSessions } from './recent.ts';
import type { Session } from './record.ts';
import { wasInOtherWorktree, wasInWorktreeBelow } from './whereabouts.ts';

// Work with no task that went on in a worktree is on offer both there and where it began, since a user may come back to either.

const isFiledHere = ({ harness, life: { transcript } }: Session, { workFolder }: Project): boolean =>
  !!transcript && !!harnessNamed(harness)?.isFiledUnder?.(transcript, workFolder);

/** Whether a session with no task began or ended `here`, though its record is of the other place. */
export const isAtOtherEnd = (session: Session, here: Project): boolean =>
  !session.task &&
  ((session.life.launchFolder === here.workFolder && wasInWorktreeBelow(session, here)) ||
    (isFiledHere(session, here) && wasInOtherWorktree(session, here)));

/** With no notes the hooks sleep, so only its transcript shows that a session of the main worktree has come here. */
export function unlistedArrivals(here: Project, ownId: string): Session[] {
  const [main] = here.worktree?.kind === 'linked' ? otherWorktrees(here.worktree) : [];
  const listed = new Set(otherSessions(here, ownId).map(({ id }) => id));
  const ofMain = main ? otherSessions(projectAt(main), ownId) : [];
  return ofMain.filter((other) => !listed.has(other.id) && isFiledHere(other, here));
}
