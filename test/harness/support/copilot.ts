import { join } from 'node:path';
import fs from 'fs-extra';
import { cliFile, type Driver, type HookReport, PLATFORM, textOf } from './driver.ts';
import { grok } from './grok.ts';

const isIdle = (screen: string): boolean =>
  screen.includes('/ commands') && !/esc (to )?(cancel|interrupt)/i.test(screen);

/** The transcripts of a home, oldest first. */
function transcripts(home: string): string[] {
  const folder = join(home, 'session-state');
  return (fs.existsSync(folder) ? fs.readdirSync(folder) : [])
    .map((id) => join(folder, id, 'events.jsonl'))
    .filter((file) => fs.existsSync(file))
    .sort((a, b) => fs.statSync(a).mtimeMs - fs.statSync(b).mtimeMs);
}

/** It logs one row for all the hooks of an event. */
function countHooks(report: HookReport, home: string): void {
  const ends = transcripts(home)
    .flatMap((file) => fs.readFileSync(file, 'utf8').match(/^\{"type":"hook\.end".*\}$/gm) ?? [])
    .map((line) => JSON.parse(line).data);
  report.hookRuns = ends.length;
  report.hookFailures = ends.filter(({ success }) => !success).map((data) => JSON.stringify(data));
}

export const copilot: Driver = {
  compactionTokens: 195_000,
  endpoint: '/v1/chat/completions',
  // Both speak OpenAI's chat protocol.
  stream: grok.stream,

  read({ messages, tools }, headers) {
    const text = textOf(messages);
    if (headers['x-interaction-type']?.includes('compaction')) return { kind: 'compaction', text };
    if (!tools?.length) return { kind: 'other', text };
    // Only the main agent may ask the user.
    return { kind: JSON.stringify(tools).includes('"name":"ask_user"') ? 'turn' : 'subagent', text };
  },

  calls: {
    write: (path, file_text) => [{ name: 'create', args: { path, file_text } }],
    shell: (command) => [{ name: 'bash', args: { command, description: 'scripted' } }],
    subagent: (prompt) => [
      {
        name: 'task',
        args: { prompt, description: 'scripted', agent_type: 'general-purpose', name: 'errand', mode: 'sync' },
      },
    ],
    todos(list) {
      const rows = list.map(
        ({ title, status }) => `('${title}', '${title}', '${status.replace('completed', 'done')}')`,
      );
      const query = `INSERT OR REPLACE INTO todos (id, title, status) VALUES ${rows.join(', ')}`;
      return [{ name: 'sql', args: { description: 'scripted', query } }];
    },
  },

  async open({ launchTerminal, env, url, report, trust, hasAnswered }, resumedId) {
    const home = env.COPILOT_HOME ?? join(env.HOME as string, '.copilot');
    const flags = [...(trust === true ? ['--allow-all'] : []), ...(resumedId ? [`--resume=${resumedId}`] : [])];
    const terminal = launchTerminal(cliFile(`@github/copilot-${PLATFORM}/copilot`), flags, {
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      // It unpacks itself at its first launch, which takes seconds. All tests share one copy.
      COPILOT_PKG_CACHE_HOME: cliFile('.cache/copilot'),
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: 'dummy-key',
      COPILOT_MODEL: 'mock',
      COPILOT_PROVIDER_MAX_PROMPT_TOKENS: '200000',
      COPILOT_PROVIDER_MAX_OUTPUT_TOKENS: '8000',
      // This trusts the folder too.
      ...(trust === true && { COPILOT_ALLOW_ALL: 'true' }),
    });
    if (trust === 'remembered') {
      await terminal.until('its question', (screen) => screen.includes('remember this folder'), 500);
      await terminal.press('Down', 'Enter');
    }
    // Just after a kill, it asks whether the session may still be open elsewhere.
    await terminal.until('its prompt', (screen) => isIdle(screen) || screen.includes('Resume anyway'), 1000);
    if ((await terminal.screen())?.includes('Resume anyway')) {
      await terminal.press('Enter');
      await terminal.until('its prompt', isIdle, 1000);
    }
    async function send(text: string, isOver: () => boolean): Promise<void> {
      await terminal.type(text);
      await terminal.until(`the end of ${text}`, (screen) => isIdle(screen) && isOver(), 1000);
      countHooks(report, home);
    }
    return {
      id: () => transcripts(home).at(-1)?.split('/').at(-2) ?? '',
      prompt: (text) => send(text, hasAnswered),
      clear: () => send('/clear', () => true),
      compact: () => send('/compact', hasAnswered),
    };
  },
};
