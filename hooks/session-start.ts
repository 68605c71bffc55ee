import { deliverDigest } from '../lib/moments/deliver.ts';
import { runHook } from '../lib/moments/run.ts';
import { succeed } from '../lib/session/succession.ts';

runHook('session-start', (hook) => {
  const { project, harness, event, session } = hook;
  const origin = event.origin ?? 'startup';
  if (origin === 'resume') {
    // What changed while it was closed is for the digest to report, not for a reminder.
    session.startedAt = Date.now();
    session.succeeded = false;
    succeed(project, harness, session, false);
  }
  if (!harness.speaksAtStart) {
    if (origin === 'resume') session.owed ??= 'resume';
    return undefined;
  }
  // A harness may fire this once for each compaction since its last request.
  if (origin === 'compact' && session.repeats) {
    session.repeats--;
    return undefined;
  }
  const wasCompacted = !!session.compactions;
  session.repeats = origin === 'compact' ? Math.max(0, (session.compactions ?? 0) - 1) : 0;
  session.compactions = 0;
  if (origin === 'compact' || wasCompacted) session.warned = false;
  return deliverDigest(hook, wasCompacted ? 'compact' : origin);
});
