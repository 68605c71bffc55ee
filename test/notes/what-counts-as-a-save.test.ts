import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { append, MAIN, taskIn } from './support.ts';

const warnsOf = (box, file: string): boolean => box.ok('restore').includes(file);

test.each(['mrs', 'amnesia'])('in the %s format, a change of status leaves newer work unsaved', (format) => {
  const box = sandbox();
  box.write('earlier.ts', 'saved');
  box.ok('init', '--format', format, '--goal', 'Ship the kiosk', '--requirements', 'Parse rows');
  const { savedAt } = taskIn(box);
  box.write('new.ts', 'not saved');
  for (const [command, status] of [
    [['pause', '--next', 'Rebase'], 'paused'],
    [['block', 'No feed'], 'blocked'],
    [['save', '--unblock', 'feed'], 'active'],
    [['complete'], 'completed'],
    [['reopen'], 'active'],
  ]) {
    box.ok(...command);
    expect(taskIn(box)).toMatchObject({ status, savedAt });
  }
  expect(box.ok('restore')).toMatch(/1 changed file: new\.ts/);
  box.ok('save', '--status', 'active', '--progress', 'Wrote the module');
  expect(taskIn(box).savedAt).toBeGreaterThan(savedAt);
  expect(warnsOf(box, 'new.ts')).toBe(false);
});

test('a line added to a log by hand is a save, and a pause does not undo it', () => {
  const box = sandbox();
  box.ok('init', '--goal', 'Ship the kiosk');
  box.write('new.ts', 'saved by hand');
  expect(warnsOf(box, 'new.ts')).toBe(true);
  append(box, `${MAIN}/progress.md`, '- Wrote the module\n');
  box.ok('pause');
  expect(warnsOf(box, 'new.ts')).toBe(false);
});
