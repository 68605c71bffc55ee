import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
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

test.each([true, false])("a change from a neighbour's folder is refused (task chosen: %s)", (doesChoose) => {
  const { box, away } = besideLibrary(doesChoose);
  for (const command of [['save', '--next', 'Deploy'], ['complete'], ['archive']])
    expect(() => away.ok(...command)).toThrow(`task is in ${box.project}. For that one, run the command there.`);
  expect(away.ok('verify')).toContain('no findings');
  expect([nextIn(box, '.'), nextIn(box, '../library')]).toEqual(['Limit', 'Proofread']);
});

test("a save from a scratch folder goes to the session's own task, but not one from a new repository", () => {
  const { box } = besideLibrary();
  fs.ensureDirSync(box.path('../scratch'));
  const away = box.session('a', { cwd: '../scratch' });
  expect(away.ok('save', '--next', 'Deploy')).toContain(`this session's task, in ${box.project}`);
  box.git('init', '-q', '../scratch');
  expect(() => away.ok('save', '--next', 'Scaffold')).toThrow('nothing was done');
  expect(nextIn(box, '.')).toBe('Deploy');
});

test.each([
  ['--slot', (away) => away.ok('save', '--slot', 'main', '--progress', 'Begun')],
  ['restore', (away) => away.ok('restore')],
])('after %s there, each save goes to the task of its folder', (_, choose) => {
  const { box, away } = besideLibrary();
  choose(away);
  for (const round of ['One', 'Two'])
    for (const [session, place] of [
      [away, 'Away'],
      [box.session('a'), 'Home'],
    ]) {
      session.ok('save', '--next', place + round);
      session.stop();
    }
  expect([nextIn(box, '.'), nextIn(box, '../library')]).toEqual(['HomeTwo', 'AwayTwo']);
});

test("after a look at a neighbour's notes, a session still saves the task that it was shown at home", () => {
  const { box, away } = besideLibrary(false);
  away.ok('restore');
  away.stop();
  box.session('a').ok('save', '--next', 'Deploy');
  expect([nextIn(box, '.'), nextIn(box, '../library')]).toEqual(['Deploy', 'Proofread']);
});

describe("in a worktree that lacks the session's plan", () => {
  const plan = (goal) => `## Goal\n${goal}\n## Steps\n- [ ] Begin\n`;
  function steppedIn() {
    const box = installed({ fixture: '' });
    box.git('worktree', 'add', '-q', '../w', '-b', 'tides');
    box.write('.planning/mail/task_plan.md', plan('Mail'));
    box.write('../w/.planning/tides/task_plan.md', plan('Tides'));
    box.session('a').start();
    return { box, away: box.session('a', { cwd: '../w' }) };
  }

  test('the words of a turn that ends there go with the plan there', () => {
    const { box, away } = steppedIn();
    away.did({ request: 'Use fathoms' }, { edit: box.path('../w/a.js') });
    away.shell('cat .planning/tides/task_plan.md');
    away.stop();
    away.fire('SessionEnd');
    expect([box.ok('restore'), box.ok('restore', { cwd: '../w' })].map((text) => text.includes('fathoms'))).toEqual([
      false,
      true,
    ]);
  });

  test('a look at the plan there moves no words', () => {
    const { box, away } = steppedIn();
    away.did({ request: 'Never on Sundays' }, { edit: box.path('a.js') });
    away.shell('cat .planning/tides/task_plan.md');
    away.stop();
    expect(away.start('compact')).toMatch(/Goal: Mail.*Never on Sundays/s);
  });

  test('a session that has worked there finds its first plan again among several', () => {
    const { box, away } = steppedIn();
    box.write('.planning/search/task_plan.md', plan('Search'));
    for (const [session, file] of [
      [away, '../w/a.js'],
      [box.session('a'), 'a.js'],
    ]) {
      session.did({ request: 'Go on here' }, { edit: box.path(file) });
      session.shell('ls .planning');
      session.stop();
    }
    expect(box.session('a').start('compact')).toContain('Goal: Mail');
  });

  test.each([[[]], [['../w/a.js', '../body.md']]])(
    'with the edits %j, a plan that was only shown holds no session',
    (files) => {
      const { box, away } = steppedIn();
      away.did({ request: 'Today the tides' }, ...files.map((file) => ({ edit: box.path(file) })));
      expect(away.start('compact')).toContain('Goal: Tides');
    },
  );

  test('a session that comes back from there needs no edit to have its first plan again', () => {
    const { box, away } = steppedIn();
    away.did({ request: 'Today the tides' }, { edit: box.path('../w/a.js') });
    expect(away.start('compact')).toContain('Goal: Tides');
    expect(box.session('a').start('compact')).toContain('Goal: Mail');
  });

  test('a plan that the agent writes becomes its own', () => {
    const { box, away } = steppedIn();
    box.write('../w/.planning/.active_plan', 'tides');
    box.write('../w/.planning/moon/task_plan.md', plan('Moon'));
    away.shell('cat > .planning/moon/task_plan.md');
    expect(away.start('compact')).toContain('Goal: Moon');
  });
});

