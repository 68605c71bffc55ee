import { join } from 'node:path';
import { type JsonObject, listAt, numberAt, stringAt } from '../../base/json.ts';
import { entriesOf, readObjectIfAny } from '../../files/read.ts';
import { folderFrom } from '../../home/folders.ts';
import { commonEvent, commonOutput, nativeTasks } from '../dialect.ts';
import type { Harness, NativeTask, ToolCall } from '../harness.ts';
import { EDIT_TOOLS, editedPath, transcript } from './transcript.ts';

const FAILURE_EVENT = 'PostToolUseFailure';
const home = (): string => folderFrom('CLAUDE_CONFIG_DIR', '.claude');

const events: Harness['events'] = {
  SessionStart: 'session-start',
  UserPromptSubmit: 'prompt',
  PostToolUse: 'tool',
  [FAILURE_EVENT]: 'tool',
  PreCompact: 'pre-compact',
  Stop: 'stop',
  SubagentStart: 'subagent-start',
  SessionEnd: 'session-end',
};

function toolCall(payload: JsonObject): ToolCall | undefined {
  const name = stringAt(payload, 'tool_name');
  if (!name) return undefined;
  const failed = payload.hook_event_name === FAILURE_EVENT;
  const path = EDIT_TOOLS.includes(name) && !failed && editedPath(payload.tool_input);
  return {
    name,
    failed,
    command: stringAt(payload, 'tool_input', 'command'),
    output: stringAt(payload, 'error') ?? stringAt(payload, 'tool_response', 'stdout') ?? '',
    editedPaths: path ? [path] : [],
  };
}

function readTaskList(payload: JsonObject): NativeTask[] {
  if (payload.tool_name === 'TodoWrite') return nativeTasks(listAt(payload, 'tool_input', 'todos'), 'content');
  const list = process.env.CLAUDE_CODE_TASK_LIST_ID || (stringAt(payload, 'session_id') ?? '');
  const folder = join(home(), 'tasks', list.replace(/[^\w-]/g, '-'));
  const files = entriesOf(folder).filter(({ name }) => /^\d+\.json$/.test(name));
  return nativeTasks(
    files.map(({ name }) => readObjectIfAny(join(folder, name))),
    'subject',
  ).sort((a, b) => Number(a.id) - Number(b.id));
}

export const claude: Harness = {
  name: 'claude',
  title: 'Claude Code',
  home,
  events,
  sessionVariable: 'CLAUDE_CODE_SESSION_ID',
  pidVariable: 'CLAUDE_PID',
  // A camel-case event name means that another harness has borrowed these settings.
  parse: (payload) =>
    'hookEventName' in payload
      ? undefined
      : {
          ...commonEvent(payload),
          contextWindow: numberAt(payload, 'context_window', 'context_window_size'),
          tool: toolCall(payload),
        },
  format: (moment, event, reply) =>
    moment === 'pre-compact' ? (reply.toModel ?? '') : commonOutput(events, moment, event, reply),
  speaksAtStart: true,
  speaksToSummariser: true,
  oneSessionPerProcess: true,
  transcript,
  // It keeps this much back for the summary.
  compactionPoint: (window) => window - 33_000,
  payloadBytesPerToken: 2,
  failureMarks: [FAILURE_EVENT],
  editTools: EDIT_TOOLS,
  taskList: { tools: ['TaskCreate', 'TaskUpdate', 'TodoWrite'], read: readTaskList },
};
