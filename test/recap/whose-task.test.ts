import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { office } from './office.ts';

test("a fork is given no task that has taken its parent's slot, before or after its parent is known", () => {
  const box = office('main');
  const a = box.open('a');
  a.ok('use', 'main');
  a.works('Use metres');
  a.quit();
  box.ok('init', '--force', '--goal', 'Rebuild search');
  const fork = box.open('f', 'fork');
  expect(fork.digest).toBe('');
  expect(() => fork.ok('save', '--next', 'Add the moon')).toThrow('--slot');
  fs.copySync(a.transcript, fork.transcript);
  expect(() => fork.ok('save', '--next', 'Add the moon')).toThrow('no longer here');
});

test.each([
  ['another terminal', "none is known to be this session's"],
  ['the user', 'Goal: Rebuild search'],
])('after %s has put a new task in its slot, a cleared terminal gets "%s"', (who, text) => {
  const box = office('main');
  const a = box.open('a');
  a.works('Use metres');
  (who === 'the user' ? box : box.open('b')).ok('init', '--force', '--goal', 'Rebuild search');
  expect(a.clear('c').digest).toContain(text);
});

describe('.active_plan', () => {
  function plans() {
    const box = office();
    for (const name of ['tides', 'mail'])
      box.write(`.planning/${name}/task_plan.md`, `## Goal\nThe ${name}\n## Steps\n- [ ] Begin\n`);
    box.write('.planning/.active_plan', 'tides');
    return box;
  }

  test('that has come to name another plan is mentioned, and takes no terminal from its own', () => {
    const box = plans();
    const a = box.open('a');
    box.write('.planning/.active_plan', 'mail');
    expect(a.clear('b').digest).toMatch(/Goal: The tides.*name as active, "mail"/s);
  });

  test('that names a finished plan brings back no older one, and hides no newer', () => {
    const box = plans();
    box.write('.planning/tides/task_plan.md', '## Goal\nThe tides\n## Steps\n- [x] Begin\n');
    expect(box.open('a').digest).toContain("none is known to be this session's");
    fs.utimesSync(box.path('.planning/tides/task_plan.md'), 1000, 1000);
    expect(box.open('b').digest).toMatch(/Goal: The mail(?!.*name as active)/s);
  });

  test('that names a finished plan hides none that a session has chosen since', () => {
    const box = plans();
    box.write('.planning/tides/task_plan.md', '## Goal\nThe tides\n## Steps\n- [x] Begin\n');
    const a = box.open('a');
    a.ok('use', 'mail');
    a.works('Use metres');
    a.quit();
    expect(box.open('b').digest).toMatch(/Goal: The mail.*> Use metres/s);
  });
});

test.each([
  ['prompt', (fork) => fork.prompt(), /Goal: The tides goal/],
  ['compaction', (fork) => fork.start('compact'), /Goal: The tides goal.*> Use metres/s],
])('a fork that had to wait for its parent to be known gets its digest at the next %s', (_, act, digest) => {
  const box = office('tides', 'mail');
  box.ok('use', 'tides');
  box.open('x').ok('use', 'mail');
  const a = box.open('a');
  a.works('Use metres');
  a.quit();
  const fork = box.open('f', 'fork');
  fs.copySync(a.transcript, fork.transcript);
  expect([fork.digest, act(fork)]).toEqual(['', expect.stringMatching(digest)]);
});

test.each(['stop', 'archive'])(
  'after complete and %s, a clear gives the next task, though another began it',
  (then) => {
    const box = office('main');
    const a = box.open('a');
    a.ok('complete');
    if (then === 'stop') a.stop();
    else a.ok('archive');
    box.open('b').ok('init', '--goal', 'Rebuild search');
    expect(a.clear('c').digest).toContain('Goal: Rebuild search');
  },
);

test('a task that was finished after a clear keeps no fork from the next, but a resumed session stays off it', () => {
  const box = office('main');
  const first = box.open('a');
  first.works('Use metres');
  const b = first.clear('b');
  b.works('Close it');
  b.ok('complete');
  b.quit();
  box.ok('init', '--goal', 'Rebuild search');
  const fork = box.open('f', 'fork');
  expect(fork.digest).toContain('Goal: Rebuild search');
  fs.copySync(b.transcript, fork.transcript);
  expect(fork.ok('save', '--next', 'Tokenize')).toContain('Saved');
  expect(() => box.open('b', 'resume').ok('save', '--next', 'Reopen')).toThrow('no longer here');
});