/** A session on a task that it began in a linked worktree, while the main one has another. */
function inLinkedWorktree(...flags) {
  const box = installed({ fixture: '' });
  box.ok('init', '--goal', 'Search index', '--next', 'Tokenize');
  box.git('worktree', 'add', '-q', '../w', '-b', 'refunds');
  const [inWorktree, inMain] = [box.session('a', { cwd: '../w' }), box.session('a')];
  inWorktree.start();
  inWorktree.ok('init', '--slot', 'refunds', '--goal', 'Ship refunds', ...flags);
  inWorktree.stop();
  return { box, inMain };
}

test.each([false, true])('a session keeps its task in the main worktree (its own removed: %s)', (isRemoved) => {
  const { box, inMain } = inLinkedWorktree();
  if (isRemoved) box.git('worktree', 'remove', '../w');
  for (const next of ['Deploy', 'Announce']) {
    expect(inMain.ok('save', '--next', next)).toContain('Saved .task-state/refunds');
    expect(inMain.start('compact')).toContain(`Next action: ${next}`);
  }
  expect(nextIn(box, '.')).toBe('Tokenize');
});

test('in a worktree that lacks its task, a session saves to no other until it has ended a turn with edits there', () => {
  const { box, inMain } = inLinkedWorktree('--shared');
  inMain.shell('git merge refunds', 'CONFLICT', 1);
  expect(() => inMain.ok('save', '--next', 'Deploy')).toThrow('nothing was done');
  expect(nextIn(box, '.')).toBe('Tokenize');
  expect(inMain.start('compact')).toContain('Goal: Ship refunds');
  inMain.did({ request: 'Now the index' }, { edit: box.path('index.js') });
  inMain.stop();
  expect(inMain.start('compact')).toContain('Goal: Search index');
});

test('a session that is resumed in a worktree other than its first gets the task there', () => {
  const box = installed({ fixture: '' });
  box.git('worktree', 'add', '-q', '../w', '-b', 'refunds');
  box.ok('init', '--shared', '--slot', 'mail', '--goal', 'Mail');
  box.ok('init', '--shared', '--goal', 'Ship refunds', { cwd: '../w' });
  box.session('b').start();
  box.session('b').ok('use', 'mail');
  const resumed = box.session('b', { cwd: '../w' });
  expect(resumed.start('resume')).toContain('Goal: Ship refunds');
  expect(resumed.ok('save')).toContain('Saved .task-state/refunds');
});

test("a resume that puts a session back saves to no task that has its own one's name", () => {
  const box = installed({ fixture: '' });
  box.ok('init', '--shared', '--slot', 'main', '--goal', 'Mail');
  box.commit();
  box.git('worktree', 'add', '-q', '../w', '-b', 'tides');
  const [home, away] = [box.session('a'), box.session('a', { cwd: '../w' })];
  home.start();
  away.ok('init', '--force', '--shared', '--slot', 'main', '--goal', 'Tides');
  away.stop();
  home.start('resume');
  home.prompt();
  expect(() => home.ok('save', '--next', 'Draw')).toThrow(`task is in ${box.path('../w')}`);
});

