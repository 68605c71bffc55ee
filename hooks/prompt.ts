import { together } from '../lib/hook/hook.ts';
import { takeLateWork } from '../lib/hook/late-work.ts';
import { takeNote } from '../lib/hook/note.ts';
import { runHook } from '../lib/hook/run.ts';

runHook('prompt', (hook) => (hook.event.inSubagent ? undefined : together(takeLateWork(hook), takeNote(hook))));
