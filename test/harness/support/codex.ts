import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { cliFile, type Driver, type HookReport, type Message, PLATFORM, textOf } from './driver.ts';
import type { Program } from './program.ts';

/** The package's own command is a Node wrapper, which a kill would hit in place of the CLI. */
function binary(): string {
  const vendor = cliFile(`@openai/codex-${PLATFORM}/vendor`);
  return join(vendor, readdirSync(vendor)[0] as string, 'bin/codex');
}

const settings = (url: string): string[] => [
  // Newer models call their tools from inside JavaScript.
  'model="gpt-5.5"',
  'model_auto_compact_token_limit=100000',
  'approval_policy="never"',
  'tools.update_plan.enabled=true',
  'features.multi_agent_v2=true',
  'model_provider="mock"',
  `model_providers.mock={name="mock",base_url="${url}/v1",env_key="MOCK_API_KEY",wire_api="responses"}`,
];

function noteHook(report: HookReport, { eventName, status, entries }: Message): void {
  report.hookRuns++;
  if (status === 'failed') report.hookFailures.push(`${eventName}: ${textOf(entries)}`);
  for (const { kind, text } of entries) if (kind === 'warning') report.userMessages.push(text);
}

/** Saves what the user's yes to the folder prompt and to "Trust all" would. */
async function approve(program: Program, cwd: string): Promise<void> {
  const upsert = (keyPath: string, value: unknown) =>
    program.call('config/batchWrite', { edits: [{ keyPath, value, mergeStrategy: 'upsert' }], reloadUserConfig: true });
  await upsert('projects', { [cwd]: { trust_level: 'trusted' } });
  const [{ hooks, warnings }] = (await program.call('hooks/list', { cwds: [cwd] })).data;
  if (warnings.length) throw new Error(`codex has warnings about its hooks: ${warnings.join('\n')}`);
  const approved = hooks.map(({ key, currentHash }: Message) => [key, { trusted_hash: currentHash }]);
  await upsert('hooks.state', Object.fromEntries(approved));
}

export const codex: Driver = {
  compactionTokens: 150_000,
  endpoint: '/v1/responses',

  read({ instructions, input, client_metadata: metadata }) {
    const text = textOf([instructions, input]);
    const { request_kind: kind, session_id, thread_id } = JSON.parse(metadata?.['x-codex-turn-metadata'] ?? '{}');
    if (kind === 'turn') return { kind: session_id === thread_id ? 'turn' : 'subagent', text };
    return { kind: kind === 'compaction' ? kind : 'other', text };
  },

  stream({ id, call, text, tokens }) {
    const named = { call_id: `call_${id}`, name: call?.name, namespace: call?.namespace };
    const item = !call
      ? { type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] }
      : typeof call.args === 'string'
        ? { type: 'custom_tool_call', ...named, input: call.args }
        : { type: 'function_call', ...named, arguments: JSON.stringify(call.args) };
    const usage = { input_tokens: tokens, output_tokens: 0, total_tokens: tokens };
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id, usage } },
    ];
  },

  calls: {
    write(path, content) {
      const added = content.replace(/\n$/, '').replace(/^/gm, '+');
      return [{ name: 'apply_patch', args: `*** Begin Patch\n*** Add File: ${path}\n${added}\n*** End Patch` }];
    },
    shell: (cmd) => [{ name: 'exec_command', args: { cmd } }],
    todos: (todos) => [
      { name: 'update_plan', args: { plan: todos.map(({ title, status }) => ({ step: title, status })) } },
    ],
    subagent: (message) => [
      {
        namespace: 'collaboration',
        name: 'spawn_agent',
        args: { message, task_name: `task_${Date.now()}`, fork_turns: 'none' },
      },
      { namespace: 'collaboration', name: 'wait_agent', args: { timeout_ms: 60_000 } },
    ],
  },

  async open({ launch, cwd, env, url, report, trust, forkOf }, resumedId) {
    mkdirSync(env.CODEX_HOME ?? join(env.HOME as string, '.codex'), { recursive: true });
    const args = ['app-server', ...settings(url).flatMap((setting) => ['-c', setting])];
    const program = launch(binary(), args, { MOCK_API_KEY: 'dummy' });
    await program.call('initialize', { clientInfo: { name: 'carryover-tests', version: '0' } });
    program.send({ method: 'initialized' });
    program.on('message', ({ method, params }) => method === 'hook/completed' && noteHook(report, params.run));
    if (trust) await approve(program, cwd);
    const newThread = async (sessionStartSource: string): Promise<string> =>
      (await program.call('thread/start', { cwd, sessionStartSource })).thread.id;
    const fork = async (): Promise<string> => (await program.call('thread/fork', { threadId: forkOf, cwd })).thread.id;
    let threadId = resumedId ?? (await (forkOf ? fork() : newThread('startup')));
    if (resumedId) await program.call('thread/resume', { threadId });

    async function turn(request: string, more = {}): Promise<void> {
      const [{ params }] = await Promise.all([
        program.waitFor(request, ({ method, params }) => method === 'turn/completed' && params.threadId === threadId),
        program.call(request, { threadId, ...more }),
      ]);
      if (params.turn.status === 'failed') throw new Error(`${request}: ${params.turn.error?.message}`);
    }
    return {
      id: () => threadId,
      prompt: (text) => turn('turn/start', { input: [{ type: 'text', text }] }),
      compact: () => turn('thread/compact/start'),
      async clear() {
        await program.call('thread/unsubscribe', { threadId });
        threadId = await newThread('clear');
      },
    };
  },
};
