import { join } from 'node:path';
import fs from 'fs-extra';
import { SettingsEditor } from '../../../installers/editor.ts';
import { readTextIfAny } from '../../../lib/files/read.ts';
import { cliFile, type Driver, type Message } from './driver.ts';

const SETTINGS = {
  security: { auth: { selectedType: 'gemini-api-key' } },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  tools: { useRipgrep: false },
};

/** Adds what an unattended run needs, and leaves the rest of the file as the test wrote it. */
function configure(file: string): void {
  const editor = new SettingsEditor(readTextIfAny(file) ?? '{}', {});
  for (const [key, value] of Object.entries(SETTINGS)) if (!(key in editor.value)) editor.add([], value, key);
  fs.outputFileSync(file, editor.result());
}

function partText({ text, functionCall, functionResponse }: Message): string {
  const output = functionResponse?.response?.output ?? functionResponse?.response?.error;
  return text ?? output ?? JSON.stringify(functionCall ?? functionResponse ?? '');
}

const isIdle = (screen: string): boolean =>
  screen.includes('Type your message') && !/esc to cancel|Compressing chat/i.test(screen);

export const gemini: Driver = {
  compactionTokens: 900_000,
  // It discards a summary that is not smaller than the last reported size.
  usualTokens: 20_000,
  endpoint: /:(streamG|g)enerateContent$/,
  isStreamed: (_body, path) => path.includes(':stream'),

  read({ systemInstruction, contents, tools }, _headers, path) {
    const text = [systemInstruction ?? [], contents]
      .flat()
      .flatMap(({ parts }) => parts.map(partText))
      .join('\n');
    if (!path.includes(':stream'))
      return {
        kind: JSON.stringify(systemInstruction ?? '').includes('<state_snapshot>') ? 'compaction' : 'other',
        text,
      };
    return { kind: JSON.stringify(tools).includes('"name":"complete_task"') ? 'subagent' : 'turn', text };
  },

  stream({ call, text, tokens }, { tools }) {
    const ending = JSON.stringify(tools ?? '').includes('"name":"complete_task"')
      ? { functionCall: { name: 'complete_task', args: { result: { response: text } } } }
      : { text: text.replace(/(<\/?)summary>/g, '$1state_snapshot>') };
    const parts = [call ? { functionCall: { name: call.name, args: call.args } } : ending];
    const usageMetadata = { promptTokenCount: tokens, candidatesTokenCount: 10, totalTokenCount: tokens + 10 };
    return [{ candidates: [{ index: 0, content: { role: 'model', parts }, finishReason: 'STOP' }], usageMetadata }];
  },

  calls: {
    write: (file_path, content) => [{ name: 'write_file', args: { file_path, content } }],
    shell: (command) => [{ name: 'run_shell_command', args: { command } }],
    subagent: (prompt) => [{ name: 'invoke_agent', args: { agent_name: 'generalist', prompt } }],
    todos: (list) => [
      { name: 'write_todos', args: { todos: list.map(({ title, status }) => ({ description: title, status })) } },
    ],
  },

  async open(context, resumedId) {
    const { launchTerminal, env, url, trust, hasAnswered } = context;
    configure(join(env.GEMINI_CLI_HOME ?? (env.HOME as string), '.gemini/settings.json'));
    const flags = [
      ...(trust === true ? ['--yolo'] : []),
      '-m',
      'gemini-2.5-pro',
      ...(resumedId ? ['--resume', resumedId] : []),
    ];
    const terminal = launchTerminal(process.execPath, [cliFile('@google/gemini-cli/bundle/gemini.js'), ...flags], {
      GEMINI_API_KEY: 'dummy-key',
      GOOGLE_GEMINI_BASE_URL: url,
      // Otherwise it runs as a child of itself, which a kill would miss.
      GEMINI_CLI_NO_RELAUNCH: 'true',
      ...(trust === true && { GEMINI_CLI_TRUST_WORKSPACE: 'true' }),
    });
    terminal.exitCommand = '/quit';
    if (trust === 'remembered') {
      await terminal.until('its question', (screen) => screen.includes('Trust folder'), 500);
      await terminal.press('Enter');
      // It exits to be started again, which its wrapper would have done.
      await terminal.until('its exit', () => false).catch(() => {});
      return this.open({ ...context, trust: false }, resumedId);
    }
    await terminal.until('its prompt', isIdle, 1000);
    async function send(text: string, isOver: (screen: string) => unknown): Promise<void> {
      await terminal.type(text);
      await terminal.until(`the end of ${text}`, (screen) => isIdle(screen) && isOver(screen), 1000);
    }
    return {
      // It names its session nowhere on the screen, and accepts this word in place of the id.
      id: () => 'latest',
      prompt: (text) => send(text, hasAnswered),
      clear: () => send('/clear', () => true),
      compact: () => send('/compress', hasAnswered),
    };
  },
};
