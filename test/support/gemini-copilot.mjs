// Gemini CLI and Copilot CLI for payloads.mjs, whose callers name events and fields as Claude Code does.

const iso = (time) => new Date(time).toISOString();
const geminiShellText = (output = '', exitCode = 0) =>
  `<untrusted_context>\nOutput: ${output || '(empty)'}\n${exitCode ? `Exit Code: ${exitCode}\n` : ''}Process Group PGID: 77\n</untrusted_context>`;
const copilotShellText = (output = '', exitCode = 0) => `${output}\n<shellId: 0 completed with exit code ${exitCode}>`;

const gemini = {
  events: {
    SessionStart: 'SessionStart',
    UserPromptSubmit: 'BeforeAgent',
    SubagentStart: 'BeforeTool',
    PostToolUse: 'AfterTool',
    Stop: 'AfterAgent',
    SessionEnd: 'SessionEnd',
  },
  input: (payload) => ({
    input: JSON.stringify({ ...payload, hook_event_name: gemini.events[payload.hook_event_name] }),
    env: { GEMINI_SESSION_ID: payload.session_id, CLAUDE_PROJECT_DIR: payload.cwd },
  }),
  shellCall: (output, exitCode) => ({
    tool_name: 'run_shell_command',
    tool_response: { llmContent: geminiShellText(output, exitCode), returnDisplay: output },
  }),
  rows(step, time, id) {
    const row = (type, content, more) => ({ id: `${id}-${type}`, timestamp: iso(time), type, content, ...more });
    if (step.request) return [row('user', [{ text: step.request }])];
    if (step.isCompaction)
      return [
        row('user', [{ text: '<state_snapshot>A summary.</state_snapshot>' }]),
        row('gemini', [{ text: 'Got it. Thanks for the additional context!' }]),
        { $patch: { removeIds: [] } },
      ];
    const message = row('gemini', step.reply ?? '', { tokens: { input: step.tokens ?? 20_000 } });
    if (step.reply) return [message];
    const [name, args, output] = step.edit
      ? ['replace', { file_path: step.edit }, 'Modified.']
      : ['run_shell_command', { command: step.command }, geminiShellText(step.output, Number(!!step.failed))];
    const result = [{ functionResponse: { id, name, response: { output } } }];
    return [
      message,
      { ...message, toolCalls: [{ id, name, args, status: 'scheduled' }] },
      { ...message, toolCalls: [{ id, name, args, status: 'success', result }] },
      row('user', result),
    ];
  },
};

const copilot = {
  events: {
    SessionStart: 'sessionStart',
    UserPromptSubmit: 'userPromptTransformed',
    PostToolUse: 'postToolUse',
    PreCompact: 'preCompact',
    Stop: 'agentStop',
    SubagentStart: 'subagentStart',
    SessionEnd: 'sessionEnd',
  },
  input({ session_id, transcript_path, hook_event_name, tool_name, tool_input, tool_response, ...rest }) {
    const tool = { toolName: tool_name, toolArgs: tool_input, toolResult: tool_response };
    const prompt = rest.prompt && { transformedPrompt: `<current_datetime>now</current_datetime>\n\n${rest.prompt}` };
    return {
      input: JSON.stringify({ sessionId: session_id, transcriptPath: transcript_path, ...rest, ...prompt, ...tool }),
      env: { COPILOT_CLI: '1', COPILOT_PROJECT_DIR: rest.cwd, CLAUDE_PROJECT_DIR: rest.cwd },
    };
  },
  shellCall: (output, exitCode) => ({
    tool_name: 'bash',
    tool_response: { resultType: 'success', textResultForLlm: copilotShellText(output, exitCode) },
  }),
  rows(step, time, toolCallId) {
    const row = (type, data) => ({ type, data, timestamp: iso(time), parentId: null });
    if (step.request) return [row('user.message', { content: step.request, delivery: 'idle' })];
    if (step.isCompaction) return [row('session.compaction_complete', { success: true })];
    const usage = row('session.usage_record', {
      usage: { inputTokens: step.tokens ?? 1000, maxPromptTokens: 200_000 },
    });
    if (step.reply) return [usage, row('assistant.message', { content: step.reply, toolRequests: [] })];
    const exitCode = Number(!!step.failed);
    const [toolName, args, outcome] = step.edit
      ? ['edit', { path: step.edit }, { fileEdits: [{ path: step.edit, kind: 'edit' }] }]
      : ['bash', { command: step.command }, { shellExecution: { exitCode } }];
    const result = { content: step.edit ? 'Updated.' : copilotShellText(step.output, exitCode) };
    return [
      usage,
      row('assistant.message', { content: '', toolRequests: [{ toolCallId }] }),
      row('tool.execution_start', { toolCallId, toolName, arguments: args }),
      row('tool.execution_complete', { toolCallId, ...outcome, success: true, result }),
    ];
  },
};

export const TRANSLATED = { gemini, copilot };
