import { wakeThoseWaiting } from '../lib/moments/late-work.ts';
import { runHook } from '../lib/moments/run.ts';

runHook('session-end', (hook) => {
  hook.session.endedAt = Date.now();
  // Once the record is stored, or a woken hook could look too early and sleep again.
  process.on('exit', () => wakeThoseWaiting(hook));
  return undefined;
});
