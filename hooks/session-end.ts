import { runHook } from '../lib/moments/run.ts';
import { end } from '../lib/session/life.ts';

runHook('session-end', ({ session }) => end(session));
