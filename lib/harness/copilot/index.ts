import { join } from 'node:path';
import { type JsonObject, stringAt } from '../../base/json.ts';
import { folderFrom } from '../../home/folders.ts';
import { patchedPaths } from '../dialect.ts';
import type { Harness, HookEntry, HookEvent, Moment, Reply, ToolCall } from '../harness.ts';
import { SHELL_TOOLS, shellResult, transcript } from './transcript.ts';

const EDIT_TOOLS = ['create', 'edit', 'apply_patch'];
const home = (): string => folderFrom('COPILOT_HOME', '.copilot');

const hooks: HookEntry[] = [
  { event: 'sessionStart', moment: 'session-start' },
  // Of several hooks on userPromptSubmitted only the last is heard, so ours and a user's would silence each other.
  { event: 'userPromptTransformed', moment: 'prompt' },
  { event: 'postToolUse', moment: 'tool' },
  { event: 'preCompact', moment: 'pre-compact' },
  { event: 'agentStop', moment: 'stop' },
  { event: 'subagentStart', moment: 'subagent-start' },
  { event: 'sessionEnd', moment: 'session-end' },
];

function editedPaths(args: unknown): string[] {
  const path = stringAt(args, 'path');
  const patch = stringAt(args) ?? stringAt(args, 'input') ?? '';
  return path ? [path] : patchedPaths(patch);
}

function toolCall(payload: JsonObject): ToolCall | undefined {
  const name = stringAt(payload, 'toolName');
  if (!name) return undefined;
  const output = stringAt(payload, 'toolResult', 'textResultForLlm') ?? '';
  if (SHELL_TOOLS.includes(name))
    return { name, command: stringAt(payload, 'toolArgs', 'command'), ...shellResult(output), editedPaths: [] };
  return { name, failed: false, output, editedPaths: EDIT_TOOLS.includes(name) ? editedPaths(payload.toolArgs) : [] };
}

function parse(payload: JsonObject, moment: Moment): HookEvent | undefined {
  // Copilot CLI names no event, so this payload is from another program that reads its hook files.
  if ('hook_event_name' in payload || 'hookEventName' in payload) return undefined;
  const [sessionId, agentId] = [stringAt(payload, 'sessionId'), stringAt(payload, 'agentId')];
  // A subagent is a session of its own, which writes to its parent's transcript. Nobody reads the end of its turn.
  const isSubagentSession = agentId !== undefined && agentId === sessionId;
  if (isSubagentSession && moment === 'stop') return undefined;
  const expectedTranscript = sessionId && join(home(), 'session-state', sessionId, 'events.jsonl');
  return {
    payload,
    cwd: stringAt(payload, 'cwd'),
    sessionId,
    transcript: isSubagentSession ? undefined : (stringAt(payload, 'transcriptPath') ?? expectedTranscript),
    isSubagentSession,
    subagentId: isSubagentSession ? undefined : agentId,
    // A launch and a clear both say "new". Only a clear has an earlier session in the same process.
    origin: payload.source === 'resume' ? 'resume' : 'clear',
    // A session starts with its first prompt, and that prompt's own hook does not wait for the start hook.
    prompt: stringAt(payload, 'prompt') ?? stringAt(payload, 'initialPrompt'),
    isAutomatic: payload.trigger === 'auto',
    isExtraRound: payload.stop_hook_active === true,
    tool: toolCall(payload),
  };
}

/** One JSON object a line: a line of progress is shown to the user, and the last line is the answer. */
function format(moment: Moment, { payload }: HookEvent, { toModel, toUser, demand }: Reply): string {
  const prompt = stringAt(payload, 'transformedPrompt') ?? stringAt(payload, 'prompt') ?? '';
  const context =
    moment === 'prompt' ? { modifiedTransformedPrompt: `${prompt}\n\n${toModel}` } : { additionalContext: toModel };
  return [
    toUser && { type: 'progress', message: toUser },
    demand ? { decision: 'block', reason: demand } : toModel && context,
  ]
    .flatMap((line) => (line ? `${JSON.stringify(line)}\n` : []))
    .join('');
}

export const copilot: Harness = {
  name: 'copilot',
  title: 'Copilot CLI',
  home,
  hooks,
  // COPILOT_CLI would not do: the agent's shell has it too, and passes it to any other agent started there.
  hookVariables: { signature: 'COPILOT_PROJECT_DIR' },
  sessionKey: 'sessionId',
  sessionVariable: 'COPILOT_AGENT_SESSION_ID',
  parse,
  format,
  reachesModel: ['session-start', 'prompt', 'tool'],
  forgetsOnResume: true,
  promptOutputNeedsPayload: true,
  // It compacts in the background, and keeps what arrives after this hook.
  compactionSignal: 'pre-compact',
  // After /new, the earlier session stays open in the same process.
  processServes: 'terminal',
  transcript,
  compactionPoint: (window) => window * 0.8,
  payloadBytesPerToken: 2,
  failureMarks: ['with?exit?code?[1-9]'],
  editTools: EDIT_TOOLS,
  // Its list is a table in a SQLite database.
  taskList: { tools: [], read: () => [] },
};
