import { wakeThoseWaiting } from '../lib/hook/late-work.ts';
import { runHook } from '../lib/hook/run.ts';

runHook('session-end', (hook) => {
  hook.session.endedAt = Date.now();
  // Once the record is stored, or a woken hook could look too early and sleep again.
  process.on('exit', () => wakeThoseWaiting(hook));
  return undefined;
});
