import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import fs from 'fs-extra';
import { cliFile, type Driver, type HookReport, type LaunchContext, type Message, PLATFORM, textOf } from './driver.ts';

function noteHook(report: HookReport, update: Message): void {
  if (update?.sessionUpdate === 'hook_annotation') report.userMessages.push(update.message);
  if (update?.sessionUpdate !== 'hook_execution') return;
  for (const { name, status } of update.runs) {
    report.hookRuns++;
    if (status.status === 'failed') report.hookFailures.push(`${name}: ${JSON.stringify(status)}`);
  }
}

function appendOnce(file: string, heading: string, lines: string[]): void {
  fs.ensureFileSync(file);
  if (!fs.readFileSync(file, 'utf8').includes(heading)) fs.appendFileSync(file, `\n${heading}\n${lines.join('\n')}\n`);
}

/** Gives the name of the mock model. Each agent has its own, since two may share the file. */
function configure({ env, url, cwd, trust }: LaunchContext): string {
  const home = env.GROK_HOME ?? join(env.HOME as string, '.grok');
  const model = `mock-${new URL(url).port}`;
  const fields = ['model = "mock"', `base_url = "${url}/v1"`, 'api_key = "dummy-key"', 'context_window = 200000'];
  appendOnce(join(home, 'config.toml'), `[model.${model}]`, fields);
  if (trust) appendOnce(join(home, 'trusted_folders.toml'), `[folders.${JSON.stringify(cwd)}]`, ['trusted = true']);
  return model;
}

export const grok: Driver = {
  compactionTokens: 180_000,
  endpoint: '/v1/chat/completions',

  read({ messages, tools }, headers) {
    const text = textOf(messages);
    if (headers['x-grok-req-id']?.includes('compact')) return { kind: 'compaction', text };
    if (headers['x-grok-turn-idx'] === undefined || !(tools?.length > 1)) return { kind: 'other', text };
    // A subagent cannot start another.
    return { kind: tools.some((tool: Message) => tool.function.name === 'spawn_subagent') ? 'turn' : 'subagent', text };
  },

  stream({ id, call, text, tokens }) {
    const chunk = { id, object: 'chat.completion.chunk', created: 0, model: 'mock' };
    const called = call && { name: call.name, arguments: JSON.stringify(call.args) };
    const delta = called
      ? { tool_calls: [{ index: 0, id: `call_${id}`, type: 'function', function: called }] }
      : { content: text };
    return [
      { ...chunk, choices: [{ index: 0, delta: { role: 'assistant', ...delta } }] },
      {
        ...chunk,
        choices: [{ index: 0, delta: {}, finish_reason: call ? 'tool_calls' : 'stop' }],
        usage: { prompt_tokens: tokens, completion_tokens: 10, total_tokens: tokens + 10 },
      },
      '[DONE]',
    ];
  },

  calls: {
    write: (file_path, content) => [{ name: 'write', args: { file_path, content } }],
    shell: (command) => [{ name: 'run_terminal_command', args: { command, description: 'scripted' } }],
    subagent: (prompt) => [{ name: 'spawn_subagent', args: { prompt, description: 'scripted', background: false } }],
    todos(list) {
      const todos = list.map(({ title, status }, index) => ({ id: `${index + 1}`, content: title, status }));
      return [{ name: 'todo_write', args: { merge: false, todos } }];
    },
  },

  async open(context, resumedId) {
    const { launch, url, cwd, report } = context;
    const model = configure(context);
    const args = ['agent', '--always-approve', '--no-leader', '-m', model, 'stdio'];
    const program = launch(cliFile(`@xai-official/grok-${PLATFORM}/bin/grok`), args, {
      SHELL: '/bin/bash',
      XAI_API_KEY: 'dummy-key',
      GROK_XAI_API_BASE_URL: `${url}/v1`,
      GROK_CLI_CHAT_PROXY_BASE_URL: `${url}/v1`,
      GROK_DEFAULT_MODEL: model,
      GROK_DISABLE_AUTOUPDATER: '1',
      GROK_TELEMETRY_ENABLED: '0',
      GROK_TURN_SUMMARY: '0',
      GROK_TITLE_REFRESH: '0',
    });
    await program.call('initialize', { protocolVersion: 1, clientCapabilities: {} });
    // A loaded session replays its past, hook runs included.
    program.on('message', ({ params }) => params?._meta?.isReplay || noteHook(report, params?.update));
    const place = { cwd, mcpServers: [] };
    let sessionId = resumedId ?? '';
    async function clear(): Promise<void> {
      ({ sessionId } = await program.call('session/new', place));
    }
    const prompt = (text: string) => program.call('session/prompt', { sessionId, prompt: [{ type: 'text', text }] });
    const started = new Promise((resolve) =>
      program.on('message', ({ params }) => {
        if (params?.update?.event_name === 'session_start' && !params._meta?.isReplay) resolve(undefined);
      }),
    );
    await (resumedId ? program.call('session/load', { sessionId, ...place }) : clear());
    // Grok does not wait for the hook that tells of a resume, and a scripted model can answer before that has run.
    if (resumedId) await Promise.race([started, setTimeout(5000)]);
    return { id: () => sessionId, prompt, clear, compact: () => prompt('/compact') };
  },
};
