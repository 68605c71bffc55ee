import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { GOAL, installed, NOTES } from './support/hooks.ts';

const warnings = (box, options = {}) => /^Warnings:((?:\n- .*)*)/m.exec(box.ok('restore', options))?.[1].trim() ?? '';

describe.each(['by save', 'by hand'])('notes written %s', (way) => {
  const save = (box) =>
    way === 'by save' ? box.ok('save') : box.replace(`${NOTES}/task_state.md`, '## Goal', '\n## Goal');
  /** File times tick coarsely, so a command stands between the save and what follows. */
  function saved(before = () => {}) {
    const box = installed();
    before(box);
    save(box);
    expect(warnings(box)).toBe('');
    return box;
  }

  test('changed, new, deleted and renamed files are drift', () => {
    const box = saved((early) => {
      for (const name of ['old/gone.js', 'moved.js']) early.write(name, name);
      early.commit();
    });
    box.write('README.md', 'changed');
    box.write('deep/er/new.js', '');
    fs.removeSync(box.path('old'));
    fs.moveSync(box.path('moved.js'), box.path('renamed.js'));
    for (const part of [
      '5 changed files',
      'README.md',
      'deep/er/new.js (new)',
      'old/gone.js (deleted)',
      'renamed.js (new)',
    ])
      expect(warnings(box)).toContain(part);
  });

  test('work that was there at the save is no drift, even once committed or cloned', () => {
    const box = saved((early) => early.write('src/limit.js', 'saved work'));
    box.commit();
    expect(warnings(box)).toBe('');
    box.git('clone', '-q', '.', '../clone');
    expect(warnings(box, { cwd: '../clone' })).toBe('');
  });

  test('commits are drift, though the tree is clean', () => {
    const box = saved();
    box.commit('only the notes');
    expect(warnings(box)).toBe('');
    for (const name of ['a.js', 'b.js']) {
      box.write(name, '');
      box.commit();
    }
    expect(warnings(box)).toMatch(/2 commits, 2 changed files/);
    save(box);
    expect(warnings(box)).toBe('');
  });
});

test('a save knows content: a touch is no drift, and an edit of the same size or a revert is', () => {
  const box = installed();
  box.write('a.js', 'one');
  box.write('README.md', 'edited');
  box.ok('save');
  box.write('a.js', 'one');
  expect(warnings(box)).toBe('');
  box.write('a.js', 'two');
  box.git('checkout', 'README.md');
  expect(warnings(box)).toMatch(/2 changed files: .*(a.js.*README.md|README.md.*a.js)/);
});

