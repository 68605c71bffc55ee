import { once } from 'node:events';
import { execa, execaSync } from 'execa';
import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { onlySaysGoOn, SURELY_MORE } from '../lib/recap/go-on.ts';
import { GOAL, installed, NOTES } from './support/hooks.ts';
import { installedHooks, modelText } from './support/payloads.mjs';

const HARNESSES = ['claude', 'codex', 'grok'];
const launcherOf = (box) => `${box.home}/.local/share/carryover/hook`;

/** Makes the launcher's Node count its starts. The function gives the number since it was last called. */
function countNodeStarts(box) {
  const [node, log] = [`${box.base}/counted-node`, `${box.base}/starts`];
  fs.writeFileSync(node, `#!/bin/sh\necho >> ${log}; exec ${process.execPath} "$@"\n`, { mode: 0o755 });
  box.replace(launcherOf(box), /^node=.*/m, `node=${node}`);
  return () => {
    const starts = box.exists(log) ? box.read(log).length : 0;
    fs.removeSync(log);
    return starts;
  };
}

/** A started session, in a repository whose config is old enough for the launcher to trust. */
function started(options = {}, shell = '/bin/sh') {
  const box = installed();
  box.replace(launcherOf(box), '#!/bin/sh', `#!${shell}`);
  box.write('dirty.js', '');
  const session = box.session('s', options);
  expect(session.start()).toContain(GOAL);
  const edit = (file) => {
    box.write(file, `${Math.random()}`);
    return session.fire('PostToolUse', { tool_name: 'Write', tool_input: { file_path: box.path(file) } });
  };
  return { box, session, edit, starts: countNodeStarts(box) };
}

test('with no task, Node starts only with a session, and for a prompt that answers a pointer', () => {
  const box = installed({ fixture: '' });
  for (const file of ['PLAN.md', 'HISTORY.md', 'thoughts/ideas.md', '.planning/roadmap.md'])
    box.write(file, '# Notes\n');
  box.git('worktree', 'add', '-q', '../linked');
  const starts = countNodeStarts(box);
  for (const harness of HARNESSES) {
    const session = box.session(harness, { harness, cwd: harness === 'codex' ? '../linked' : '.' });
    expect(session.start() + session.shell()).toBe('');
    starts();
    for (const event of Object.keys(installedHooks(box.home, harness)).filter(
      (name) => !/^Session|^PostCompact/.test(name),
    ))
      expect(session.fire(event)).toBe('');
    expect(starts()).toBe(0);
  }
  box.session('claude').did({ request: 'Cap the refunds' }, { edit: 'limit.js' });
  box.session('claude').fire('SessionEnd');
  const next = box.session('next', { pid: process.ppid });
  expect(next.start()).toContain('there is earlier work');
  expect([next.prompt(), next.prompt(), starts()]).toEqual([expect.stringContaining('> Cap the refunds'), '', 2]);
});

test.each([
  ['Fix bug 12', 0],
  ['continue in src/api', 0],
  [`Move the refunds ${'to the new ledger, '.repeat(5)}\nand say "done"`, 0],
  ['把退款迁移到新的账本里面去并且保留原来的编号不要改动任何旧的数据', 0],
  ['Move the refunds', 1],
  ['"2" is the answer', 1],
])('after a pointer, the new request %j starts Node %i times, and the session stays fresh', (prompt, times) => {
  const box = installed({ fixture: '' });
  const earlier = box.session('earlier');
  earlier.start();
  earlier.did({ request: 'Cap the refunds' }, { edit: 'limit.js' });
  earlier.fire('SessionEnd');
  const next = box.session('next', { pid: process.ppid });
  expect(next.start()).toContain('there is earlier work');
  const starts = countNodeStarts(box);
  expect([next.prompt(prompt), next.prompt('continue'), starts()]).toEqual(['', '', times]);
  expect([next.shell(), next.prompt('continue'), next.fire('Stop')]).toEqual(['', '', '']);
  expect(starts()).toBeLessThan(2);
});

