import { type JsonObject, listAt, stringAt } from '../../base/json.ts';
import { folderFrom } from '../../home/folders.ts';
import { commonEvent, commonOutput, nativeTasks, patchedPaths } from '../dialect.ts';
import type { Harness, HookEntry, ToolCall } from '../harness.ts';
import { transcript } from './transcript.ts';

const PATCH_TOOL = 'apply_patch';

// Any change to these, a matcher too, makes Codex ask its user for approval again.
const hooks: HookEntry[] = [
  { event: 'SessionStart', moment: 'session-start' },
  { event: 'UserPromptSubmit', moment: 'prompt' },
  { event: 'PostToolUse', moment: 'tool' },
  { event: 'PreCompact', moment: 'pre-compact' },
  { event: 'PostCompact', moment: 'post-compact' },
  { event: 'Stop', moment: 'stop' },
  { event: 'SubagentStart', moment: 'subagent-start' },
  { event: 'SessionEnd', moment: 'session-end' },
];

function toolCall(payload: JsonObject): ToolCall | undefined {
  const name = stringAt(payload, 'tool_name');
  if (!name) return undefined;
  const input = stringAt(payload, 'tool_input', 'command');
  const call = { name, id: stringAt(payload, 'tool_use_id'), output: stringAt(payload, 'tool_response') ?? '' };
  if (name !== PATCH_TOOL) return { ...call, command: input, editedPaths: [] };
  return { ...call, failed: false, editedPaths: patchedPaths(input ?? '') };
}

export const codex: Harness = {
  name: 'codex',
  title: 'Codex',
  home: () => folderFrom('CODEX_HOME', '.codex'),
  hooks,
  sessionVariable: 'CODEX_SESSION_ID',
  parse: (payload) => ({ ...commonEvent(payload), tool: toolCall(payload) }),
  format: (moment, event, reply) => commonOutput(hooks, moment, event, reply),
  hookVariables: {},
  sessionKey: 'session_id',
  reachesModel: ['session-start', 'prompt', 'tool', 'subagent-start'],
  compactionSignal: 'session-start',
  processServes: 'all',
  resetsPath: true,
  transcript,
  compactionPoint: (window) => window * 0.9,
  payloadBytesPerToken: 2,
  editTools: [PATCH_TOOL],
  taskList: { tools: ['update_plan'], read: (payload) => nativeTasks(listAt(payload, 'tool_input', 'plan'), 'step') },
};