test('fault 26: another branch, seven commits and a rebased-away revision are reported', () => {
  const box = installed();
  box.ok('save');
  box.git('switch', '-qc', 'feature');
  for (let number = 0; number < 7; number++) {
    box.write('a.js', `${number}`);
    box.commit();
  }
  expect(warnings(box)).toMatch(/Saved on branch main, but this worktree is on feature.*7 commits/s);
  box.ok('save');
  box.git('commit', '-q', '--amend', '-m', 'reworded');
  expect(warnings(box)).toMatch(/is not in this branch's history, so the commits since are unknown/);
});

test('work amended into the saved commit is named, and reminded of', () => {
  const box = installed();
  box.ok('save');
  const session = box.session();
  session.start();
  box.write('README.md', 'amended');
  box.git('commit', '-q', '--amend', '-m', 'more', 'README.md');
  expect(session.stop()).toContain('README.md');
  expect(warnings(box)).toMatch(/are unknown.*README.md/s);
});

test('a clone of notes kept by hand knows the commits that came after them', () => {
  const box = installed();
  warnings(box);
  for (const name of ['a.js', 'b.js']) {
    box.write(name, '');
    box.commit();
  }
  box.git('clone', '-q', '.', '../clone');
  for (const cwd of ['.', '../clone']) expect(warnings(box, { cwd })).toContain('2 commits, 2 changed files');
});

test('notes edited by hand on a new branch are not said to be from the old one', () => {
  const box = installed();
  box.ok('save');
  box.git('switch', '-qc', 'feature');
  expect(warnings(box)).toContain('Saved on branch main');
  box.replace(`${NOTES}/task_state.md`, 'Add the over', 'Test the over');
  expect(warnings(box)).toBe('');
});

test("an edit inside a submodule is drift, and a neighbour's notes are not", () => {
  const box = installed();
  box.git('clone', '-q', '.', '../library');
  box.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', box.path('../library'), 'vendor');
  box.commit();
  box.write('vendor/src/refund.js', 'saved');
  box.ok('save');
  box.write('packages/other/.task-state/main/progress.md', '- theirs');
  expect(warnings(box)).toBe('');
  box.write('vendor/src/refund.js', 'unsaved');
  expect(warnings(box)).toContain('1 changed file: vendor/src/refund.js');
});

test('fault 32: names in other scripts are listed as they are, in any locale', () => {
  const box = installed({ projectName: 'プロジェクト', env: { LANG: 'C' } });
  const session = box.session();
  session.start();
  box.git('mv', 'README.md', '한글 파일.md');
  expect(session.stop()).toContain('한글 파일.md');
  expect(session.prompt()).toContain('한글 파일.md');
});

test('fault 24: a linked worktree finds ignored state, and measures its own drift', () => {
  const box = installed({ fixture: '' });
  box.write('.gitignore', '.task-state/\n');
  box.commit();
  box.ok('init', '--goal', GOAL);
  box.git('worktree', 'add', '-q', '../w');
  box.write('only-in-main.js', '');
  box.write('../w/src/only-in-w.js', '');
  const digest = box.session('s', { cwd: '../w/src' }).start();
  expect(digest).toContain(`in ${box.path(NOTES)}`);
  expect(digest).toMatch(/src\/only-in-w.js.*The notes are in another worktree/s);
  expect(digest).not.toContain('only-in-main');
});

test('without git the digest still comes, and claims no drift', () => {
  const box = installed({ git: false });
  box.write('new.js', '');
  expect(box.session().start()).toContain(GOAL);
  expect([warnings(box), box.session().stop()]).toEqual(['', '']);
});

describe('the reminder', () => {
  test('fault 16: is silent about work from before the session, and comes once for its own', () => {
    const box = installed();
    box.replace(
      `${NOTES}/task_state.md`,
      '## Active Todos',
      `## Active Todos\n${Array.from({ length: 32 }, (_, n) => `- [ ] Todo ${n}`).join('\n')}`,
    );
    box.ok('list');
    box.write('dirty.js', '');
    const session = box.session();
    expect(session.start()).toContain('dirty.js');
    expect(Array.from({ length: 12 }, () => session.fire('Stop')).join('')).toBe('');
    box.write('edited.js', '');
    expect(session.stop()).toBe('carryover: 1 file changed since task "main" was saved: edited.js (new)');
    box.write('edited.js', 'again');
    expect(session.stop()).toBe('');
  });

  test('fault 17: neither blocks nor tells the model to carry on', () => {
    const box = installed();
    const session = box.session();
    session.start();
    box.write('edited.js', '');
    expect(Object.keys(JSON.parse(session.fire('Stop')))).toEqual(['systemMessage']);
    const text = session.prompt();
    expect(text).toContain('At a natural pause');
    expect(text).not.toMatch(/continue|next phase|carry on/i);
    expect(session.prompt()).toBe('');
  });

  test('comes again after a save or much further work, and is dropped when a save overtakes it', () => {
    const box = installed();
    const session = box.session();
    session.start();
    box.write('first.js', '');
    expect(session.stop()).toContain('first.js');
    box.ok('save');
    expect(session.prompt()).toBe('');
    box.write('second.js', '');
    expect(session.stop()).toMatch(/1 file.*second.js/);
    for (let number = 0; number < 10; number++) box.write(`more-${number}.js`, '');
    expect(session.stop()).toContain('11 files');
  });

  test.each([['paused'], ['completed'], ['active', { drift: 'off' }]])(
    'does not come for a task that is %s (%j)',
    (status, config = {}) => {
      const box = installed();
      box.configure(config);
      box.replace(`${NOTES}/task_state.md`, 'active', status);
      box.session().start();
      box.write('edited.js', '');
      expect(box.session().fire('Stop')).toBe('');
    },
  );

  test("fault 19: a side question in a second terminal gets context, and no reminder of the first one's edits", () => {
    const box = installed();
    const [working, asking] = [box.session('a', { pid: process.pid }), box.session('b', { pid: process.ppid })];
    working.start();
    expect(asking.start()).toMatch(/context, not instructions/);
    working.did({ request: 'Add the limit' }, { edit: box.path('limit.js') });
    box.write('limit.js', '');
    asking.did({ request: 'What is a cent?' }, { reply: 'A hundredth.' });
    expect(asking.stop()).toBe('');
    expect(working.stop()).toContain('limit.js');
  });
});
