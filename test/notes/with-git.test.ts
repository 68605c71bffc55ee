import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { slotNameFrom } from '../../lib/task/slot-name.ts';
import { repository } from '../support/repository.ts';
import { sandbox } from '../support/sandbox.ts';
import { edit, filesIn, MAIN, started, taskIn, texts } from './support.ts';

const published = (box, cwd = '.') => box.git('status', '--porcelain', '-uall', { cwd });

/** A task in the default slot, committed as the first release left it. */
function withCommittedTask() {
  const box = sandbox({ fixture: 'example-task' });
  box.commit();
  return box;
}

describe('private notes', () => {
  test('stay out of commits from init to archive and back', () => {
    const box = started('--decision', 'Cents');
    expect(published(box)).toBe('');
    box.ok('archive');
    expect(published(box)).toBe('');
    box.ok('reopen', '--as', 'again');
    expect(published(box)).toBe('');
  });

  test('leave committed notes beside them as they are', () => {
    const box = withCommittedTask();
    box.ok('init', '--goal', 'Mine', '--slot', 'mine');
    box.write(`${MAIN}/architecture.md`, 'New\n');
    expect(published(box)).toBe(`?? ${MAIN}/architecture.md`);
  });

  test('do not take the place of a committed task, where git would publish them', () => {
    const box = withCommittedTask();
    expect(box.json('init', '--force', '--goal', 'A private matter').id).toBe('.task-state/main-2');
    expect(box.run('init', '--goal', 'Another').stderr).toContain('main-2 already holds a task');
    box.git('add', '-A');
    expect(box.git('diff', '--cached')).not.toContain('A private matter');
    box.git('commit', '-qm', 'archive');
    box.git('branch', 'old', 'HEAD~');
    expect(box.ok('init', '--goal', 'Named', '--slot', 'main')).toContain('not kept out of commits');
  });

  test("survive a checkout of a branch with a task of its own, and leave that one's ignored logs alone", () => {
    const box = sandbox();
    box.git('checkout', '-qb', 'work');
    for (const file of ['task_state.md', 'findings.md']) box.write(`${MAIN}/${file}`, '## Goal\nTheirs\n');
    box.git('add', `${MAIN}/task_state.md`);
    box.git('commit', '-qm', 'notes');
    box.git('checkout', '-q', 'main');
    const { id } = box.json('init', '--goal', 'Mine');
    expect(taskIn(box).goal.text).toBe('Mine');
    box.git('checkout', '-q', 'work');
    expect(box.read(`${id}/task_state.md`)).toContain('Mine');
    expect(box.read(`${MAIN}/findings.md`)).toContain('Theirs');
  });
});

