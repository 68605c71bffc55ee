import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { installed } from './support/hooks.ts';

const nextIn = (box, cwd, slot = 'main') =>
  /^Next action: (\w+)/m.exec(box.ok('restore', '--slot', slot, { cwd }))?.[1];

/** A session on "Ship refunds", beside a folder with a task of its own. */
function besideLibrary(doesChoose = true) {
  const box = installed({ fixture: '' });
  fs.ensureDirSync(box.path('../library'));
  box.ok('init', '--goal', 'Library docs', '--next', 'Proofread', { cwd: '../library' });
  box.ok('init', '--goal', 'Ship refunds', '--next', 'Limit');
  box.session('a').start();
  if (doesChoose) box.session('a').ok('use', 'main');
  return { box, away: box.session('a', { cwd: '../library' }) };
}

test("a save from a neighbour's folder goes to the session's own task, and says so", () => {
  const { box, away } = besideLibrary();
  expect(away.ok('save', '--next', 'Deploy')).toContain(`this session's task, in ${box.project}`);
  expect([nextIn(box, '.'), nextIn(box, '../library')]).toEqual(['Deploy', 'Proofread']);
});

test.each([
  ['--slot', (away) => away.ok('save', '--slot', 'main', '--progress', 'Begun')],
  ['restore', (away) => away.ok('restore')],
])("after %s there, a save goes to the neighbour's task", (_, choose) => {
  const { box, away } = besideLibrary();
  choose(away);
  away.ok('save', '--next', 'Publish');
  expect([nextIn(box, '.'), nextIn(box, '../library')]).toEqual(['Limit', 'Publish']);
});

test('where either task may be meant, nothing is done', () => {
  const shown = besideLibrary(false);
  expect(() => shown.away.ok('save', '--next', 'Deploy')).toThrow('add --slot NAME');
  const { box, away } = besideLibrary();
  away.ok('complete');
  expect(() => away.ok('archive')).toThrow('add --slot NAME');
  expect([nextIn(shown.box, '../library'), nextIn(box, '../library')]).toEqual(['Proofread', 'Proofread']);
});

test.each([
  ['private', [], false],
  ['private, and its worktree is removed', [], true],
  ['shared, and not merged yet', ['--shared'], false],
])('a session that steps into the main worktree keeps its task, which is %s', (_, flags, isRemoved) => {
  const box = installed({ fixture: '' });
  box.ok('init', '--goal', 'Search index', '--next', 'Tokenize');
  box.git('worktree', 'add', '-q', '../w', '-b', 'refunds');
  const [inWorktree, inMain] = [box.session('a', { cwd: '../w' }), box.session('a')];
  inWorktree.start();
  inWorktree.ok('init', '--slot', 'refunds', '--goal', 'Ship refunds', ...flags);
  inWorktree.stop();
  if (isRemoved) box.git('worktree', 'remove', '../w');
  for (const next of ['Deploy', 'Announce']) {
    expect(inMain.ok('save', '--next', next)).toContain('Saved .task-state/refunds');
    expect(inMain.start('compact')).toContain(`Next action: ${next}`);
  }
  expect(nextIn(box, '.')).toBe('Tokenize');
});

test('a renamed project without git keeps its recap', () => {
  const box = installed({ fixture: '', git: false });
  const session = box.session('a');
  session.start();
  session.did({ request: 'Export the payroll' }, { edit: 'pay.js' });
  session.fire('SessionEnd');
  fs.moveSync(box.project, box.path('../renamed'));
  fs.ensureDirSync(box.project);
  expect(box.ok('restore')).not.toContain('Export the payroll');
  expect(box.ok('restore', { cwd: '../renamed' })).toContain('Export the payroll');
});
