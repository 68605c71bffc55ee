import { existsSync } from 'node:fs';
import { describeDrift } from '../drift/describe.ts';
import { type Drift, measureDrift } from '../drift/drift.ts';
import { hasRemote } from '../git/remotes.ts';
import type { GitStatus } from '../git/status.ts';
import { checkoutId, type Worktree } from '../git/worktree.ts';
import { safeClip } from '../secrets/redact.ts';
import type { Project } from '../task/place.ts';
import type { HandoffSource } from '../task/saved-state.ts';
import type { Task } from '../task/task.ts';
import { isKept } from './find.ts';

/** How the repository differs from what a handoff describes. */
interface Staleness {
  drift: Drift;
  /** Set when the handoff is from another repository. */
  elsewhere?: string;
  /** One sentence for each reason why the handoff is stale. None while it holds. */
  facts: string[];
  /** The one of `facts` that says that it names no revision to compare. */
  unbound: string[];
}

/** A clone, or a folder that has been renamed, is the same repository at another path. */
function isWrittenHere({ repository, checkout, remote }: HandoffSource, worktree: Worktree, { gap }: Drift): boolean {
  if (!repository || repository === worktree.top) return true;
  if ([repository, remote].some((address) => address && hasRemote(worktree, address))) return true;
  return checkout === checkoutId(worktree) || (!existsSync(repository) && !gap);
}

export async function measureStaleness(project: Project, written: Task, status: GitStatus): Promise<Staleness> {
  const { worktree, revision } = status;
  const source = written.handoff ?? {};
  const drift = await measureDrift(project, written, status);
  // A temporary handoff is found only by the repository that it was written in.
  if (isKept(written) && !isWrittenHere(source, worktree, drift)) {
    const elsewhere = `It was written in ${safeClip(source.repository ?? '', 120)}, but this is ${safeClip(worktree.top, 120)}.`;
    return { drift, elsewhere, facts: [elsewhere], unbound: [] };
  }
  // One that the command wrote before the first commit has no revision, but lists every file.
  const isBound = written.checkpoint?.revision || source.checkout;
  const unbound = revision && !isBound ? [`It names no revision, but HEAD is ${revision.slice(0, 8)}.`] : [];
  return {
    drift,
    unbound,
    facts: [...unbound, ...describeDrift({ ...drift, gap: undefined, doubts: undefined }, 'the handoff')],
  };
}
