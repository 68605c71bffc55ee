import { execa, execaSync } from 'execa';
import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { deadPid, filesIn, GOAL, installed, NOTES } from './support/hooks.ts';
import { HARNESSES, installedHooks, modelText } from './support/payloads.mjs';

const everyHook = (box) =>
  HARNESSES.flatMap((harness) => Object.keys(installedHooks(box.home, harness)).map((event) => [harness, event]));

/** Puts a script in place of a program, and gives the environment that finds it. */
function shim(box, name, script) {
  fs.outputFileSync(`${box.base}/shims/${name}`, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return { PATH: `${box.base}/shims:${box.env.PATH}` };
}

describe('bad input', () => {
  test.each([
    '',
    '{"session_id":',
    '[]',
    '\0\xff',
    '{"session_id":{"a":1},"cwd":7,"tool_name":[],"transcript_path":"/"}',
  ])('every hook survives the stdin %j', (input) => {
    const box = installed();
    for (const [harness, event] of everyHook(box))
      expect(box.session('s', { harness }).fire(event, {}, { input })).not.toContain('undefined');
    expect(modelText(box.session().fire('SessionStart', {}, { input }))).toContain(GOAL);
    expect(Object.keys(filesIn(box.state)).filter((name) => name.endsWith('.failed'))).toEqual([]);
  });

  test.each(['{"session_id":"s","source":"startup"}', ''])(
    'a pipe that is never closed (%j) does not hold a hook',
    async (payload) => {
      const box = installed();
      for (const event of ['Stop', 'PostToolUse', 'SessionStart']) {
        const hook = box.session().spawn(event, {}, { input: undefined, stdin: 'pipe', timeout: 20_000 });
        hook.stdin.write(payload);
        const { exitCode, stdout } = await hook;
        expect([exitCode, stdout.includes(GOAL)]).toEqual([0, event === 'SessionStart']);
      }
    },
  );

  test('Node called directly, as on Windows, does not wait for the pipe to close either', async () => {
    const box = installed();
    for (const payload of ['{"session_id":"s"}', '']) {
      const hook = execa(
        process.execPath,
        [`${box.home}/.local/share/carryover/hook.cjs`, 'codex', 'session-start'],
        box.options({ timeout: 20_000 }),
      );
      hook.stdin.write(payload);
      expect(modelText((await hook).stdout)).toContain(GOAL);
    }
  });

  test('a git that hangs takes no lock and does not stop the digest', () => {
    const box = installed();
    const env = shim(box, 'git', `echo "$@" > ${box.base}/arguments; exec sleep 30`);
    const digest = modelText(box.session('s', { env }).fire('SessionStart', {}, { timeout: 20_000 }));
    expect(digest).toContain(GOAL);
    expect(digest).toContain('git gave no answer');
    expect(box.read(`${box.base}/arguments`)).toContain('--no-optional-locks');
  });

  test('a home that cannot hold records still gets its digest, and is not nagged', () => {
    const box = installed();
    box.write(`${box.home}/.local/state`, 'a file in the way');
    expect(box.session().start()).toContain(GOAL);
    expect(box.session('g', { harness: 'grok' }).shell()).toBe('');
  });

  test.each([
    '',
    '{"version":1',
    '{"version":1,"id":"session-1","harness":"claude","workFolder":"/","startedAt":1,"list":{"items":[null]}}',
  ])('the damaged record %j is as good as none', (damage) => {
    const box = installed();
    const first = box.session().start();
    for (const name of Object.keys(filesIn(`${box.state}/sessions`)))
      box.write(`${box.state}/sessions/${name}`, damage);
    expect(box.session().start('compact')).toBe(first);
  });

  test('concurrent hooks deliver once and leave a sound record', async () => {
    const box = installed();
    const session = box.session('g', { harness: 'grok' });
    const results = await Promise.all(
      Array.from({ length: 10 }, () => session.spawn('PostToolUse', { tool_name: 'read_file' })),
    );
    expect(results.map(({ exitCode }) => exitCode)).toEqual(Array(10).fill(0));
    expect(results.filter(({ stdout }) => stdout.includes(GOAL))).toHaveLength(1);
    const [, record] = Object.entries(filesIn(`${box.state}/sessions`)).find(([name]) => name.endsWith('g.json'));
    expect(JSON.parse(record).task.id).toBe(NOTES);
  });
});

describe('contracts', () => {
  test('compaction and Stop hooks print only what their event allows', () => {
    const box = installed();
    expect(box.session().fire('PreCompact', { trigger: 'auto' })).toMatch(
      /^carryover: keep this task's goal.*Money is integer cents/s,
    );
    const codex = box.session('c', { harness: 'codex' });
    codex.start();
    box.write('new.js', '');
    expect([codex.fire('PreCompact'), codex.fire('PostCompact')]).toEqual(['', '']);
    expect(Object.keys(JSON.parse(codex.fire('Stop')))).toEqual(['systemMessage']);
  });

  test("Grok's own spelling starts a session under its id", () => {
    const box = installed();
    box
      .session('g1', { harness: 'grok' })
      .fire('SessionStart', {}, { input: '{"hookEventName":"session_start","sessionId":"g1","source":"new"}' });
    expect(Object.keys(filesIn(`${box.state}/sessions`)).join()).toContain('g1.json');
    expect(box.session('g1', { harness: 'grok' }).shell()).toContain(GOAL);
    expect(box.session('g1', { harness: 'grok' }).shell()).toBe('');
    expect(box.session('g2', { harness: 'grok' }).shell()).toContain(GOAL);
  });

  test("Claude Code's hooks are silent when Grok runs them", () => {
    const box = installed();
    box.configure({ drift: 'save' });
    box.session().start();
    box.write('new.js', '');
    const borrowed = box.session('session-1', { env: { GROK_HOOK_EVENT: 'stop' } });
    expect([
      borrowed.fire('Stop', { stopHookActive: true }),
      borrowed.fire('SessionStart'),
      box.session().fire('Stop', { hookEventName: 'stop' }),
    ]).toEqual(['', '', '']);
  });

  test("Claude Code's hooks are silent, and record nothing, when Cursor runs them", () => {
    const box = installed();
    expect(box.session().fire('SessionStart', { cursor_version: '3.12.17' })).toBe('');
    expect(box.exists(`${box.state}/activity`)).toBe(false);
  });

  test('a resumed session gets the digest if it never had one or the notes have changed, and else none', () => {
    const box = installed();
    const session = box.session();
    expect([session.start('resume'), session.start('resume')]).toEqual([expect.stringContaining(GOAL), '']);
    box.ok('save', '--next', 'Saved while it was closed');
    expect(session.start('resume')).toContain('Saved while it was closed');
  });

  test('a turn that was extended to save is not extended again', () => {
    const box = installed();
    box.configure({ drift: 'save' });
    const decisionAt = (id, stop_hook_active) => {
      box.session(id).start();
      box.write(`${id}.js`, '');
      return JSON.parse(box.session(id).fire('Stop', { stop_hook_active })).decision;
    };
    expect([decisionAt('a', false), decisionAt('b', true)]).toEqual(['block', undefined]);
  });

  test('what does not fit beside a full digest under the size cap comes with the next call', () => {
    const box = installed();
    box.configure({ budget: 20_000 });
    const todos = Array.from(
      { length: 140 },
      (_, n) => `- [ ] Migrate the refunds of region ${n}, and check every one of their totals`,
    );
    box.replace(`${NOTES}/task_state.md`, '## Active Todos', `## Active Todos\n${todos.join('\n')}`);
    box.replace(
      `${NOTES}/problems.md`,
      'Run `npm run ledger`',
      `${'Wait a moment. '.repeat(30)}Run \`npm run ledger\``,
    );
    const session = box.session('g', { harness: 'grok' });
    const first = session.shell('npm test', 'ECONNREFUSED ledger:5544', 1);
    expect([Buffer.byteLength(first) < 10_000, first.includes(GOAL), first.includes('matches a solved')]).toEqual([
      true,
      true,
      false,
    ]);
    expect(session.shell()).toContain('matches a solved');
  });

  test('a warning from an unawaited hook that may cross a clear is taken back', () => {
    const box = installed();
    const session = box.session();
    session.start();
    session.did({ request: 'Go' }, { edit: box.path('a.js'), tokens: 170_000, at: Date.now() - 1000 });
    const edit = {
      tool_name: 'Edit',
      tool_input: { file_path: 'a.js' },
      context_window: { context_window_size: 200_000 },
    };
    expect(session.fire('PostToolUse', edit)).toContain('compaction is near');
    expect(box.session('next').start('clear')).toContain('Ignore any carryover warning here');
    expect(box.session('third').start('clear')).not.toContain('Ignore any');
  });

  test('Grok is not sent a digest that it has just fetched itself', () => {
    const session = installed().session('g', { harness: 'grok' });
    expect(session.shell('carryover restore', session.ok('restore'))).toBe('');
    expect(session.shell()).toBe('');
  });

  test('a restore uses nothing up and writes nothing in the project', () => {
    const box = installed();
    const before = filesIn(box.project);
    const digest = box.session('cron').start();
    expect(box.session('human').start()).toBe(digest);
    expect(box.ok('restore')).toBe(digest);
    box.session('human').stop();
    expect(filesIn(box.project)).toEqual(before);
  });

  test('CARRYOVER=off silences every hook', () => {
    const box = installed();
    for (const [harness, event] of everyHook(box))
      expect(box.session('s', { harness, env: { CARRYOVER: 'off' } }).fire(event)).toBe('');
    expect(box.exists(box.state)).toBe(false);
  });

  test('the command that a digest prints works where carryover is not on PATH', () => {
    const box = installed();
    const [, command] = /past fixes: (.*) "words"/.exec(box.session().start());
    expect(execaSync('sh', ['-c', `${command} ledger`], box.options()).stdout).toContain('npm run ledger');
  });

  test('records are private, and pruned after a month', () => {
    const box = installed();
    box.session('old', { pid: deadPid() }).start();
    fs.utimesSync(`${box.state}/pruned`, 1000, 1000);
    const record = `${box.state}/sessions/${Object.keys(filesIn(`${box.state}/sessions`)).find((name) => name.endsWith('old.json'))}`;
    expect([fs.statSync(box.state).mode & 0o777, fs.statSync(record).mode & 0o777]).toEqual([0o700, 0o600]);
    fs.utimesSync(record, 1000, 1000);
    box.session('new').start();
    expect(box.exists(record)).toBe(false);
  });
});

describe('the status line', () => {
  test('shows goal, next action and drift', () => {
    const box = installed();
    box.ok('install', '--claude', '--statusline');
    const { command } = fs.readJsonSync(`${box.home}/.claude/settings.json`).statusLine;
    const input = JSON.stringify({ session_id: 's', workspace: { current_dir: box.project } });
    const line = () => execaSync('sh', ['-c', command], box.options({ input })).stdout;
    expect(line()).toBe(`${GOAL} → Add the over-refund check to src/refund.js.`);
    box.write('new.js', '');
    expect(line()).toMatch(/refund.js. ● unsaved$/);
    expect(box.ok('statusline', { input })).toBe(line());
  });
});
