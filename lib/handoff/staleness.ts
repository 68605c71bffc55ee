import { existsSync } from 'node:fs';
import { describeDrift } from '../drift/describe.ts';
import { type Drift, measureDrift } from '../drift/drift.ts';
import { type Binding, readBinding } from '../formats/handoff/binding.ts';
import { hasRemote } from '../git/remotes.ts';
import type { GitStatus } from '../git/status.ts';
import { checkoutId } from '../git/worktree.ts';
import { safeClip } from '../secrets/redact.ts';
import type { Project } from '../task/place.ts';
import type { Task } from '../task/task.ts';
import { isKept } from './find.ts';

/** How the repository differs from what a handoff describes. */
export interface Staleness {
  drift: Drift;
  /** Set when the handoff is from another repository. */
  elsewhere?: string;
  /** Set when it names no revision to compare. */
  unbound?: string;
}

const shown = (path: string): string => safeClip(path, 120);

/** A clone, or a folder that has been renamed, is the same repository at another path. */
function isWrittenHere({ repository, checkout, remote }: Binding, { worktree }: GitStatus, { gap }: Drift): boolean {
  if (!repository || repository === worktree.top) return true;
  if ([repository, remote].some((address) => address && hasRemote(worktree, address))) return true;
  return checkout === checkoutId(worktree) || (!existsSync(repository) && !gap);
}

export async function measureStaleness(project: Project, written: Task, status: GitStatus): Promise<Staleness> {
  const binding = readBinding(written.notes.open(written.mainFile));
  const drift = await measureDrift(project, written, status);
  // One that the command wrote before the first commit has no revision, but lists every file.
  const isBound = !!(written.checkpoint?.revision || binding.checkout);
  // A temporary handoff is found only by the repository that it was written in.
  const isHere = !isKept(written) || isWrittenHere(binding, status, drift);
  return {
    drift,
    elsewhere: isHere
      ? undefined
      : `It was written in ${shown(binding.repository ?? '')}, but this is ${shown(status.worktree.top)}.`,
    unbound:
      status.revision && !isBound ? `It names no revision, but HEAD is ${status.revision.slice(0, 8)}.` : undefined,
  };
}

/** One sentence for each reason why the handoff is stale. None while it holds. */
export const staleFacts = ({ drift, elsewhere, unbound }: Staleness): string[] =>
  elsewhere
    ? [elsewhere]
    : [...(unbound ? [unbound] : []), ...describeDrift({ ...drift, gap: undefined }, 'the handoff')];
