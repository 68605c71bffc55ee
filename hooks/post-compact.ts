import { noteCompaction } from '../lib/moments/compaction.ts';
import { runHook } from '../lib/moments/run.ts';

runHook('post-compact', (hook) => (hook.event.inSubagent ? undefined : noteCompaction(hook)));