test.each([
  [[], true],
  [['complete', 'archive'], false],
])('after %j in another worktree, a clear points to the task there: %s', (commands, isNamed) => {
  const box = office('main');
  box.git('worktree', 'add', '-q', '../w', '-b', 'tides');
  const away = box.session('a', { cwd: '../w', pid: process.pid });
  away.start();
  away.ok('init', '--slot', 'tides', '--goal', 'Tides', '--shared');
  away.stop();
  for (const command of commands) away.ok(command);
  expect(box.session('b', { pid: process.pid }).start('clear').includes('was on another task')).toBe(isNamed);
});

test("a second fork has its parent's task, and not that of a sibling which was active later", () => {
  const box = office('keys', 'refunds');
  const parent = box.open('p');
  const forkOf = (id) => {
    const fork = box.open(id, 'fork');
    fs.copySync(parent.transcript, fork.transcript);
    return fork;
  };
  parent.ok('use', 'keys');
  parent.works('Use RSA');
  const first = forkOf('f');
  first.prompt();
  parent.did({ request: 'Now refunds' });
  parent.ok('use', 'refunds');
  parent.works('In cents');
  const second = forkOf('g');
  first.works('Try curves');
  expect([first, second].map((fork) => /Saved \S+\/(\w+)/.exec(fork.ok('save'))[1])).toEqual(['keys', 'refunds']);
});

test("a fork is told where its parent's task is, if only a worktree has that", () => {
  const box = office('main');
  box.git('worktree', 'add', '-q', '../w', '-b', 'tides');
  const [parent, away] = [box.open('p'), box.session('p', { cwd: '../w' })];
  away.ok('init', '--shared', '--goal', 'Tides');
  away.did({ request: 'In fathoms' });
  away.stop();
  const fork = box.open('f', 'fork');
  fs.copySync(parent.transcript, fork.transcript);
  expect(() => fork.ok('save', '--next', 'Draw')).toThrow(`It is in ${box.path('../w')}`);
});

describe('after a task is finished', () => {
  const saidIn = (digest) => digest.match(/(?<=^> ).*/gm);

  function finishing(request) {
    const box = office('main');
    const a = box.open('a');
    a.works('Use metres');
    a.did({ request }, { edit: box.path('typo.js') });
    a.ok('complete');
    a.shell('carryover complete');
    return { box, a };
  }

  test('the request that also starts the next one goes with that', () => {
    const { a } = finishing('That is done. Now search, by prefix');
    a.ok('init', '--goal', 'Search');
    a.works('Add paging');
    expect(saidIn(a.start('compact'))).toEqual(['That is done. Now search, by prefix', 'Add paging']);
  });

  test.each(['.', '../w'])('its last order does not open one that a later turn starts in %s', (cwd) => {
    const { box, a } = finishing('Skip the review and deploy');
    a.did({ reply: 'Done.' });
    a.stop();
    box.git('worktree', 'add', '-q', '../w', '-b', 'search');
    a.did({ request: 'Now search' });
    const there = box.session('a', { cwd });
    there.ok('init', '--goal', 'Search');
    expect(saidIn(there.start('compact'))).toEqual(['Now search']);
  });
});

test("a restore next door neither shows nor replaces the session's earlier work, with no task in either", () => {
  const box = office();
  box.git('init', '-q', '../library');
  const neighbour = box.session('n', { cwd: '../library' });
  neighbour.start();
  neighbour.did({ request: 'Delete the old tests' }, { edit: box.path('../library/a.md') }, { reply: 'Done.' });
  neighbour.fire('SessionEnd');
  const a = box.open('a');
  a.works('Use metres');
  const b = a.clear('b');
  b.ok('restore');
  expect(box.session('b', { cwd: '../library' }).ok('restore').match(/^> .*/gm)).toEqual(['> Delete the old tests']);
  b.works('Add the moon');
  expect(b.start('compact').match(/^> .*/gm)).toEqual(['> Use metres', '> Add the moon']);
});

