import { together } from '../lib/moments/hook.ts';
import { takeLateWork } from '../lib/moments/late-work.ts';
import { takeNote } from '../lib/moments/note.ts';
import { runHook } from '../lib/moments/run.ts';

runHook('prompt', (hook) => (hook.event.inSubagent ? undefined : together(takeLateWork(hook), takeNote(hook))));
