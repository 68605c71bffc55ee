import { parseObject, stringAt } from '../../../lib/base/json.ts';
import { type Call, cliFile, type Driver, type HookReport, type Message, PLATFORM, textOf } from './driver.ts';

const FLAGS = [
  '-p --input-format stream-json --output-format stream-json --verbose',
  '--permission-mode acceptEdits',
].flatMap((flags) => flags.split(' '));

function noteHook(report: HookReport, message: Message): void {
  // The compaction hooks have no event of their own: /compact echoes how they ended.
  const echo = message.type === 'user' ? textOf(message.message) : '';
  report.hookFailures.push(...(echo.match(/(?:Pre|Post)Compact \[.*\] failed.*/g) ?? []));
  if (message.subtype !== 'hook_response') return;
  report.hookRuns++;
  // An unawaited hook that is still running when the CLI quits is cancelled, which the user never sees.
  if (!['success', 'cancelled'].includes(message.outcome))
    report.hookFailures.push(`${message.hook_name}: ${message.output}`);
  const shown = stringAt(parseObject(message.stdout), 'systemMessage');
  if (shown) report.userMessages.push(shown);
}

export const claude: Driver = {
  compactionTokens: 990_000,
  endpoint: '/v1/messages',

  read({ system, messages, tools }) {
    const text = textOf([system, messages]);
    const sinceReply = messages.slice(messages.findLastIndex(({ role }: Message) => role === 'assistant') + 1);
    if (/create a detailed summary of the (conversation|RECENT)/.test(textOf(sinceReply)))
      return { kind: 'compaction', text };
    if (!tools?.length) return { kind: 'other', text };
    return { kind: textOf(system).includes('cc_is_subagent=true') ? 'subagent' : 'turn', text };
  },

  stream({ id, call, text, tokens }, { model }) {
    const usage = { input_tokens: tokens, output_tokens: 5 };
    const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model, usage, content: [] };
    const block = call
      ? { type: 'tool_use', id: `toolu_${id}`, name: call.name, input: {} }
      : { type: 'text', text: '' };
    const delta = call
      ? { type: 'input_json_delta', partial_json: JSON.stringify(call.args) }
      : { type: 'text_delta', text };
    return [
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ];
  },

  calls: {
    write: (file_path, content) => [{ name: 'Write', args: { file_path, content } }],
    shell: (command) => [{ name: 'Bash', args: { command } }],
    subagent: (prompt) => [
      {
        name: 'Agent',
        args: { description: 'scripted', prompt, subagent_type: 'general-purpose', run_in_background: false },
      },
    ],
    todos(todos, known) {
      const titles = [...known];
      const calls: Call[] = [{ name: 'ToolSearch', args: { query: 'select:TaskCreate,TaskUpdate' } }];
      for (const { title, description = title, status } of todos) {
        const isNew = !titles.includes(title);
        if (isNew) {
          titles.push(title);
          calls.push({ name: 'TaskCreate', args: { subject: title, description } });
        }
        if (!isNew || status !== 'pending')
          calls.push({ name: 'TaskUpdate', args: { taskId: `${titles.indexOf(title) + 1}`, status } });
      }
      return calls;
    },
  },

  async open({ launch, env, url, report, allowShell, program: other, forkOf }, resumedId) {
    const [file, ...first] = other ?? [
      cliFile(`@anthropic-ai/claude-code-${PLATFORM}/claude`),
      '--include-hook-events',
    ];
    const allowed = ['--allowedTools', allowShell ? 'Bash,Write,Edit' : 'Write,Edit'];
    const fork = forkOf ? ['--resume', forkOf, '--fork-session'] : [];
    const args = [...first, ...FLAGS, ...allowed, ...(resumedId ? ['--resume', resumedId] : fork)];
    const program = launch(file as string, args, {
      ANTHROPIC_API_KEY: 'sk-ant-dummy',
      ANTHROPIC_BASE_URL: url,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_ENABLE_TODO_TOOLS: '1',
      CLAUDE_CODE_TMPDIR: env.TMPDIR as string,
    });
    let id = resumedId ?? '';
    program.on('message', (message) => {
      if (message.subtype === 'init' || message.type === 'result') id = message.session_id;
      noteHook(report, message);
    });
    async function prompt(content: string): Promise<void> {
      program.send({ type: 'user', message: { role: 'user', content } });
      const { is_error, result } = await program.waitFor(content, ({ type }) => type === 'result');
      if (is_error) throw new Error(`claude failed: ${result}`);
    }
    return { id: () => id, prompt, clear: () => prompt('/clear'), compact: () => prompt('/compact') };
  },
};
