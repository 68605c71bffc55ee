// How each harness plays the day: the events that it fires at each moment, and what it calls its tools.
// Events have Claude Code's names where it has one, and are translated as they are fired.
import { shellCall } from '../../test/support/payloads.mjs';

const TODOS = ['Move the refunds', 'Check the totals', 'Write the receipt'];
const todos = (key) => TODOS.map((text, index) => ({ [key]: text, status: index ? 'pending' : 'in_progress' }));
const URL = 'https://example.invalid/ledger';
const edited = ({ path, change }) => ({ file_path: path, old_string: 'export', new_string: change });

const tool = (tool_name, tool_input, tool_response, aliases = []) => ({
  event: 'PostToolUse',
  tool_name,
  tool_input,
  tool_response,
  aliases,
});
const shell = (harness, { command, output, kind }) => shellCall(harness, command, output, Number(kind === 'failure'));
const copilotResult = (textResultForLlm) => ({ resultType: 'success', textResultForLlm });

const start = (source) => ({ event: 'SessionStart', source });
const end = (reason) => ({ event: 'SessionEnd', reason });
const PRE_COMPACT = { event: 'PreCompact', trigger: 'manual' };
const POST_COMPACT = { event: 'PostCompact', trigger: 'manual' };

/** A moment is a list of events. `tools` makes the event that follows each kind of call. */
const COMMON = {
  shell: 'sh',
  launch: [start('startup')],
  prompt: (prompt) => [{ event: 'UserPromptSubmit', prompt }],
  beforeRequest: [],
  beforeTool: 'PreToolUse',
  stop: (reply) => [{ event: 'Stop', stop_hook_active: false, last_assistant_message: reply }],
  beforeCompaction: [PRE_COMPACT],
  subagent: [{ event: 'SubagentStart', agent_id: 'agent-1', subagent_id: 'agent-1', agent_type: 'general-purpose' }],
  quit: [end('other')],
};

export const DIALECTS = {
  claude: {
    ...COMMON,
    sessionVariable: 'CLAUDE_CODE_SESSION_ID',
    projectVariable: 'CLAUDE_PROJECT_DIR',
    turnFields: { model: 'a-model', context_window: { context_window_size: 200_000 } },
    afterTools: 'PostToolBatch',
    afterCompaction: [start('compact'), POST_COMPACT],
    beforeClear: [end('clear')],
    afterClear: [start('clear')],
    tools: {
      shell: (call) => shell('claude', call),
      read: ({ path, output }) => tool('Read', { file_path: path }, { type: 'text', file: { content: output } }),
      search: ({ output }) => tool('Grep', { pattern: 'value' }, { mode: 'content', content: output }),
      edit: (call) => tool('Edit', edited(call), { filePath: call.path, originalFile: call.output }),
      tasks: () => tool('TodoWrite', { todos: todos('content') }, { newTodos: todos('content') }),
      fetch: ({ output }) => tool('WebFetch', { url: URL }, { code: 200, result: output }),
    },
  },
  codex: {
    ...COMMON,
    shell: 'bash',
    sessionVariable: 'CODEX_SESSION_ID',
    afterCompaction: [POST_COMPACT, start('compact')],
    beforeClear: [],
    afterClear: [start('clear')],
    tools: {
      shell: (call) => shell('codex', call),
      read: (call) => shell('codex', { ...call, command: `sed -n 1,80p ${call.path}` }),
      search: (call) => shell('codex', { ...call, command: 'rg value src' }),
      edit: ({ path, change }) =>
        tool(
          'apply_patch',
          { command: `*** Begin Patch\n*** Update File: ${path}\n@@\n+${change}*** End Patch` },
          `Exit code: 0\nM ${path}\n`,
          ['Edit', 'Write'],
        ),
      tasks: () => tool('update_plan', { plan: todos('step') }, 'Plan updated'),
      fetch: ({ output }) => tool('mcp__docs__fetch', { url: URL }, output),
    },
  },
  grok: {
    ...COMMON,
    isSequential: true,
    projectVariable: 'CLAUDE_PROJECT_DIR',
    sessionVariable: 'GROK_SESSION_ID',
    launch: [start('new')],
    afterCompaction: [POST_COMPACT],
    beforeClear: [],
    afterClear: [start('new')],
    tools: {
      shell: (call) => ({ ...shell('grok', call), aliases: ['Bash'] }),
      read: ({ path, output }) => tool('read_file', { target_file: path }, { content: output }, ['Read']),
      search: ({ output }) => tool('grep', { pattern: 'value' }, { content: output }, ['Grep']),
      edit: (call) => tool('search_replace', edited(call), { content: call.output }, ['Edit']),
      tasks: () => tool('todo_write', { todos: todos('content') }, { TodosUpdated: { todos: todos('content') } }),
      fetch: ({ output }) => tool('web_fetch', { url: URL }, { content: output }),
    },
  },
  gemini: {
    ...COMMON,
    shell: 'bash',
    // It fires this whether or not it then compacts anything.
    beforeRequest: [{ event: 'PreCompress', trigger: 'auto' }],
    beforeCompaction: [{ event: 'PreCompress', trigger: 'manual' }],
    // One event, BeforeTool, comes before every call, that of a subagent included.
    beforeTool: 'SubagentStart',
    subagent: [{ event: 'SubagentStart', tool_name: 'invoke_agent', tool_input: { prompt: 'Check the totals.' } }],
    afterCompaction: [],
    beforeClear: [end('clear')],
    afterClear: [start('clear')],
    quit: [end('exit'), end('exit')],
    tools: {
      shell: (call) => shell('gemini', call),
      read: ({ path, output }) => tool('read_file', { file_path: path }, { llmContent: output }),
      search: ({ output }) => tool('grep_search', { pattern: 'value' }, { llmContent: output }),
      edit: (call) =>
        tool('replace', edited(call), { llmContent: 'Modified.', returnDisplay: { originalContent: call.output } }),
      tasks: () => tool('write_todos', { todos: todos('description') }, { llmContent: 'Updated.' }),
      fetch: ({ output }) => tool('web_fetch', { prompt: URL }, { llmContent: output }),
    },
  },
  copilot: {
    ...COMMON,
    shell: 'bash',
    isSequential: true,
    sessionVariable: 'COPILOT_AGENT_SESSION_ID',
    launch: [start('new')],
    prompt: (prompt) => [{ event: 'userPromptSubmitted', prompt }, ...COMMON.prompt(prompt)],
    beforeTool: 'preToolUse',
    subagent: [{ event: 'SubagentStart', agentId: 'agent-1', agentName: 'explore' }],
    afterCompaction: [],
    beforeClear: [end('user_exit')],
    afterClear: [start('new')],
    quit: [end('user_exit')],
    tools: {
      shell: (call) => shell('copilot', call),
      read: ({ path, output }) => tool('view', { path }, copilotResult(output)),
      search: ({ output }) => tool('grep', { pattern: 'value' }, copilotResult(output)),
      edit: ({ path, change }) => tool('edit', { path, old_str: 'export', new_str: change }, copilotResult('Updated.')),
      tasks: () => tool('sql', { query: "UPDATE todos SET status = 'done' WHERE id = 1" }, copilotResult('1 row')),
      fetch: ({ output }) => tool('web_fetch', { url: URL }, copilotResult(output)),
    },
  },
};
