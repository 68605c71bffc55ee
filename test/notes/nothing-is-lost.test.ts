import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { started } from './in-process.ts';
import { filesIn, MAIN, sabotaged, taskIn, texts } from './support.ts';

const SAVE = ['save', '--todo', 'New todo', '--finding', 'New finding'];

const KILL = "process.kill(process.pid, 'SIGKILL')";

test('50 saves at once keep all 50', async () => {
  const box = started();
  const names = Array.from({ length: 50 }, (_, at) => `item ${at}`);
  const results = await Promise.all(names.map((name) => box.start('save', '--todo', name, '--finding', name)));
  expect(results.map(({ exitCode }) => exitCode)).toEqual(names.map(() => 0));
  const task = taskIn(box);
  expect(texts(task.todos).sort()).toEqual(names.sort());
  expect(task.details().findings.total).toBe(50);
  expect(task.checkpoint.exact).toBeDefined();
});

test('problems added at once get an id each, and of several inits one wins', async () => {
  const box = sandbox({ git: false });
  const eight = [...'abcdefgh'];
  const inits = await Promise.all(eight.map((goal) => box.start('init', '--goal', goal)));
  expect(inits.filter(({ exitCode }) => exitCode === 0)).toHaveLength(1);
  const added = await Promise.all(eight.map((symptom) => box.start('problem', 'add', symptom, '--json')));
  expect(new Set(added.map(({ stdout }) => JSON.parse(stdout).id)).size).toBe(8);
});

test.each(['writeFileSync', 'renameSync'].flatMap((name) => [1, 2, 3].map((nth) => [name, nth])))(
  'a kill at %s number %i leaves each file whole, and nothing in the way',
  (name, nth) => {
    const box = started();
    const before = filesIn(box, MAIN);
    expect(box.run(...SAVE, sabotaged(box, name, nth, KILL)).signal).toBe('SIGKILL');
    const whole = { 'task_state.md': /New todo[\s\S]*## Artifacts\n.+\n$/, 'findings.md': /\*\* New finding\n$/ };
    for (const [file, old] of Object.entries(before)) {
      const now = box.read(`${MAIN}/${file}`);
      expect(now === old || whole[file].test(now)).toBe(true);
    }
    box.save(...SAVE.slice(1));
    expect(Object.keys(filesIn(box, MAIN)).sort()).toEqual(Object.keys(before).sort());
    expect(texts(taskIn(box).todos)).toEqual(['New todo']);
  },
);

test.each([1, 2, 3])('a disk that fills at file %i changes nothing', (nth) => {
  const box = started();
  const before = filesIn(box);
  const full = "real(args[0], 'half'); throw Object.assign(new Error('no space'), { code: 'ENOSPC' });";
  expect(box.run(...SAVE, sabotaged(box, 'writeFileSync', nth, full))).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('the disk is full'),
  });
  expect(filesIn(box)).toEqual(before);
});

test('a read-only file stops the whole save, and other modes are kept', () => {
  const box = started();
  const before = filesIn(box);
  fs.chmodSync(box.path(`${MAIN}/findings.md`), 0o444);
  expect(box.run(...SAVE).stderr).toContain('read-only');
  expect(filesIn(box)).toEqual(before);
  fs.chmodSync(box.path(`${MAIN}/findings.md`), 0o600);
  box.save(...SAVE.slice(1));
  expect(fs.statSync(box.path(`${MAIN}/findings.md`)).mode & 0o777).toBe(0o600);
});

test('a file that is not UTF-8 is not written over', () => {
  const box = started();
  box.write(`${MAIN}/findings.md`, Buffer.from('\ufeff# Findings\n', 'utf16le'));
  const before = filesIn(box);
  expect(box.run(...SAVE).stderr).toContain('findings.md is not UTF-8');
  expect(filesIn(box)).toEqual(before);
});

test.each([
  [`${MAIN}/findings.md`, SAVE],
  [`${MAIN}/snapshots`, ['save', '--archive']],
  [MAIN, ['problem', 'add', 'x']],
  ['.task-state/archive', ['archive']],
  ['.task-state', ['init', '--goal', 'G', '--slot', 'other']],
])('nothing is written through %s as a link out of the project', (path, args) => {
  const box = started();
  fs.ensureDirSync(box.path('../outside'));
  const target = box.path('../outside/target.md');
  if (box.exists(path)) fs.moveSync(box.path(path), target);
  else fs.ensureDirSync(target);
  fs.symlinkSync(target, box.path(path));
  const before = filesIn(box, '../outside');
  expect(box.run(...args)).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('out of the project') });
  expect(filesIn(box, '../outside')).toEqual(before);
});
