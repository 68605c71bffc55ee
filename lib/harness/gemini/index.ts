import { join } from 'node:path';
import { dig, isObject, type JsonObject, stringAt } from '../../base/json.ts';
import { folderFrom } from '../../home/folders.ts';
import { blockText, commonEvent, commonOutput } from '../dialect.ts';
import type { Harness, HookEntry, HookEvent, Moment, Reply, ToolCall } from '../harness.ts';
import {
  AFTER_SUMMARY,
  EDIT_TOOLS,
  isSubagentRunning,
  SHELL_TOOL,
  SUBAGENT_TOOL,
  shellResult,
  todosIn,
  transcript,
} from './transcript.ts';

const hooks: HookEntry[] = [
  { event: 'SessionStart', moment: 'session-start' },
  { event: 'BeforeAgent', moment: 'prompt' },
  // No event marks a subagent's start, but a hook may add to the prompt that it is given.
  { event: 'BeforeTool', moment: 'subagent-start', matcher: `^${SUBAGENT_TOOL}$` },
  { event: 'AfterTool', moment: 'tool' },
  { event: 'AfterAgent', moment: 'stop' },
  { event: 'SessionEnd', moment: 'session-end' },
];

function toolCall(payload: JsonObject): ToolCall | undefined {
  const name = stringAt(payload, 'tool_name');
  if (!name || payload.hook_event_name !== 'AfterTool') return undefined;
  const [response, command] = [payload.tool_response, stringAt(payload, 'tool_input', 'command')];
  const output = blockText(dig(response, 'llmContent'));
  if (name === SHELL_TOOL) return { name, command, ...shellResult(output), editedPaths: [] };
  const failed = dig(response, 'error') !== undefined;
  const path = stringAt(response, 'returnDisplay', 'filePath') ?? stringAt(payload, 'tool_input', 'file_path');
  return { name, failed, output, editedPaths: path && !failed && EDIT_TOOLS.includes(name) ? [path] : [] };
}

function parse(payload: JsonObject): HookEvent {
  const [event, tool] = [commonEvent(payload), toolCall(payload)];
  return {
    ...event,
    payload,
    tool,
    // At a resume it names a file that it then throws away.
    transcript: event.origin === 'resume' ? undefined : event.transcript,
    // A subagent's calls come under its parent's id, with nothing to mark them.
    inSubagent: !!tool && tool.name !== SUBAGENT_TOOL && !!event.transcript && isSubagentRunning(event.transcript),
  };
}

/** Gemini CLI escapes angle brackets, so a fence made of them could not be told from one that the notes quote. */
const withSquareFence = (text: string): string =>
  text.replace(/\[(?=[\s/]{0,9}carryover-notes)/gi, '(').replace(/<(\/?carryover-notes)>/g, '[$1]');

function format(moment: Moment, event: HookEvent, reply: Reply): string {
  if (moment !== 'subagent-start')
    return commonOutput(hooks, moment, event, { ...reply, toModel: reply.toModel && withSquareFence(reply.toModel) });
  const input = event.payload?.tool_input;
  if (!reply.toModel || !isObject(input) || typeof input.prompt !== 'string') return '';
  const tool_input = { ...input, prompt: `${reply.toModel}\n\n${input.prompt}` };
  return JSON.stringify({ hookSpecificOutput: { hookEventName: event.name, tool_input } });
}

export const gemini: Harness = {
  name: 'gemini',
  title: 'Gemini CLI',
  home: () => join(folderFrom('GEMINI_CLI_HOME', '.'), '.gemini'),
  hooks,
  hookVariables: { sessionId: 'GEMINI_SESSION_ID' },
  shellSignature: 'GEMINI_CLI',
  scriptedFlag: /^(?:-p|--prompt)(?:=|$)/,
  sessionKey: 'session_id',
  parse,
  format,
  // What the start hook says is dropped after a clear and on resume.
  reachesModel: ['prompt', 'tool', 'subagent-start'],
  // PreCompress is no use: it fires before every request, whether or not anything is compacted.
  compactionSignal: { transcriptText: AFTER_SUMMARY },
  processServes: 'session',
  transcript,
  compactionPoint: (window) => window * 0.5,
  contextWindow: () => 1_048_576,
  // Every result stands in its payload twice.
  payloadBytesPerToken: 4,
  failureMarks: ['Exit?Code:?[1-9]'],
  editTools: EDIT_TOOLS,
  taskList: { tools: ['write_todos'], read: (payload) => todosIn(payload.tool_input) },
};
