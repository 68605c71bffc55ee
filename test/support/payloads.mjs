// What each harness hands a hook, and what it writes to its transcript. Shared by the tests, the benchmark and the demo.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { TRANSLATED } from './gemini-copilot.mjs';

export const SETTINGS = {
  claude: '.claude/settings.json',
  codex: '.codex/hooks.json',
  grok: '.grok/hooks/carryover.json',
  gemini: '.gemini/settings.json',
  copilot: '.copilot/hooks/carryover.json',
};
export const ALL_HARNESSES = Object.keys(SETTINGS);
/** Those that name their events as Claude Code does. */
export const HARNESSES = ALL_HARNESSES.filter((name) => !TRANSLATED[name]);

/** A harness's hooks, in groups, and by Claude Code's names for the events. */
export function installedHooks(home, harness) {
  const { hooks } = JSON.parse(readFileSync(join(home, SETTINGS[harness]), 'utf8'));
  if (!TRANSLATED[harness]) return hooks;
  const grouped = (entries) => entries.map((entry) => (entry.hooks ? entry : { hooks: [entry] }));
  return Object.fromEntries(
    Object.entries(TRANSLATED[harness].events).map(([name, own]) => [name, grouped(hooks[own])]),
  );
}

const snakeCase = (name) => name.replace(/\B[A-Z]/g, '_$&').toLowerCase();
const camelCase = (name) => name.replace(/_(\w)/g, (_, letter) => letter.toUpperCase());

/** A hook's stdin and its extra environment for one event. */
export function hookInput({ harness, event, cwd, session = 'session-1', pid = process.pid, transcript, ...fields }) {
  const payload = { session_id: session, transcript_path: transcript, cwd, hook_event_name: event, ...fields };
  if (TRANSLATED[harness]) return TRANSLATED[harness].input(payload);
  if (harness === 'codex') return { input: JSON.stringify(payload), env: {} };
  if (harness === 'claude')
    return { input: JSON.stringify(payload), env: { CLAUDE_PID: `${pid}`, CLAUDE_CODE_SESSION_ID: session } };
  const camel = Object.fromEntries(Object.entries(payload).map(([name, value]) => [camelCase(name), value]));
  const input = JSON.stringify({
    ...camel,
    hookEventName: snakeCase(event),
    toolResult: fields.tool_response,
    ...payload,
  });
  return { input, env: { GROK_HOOK_EVENT: snakeCase(event), GROK_SESSION_ID: session } };
}

/** The same, with the installed command. */
export const hookCall = ({ home, ...call }) => ({
  command: installedHooks(home, call.harness)[call.event].at(-1).hooks[0].command,
  ...hookInput(call),
});

/** The fields of the event that follows a shell command. */
export function shellCall(harness, command, output = '', exitCode = 0) {
  const call = { event: 'PostToolUse', tool_name: 'Bash', tool_input: { command }, tool_use_id: 'call-1' };
  if (TRANSLATED[harness]) return { ...call, ...TRANSLATED[harness].shellCall(output, exitCode) };
  if (harness === 'codex') return { ...call, tool_response: output };
  if (harness === 'grok')
    return {
      ...call,
      tool_name: 'run_terminal_command',
      tool_response: { command, output_for_prompt: output, exit_code: exitCode },
    };
  return exitCode
    ? { ...call, event: 'PostToolUseFailure', error: output }
    : { ...call, tool_response: { stdout: output } };
}

const ROWS = {
  gemini: TRANSLATED.gemini.rows,
  copilot: TRANSLATED.copilot.rows,
  claude(step, time, id) {
    const row = (type, content, more) => ({
      type,
      sessionId: 's',
      timestamp: new Date(time).toISOString(),
      message: { content, usage: { input_tokens: step.tokens ?? 1000 } },
      ...more,
    });
    if (step.request) return [row('user', step.request, { promptSource: 'typed' })];
    if (step.reply) return [row('assistant', [{ type: 'text', text: step.reply }])];
    const [name, input] = step.edit ? ['Edit', { file_path: step.edit }] : ['Bash', { command: step.command }];
    const content = `${step.failed ? 'Exit code 1\n' : ''}${step.output ?? ''}`;
    const result = { type: 'tool_result', tool_use_id: id, is_error: !!step.failed, content };
    return [row('assistant', [{ type: 'tool_use', id, name, input }]), row('user', [result])];
  },
  codex(step, time, id) {
    const row = (payload) => ({ timestamp: new Date(time).toISOString(), type: 'event_msg', payload });
    const item = (type, fields) => row({ type: 'item_completed', item: { type, id, ...fields } });
    const usage = row({
      type: 'token_count',
      info: { last_token_usage: { total_tokens: step.tokens ?? 1000 }, model_context_window: 258_400 },
    });
    if (step.request) return [item('UserMessage', { content: [{ text: step.request }] })];
    if (step.reply)
      return [item('AgentMessage', { content: [{ text: step.reply }] }), usage, row({ type: 'task_complete' })];
    if (step.edit) return [item('FileChange', { changes: { [step.edit]: {} } }), usage];
    return [
      item('CommandExecution', {
        command: ['bash', '-lc', step.command],
        status: step.failed ? 'failed' : 'completed',
        aggregated_output: step.output,
      }),
      usage,
    ];
  },
  grok(step, time, toolCallId) {
    const row = (sessionUpdate, fields) => ({
      params: {
        update: { sessionUpdate, toolCallId, ...fields },
        _meta: { agentTimestampMs: time, totalTokens: step.tokens ?? 1000 },
      },
    });
    if (step.request) return [row('user_message_chunk', { content: { text: step.request } })];
    if (step.reply) return [row('agent_message_chunk', { content: { text: step.reply } }), row('turn_completed')];
    if (step.edit)
      return [row('tool_call_update', { status: 'completed', content: [{ type: 'diff', path: step.edit }] })];
    return [
      row('tool_call_update', {
        status: 'completed',
        rawOutput: { command: step.command, exit_code: step.failed ? 1 : 0, output_for_prompt: step.output },
      }),
    ];
  },
};

/** Steps are `{request}`, `{reply}`, `{edit}` or `{command, output, failed}`, each with optional `tokens` and `at`. */
export const transcriptText = (harness, steps, start = Date.now()) =>
  steps
    .flatMap((step, index) => ROWS[harness](step, step.at ?? start + index, `call-${start}-${index}`))
    .map((row) => `${JSON.stringify(row)}\n`)
    .join('');

/** What a hook's output holds for the model. */
export function modelText(stdout) {
  if (!stdout.startsWith('{')) return stdout;
  // Copilot CLI's lines for the user come first, and its prompt is given back with the text after it.
  const { hookSpecificOutput, additionalContext, modifiedTransformedPrompt } = JSON.parse(
    stdout.trim().split('\n').at(-1),
  );
  const afterPrompt = modifiedTransformedPrompt?.slice(modifiedTransformedPrompt.indexOf('carryover: '));
  return hookSpecificOutput?.additionalContext ?? additionalContext ?? afterPrompt ?? '';
}
