import { runHook } from '../lib/hook/run.ts';
import { afterToolCall } from '../lib/hook/tool-call.ts';

runHook('tool', (hook) => hook.event.tool && afterToolCall(hook, hook.event.tool));
