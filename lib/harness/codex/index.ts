import { type JsonObject, listAt, stringAt } from '../../base/json.ts';
import { folderFrom } from '../../home/folders.ts';
import { commonEvent, commonOutput, nativeTasks } from '../dialect.ts';
import type { Harness, ToolCall } from '../harness.ts';
import { transcript } from './transcript.ts';

const PATCH_TOOL = 'apply_patch';

const events: Harness['events'] = {
  SessionStart: 'session-start',
  UserPromptSubmit: 'prompt',
  PostToolUse: 'tool',
  PreCompact: 'pre-compact',
  PostCompact: 'post-compact',
  Stop: 'stop',
  SubagentStart: 'subagent-start',
  SessionEnd: 'session-end',
};

function toolCall(payload: JsonObject): ToolCall | undefined {
  const name = stringAt(payload, 'tool_name');
  if (!name) return undefined;
  const input = stringAt(payload, 'tool_input', 'command');
  const call = { name, id: stringAt(payload, 'tool_use_id'), output: stringAt(payload, 'tool_response') ?? '' };
  if (name !== PATCH_TOOL) return { ...call, command: input, editedPaths: [] };
  const headers = (input ?? '').matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)/gm);
  return { ...call, failed: false, editedPaths: [...headers].map(([, path]) => path as string) };
}

export const codex: Harness = {
  name: 'codex',
  title: 'Codex',
  home: () => folderFrom('CODEX_HOME', '.codex'),
  events,
  sessionVariable: 'CODEX_SESSION_ID',
  parse: (payload) => ({ ...commonEvent(payload), tool: toolCall(payload) }),
  format: (moment, event, reply) => commonOutput(events, moment, event, reply),
  speaksAtStart: true,
  speaksToSummariser: false,
  oneSessionPerProcess: false,
  endReportedWithinMs: 75_000,
  resetsPath: true,
  transcript,
  compactionPoint: (window) => window * 0.9,
  payloadBytesPerToken: 2,
  editTools: [PATCH_TOOL],
  taskList: { tools: ['update_plan'], read: (payload) => nativeTasks(listAt(payload, 'tool_input', 'plan'), 'step') },
};
