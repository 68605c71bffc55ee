import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { savedTime } from '../lib/checkpoint/last-save.ts';
import { readTask } from '../lib/formats/read-task.ts';
import { readStatus } from '../lib/git/status.ts';
import { worktreeAt } from '../lib/git/worktree.ts';
import { findProject } from '../lib/project/project.ts';
import { edit, taskIn } from './notes/support.ts';
import { tick, warnings, wrapGit } from './support/drift.ts';
import { repository } from './support/repository.ts';

async function withSharedTask() {
  const box = repository();
  const { id } = (await box.call('init', '--shared', '--goal', 'Ship refunds', '--next', 'Add limit')).json;
  return { box, state: `${id}/task_state.md`, id };
}

describe('a conflict in the notes', () => {
  const FENCED = 'Run this:\n```sh\nmigrate \\\n  --to first\n```';
  const QUOTED = '\n## Example\n```\n<<<<<<< HEAD\nleft\n=======\nright\n>>>>>>> topic\n```\n';
  const NEXT = /(?<=^## Next Action\n+)Add limit/m;

  async function diverge(box, change: (side: string) => unknown) {
    box.commit();
    box.git('switch', '-qc', 'other');
    await change('THEIRS');
    box.commit();
    box.git('switch', '-q', 'main');
    await change('OURS');
    box.commit();
  }
  const stop = (box, ...command: string[]) => expect(() => box.git(...command)).toThrow('CONFLICT');

  async function expectWithheld(box) {
    const { text } = await box.call('restore');
    expect(text).toContain('conflict marker');
    expect(text).not.toMatch(/OURS|THEIRS|migrate|git stash|Saved on branch other/);
    for (const command of ['save', 'archive']) await expect(box.call(command)).rejects.toThrow('conflict marker');
  }

  test.each(['merge', 'rebase', 'cherry-pick'])('is withheld in a code fence, after a %s', async (command) => {
    const { box, state } = await withSharedTask();
    edit(box, state, NEXT, FENCED);
    await diverge(box, (side) => edit(box, state, 'to first', `to ${side}`));
    stop(box, command, 'other');
    await expectWithheld(box);
    wrapGit(box, 'exit 128');
    expect(taskIn(box).notes.conflicts()).toHaveLength(1);
  });

  test('is withheld in a code fence once it is staged or committed with its markers', async () => {
    const { box, state } = await withSharedTask();
    edit(box, state, NEXT, FENCED);
    await diverge(box, (side) => edit(box, state, 'to first', `to ${side}`));
    stop(box, 'merge', 'other');
    box.git('add', '-A');
    await expectWithheld(box);
    box.commit();
    await expectWithheld(box);
  });

  test.each([3, 8, 32])('is withheld with markers of size %i, or settled by a save', async (size) => {
    for (const isNeedless of [false, true]) {
      const { box, state } = await withSharedTask();
      box.write('.gitattributes', `*.md conflict-marker-size=${size}\n`);
      await diverge(box, async (side) => {
        await box.call('save', ...(isNeedless ? [] : ['--next', `Step ${side}`]));
        edit(box, state, /(?<=Updated By:\*\* ).*/, side);
      });
      stop(box, '-c', 'merge.conflictStyle=diff3', 'merge', 'other');
      if (isNeedless) expect((await box.call('save')).text).toContain('Settled');
      else await expectWithheld(box);
    }
  });

  test('that is only quoted is none, even while the file is unmerged', async () => {
    const { box, state } = await withSharedTask();
    fs.appendFileSync(box.path(state), `${QUOTED}\n>>>>>>>>>> Look here\n\nTitle\n===\n>>> 1 + 1\n`);
    expect(taskIn(box).notes.conflicts()).toEqual([]);
    await diverge(box, (side) => edit(box, state, /(?<=Updated By:\*\* ).*/, side));
    stop(box, 'merge', 'other');
    expect((await box.call('save')).text).toContain('Settled');
    expect(box.read(state)).toContain(QUOTED);
    box.commit();
    expect(taskIn(box).notes.conflicts()).toEqual([]);
  });

  test('is not made by a quotation that was added after the merge', async () => {
    const { box, state } = await withSharedTask();
    await diverge(box, (side) => edit(box, state, /(?<=Updated By:\*\* ).*/, side));
    stop(box, 'merge', 'other');
    await box.call('save');
    box.commit();
    fs.appendFileSync(box.path(state), QUOTED);
    expect(taskIn(box).notes.conflicts()).toEqual([]);
  });

  test('is not made by a row of arrows and an underline of the same length', async () => {
    const { box, state } = await withSharedTask();
    fs.appendFileSync(box.path(state), '\nTest run\n========\n>>>>>>>> starting worker 2\n');
    await box.call('save', '--next', 'Deploy');
    expect(taskIn(box).next.text).toBe('Deploy');
  });

  test('that leaves no marker stops an archive', async () => {
    const { box, id } = await withSharedTask();
    const file = `${id}/architecture.md`;
    box.write(file, 'One service\n');
    await diverge(box, (side) => (side === 'OURS' ? fs.removeSync(box.path(file)) : box.write(file, 'Two\n')));
    stop(box, 'merge', 'other');
    await expect(box.call('archive')).rejects.toThrow('architecture.md as unmerged');
  });
});

describe("a teammate's edit of the notes by hand", () => {
  const THERE = { cwd: '../theirs' };
  async function shared() {
    const { box, state, id } = await withSharedTask();
    box.commit();
    box.git('clone', '-q', '.', '../theirs');
    async function theyEdit(from = 'Add limit', to = 'Add the limit') {
      await tick();
      edit(box, `../theirs/${state}`, from, to);
      box.write('../theirs/theirs.js', to);
      box.git('add', '-A', THERE);
      box.git('commit', '-qm', 'work', THERE);
    }
    const pull = (how = '--ff-only') => box.git('pull', '-q', '--no-edit', how, '../theirs', 'main');
    await tick();
    return { box, state, id, theyEdit, pull };
  }
  const ONLY_MINE = 'Newer than the notes, by git: 1 changed file: mine.js (new).';

  test('is no save of my work, however often it comes, though it dates the notes', async () => {
    const { box, state, theyEdit, pull } = await shared();
    const { savedAt } = taskIn(box);
    box.write('mine.js', '');
    for (const change of [[], ['the limit', 'a limit']]) {
      await theyEdit(...change);
      pull();
      for (const _ of ['first seen', 'remembered']) {
        expect(taskIn(box).savedAt).toBe(savedAt);
        expect(await warnings(box)).toBe(ONLY_MINE);
      }
    }
    expect(savedTime(taskIn(box))).toBeGreaterThan(savedAt);
    edit(box, state, 'a limit', 'my limit');
    expect(await warnings(box)).toBe('');
  });

  test.each(['save', 'pause'])('is none by command either (%s), and my last save stands', async (command) => {
    const { box, pull } = await shared();
    box.write('saved.js', '');
    await box.call('save', '--finding', 'mine');
    box.commit();
    const { savedAt } = taskIn(box);
    box.git('pull', '-q', '--ff-only', box.project, 'main', THERE);
    for (const finding of ['first', 'second']) {
      await tick();
      await box.call('save', '--finding', finding, THERE);
      await box.call(command, THERE);
      box.git('commit', '-qam', 'save', THERE);
      pull();
      for (const _ of ['first seen', 'remembered']) {
        expect(taskIn(box).savedAt).toBe(savedAt);
        expect(savedTime(taskIn(box))).toBeGreaterThan(savedAt);
        expect(await warnings(box)).toBe('');
      }
    }
    await box.call('save');
    expect(taskIn(box).savedAt).toBe(savedTime(taskIn(box)));
  });

  test('is a save in a clone that was made after it, and in a project that is renamed', async () => {
    const { box } = await shared();
    const { savedAt } = taskIn(box);
    box.git('clone', '-q', '.', '../later');
    fs.copySync(box.project, box.path('../renamed'));
    for (const place of ['../later', '../renamed'])
      expect(readTask(findProject(box.path(place)).refs[0]).savedAt).toBe(savedAt);
  });

  test('stays none through a pause', async () => {
    const { box, theyEdit, pull } = await shared();
    box.write('mine.js', '');
    await theyEdit();
    pull();
    const written = savedTime(taskIn(box));
    await box.call('pause');
    expect(await warnings(box)).toContain('mine.js');
    expect(savedTime(taskIn(box))).toBeGreaterThanOrEqual(written);
  });

  test('leaves saved what I had saved by hand', async () => {
    const { box, id, theyEdit, pull } = await shared();
    box.write('saved.js', 'saved');
    await tick();
    fs.appendFileSync(box.path(`${id}/progress.md`), '\n- Wrote saved.js\n');
    await warnings(box);
    box.git('commit', '-qam', 'notes');
    box.write('mine.js', '');
    await theyEdit();
    pull('--no-rebase');
    box.write('saved.js', 'saved');
    expect(await warnings(box)).toBe(ONLY_MINE);
  });

  test.each(['--no-rebase', '--rebase'])('covers none of my commits when joined with mine (%s)', async (how) => {
    const { box, state, theyEdit, pull } = await shared();
    box.write('saved.js', '');
    await tick();
    edit(box, state, 'Ship refunds', 'Ship all refunds');
    await warnings(box);
    box.commit();
    box.write('mine.js', '');
    box.commit();
    await theyEdit();
    pull(how);
    expect(await warnings(box)).toBe('Newer than the notes, by git: 1 commit, 1 changed file: mine.js.');
  });

  test('is no save while the merge is still open', async () => {
    const { box, theyEdit } = await shared();
    box.write('mine.js', '');
    await theyEdit();
    box.git('pull', '-q', '--no-rebase', '--no-ff', '--no-commit', '../theirs', 'main');
    expect(await warnings(box)).toMatch(/^Newer than the notes.*mine\.js.*$/);
  });

  test.each(['--no-rebase', '--rebase'])('is not what my own edit becomes when a pull %s follows', async (how) => {
    const { box, state, pull } = await shared();
    box.git('commit', '-qm', 'other', '--allow-empty', THERE);
    box.write('mine.js', '');
    await tick();
    edit(box, state, 'Add limit', 'Test it');
    box.git('commit', '-qam', 'notes');
    pull(how);
    expect(await warnings(box)).not.toContain('mine.js');
  });

  test.each(['merge', 'apply'])('leaves my save standing while a rebase is stopped on it (%s)', async (backend) => {
    const { box } = await shared();
    box.git('config', 'rebase.backend', backend);
    await box.call('save', '--finding', 'theirs', THERE);
    box.git('add', '-A', THERE);
    box.git('commit', '-qm', 'save', THERE);
    box.write('saved.js', '');
    await box.call('save', '--finding', 'ours');
    box.git('add', '.task-state');
    box.git('commit', '-qm', 'save');
    await tick();
    box.write('mine.js', '');
    await tick();
    expect(() => box.git('pull', '-q', '--rebase', '../theirs', 'main')).toThrow();
    expect(await warnings(box)).toContain(ONLY_MINE);
  });

  test('costs no call of git once a hook has seen it', async () => {
    const { box, theyEdit, pull } = await shared();
    await theyEdit();
    pull();
    await warnings(box);
    wrapGit(box, `echo >>${box.base}/calls`);
    expect(taskIn(box).savedAt).toBeLessThan(taskIn(box).writtenAt);
    expect(box.exists('../calls')).toBe(false);
  });
});

describe('saved work that has moved', () => {
  const lines = (word: string) => Array.from({ length: 40 }, (_, index) => `${word} ${index}\n`).join('');
  async function saved() {
    const box = repository();
    box.write('src/old.js', lines('old'));
    box.commit();
    box.git('switch', '-qc', 'feature');
    box.write('src/refund.js', lines('refund'));
    box.commit();
    await box.call('init', '--goal', 'Ship refunds');
    await tick();
    return box;
  }
  const amend = (box) => box.git('commit', '-qa', '--amend', '--allow-empty', '--no-edit');

  test('in a rebase is not missing', async () => {
    const box = await saved();
    box.git('switch', '-q', 'main');
    box.git('mv', 'src', 'lib');
    box.commit();
    box.git('-c', 'merge.directoryRenames=true', 'rebase', '-q', '--merge', 'main', 'feature');
    expect(await warnings(box)).toMatch(/^Newer than the notes.*lib\/refund\.js/);
  });

  test.each(['', 'one more line\n'])('in an amend is not missing (%j)', async (added) => {
    const box = await saved();
    box.git('mv', 'src/refund.js', 'src/refunds.js');
    fs.appendFileSync(box.path('src/refunds.js'), added);
    amend(box);
    expect(await warnings(box)).toMatch(/^Newer than the notes/);
  });

  test('after a reset is not missing', async () => {
    const box = await saved();
    box.git('reset', '-q', 'HEAD~');
    fs.moveSync(box.path('src/refund.js'), box.path('refund.js'));
    expect(await warnings(box)).toMatch(/^Newer than the notes/);
  });

  test('is missing if another file only takes its place, or the move itself is dropped', async () => {
    const box = await saved();
    box.git('mv', 'src/refund.js', 'src/other.js');
    box.write('src/other.js', lines('something else'));
    amend(box);
    expect(await warnings(box)).toContain('missing here');
    box.git('mv', 'src/old.js', 'src/new.js');
    box.commit();
    await box.call('save');
    await tick();
    box.git('reset', '-q', '--hard', 'HEAD~');
    expect(await warnings(box)).toContain('missing here');
  });
});

describe('a damaged repository', () => {
  const statusOf = (box) => readStatus(worktreeAt(box.project));

  test.each([
    ['refs/heads/main', ''],
    ['refs/heads/main', '\0'.repeat(41)],
    ['refs/heads/main', `${'1'.repeat(40)}\n`],
    ['refs/heads/main', undefined],
    ['HEAD', ''],
    ['index', ''],
    ['index', undefined],
  ])('has no status: %s is %j', async (file, content) => {
    const box = repository();
    box.commit();
    if (content === undefined) fs.removeSync(box.path(`.git/${file}`));
    else box.write(`.git/${file}`, content);
    expect(await statusOf(box)).toBeUndefined();
  });

  test.each(['fresh', '(unknown)', 'fix(detached)'])('is not what a new branch called %s is', async (branch) => {
    const box = repository();
    box.git('checkout', '-q', '--orphan', branch);
    expect((await statusOf(box)).branch).toBe(branch);
  });
});