test('a session that comes to a folder with no task keeps the words of its last one', () => {
  const box = installed({ fixture: '' });
  box.git('worktree', 'add', '-q', '../w', '-b', 'tides');
  const [home, away] = [box.session('a'), box.session('a', { cwd: '../w' })];
  away.start();
  away.ok('init', '--shared', '--goal', 'Tides');
  away.did({ request: 'In fathoms' });
  away.stop();
  box.git('worktree', 'remove', '--force', '../w');
  home.did({ request: 'Describe the chart' });
  expect(home.start('compact')).toMatch(/> In fathoms\n> Describe the chart/);
});

test('a save from a worktree in which a session worked is its own once it is merged', () => {
  const box = installed({ fixture: '' });
  box.ok('init', '--shared', '--goal', 'Mail');
  box.commit();
  box.git('worktree', 'add', '-q', '../w', '-b', 'tides');
  const [home, away] = [box.session('a'), box.session('a', { cwd: '../w' })];
  home.start();
  away.did({ request: 'Use SMTP' });
  away.stop();
  away.ok('save', '--finding', 'It works');
  box.git('commit', '-qam', 'save', { cwd: '../w' });
  box.git('merge', '-q', 'tides');
  box.git('worktree', 'remove', '../w');
  expect(home.start('compact')).toMatch(/What the user said(?![^\n]*since the last save).*Use SMTP/s);
});

test('a session that edits again in a project where it had a task is back on that task', () => {
  const { box, away } = besideLibrary();
  away.ok('restore');
  away.did({ request: 'No passive voice' }, { edit: box.path('../library/a.md') });
  expect(away.start('compact')).toContain('Goal: Library docs');
  const home = box.session('a');
  home.did({ request: 'Rename it in both' }, { edit: box.path('../library/a.md') }, { edit: box.path('a.js') });
  expect(home.start('compact')).toContain('Goal: Library docs');
  for (const request of ['Never on Sundays', 'At most 100']) {
    home.did({ request }, { edit: box.path('a.js') });
    home.shell();
    home.stop();
  }
  const digest = home.start('compact');
  expect(digest).toMatch(/Goal: Ship refunds.*> Never on Sundays\n> At most 100/s);
  expect(digest).not.toContain('passive');
});

test('the prompt that sends a session to the task of another folder goes with that task', () => {
  const { box, away } = besideLibrary();
  box.session('a').did({ request: 'In cents' });
  box.session('a').stop();
  away.did({ request: 'Now the docs, with Oxford commas' });
  away.ok('restore');
  const digest = away.start('compact');
  expect(digest).toMatch(/Goal: Library docs.*Oxford/s);
  expect(digest).not.toContain('cents');
});

test('restore gives the task of its first folder to a session that has gone back there itself', () => {
  const box = installed({ fixture: '' });
  box.git('worktree', 'add', '-q', '../w', '-b', 'tides');
  const [home, away] = [box.session('a'), box.session('a', { cwd: '../w' })];
  home.start();
  away.ok('init', '--shared', '--goal', 'Tides');
  away.start('compact');
  box.ok('init', '--shared', '--goal', 'Mail');
  expect(home.ok('restore')).toContain('Goal: Mail');
});

test('a task that is chosen just before a change of worktree stays chosen', () => {
  const box = installed({ fixture: '' });
  box.ok('init', '--goal', 'Mail');
  box.git('worktree', 'add', '-q', '../w', '-b', 'tides');
  const home = box.session('a');
  home.start();
  home.ok('init', '--slot', 'tides', '--goal', 'Tides');
  for (const session of [box.session('a', { cwd: '../w' }), home])
    expect(session.start('compact')).toContain('Goal: Tides');
  expect(home.ok('save', '--finding', 'Fathoms')).toContain('Saved .task-state/tides');
});

test('a session that changes worktree gets its digest though no choice can be stored', () => {
  const box = installed({ fixture: '' });
  box.ok('init', '--goal', 'Mail');
  box.git('worktree', 'add', '-q', '../w', '-b', 'tides');
  box.session('a').start();
  fs.removeSync(`${box.state}/choices`);
  fs.outputFileSync(`${box.state}/choices`, '');
  const away = box.session('a', { cwd: '../w', env: { TMPDIR: `${box.state}/choices/tmp` } });
  expect(away.start('compact')).toContain('Goal: Mail');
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
