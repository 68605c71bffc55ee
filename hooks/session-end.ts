import { runHook } from '../lib/hook/run.ts';

runHook('session-end', ({ session }) => {
  session.endedAt = Date.now();
  return undefined;
});
