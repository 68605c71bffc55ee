import { countCompaction, forgetDigest, isNewCompaction, oweDigest } from '../session/delivery.ts';
import { wakeAt } from '../session/gate.ts';
import { latestOf } from '../session/transcript.ts';
import type { HookContext } from './hook.ts';
import { forgetFixes } from './known-fix.ts';
import { forgetWarning } from './pressure.ts';

/** A compaction drops all that the hooks have said, so each thing may be said again. */
export function forgetWhatWasSaid({ session }: HookContext): void {
  forgetDigest(session);
  forgetWarning(session);
  forgetFixes(session);
  wakeAt(session.id, 'tool');
}

/** For the hooks around a compaction. Where the session is started again after it, that start delivers the digest. */
export function noteCompaction({ harness, moment, session }: HookContext): undefined {
  if (harness.compactionSignal === moment) oweDigest(session, 'compact');
  else if (moment === 'post-compact') countCompaction(session);
}

/** For a harness that fires no hook for a compaction, and shows it only in its transcript. */
export function lookForCompaction(hook: HookContext): void {
  const { harness, session } = hook;
  if (typeof harness.compactionSignal === 'string') return;
  const latest = latestOf(session, 'compaction', 1).find(({ kind }) => kind === 'compaction');
  if (!latest || !isNewCompaction(session, latest.at)) return;
  forgetWhatWasSaid(hook);
  oweDigest(session, 'compact');
}
