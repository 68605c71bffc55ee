import { runHook } from '../lib/moments/run.ts';
import { afterToolCall } from '../lib/moments/tool-call.ts';

runHook('tool', (hook) => hook.event.tool && afterToolCall(hook, hook.event.tool));
