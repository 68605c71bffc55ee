import { execaSync } from 'execa';
import fs from 'fs-extra';
import { expect, inject, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { byHand, started } from './in-process.ts';
import { append, filesIn, MAIN, started as startedInGit, taskIn, texts } from './support.ts';

test('a new task verifies clean, and starts from an exact checkpoint that covers AGENTS.md', () => {
  const box = startedInGit('--requirements', 'Feed; Board;;Feed', '--agents-md');
  const task = taskIn(box);
  expect(texts(task.todos)).toEqual(['Feed', 'Board']);
  expect([...task.checkpoint.exact.files.keys()]).toEqual(['AGENTS.md']);
  expect(box.json('verify').findings).toEqual([]);
  expect(box.exists(`${MAIN}/decisions.md`)).toBe(false);
});

test.each([[['--complexity', 'large']], [['--multi-agent']], [['--requirements', 'a;b;c;d;e;f;g;h;i;j;k']]])(
  'a long task gets a log of decisions: %j',
  (flags) => expect(started(...flags).exists(`${MAIN}/decisions.md`)).toBe(true),
);

test('a task started in a subfolder is kept at the top, and one without git where it was started', () => {
  const box = sandbox();
  box.write('src/a', '');
  box.ok('init', '--goal', 'Top', { cwd: 'src' });
  expect(box.exists(`${MAIN}/task_state.md`)).toBe(true);
  const plain = sandbox({ git: false });
  plain.ok('init', '--goal', 'Here');
  expect(plain.json('verify').findings).toEqual([]);
});

test('a task that is in the way is refused, and --force archives it whole', () => {
  const box = started();
  const before = filesIn(box, MAIN);
  expect(box.run('init', '--goal', 'Other').stderr).toContain('already holds a task');
  expect(filesIn(box, MAIN)).toEqual(before);
  box.ok('init', '--goal', 'Other', '--force');
  const [archived] = fs.readdirSync(box.path('.task-state/archive'));
  expect(filesIn(box, `.task-state/archive/${archived}`)).toEqual(before);
  expect(taskIn(box).goal.text).toBe('Other');
});

test('a completed task is archived without --force', () => {
  const box = started('--status', 'completed');
  expect(box.ok('init', '--goal', 'Next')).toMatch(/^Archived the completed task in \S+\nStarted [^\n]+$/);
  expect(taskIn(box).goal.text).toBe('Next');
});

test.each(['mrs', 'amnesia'])("a new %s task takes save's flags", (format) => {
  const box = startedInGit('--format', format, '--todo', 'Feed', '--decision', 'Cents', '--pin', '--next', 'Parse it');
  const task = taskIn(box);
  expect([task.goal.text, task.next.text, ...texts(task.todos)]).toEqual(['Ship the kiosk', 'Parse it', 'Feed']);
  expect(JSON.stringify(task.details(true))).toContain('Cents');
  expect(task.checkpoint.exact).toBeDefined();
  expect(box.json('verify').findings).toEqual([]);
});

test('a flag that is refused starts nothing and archives nothing', () => {
  const box = started();
  const before = filesIn(box);
  expect(box.run('init', '--force', '--goal', 'Other', '--plan', '../outside.md').exitCode).not.toBe(0);
  expect(filesIn(box)).toEqual(before);
});

test('logs left in a slot are kept in the archive when a task is given that name', () => {
  const box = sandbox({ git: false });
  box.write(`${MAIN}/findings.md`, '- Left behind\n');
  const [, kept] = /Moved what was left in \S+ to (\S+)/.exec(box.ok('init', '--goal', 'G', '--slot', 'main'));
  expect(filesIn(box, kept)).toEqual({ 'findings.md': '- Left behind\n' });
  expect(taskIn(box).details().findings.total).toBe(0);
});

test('a task in an older layout keeps its name', () => {
  expect(byHand().run('init', '--goal', 'Other', '--slot', 'ferry').stderr).toContain(
    '.task-state-ferry already holds',
  );
});

test.each(['../x', 'a/b', '.hidden', 'archive', 'Snapshots', 'a b'])('the slot name %s is refused', (slot) => {
  const box = sandbox({ git: false });
  box.write('README.md', 'A project.\n');
  expect(box.run('init', '--goal', 'G', '--slot', slot)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Usage:'),
  });
  expect(Object.keys(filesIn(box))).toEqual(['README.md']);
});

test('without a terminal a missing goal is misuse, and in one it is asked for', () => {
  const box = sandbox({ git: false });
  expect(box.run('init').exitCode).toBe(2);
  const command = `node ${inject('dist')}/carryover.cjs init --decision Poll --reason cheap --rule Mono`;
  const argv =
    process.platform === 'darwin' ? ['-q', '/dev/null', ...command.split(' ')] : ['-qec', command, '/dev/null'];
  execaSync('script', argv, box.options({ input: 'Typed goal\nsmall\nOne;Two\n' }));
  expect(taskIn(box).goal.text).toBe('Typed goal');
  expect(texts(taskIn(box).todos)).toEqual(['One', 'Two']);
  expect(texts(taskIn(box).details().decisions.facts)).toEqual(['Mono', 'Poll; Reason: cheap']);
});

test('the block in AGENTS.md is written once and leaves the rest alone', () => {
  const box = sandbox();
  box.write('AGENTS.md', '# Rules\r\nUse tabs.');
  box.ok('init', '--agents-md');
  append(box, 'AGENTS.md', 'And no semicolons.\r\n');
  const once = box.read('AGENTS.md');
  box.ok('init', '--agents-md', '--goal', 'G');
  expect(box.read('AGENTS.md')).toBe(once);
  expect(once).toMatch(/^# Rules\r\nUse tabs\.\r\n\r\n<!-- carryover:begin -->\r\n[\s\S]*carryover restore/);

  box.write('AGENTS.md', '<!-- carryover:begin -->\nMine.\n');
  expect(box.run('init', '--agents-md').exitCode).toBe(1);
  expect(box.read('AGENTS.md')).toBe('<!-- carryover:begin -->\nMine.\n');
});
