import { takeNote } from '../lib/hook/note.ts';
import { runHook } from '../lib/hook/run.ts';

runHook('prompt', (hook) => (hook.event.inSubagent ? undefined : { toModel: takeNote(hook) }));
