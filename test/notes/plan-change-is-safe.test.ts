import { describe, expect, test } from 'vitest';
import { applyEdit } from '../../lib/edit/edit-task.ts';
import { findProject } from '../../lib/project/project.ts';
import { started } from './in-process.ts';
import { append, filesIn, MAIN, sabotaged, texts } from './support.ts';

const CHANGE = ['--goal', 'Print maps', '--drop', 'csv', '--supersede', 'postgres', '--rule', 'Use SQLite'];
const FILES = {
  mrs: ['decisions', 'progress', 'plan', 'task_state', 'snapshot'].map((name) => `${MAIN}/${name}.md`),
  amnesia: ['HISTORY.md', 'PLAN.md', 'PROMPT.md'],
};

describe.each(Object.entries(FILES))('a change of plan in the %s format', (format, files) => {
  function planned(steps = 'Parse rows;Export to CSV') {
    const box = started('--format', format, '--requirements', steps);
    box.save('--rule', 'Use Postgres');
    return box;
  }

  test.each(files)('that is killed before %s is in place loses nothing, and can be repeated', async (file) => {
    const box = planned();
    const kill = sabotaged(box, 'renameSync', files.indexOf(file) + 1, "process.kill(process.pid, 'SIGKILL')");
    expect(box.run('save', ...CHANGE, kill).signal).toBe('SIGKILL');
    const left = files.map(box.read).join();
    for (const text of ['Ship the kiosk', 'Export to CSV', 'Use Postgres']) expect(left).toContain(text);
    box.save(...CHANGE);
    const digest = await box.digest();
    expect(digest).not.toMatch(/kiosk|CSV|Postgres/);
    expect(digest).toMatch(/Goal: Print maps[\s\S]*\[pinned\].*Use SQLite/);
    expect(digest.match(/SQLite/g)).toHaveLength(1);
  });

  test('changes nothing if the disk fills at its last file', () => {
    const box = planned();
    const before = filesIn(box);
    const full = "throw Object.assign(new Error('no space'), { code: 'ENOSPC' });";
    expect(box.run('save', ...CHANGE, sabotaged(box, 'fsyncSync', files.length, full)).stderr).toContain(
      'disk is full',
    );
    expect(filesIn(box)).toEqual(before);
  });

  test('writes over no conflict, whichever file holds it', () => {
    for (const file of files) {
      const box = planned();
      box.save('--progress', 'Begun');
      append(box, file, `${'<'.repeat(7)} HEAD\n- ours\n=======\n- theirs\n${'>'.repeat(7)} topic\n`);
      const before = filesIn(box);
      expect(() => box.save(...CHANGE)).toThrow(new RegExp(`${file}:\\d+ .*conflict marker`));
      expect(filesIn(box)).toEqual(before);
    }
  });

  test('keeps all of several that are made at once', async () => {
    const names = ['north', 'south', 'east', 'west'];
    const box = planned([...names, 'stays'].join(';'));
    box.save(...names.flatMap((name) => ['--rule', `Old ${name}`]));
    const change = (name) => ['--goal', name, '--drop', name, '--supersede', `old ${name}`, '--rule', `New ${name}`];
    const results = await Promise.all(names.map((name) => box.start('save', ...change(name))));
    expect(results.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0, 0]);
    const task = box.task();
    expect(texts(task.todos.filter(({ state }) => state === 'open'))).toEqual(['stays']);
    expect(
      texts(task.details().decisions.facts)
        .join()
        .match(/Old|New/g),
    ).toEqual(Array(4).fill('New'));
    expect(box.recall('replaced')).toHaveLength(4);
  });
});

test('a save does not go into another task that took the folder while it waited', () => {
  const box = started();
  const found = box.task();
  box.ok('init', '--force', '--goal', 'Another');
  expect(() => applyEdit(findProject(box.project), found, () => ({ documents: [], report: [] }))).toThrow(
    'another task',
  );
});

test('a new goal without a next action says which one it kept', () => {
  const box = started('--next', 'Write the migration');
  expect(box.ok('save', '--goal', 'Store credit')).toMatch(/Kept the next action: "Write the migration"\n.*--next/);
  expect(box.ok('save', '--goal', 'Store credit')).not.toContain('Kept');
  expect(box.ok('save', '--goal', 'Vouchers', '--next', 'Print one')).not.toContain('Kept');
  expect(box.ok('save', '--goal', 'Coupons', '--done', 'Print one')).not.toContain('Kept');
});