test('no prompt that the launcher takes for a new request only says to go on', () => {
  const [length, signs] = SURELY_MORE;
  for (const sign of `0123456789${signs.slice(5, -2)}`) expect(onlySaysGoOn(`continue ${sign}`), sign).toBe(false);
  const padded = (size) => 'continue'.padEnd(size, '.');
  expect([length.length - 2, length.length - 1].map((size) => onlySaysGoOn(padded(size)))).toEqual([true, false]);
});

test.each(HARNESSES)('it sleeps through quiet calls on %s, and wakes for a newly solved problem', (harness) => {
  const box = installed();
  const session = box.session('s', { harness });
  session.start();
  session.did({ request: 'Go' }, { command: 'make', failed: true });
  session.shell();
  const starts = countNodeStarts(box);
  for (let call = 0; call < 10; call++)
    expect(session.shell('ls', 'a\nb') + (harness === 'grok' ? '' : session.prompt())).toBe('');
  expect(starts()).toBe(0);
  fs.appendFileSync(
    box.path(`${NOTES}/problems.md`),
    '\n## P002: Build\n- Status: resolved\n- Signature: 找不到模块 libfoo\n- Resolution: Install libfoo.\n',
  );
  expect(session.shell('make', '错误：找不到模块 LIBFOO', 2)).toContain('Install libfoo.');
});

test('a task that appears in mid-session wakes the hooks', () => {
  const box = installed();
  fs.moveSync(box.path(NOTES), box.path('../kept'));
  const session = box.session('s', { harness: 'codex' });
  session.start();
  session.did({ request: 'Go' }, { command: 'npm test', failed: true });
  session.shell();
  fs.moveSync(box.path('../kept'), box.path(NOTES));
  expect(session.shell('npm test', 'ECONNREFUSED ledger:5544', 1)).toContain('npm run ledger');
});

describe.each(['/bin/sh', '/bin/bash --posix'])('under %s', (shell) => {
  test('the end of a turn sleeps until a reminder can be due, and the next prompt needs no Node', () => {
    const { box, session, starts } = started({}, shell);
    expect([session.stop(), starts()]).toEqual(['', 0]);
    box.write('dirty.js', 'edited again');
    expect([session.stop(), starts()]).toEqual([expect.stringContaining('dirty.js'), 1]);
    expect([session.prompt(), session.prompt(), starts()]).toEqual([
      expect.stringContaining('notes are behind'),
      '',
      0,
    ]);
    for (let n = 0; n < 9; n++) box.write(`more ${n}*.js`, '');
    expect([session.stop(), starts()]).toEqual(['', 0]);
    box.write('README.md', 'the tenth');
    expect(session.stop()).toContain('11 files');
    expect(session.shell('npm test', 'ECONNREFUSED ledger:5544', 1)).toContain('npm run ledger');
  });

  test('a reminder that an unawaited hook prepared is shown once, and only while it is true', () => {
    const { box, session, edit, starts } = started({}, shell);
    expect(edit("it's $HOME.js")).toBe('');
    starts();
    expect([session.prompt(), session.stop(), session.stop()]).toEqual([
      '',
      expect.stringContaining("it's $HOME.js"),
      '',
    ]);
    expect([session.prompt(), session.prompt(), starts()]).toEqual([
      expect.stringContaining('notes are behind'),
      '',
      0,
    ]);
    edit('second.js');
    expect(session.stop() + session.prompt()).toBe('');
    box.ok('save');
    edit('third.js');
    box.write('fourth.js', '');
    expect(session.stop()).toMatch(/2 files.*fourth.js/);
    box.ok('save');
    edit('fifth.js');
    box.ok('save');
    expect(session.stop() + session.prompt()).toBe('');
  });

  test('a deleted file that comes back wakes the end of the turn', () => {
    const { box, session, edit } = started({}, shell);
    fs.removeSync(box.path('README.md'));
    edit('a.js');
    box.git('checkout', 'README.md');
    expect(session.stop() + session.prompt()).toMatch(/^(?![\s\S]*README)[\s\S]*a\.js/);
    fs.removeSync(box.path('README.md'));
    box.ok('save');
    expect(session.stop()).toBe('');
    box.git('checkout', 'README.md');
    expect(session.stop()).toContain('README.md');
  });
});

