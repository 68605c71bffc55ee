import { describe, expect, test } from 'vitest';
import { GOAL, installed, NOTES } from './support/hooks.ts';

test('work amended into the saved commit is reminded of', () => {
  const box = installed();
  box.ok('save');
  const session = box.session();
  session.start();
  box.write('README.md', 'amended');
  box.git('commit', '-q', '--amend', '-m', 'more', 'README.md');
  expect(session.stop()).toContain('README.md');
});

test('names in other scripts are listed as they are, in any locale', () => {
  const box = installed({ projectName: 'プロジェクト', env: { LANG: 'C' } });
  const session = box.session();
  session.start();
  box.git('mv', 'README.md', '한글 파일.md');
  expect(session.stop()).toContain('한글 파일.md');
  expect(session.prompt()).toContain('한글 파일.md');
});

test('a linked worktree finds ignored state, and measures its own drift', () => {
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
  expect(box.ok('restore')).not.toContain('Warnings');
  expect(box.session().stop()).toBe('');
});

describe('the reminder', () => {
  test('is silent about work from before the session, and comes once for its own', () => {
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

  test('neither blocks nor tells the model to carry on', () => {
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

  test("a side question in a second terminal gets context, and no reminder of the first one's edits", () => {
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
