import { join } from 'node:path';
import { type JsonObject, numberAt, stringAt } from '../../base/json.ts';
import { entriesOf, readObjectIfAny } from '../../files/read.ts';
import { folderFrom } from '../../home/folders.ts';
import { commonEvent, commonOutput, nativeTasks } from '../dialect.ts';
import type { Harness, HookEntry, ToolCall } from '../harness.ts';
import type { NativeTask } from '../transcript.ts';
import { isFiledUnder, movedTranscript } from './folders.ts';
import { EDIT_TOOLS, editedPath, SHELL_TOOLS, todosIn, transcript } from './transcript.ts';

const FAILURE_EVENT = 'PostToolUseFailure';
/** Keys in the payloads of other programs that run the hooks in Claude Code's settings: Grok and Cursor. */
const BORROWERS_KEYS = ['hookEventName', 'cursor_version'];
const home = (): string => folderFrom('CLAUDE_CONFIG_DIR', '.claude');

const hooks: HookEntry[] = [
  { event: 'SessionStart', moment: 'session-start' },
  { event: 'UserPromptSubmit', moment: 'prompt' },
  // Nothing that follows a successful call is urgent, and there are hundreds a day.
  { event: 'PostToolUse', moment: 'tool', async: true },
  { event: FAILURE_EVENT, moment: 'tool', matcher: SHELL_TOOLS.join('|') },
  { event: 'PreCompact', moment: 'pre-compact' },
  { event: 'Stop', moment: 'stop' },
  { event: 'SubagentStart', moment: 'subagent-start' },
  { event: 'SessionEnd', moment: 'session-end' },
];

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

function storedTasks(sessionId: string): NativeTask[] {
  const list = process.env.CLAUDE_CODE_TASK_LIST_ID || sessionId;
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
  hooks,
  sessionVariable: 'CLAUDE_CODE_SESSION_ID',
  hookVariables: {
    sessionId: 'CLAUDE_CODE_SESSION_ID',
    startFolder: 'CLAUDE_PROJECT_DIR',
    pid: 'CLAUDE_PID',
    attended: 'CLAUDE_CODE_SESSION_ATTENDED',
  },
  sessionKey: 'session_id',
  parse: (payload) =>
    BORROWERS_KEYS.some((key) => key in payload)
      ? undefined
      : {
          ...commonEvent(payload),
          contextWindow: numberAt(payload, 'context_window', 'context_window_size'),
          tool: toolCall(payload),
        },
  format: (moment, event, reply) =>
    moment === 'pre-compact' ? (reply.toModel ?? '') : commonOutput(hooks, moment, event, reply),
  reachesModel: ['session-start', 'prompt', 'tool', 'subagent-start', 'pre-compact'],
  compactionSignal: 'session-start',
  compactionMarks: { automatic: '"trigger":"auto"', subagent: '"agent_id":' },
  processServes: 'session',
  transcript,
  movedTranscript,
  isFiledUnder,
  // It keeps this much back for the summary.
  compactionPoint: (window) => window - 33_000,
  payloadBytesPerToken: 2,
  failureMarks: [FAILURE_EVENT],
  editTools: EDIT_TOOLS,
  taskList: {
    tools: ['TaskCreate', 'TaskUpdate', 'TodoWrite'],
    read: (payload) =>
      payload.tool_name === 'TodoWrite'
        ? todosIn(payload.tool_input)
        : storedTasks(stringAt(payload, 'session_id') ?? ''),
    stored: storedTasks,
  },
};