test('an edit of a file that one side of a merge deleted wakes the end of the turn', () => {
  const { box, session } = started();
  box.git('checkout', '-qb', 'other');
  box.git('rm', '-q', 'README.md');
  box.git('commit', '-qm', 'Delete');
  box.git('checkout', '-q', '-');
  box.write('README.md', 'changed');
  box.git('commit', '-qam', 'Change');
  expect(() => box.git('merge', 'other')).toThrow();
  box.ok('save');
  expect(session.stop()).toBe('');
  box.write('README.md', 'changed again');
  expect(session.stop()).toContain('README.md');
});

test('the reminder comes again after three commits, and after 45 minutes of changes', () => {
  const { box, session } = started();
  box.write('a.js', '');
  expect(session.stop()).toContain('a.js');
  const afterCommit = (n) => {
    box.write('a.js', `${n}`);
    box.commit();
    return session.stop() !== '';
  };
  expect([1, 2, 3].map(afterCommit)).toEqual([false, false, true]);
  box.replace(
    `${box.state}/sessions/s.json`,
    /(?<="reminded":\{"savedAt":[\d.]+,"at":)\d+/,
    `${Date.now() - 46 * 60_000}`,
  );
  fs.utimesSync(`${box.state}/gates/s.until`, 1000, 1000);
  box.write('a.js', 'later');
  expect(session.stop()).toContain('a.js');
});

// The /bin/sh of macOS compares whole seconds, so it sees such a change as exactly as old as the terms.
test('a change that is no newer and no older than the terms wakes the hook', () => {
  const { box, session } = started();
  box.write('dirty.js', 'edited again');
  const second = Math.floor(Date.now() / 1000) + 1;
  for (const file of [box.path('dirty.js'), `${box.state}/gates/s.stop`]) fs.utimesSync(file, second, second);
  expect(session.stop()).toContain('dirty.js');
});

test('a change of settings withdraws a prepared reminder', () => {
  const { box, session, edit } = started();
  edit('a.js');
  box.write(`${box.home}/.config/carryover/config.json`, '{"drift": "off"}');
  expect(session.stop() + session.prompt()).toBe('');
});

test('in a repository with submodules, the end of a turn always starts Node', () => {
  const box = installed();
  box.write('.gitmodules', '');
  const session = box.session();
  session.start();
  const starts = countNodeStarts(box);
  expect([session.stop(), starts()]).toEqual(['', 1]);
});

test('damaged terms wake Node, and fail no hook', () => {
  const { box, session } = started();
  box.write('new.js', '');
  for (const part of ['stop', 'prompt', 'left']) box.write(`${box.state}/gates/s.${part}`, "watched='half");
  expect(session.prompt()).toBe('');
  expect(session.stop()).toContain('new.js');
});

test("it runs neither a program from a relative PATH entry, nor a filter that the repository's config has gained", () => {
  const { box, session } = started({ env: { PATH: `./bin::${process.env.PATH}` } });
  for (const name of ['cat', 'dd', 'sleep', 'git'])
    fs.outputFileSync(box.path(`bin/${name}`), `#!/bin/sh\n: > ${box.base}/ran\n`, { mode: 0o755 });
  box.git('config', 'filter.x.clean', `: > ${box.base}/ran; cat`);
  fs.utimesSync(box.path('.git/config'), 1000, 1000);
  box.write('.gitattributes', '* filter=x\n');
  box.write('README.md', 'B project.\n');
  session.shell();
  expect(session.stop()).toContain('.gitattributes');
  expect(box.exists('../ran')).toBe(false);
});

test('a payload larger than the launcher holds reaches Node with its end', () => {
  const { session } = started();
  session.shell();
  const output = `${'line } \n'.repeat(200_000)}ECONNREFUSED ledger:5544`;
  expect(
    modelText(
      session.fire('PostToolUseFailure', { tool_name: 'Bash', tool_input: { command: 'make' }, error: output }),
    ),
  ).toContain('npm run ledger');
});

describe("the summariser's brief", () => {
  const compact = (session, fields = {}) => session.fire('PreCompact', { trigger: 'manual', ...fields });

  test('needs no Node once a tool call has prepared it, and is recorded as sent', () => {
    const { box, session, starts } = started();
    session.shell();
    starts();
    expect([compact(session), compact(session), starts()]).toEqual([
      expect.stringContaining(GOAL),
      expect.stringContaining(GOAL),
      0,
    ]);
    expect(compact(session, { agent_id: 'a' })).toBe('');
    expect(box.read(`${box.state}/activity/claude.pre-compact.sent`)).toContain(GOAL);
  });

  test('comes once from two installs, whichever is first, and never for another folder', () => {
    const { box, session } = started();
    session.shell();
    const input = (cwd) => JSON.stringify({ session_id: 's', cwd, trigger: 'manual' });
    const from = (scope, cwd = box.project) =>
      execaSync(launcherOf(box), ['claude', 'pre-compact', ...scope], box.options({ input: input(cwd) })).stdout;
    expect([from(['project']), from([])]).toEqual([expect.stringContaining(GOAL), '']);
    session.start('compact');
    box.git('worktree', 'add', '-q', '../linked');
    box.replace(`../linked/${NOTES}/task_state.md`, GOAL, 'The linked goal');
    expect(from([], box.path('../linked'))).toContain('The linked goal');
  });

  test('follows a change of the notes, and ends with their deletion', () => {
    const { box, session } = started();
    session.shell();
    box.ok('save', '--goal', 'Cap the refunds');
    expect(compact(session)).toContain('Goal: Cap the refunds');
    session.shell('ls .task-state');
    fs.removeSync(box.path('.task-state'));
    expect(compact(session)).toBe('');
  });
});

test('a save takes the status from the launcher, with its exit code and the present changes', () => {
  const { box } = started();
  const launcher = `${box.home}/.local/share/carryover/carryover`;
  const save = (...args) => execaSync(launcher, ['save', ...args], box.options());
  const script = `${box.state}/folders${box.path('.')}/.carryover/status`;
  box.replace(script, /^exec /m, `echo >> ${box.base}/asked; exec `);
  box.write('newest.js', '');
  expect([save().exitCode, save('--drop', 'no such todo').exitCode]).toEqual([0, 1]);
  expect(box.read(`${box.base}/asked`)).toBe('\n\n');
  expect(box.read(`${NOTES}/snapshot.md`)).toContain('- newest.js');

  box.write(script, 'exit 1');
  box.write('later.js', '');
  expect(save().exitCode).toBe(0);
  expect(box.read(`${NOTES}/snapshot.md`)).toContain('- later.js');
  expect(box.read(script)).toContain('--porcelain');
});

test('a save whose launcher is killed writes nothing, and one with no stdout still saves', async () => {
  const { box } = started();
  const launcher = `${box.home}/.local/share/carryover/carryover`;
  const script = `${box.state}/folders${box.path('.')}/.carryover/status`;
  box.replace(script, /^exec /m, `: > ${box.base}/asked; until [ -e ${box.base}/killed ]; do sleep 0.02; done; exec `);
  const save = execa(launcher, ['save', '--next', 'Cancelled'], box.options());
  await expect.poll(() => box.exists('../asked')).toBe(true);
  save.kill('SIGKILL');
  await once(save, 'exit');
  box.write('../killed', '');
  expect((await save).stderr).toContain('the command was stopped');
  expect(box.read(`${NOTES}/task_state.md`)).not.toContain('Cancelled');

  expect(execaSync('sh', ['-c', `${launcher} save --next Unheard >&-`], box.options()).exitCode).toBe(0);
  expect(box.read(`${NOTES}/task_state.md`)).toContain('Unheard');
});
