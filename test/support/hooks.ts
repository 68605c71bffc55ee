import { join } from 'node:path';
import { execa, execaSync } from 'execa';
import fs from 'fs-extra';
import { hookCall, modelText, shellCall, transcriptText } from './payloads.mjs';
import { install, quickInstall } from './quick-install.ts';
import { sandbox } from './sandbox.ts';
import { shareCodeCaches } from './warm-cache.ts';

export const GOAL = 'Let support staff refund part of an order.';
export const NOTES = '.task-state/main';

/** The pid of a process that has ended. */
export const deadPid = () => Number(execaSync('sh', ['-c', 'echo $$']).stdout);

/** A sandbox with the hooks installed for every harness and, by default, the example task committed. */
export function installed(options = {}) {
  const box = sandbox({ fixture: 'example-task', ...options });
  if (options.git !== false) box.commit('the task');
  // Any other option may change what the installer writes.
  if (Object.keys(options).every((name) => ['fixture', 'git'].includes(name))) quickInstall(box);
  else install(box);
  shareCodeCaches(box.home);

  /** One session, whose events go through the installed commands. */
  function session(id = 'session-1', { harness = 'claude', cwd = '.', pid = undefined, env = {} } = {}) {
    const transcript = join(box.base, `${id}.jsonl`);
    const prepare = (event, fields = {}, more = {}) => {
      const call = hookCall({
        home: box.home,
        harness,
        event,
        cwd: box.path(cwd),
        session: id,
        pid,
        transcript,
        ...fields,
      });
      return [
        'sh',
        ['-c', call.command],
        box.options({ cwd, input: call.input, env: { ...call.env, ...env }, ...more }),
      ];
    };
    const fire = (event, fields = {}, more = {}) => {
      const { exitCode, stdout, stderr } = execaSync(...prepare(event, fields, more));
      if (exitCode !== 0 || stderr) throw new Error(`the ${event} hook exited ${exitCode}: ${stderr}`);
      return stdout;
    };
    const variable = { claude: 'CLAUDE_CODE_SESSION_ID', codex: 'CODEX_SESSION_ID', grok: 'GROK_SESSION_ID' }[harness];
    return {
      transcript,
      fire,
      spawn: (event, fields = {}, more = {}) => execa(...prepare(event, fields, more)),
      start: (source = 'startup') => modelText(fire('SessionStart', { source })),
      prompt: (prompt = 'go on') => modelText(fire('UserPromptSubmit', { prompt })),
      /** What the user is shown at the end of a turn. */
      stop: (fields = {}) => JSON.parse(fire('Stop', fields) || '{}').systemMessage ?? '',
      shell(command = 'ls', output = '', exitCode = 0, fields = {}) {
        const { event, ...call } = shellCall(harness, command, output, exitCode);
        return modelText(fire(event, { ...call, ...fields }));
      },
      did: (...steps) => fs.appendFileSync(transcript, transcriptText(harness, steps)),
      /** Runs carryover from the agent's own shell. */
      ok: (...args) => box.ok(...args, { cwd, env: { [variable]: id } }),
    };
  }

  return {
    ...box,
    session,
    state: join(box.home, '.local/state/carryover'),
    configure: (config) => fs.outputJsonSync(join(box.home, '.config/carryover/config.json'), config),
    replace: (file, from, to) => box.write(file, box.read(file).replace(from, to)),
  };
}

/** Every file below a folder, by its path there. */
export const filesIn = (folder) =>
  Object.fromEntries(
    fs
      .readdirSync(folder, { recursive: true })
      .filter((name) => fs.lstatSync(join(folder, name)).isFile())
      .map((name) => [name, fs.readFileSync(join(folder, name), 'latin1')]),
  );