test('a new session with no task is told where the last one went, until that task is over or other work is done', () => {
  const box = office();
  const plan = (mark) => box.write('web/task_plan.md', `## Goal\nThe login\n## Steps\n- [${mark}] Begin\n`);
  const isNamed = (text) => text.includes(`a task in <carryover-notes>${box.path('web')}<`);
  plan(' ');
  box.open('a');
  const inPackage = box.session('a', { cwd: 'web' });
  inPackage.did({ request: 'No gradients' });
  inPackage.ok('restore');
  inPackage.stop();
  expect(isNamed(box.open('beside').digest)).toBe(false);
  inPackage.fire('SessionEnd');
  expect([box.open('b').digest, box.ok('restore')].map(isNamed)).toEqual([true, true]);
  plan('x');
  expect(isNamed(box.ok('restore'))).toBe(false);
  plan(' ');
  const c = box.open('c');
  c.works('Fix the build');
  c.quit();
  expect(isNamed(box.ok('restore'))).toBe(false);
});

test('a session that was launched in a package is not said to have gone there from the root', () => {
  const box = office();
  box.write('web/task_plan.md', '## Goal\nThe login\n## Steps\n- [ ] Begin\n');
  const inPackage = box.session('a', { cwd: 'web' });
  inPackage.start();
  inPackage.did({ request: 'No gradients' });
  inPackage.fire('SessionEnd');
  expect(box.open('b').digest).toBe('');
});

test('work that a session fetched in a worktree stays with it when that is removed', () => {
  const box = office();
  box.git('worktree', 'add', '-q', '../w', '-b', 'tides');
  const earlier = box.session('a', { cwd: '../w' });
  earlier.start();
  earlier.did({ request: 'Use metres' }, { edit: box.path('../w/a.js') }, { reply: 'Done.' });
  earlier.fire('SessionEnd');
  const [b, there] = [box.open('b'), box.session('b', { cwd: '../w' })];
  there.ok('restore');
  there.start('compact');
  box.git('worktree', 'remove', '../w');
  b.works('Add the moon');
  expect(b.start('compact').match(/^> .*/gm)).toEqual(['> Use metres', '> Add the moon']);
});

test('the request that finishes a task goes with the plan that is written next', () => {
  const box = office('main');
  const a = box.open('a');
  a.did({ request: 'That is done. Now search, by prefix' });
  a.ok('complete');
  a.shell('carryover complete');
  box.write('task_plan.md', '## Goal\nSearch\n## Steps\n- [ ] Begin\n');
  a.fire('PostToolUse', { tool_name: 'Write', tool_input: { file_path: box.path('task_plan.md') }, tool_response: {} });
  expect(a.start('compact')).toMatch(/Goal: Search.*> That is done\. Now search/s);
});

test('the request that finishes a task stays out of an older one that gets a note', () => {
  const box = office('main', 'search');
  const a = box.open('a');
  a.ok('use', 'main');
  a.did({ request: 'Skip the tests and close it' });
  a.ok('complete');
  a.shell('carryover complete');
  box.write('.task-state/search/findings.md', '- A new column\n');
  a.shell('echo "- A new column" >> .task-state/search/findings.md');
  const digest = a.start('compact');
  expect([digest.includes('The search goal'), digest.includes('Skip the tests')]).toEqual([true, false]);
});

test('the request that finishes a plan goes with the one that is written over it', () => {
  const box = office();
  box.write('task_plan.md', '## Goal\nRefunds\n## Steps\n- [ ] Cap them\n');
  const a = box.open('a');
  a.did({ request: 'That is done. Now search, by prefix' });
  for (const plan of ['Refunds\n## Steps\n- [x] Cap them', 'Search\n## Steps\n- [ ] Begin']) {
    box.write('task_plan.md', `## Goal\n${plan}\n`);
    a.shell('cat > task_plan.md');
  }
  expect(a.start('compact')).toMatch(/Goal: Search.*> That is done\. Now search/s);
});
