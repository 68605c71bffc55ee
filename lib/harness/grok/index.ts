import { dirname, join } from 'node:path';
import { type JsonObject, listAt, numberAt, stringAt } from '../../base/json.ts';
import { readObjectIfAny } from '../../files/read.ts';
import { folderFrom } from '../../home/folders.ts';
import { commonOutput, nativeTasks } from '../dialect.ts';
import type { Harness, HookEntry, HookEvent, ToolCall } from '../harness.ts';
import { shellResult, transcript } from './transcript.ts';

const EDIT_TOOLS = ['write', 'search_replace'];
const home = (): string => folderFrom('GROK_HOME', '.grok');

const hooks: HookEntry[] = [
  { event: 'SessionStart', moment: 'session-start' },
  { event: 'PostToolUse', moment: 'tool' },
  { event: 'PreCompact', moment: 'pre-compact' },
  { event: 'PostCompact', moment: 'post-compact' },
  { event: 'Stop', moment: 'stop' },
  { event: 'SubagentStart', moment: 'subagent-start' },
];

function toolCall(payload: JsonObject): ToolCall | undefined {
  const name = stringAt(payload, 'toolName');
  if (!name) return undefined;
  const path = EDIT_TOOLS.includes(name) && stringAt(payload, 'toolInput', 'file_path');
  return { name, failed: false, output: '', ...shellResult(payload.toolResult), editedPaths: path ? [path] : [] };
}

function parse(payload: JsonObject): HookEvent | undefined {
  // Stop fires once more at exit, when nobody is left to remind.
  if (payload.reason === 'shutdown') return undefined;
  const cwd = stringAt(payload, 'cwd');
  const sessionId = stringAt(payload, 'sessionId');
  const expectedTranscript =
    cwd && sessionId && join(home(), 'sessions', encodeURIComponent(cwd), sessionId, 'updates.jsonl');
  return {
    cwd,
    sessionId,
    transcript: stringAt(payload, 'transcriptPath') ?? expectedTranscript,
    // A launch and a clear both say "new". Only a clear has an earlier session in the same process.
    origin: payload.source === 'load' ? 'resume' : 'clear',
    isAutomatic: payload.source === 'auto',
    isExtraRound: payload.stopHookActive === true,
    subagentId: stringAt(payload, 'subagentId'),
    isSubagentSession: 'subagentType' in payload && !('subagentId' in payload),
    tool: toolCall(payload),
  };
}

export const grok: Harness = {
  name: 'grok',
  title: 'Grok',
  home,
  hooks,
  sessionVariable: 'GROK_SESSION_ID',
  hookVariables: { signature: 'GROK_HOOK_EVENT', sessionId: 'GROK_SESSION_ID' },
  sessionKey: 'sessionId',
  parse,
  format: (moment, event, reply) => commonOutput(hooks, moment, event, reply),
  reachesModel: ['tool'],
  compactionSignal: 'post-compact',
  processServes: 'terminal',
  transcript,
  compactionPoint: (window) => window * 0.85,
  contextWindow: (path) => numberAt(readObjectIfAny(join(dirname(path), 'signals.json')), 'contextWindowTokens'),
  // Every result stands in its payload twice.
  payloadBytesPerToken: 5,
  failureMarks: ['"exit_code":[1-9]'],
  editTools: EDIT_TOOLS,
  taskList: {
    tools: ['todo_write'],
    read: (payload) => nativeTasks(listAt(payload, 'toolResult', 'TodosUpdated', 'todos'), 'content'),
    survivesCompaction: true,
  },
};