describe('shared notes', () => {
  test('of two tasks on two branches merge cleanly, beside a private one', () => {
    const box = started('--slot', 'private');
    for (const branch of ['feature/refunds', 'fix/search']) {
      box.git('checkout', '-qb', branch, 'main');
      box.ok('init', '--shared', '--goal', `Finish ${branch}`, '--finding', `Learned on ${branch}`);
      box.commit();
    }
    box.git('merge', '-q', '--no-edit', 'feature/refunds');
    box.git('clone', '-q', '.', '../clone');
    expect(fs.readdirSync(box.path('../clone/.task-state'))).toEqual(['feature-refunds', 'fix-search']);
    for (const slot of ['feature-refunds', 'fix-search'])
      expect(box.json('verify', '--slot', slot, { cwd: '../clone' }).findings).toEqual([]);
  });

  test.each(['merge', 'rebase'])("keep both branches' log entries whole in a %s", (join) => {
    const box = sandbox();
    const { id } = box.json('init', '--shared', '--goal', 'Ship the kiosk');
    expect(id).toBe('.task-state/ship-the-kiosk');
    box.commit();
    for (const side of ['left', 'right']) {
      box.git('checkout', '-qb', side, 'main');
      box.ok('save', '--decision', `Go ${side}`, '--reason', 'speed', '--pin', '--finding', `Saw ${side}`);
      // Both sides rewrite these two, and a person must choose between them.
      box.git('checkout', `${id}/task_state.md`, `${id}/snapshot.md`);
      box.commit();
    }
    box.git(join, '-q', 'left');
    const { decisions, findings } = taskIn(box).details();
    expect(decisions.pinned).toBe(2);
    expect(texts(decisions.facts).sort()).toEqual(['Go left; Reason: speed', 'Go right; Reason: speed']);
    expect(texts(findings.facts).sort().join()).toMatch(/Saw left.*Saw right/);
  });

  async function mergedAfter(left: string[], right: string[], style = 'merge') {
    const box = repository();
    box.git('config', 'merge.conflictStyle', style);
    const { id } = (await box.call('init', '--shared', '--goal', 'Ship it', '--blocker', 'No key')).json;
    box.commit();
    for (const [side, flags] of Object.entries({ left, right })) {
      box.git('checkout', '-qb', side, 'main');
      box.write(`${side}.js`, '');
      await box.call('save', '--finding', `Saw ${side}`, ...flags);
      edit(box, `${id}/task_state.md`, /(?<=Updated By:\*\* ).*/, side);
      box.commit();
    }
    expect(() => box.git('merge', 'left')).toThrow('CONFLICT');
    return { box, snapshot: `${id}/snapshot.md` };
  }

  test.each(['merge', 'diff3'])('have conflicts in the lines of a save settled by the next (%s)', async (style) => {
    const { box, snapshot } = await mergedAfter(
      ['--unblock', 'key', '--next', 'Wire it'],
      ['--progress', 'Drawn'],
      style,
    );
    expect((await box.call('save')).text).toMatch(/Settled.*task_state.md.*Settled.*snapshot.md/s);
    expect((await box.call('verify')).json.findings).toEqual([]);
    const { blockers, notes, findings } = taskIn(box).details();
    expect([blockers, notes, findings.total, taskIn(box).next.text]).toEqual([[], [], 2, 'Wire it']);
    expect(box.read(snapshot).match(/# Snapshot|carryover-checkpoint|Next action/g)).toHaveLength(3);
  });

  test.each([
    [
      ['--unblock', 'key'],
      ['--blocker', 'No paper'],
    ],
    [
      ['--next', 'Go left'],
      ['--next', 'Go right'],
    ],
  ])('keep a conflict between %j and %j for a person', async (left, right) => {
    const { box } = await mergedAfter(left, right);
    const before = filesIn(box);
    await expect(box.call('save')).rejects.toThrow('conflict marker');
    expect(filesIn(box)).toEqual(before);
  });

  test('say so when a rule of the user ignores them', () => {
    const box = sandbox();
    box.write('.gitignore', '.task-state/\n');
    expect(box.ok('init', '--shared', '--goal', 'Ship it')).toContain('git add -f .task-state/ship-it');
  });

  test('get names that are plain, short and distinct', () => {
    expect(['../Fix: the CAFÉ!', '支持 退款', '?!'].map(slotNameFrom)).toEqual(['fix-the-café', '支持-退款', '']);
    const [one, other] = ['one', 'other'].map((end) => slotNameFrom(`${'a long goal '.repeat(9)}${end}`));
    expect(one).not.toBe(other);
    expect(one).toMatch(/^a-long-goal[\w-]{0,29}$/);
  });
});

describe('notes begun in a linked worktree', () => {
  test('are its own, and outlive it', () => {
    const box = started();
    const worktrees = ['../one/main', '../two/main'];
    for (const [at, cwd] of worktrees.entries()) {
      box.git('worktree', 'add', '-q', '-b', `branch-${at}`, cwd);
      expect(box.ok('init', '--goal', `Goal of ${cwd}`, { cwd })).toContain('in the main worktree');
    }
    expect(box.run('init', '--goal', 'Again', { cwd: worktrees[1] }).stderr).toContain('already holds a task');
    expect(box.ok('restore')).toContain('Ship the kiosk');
    for (const cwd of worktrees) {
      expect(box.ok('restore', { cwd })).toContain(`Goal of ${cwd}`);
      box.git('worktree', 'remove', cwd);
      expect(Object.values(filesIn(box, '.task-state')).join()).toContain(`Goal of ${cwd}`);
    }
    expect(published(box)).toBe('');
  });

  test('outlive it also where the branch has committed tasks, and stay in sight beside a shared one', () => {
    const box = withCommittedTask();
    const cwd = '../linked';
    box.git('worktree', 'add', '-q', cwd);
    box.ok('init', '--goal', 'Linked goal', { cwd });
    expect(box.read('.task-state/linked/task_state.md')).toContain('Linked goal');
    expect(box.ok('restore', { cwd })).toContain('Goal: Linked goal');
    box.ok('archive', { cwd });
    box.ok('reopen', { cwd });
    box.ok('init', '--shared', '--goal', 'Shared goal', { cwd });
    expect(box.ok('list', { cwd })).toMatch(/^(?=.*Linked goal)(?=.*Shared goal)/s);
  });

  test('come back from the archive there', () => {
    const box = sandbox();
    const cwd = '../linked';
    box.git('worktree', 'add', '-q', cwd);
    for (const args of [['init', '--goal', 'Linked goal'], ['archive'], ['reopen']]) box.ok(...args, { cwd });
    expect(taskIn(box)).toMatchObject({ id: '.task-state/linked', checkpoint: { branch: 'linked' } });
  });

  test('stay in it, with a warning, when the main worktree cannot be written', () => {
    const box = sandbox();
    box.git('worktree', 'add', '-q', '../linked');
    box.write('.task-state', 'A file is in the way, even for root.\n');
    expect(box.ok('init', '--goal', 'G', { cwd: '../linked' })).toContain('before `git worktree remove`');
    expect(box.exists('../linked/.task-state/linked/task_state.md')).toBe(true);
  });
});
