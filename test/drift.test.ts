import { setTimeout as sleep } from 'node:timers/promises';
import fs from 'fs-extra';
import { describe, expect, test, vi } from 'vitest';
import { DAY, MINUTE } from '../lib/base/dates.ts';
import { savedTime } from '../lib/checkpoint/last-save.ts';
import { dormantSince } from '../lib/drift/dormancy.ts';
import { measureDrift } from '../lib/drift/drift.ts';
import { look, tick, warnings, wrapGit } from './support/drift.ts';
import { NOTES } from './support/hooks.ts';
import { repository } from './support/repository.ts';

function withTask() {
  const box = repository({ fixture: 'example-task' });
  box.commit('the task');
  return box;
}

function commitFiles(box, ...names: string[]) {
  for (const name of names) {
    box.write(name, name);
    box.commit(name);
  }
}

async function editByHand(box, file = 'task_state.md') {
  await tick();
  fs.appendFileSync(box.path(`${NOTES}/${file}`), '\n- Written by hand\n');
}

async function saveWithClockOff(box, offsetMs: number) {
  const { now } = Date;
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => now() + offsetMs);
  await box.call('save').finally(() => clock.mockRestore());
}

describe.each(['by save', 'by hand'])('notes written %s', (way) => {
  const save = (box) => (way === 'by save' ? box.call('save') : editByHand(box));
  async function saved(before = () => {}) {
    const box = withTask();
    before(box);
    await save(box);
    expect(await warnings(box)).toBe('');
    return box;
  }

  test('changed, new, deleted and renamed files are drift', async () => {
    const box = await saved((early) => commitFiles(early, 'old/gone.js', 'moved.js'));
    box.write('README.md', 'changed');
    box.write('deep/er/new.js', '');
    fs.removeSync(box.path('old'));
    fs.moveSync(box.path('moved.js'), box.path('renamed.js'));
    const text = await warnings(box);
    for (const part of ['5 changed files', 'README.md', 'er/new.js (new)', 'old/gone.js (deleted)', 'renamed.js (new)'])
      expect(text).toContain(part);
  });

  test('work that was there at the save is no drift, even once committed or cloned', async () => {
    const box = await saved((early) => early.write('src/limit.js', 'saved work'));
    box.commit();
    expect(await warnings(box)).toBe('');
    box.git('clone', '-q', '.', '../clone');
    expect(await warnings(box, '../clone')).toBe('');
  });

  test('nor when it is touched, stashed and brought back, or rebased', async () => {
    const box = await saved((early) => {
      commitFiles(early, 'gone.js', 'committed.js');
      early.write('new.js', 'one');
      early.write('README.md', 'edited');
      fs.removeSync(early.path('gone.js'));
    });
    box.write('new.js', 'one');
    expect(await warnings(box)).toBe('');
    box.git('stash', '-q', '-u');
    box.git('stash', 'pop', '-q');
    expect(await warnings(box)).toBe('');
    box.git('rebase', '-q', '--autostash', '--force-rebase', '--ignore-date', 'HEAD~');
    expect(await warnings(box)).toBe('');
    box.write('new.js', 'two');
    await box.call('pause');
    expect(await warnings(box)).toMatch(/1 changed file: new\.js/);
  });

  test('commits are drift, though the tree is clean', async () => {
    const box = await saved();
    box.commit('only the notes');
    expect(await warnings(box)).toBe('');
    commitFiles(box, 'a.js', 'b.js');
    expect(await warnings(box)).toMatch(/2 commits, 2 changed files/);
    await save(box);
    expect(await warnings(box)).toBe('');
  });

  test('a stash of the notes, or a checkout that rewrites them, is no save', async () => {
    const box = await saved();
    box.write('new.js', '');
    await tick();
    box.git('stash', '-q');
    await warnings(box);
    box.git('stash', 'pop', '-q');
    expect(await warnings(box)).toContain('new.js');
    box.git('commit', '-qam', 'notes');
    box.git('checkout', '-q', 'HEAD~');
    box.git('checkout', '-q', 'main');
    expect(await warnings(box)).toContain('new.js');
  });

  test('an old deletion stays old when its folder changes', async () => {
    const box = await saved((early) => fs.removeSync(early.path('README.md')));
    box.write('.swp', '');
    fs.removeSync(box.path('.swp'));
    expect(await warnings(box)).toBe('');
  });
});

describe('what counts as a save', () => {
  test.each(['progress.md', 'decisions.md', 'findings.md'])('an edit of %s does, and a touch does not', async (log) => {
    const box = withTask();
    await box.call('save');
    box.write('new.js', '');
    await tick();
    box.write(`${NOTES}/${log}`, box.read(`${NOTES}/${log}`).replaceAll('\n', '\r\n'));
    expect(await warnings(box)).toContain('new.js');
    await editByHand(box, log);
    expect(await warnings(box)).toBe('');
  });

  test('a formatter does not', async () => {
    const box = withTask();
    await box.call('save');
    box.write('new.js', '');
    await tick();
    for (const file of ['task_state.md', 'snapshot.md', 'decisions.md'].map((name) => `${NOTES}/${name}`))
      box.write(file, box.read(file).replace(/^#.*/gm, '$&\n').replace(/^- /gm, '*   ').replaceAll('**', '__'));
    expect(await warnings(box)).toContain('new.js');
  });

  test("an edit of a log does, under the first release's checkpoint, which has no hash of the logs", async () => {
    const box = withTask();
    await box.call('save');
    box.write(`${NOTES}/snapshot.md`, box.read(`${NOTES}/snapshot.md`).replace(/,"logs":"\w+"/, ''));
    const { time } = (await look(box)).task.checkpoint.exact;
    fs.utimesSync(box.path(`${NOTES}/snapshot.md`), time / 1000, time / 1000);
    box.write('new.js', '');
    expect(await warnings(box)).toContain('new.js');
    await editByHand(box, 'progress.md');
    expect(await warnings(box)).toBe('');
  });

  test.each([
    ['pop', 'task_state.md', 'false'],
    ['apply', 'findings.md', 'true'],
  ])('a hand edit that no hook saw before a stash does not cover the work before its %s', async (back, file, crlf) => {
    const box = withTask();
    box.git('config', 'core.autocrlf', crlf);
    await box.call('save');
    await editByHand(box, file);
    await tick();
    box.write('new.js', '');
    box.git('stash', '-q');
    box.git('stash', back, '-q');
    const unseen = (await box.call('orient')).text;
    for (const text of [unseen, await warnings(box), await warnings(box)])
      expect(text).toMatch(/git stash.*Unknown: new\.js \(new\)\./);
    await editByHand(box, file);
    expect(await warnings(box)).toBe('');
  });

  test('a clock that runs ahead hides no later work, and its date is not shown', async () => {
    const box = withTask();
    box.write('limit.js', '30');
    await saveWithClockOff(box, 120 * MINUTE);
    expect(await warnings(box)).toBe('');
    box.write('limit.js', '90');
    expect(await warnings(box)).toContain('limit.js');
    expect(savedTime((await look(box)).task)).toBeLessThan(Date.now());
  });

  test('nor does a file time in the future', async () => {
    const box = withTask();
    fs.utimesSync(box.path(`${NOTES}/task_state.md`), 4e9, 4e9);
    await tick();
    box.write('new.js', '');
    expect(await warnings(box)).toContain('new.js');
  });
});

describe('after a hand edit that no hook has seen', () => {
  async function edited() {
    const box = repository();
    await box.call('init', '--goal', 'Ship the kiosk');
    box.write('saved.js', 'one');
    await box.call('save');
    box.write('README.md', 'edited');
    await tick();
    fs.appendFileSync(box.path('.task-state/main/task_state.md'), '\n- Written by hand\n');
    await tick();
    return box;
  }

  test.each([[], ['pause']])('a touched file that an earlier save knew is no drift (%s)', async (...command) => {
    const box = await edited();
    if (command.length) await box.call(...command);
    box.write('saved.js', 'one');
    expect(await warnings(box)).toBe('');
    box.write('saved.js', 'two');
    expect(await warnings(box)).toContain('1 changed file: saved.js');
  });

  test('a file that a stash brought back is Unknown, and one that changed after that is newer', async () => {
    const box = await edited();
    box.git('stash', '-q', '-u');
    box.git('stash', 'pop', '-q');
    box.write('later.js', 'new');
    expect(await warnings(box)).toMatch(/1 changed file: later\.js \(new\)\.\n.*git stash.*Unknown: README\.md\.$/);
  });

  test('the first hook tells the work before it from the work after it, for good', async () => {
    const box = await edited();
    box.write('later.js', 'new');
    const first = await warnings(box);
    expect(first).toMatch(/1 changed file: later\.js \(new\)\.$/);
    box.write('README.md', 'edited');
    expect(await warnings(box)).toBe(first);
  });
});

describe('the checkpoint of a hand edit', () => {
  const PLAN = '## Goal\nShip the kiosk\n## Tasks\n- [ ] Till\n- [ ] Printer\n';
  async function tickPlan(box, text = PLAN.replace('[ ]', '[x]')) {
    await tick();
    box.write('../new', text);
    await tick();
    fs.renameSync(box.path('../new'), box.path('task_plan.md'));
    await tick();
  }
  function withPlan() {
    const box = repository();
    box.write('task_plan.md', PLAN);
    box.commit();
    return box;
  }
  async function withPrivateTask() {
    const box = repository();
    await box.call('init', '--goal', 'Ship the kiosk');
    return box;
  }

  test.each([false, true])('holds on a new branch, also when a commit came before the hook (%s)', async (commits) => {
    const box = await withPrivateTask();
    box.git('switch', '-qc', 'feature');
    box.write('app.js', 'one');
    await editByHand(box);
    if (commits) box.commit();
    expect(await warnings(box)).toBe('');
    if (!commits) box.commit();
    box.git('switch', '-q', 'main');
    expect(await warnings(box)).toContain('Saved on branch feature');
    box.git('switch', '-q', 'feature');
    expect(await warnings(box)).toBe('');
  });

  test('is not taken by another worktree that shares the notes', async () => {
    const box = await withPrivateTask();
    box.git('worktree', 'add', '-qb', 'other', '../w');
    box.write('../w/other.js', '');
    await editByHand(box);
    expect(await warnings(box, '../w')).toContain('Saved on branch main');
    await box.call('pause', { cwd: '../w' });
    expect(await warnings(box)).toBe('');
  });

  test('outlasts a hook that runs while the plan is stashed, and ties a plan to no branch', async () => {
    const box = withPlan();
    box.write('README.md', 'edited');
    await tickPlan(box);
    await warnings(box);
    box.git('stash', '-q');
    await warnings(box);
    box.git('stash', 'pop', '-q');
    box.git('switch', '-qc', 'feature');
    box.git('commit', '-qm', 'work', 'README.md');
    expect(await warnings(box)).toBe('');
  });

  test('covers a deletion in the folder that the plan was then renamed into', async () => {
    const box = withPlan();
    fs.removeSync(box.path('README.md'));
    await tickPlan(box);
    expect(await warnings(box)).toBe('');
  });
});

test('a branch that was squashed into another and deleted is no drift, unless its work is missing', async () => {
  for (const isMerged of [true, false]) {
    const box = repository();
    box.git('switch', '-qc', 'feature');
    commitFiles(box, 'a.js', 'b.js');
    await box.call('init', '--goal', 'Ship the kiosk');
    box.git('switch', '-q', 'main');
    if (isMerged) box.git('merge', '-q', '--squash', 'feature');
    if (isMerged) box.commit();
    expect(await warnings(box)).toContain('Saved on branch feature');
    box.git('branch', '-qD', 'feature');
    expect(await warnings(box)).toMatch(isMerged ? /^$/ : /Saved on branch feature/);
  }
});

test('a renamed branch is still another branch', async () => {
  const box = repository();
  box.git('switch', '-qc', 'feature');
  await box.call('init', '--goal', 'Ship the kiosk');
  commitFiles(box, 'a.js');
  box.git('switch', '-q', 'main');
  box.git('branch', '-m', 'feature', 'kiosk');
  expect(await warnings(box)).toContain('Saved on branch feature');
});

test('a save knows content: a touch is no drift, and an edit of the same size or a revert is', async () => {
  const box = withTask();
  box.write('a.js', 'one');
  box.write('README.md', 'edited');
  await box.call('save');
  box.write('a.js', 'one');
  expect(await warnings(box)).toBe('');
  box.write('a.js', 'two');
  box.git('checkout', 'README.md');
  expect(await warnings(box)).toMatch(/2 changed files: .*(a.js.*README.md|README.md.*a.js)/);
});

test("under the repository's own filter, a touched file is Unknown, and one of another size has changed", async () => {
  const box = withTask();
  for (const job of ['clean', 'smudge']) box.git('config', `filter.rot.${job}`, 'tr a-z n-za-m');
  box.write('.gitattributes', '*.enc filter=rot\n');
  const names = ['early.enc', 'a b\n.enc', 'grown.enc', 'plain.js'];
  for (const name of names) box.write(name, 'text');
  for (const name of names) fs.utimesSync(box.path(name), 1e9, 1e9);
  box.commit();
  box.write('early.enc', 'edit');
  await tick();
  await box.call('save');
  expect([await warnings(box), box.read(`${NOTES}/snapshot.md`)].join()).not.toContain('.enc');
  box.write('a b\n.enc', 'text');
  box.write('grown.enc', 'more text');
  box.write('plain.js', 'edit');
  const [changed, doubted] = (await warnings(box)).split('\n');
  expect(changed).toMatch(/2 changed files: (?=.*grown.enc)(?=.*plain.js)/);
  expect(doubted).toMatch(/git filter.*Unknown: a b .enc\.$/);
  box.git('commit', '-qm', 'saved work', 'early.enc');
  expect(await warnings(box)).not.toMatch(/early|commit/);
  fs.removeSync(box.path('.task-state'));
  box.commit();
  fs.utimesSync(box.path('early.enc'), 1e9, 1e9);
  expect((await box.call('orient')).text).toMatch(/Dirty paths +none.*git filter.*Unknown: .*early\.enc/s);
});

test('a checkpoint lists 300 files at most, and the rest go by their times', async () => {
  const box = withTask();
  for (let number = 100; number <= 400; number++) box.write(`many/${number}.js`, '');
  await box.call('save');
  const { files, complete } = (await look(box)).task.checkpoint.exact;
  expect([files.size, complete, files.has('many/400.js')]).toEqual([300, false, false]);
  expect(await warnings(box)).toBe('');
  box.write('many/400.js', 'later');
  expect(await warnings(box)).toContain('1 changed file: many/400.js');
  fs.removeSync(box.path('many/400.js'));
  await box.call('save');
  expect((await look(box)).task.checkpoint.exact.complete).toBe(true);
});

test('no file is read through a link that leaves the worktree', async () => {
  const box = withTask();
  commitFiles(box, 'out/key');
  fs.moveSync(box.path('out'), box.path('../outside'));
  fs.symlinkSync('../outside', box.path('out'));
  await box.call('save');
  expect((await look(box)).task.checkpoint.exact.files.get('out/key')).toBe('deleted');
  box.write('../outside/key', 'changed');
  expect(await warnings(box)).toBe('');
});

test("the sandbox's placeholders in a checkpoint of the first release are not missed", async () => {
  const box = withTask();
  await box.call('save');
  const snapshot = `${NOTES}/snapshot.md`;
  box.write(snapshot, box.read(snapshot).replace('"files":{}', '"files":{".bashrc":"0:t17","gone.js":"2:abc"}'));
  expect(await warnings(box)).toContain('1 changed file: gone.js (deleted)');
});

test("a file deleted before the session is not the session's work", async () => {
  const box = withTask();
  await box.call('save');
  fs.removeSync(box.path('README.md'));
  expect(await warnings(box)).toContain('README.md (deleted)');
  const startedAt = Date.now();
  await tick();
  box.write('new.js', '');
  expect(await warnings(box, '.', startedAt)).toContain('1 changed file: new.js');
});

describe('rewritten history', () => {
  async function savedAfterTwoCommits() {
    const box = withTask();
    box.git('switch', '-qc', 'feature');
    commitFiles(box, 'a.js', 'b.js');
    await tick();
    await box.call('save');
    return box;
  }

  test('is no drift while the work stays the same', async () => {
    const box = await savedAfterTwoCommits();
    for (const routine of ['commit -q --amend -m reworded', 'reset -q --soft main', 'commit -qm squashed']) {
      box.git(...routine.split(' '));
      expect([routine, await warnings(box)]).toEqual([routine, '']);
    }
  });

  test.each(['--soft', '--mixed'])('is not what a visit to another branch and then reset %s makes', async (mode) => {
    const box = withTask();
    box.git('switch', '-qc', 'feature');
    box.git('rm', '-q', 'src/refund.js');
    commitFiles(box, 'a.js', 'b.js');
    await box.call('save');
    await tick();
    for (const routine of ['stash -q', 'switch -q main', 'switch -q feature', 'stash pop -q', `reset -q ${mode} main`])
      box.git(...routine.split(' '));
    expect(await warnings(box)).toBe('');
    box.write('a.js', 'edit');
    expect(await warnings(box)).toBe('Newer than the notes, by git: 1 changed file: a.js (new).');
  });

  test('is not so when a reset has lost only a mode', async () => {
    const box = withTask();
    fs.chmodSync(box.path('src/refund.js'), 0o755);
    box.commit();
    await box.call('save');
    await tick();
    box.git('reset', '-q', '--keep', 'HEAD~');
    expect(await warnings(box)).toContain('work that it held is missing');
  });

  test('names only what a rebase or an amend brought in', async () => {
    const box = await savedAfterTwoCommits();
    box.git('commit', '-qam', 'notes');
    box.git('switch', '-q', 'main');
    commitFiles(box, 'theirs.js');
    box.git('rebase', '-q', 'main', 'feature');
    expect(await warnings(box)).toBe('Newer than the notes, by git: 1 commit, 1 changed file: theirs.js.');
    await box.call('save');
    box.write('b.js', 'amended');
    box.git('commit', '-q', '--amend', '-m', 'more', 'b.js');
    expect(await warnings(box)).toBe('Newer than the notes, by git: 1 commit, 1 changed file: b.js.');
  });

  test('is reported when it drops saved work', async () => {
    const box = await savedAfterTwoCommits();
    box.git('reset', '-q', '--keep', 'HEAD~');
    expect(await warnings(box)).toMatch(/is not in this branch's history.*1 changed file: b.js/s);
  });

  test('is not reported by a git as old as 2.25, which rejects newer options', async () => {
    const box = await savedAfterTwoCommits();
    commitFiles(box, 'c.js');
    const newer = ['--no-relative', '--path-format', '--since-as-filter', '--diff-merges', '--config-env', '--no-lazy'];
    wrapGit(box, `case "$*" in ${newer.map((option) => `*${option}*`).join('|')}) exit 128;; esac`);
    expect(await warnings(box)).toBe('Newer than the notes, by git: 1 commit, 1 changed file: c.js.');
  });

  test('is not what a failure of git means', async () => {
    const box = await savedAfterTwoCommits();
    commitFiles(box, 'c.js');
    wrapGit(box, 'case "$*" in *" log "*) exit 128;; esac');
    expect(await warnings(box)).toBe('git gave no answer about history, so the commits since the save are Unknown.');
  });

  test('is not what a clone without the saved revision means', async () => {
    const box = await savedAfterTwoCommits();
    const inClone = (name: string, ...flags: string[]) => {
      box.git('clone', '-q', ...flags, `file://${box.project}`, `../${name}`);
      return warnings(box, `../${name}`);
    };
    box.commit('notes');
    expect(await inClone('same', '--depth=1')).toBe('');
    commitFiles(box, 'c.js');
    expect(await inClone('cut', '--depth=1')).toMatch(/^This clone does not have the saved revision.* Unknown.$/);
    box.git('reset', '-q', '--soft', 'main');
    box.commit('squashed');
    commitFiles(box, 'd.js');
    expect(await inClone('squashed')).toBe('Newer than the notes, by git: 1 commit, 1 changed file: d.js.');
  });
});

test('another branch and its commits are reported, until the notes are edited there', async () => {
  const box = withTask();
  await box.call('save');
  box.git('switch', '-qc', 'feature');
  commitFiles(box, 'a.js', 'b.js');
  expect(await warnings(box)).toMatch(/Saved on branch main, but this worktree is on feature.*2 commits/s);
  await editByHand(box);
  expect(await warnings(box)).toBe('');
});

test('a clone of notes kept by hand knows the commits that came after them', async () => {
  const box = withTask();
  await tick();
  commitFiles(box, 'a.js', 'b.js');
  box.git('clone', '-q', '.', '../clone');
  for (const cwd of ['.', '../clone']) expect(await warnings(box, cwd)).toContain('2 commits, 2 changed files');
});

function withEditInSubmodule() {
  const box = withTask();
  box.git('clone', '-q', '.', '../library');
  box.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', box.path('../library'), 'vendor');
  box.commit();
  box.write('vendor/src/refund.js', 'saved');
  return box;
}

test("an edit inside a submodule is drift, and a neighbour's notes are not", async () => {
  const box = withEditInSubmodule();
  await box.call('save');
  box.write('packages/other/.task-state/main/progress.md', '- theirs');
  expect(await warnings(box)).toBe('');
  box.write('vendor/src/refund.js', 'unsaved');
  expect(await warnings(box)).toContain('1 changed file: vendor/src/refund.js');
});

test("committing a submodule's saved work, and then its pointer, is no drift, but moving it elsewhere is", async () => {
  const box = withEditInSubmodule();
  await tick();
  await box.call('save');
  await tick();
  box.git('-C', 'vendor', '-c', 'user.name=T', '-c', 'user.email=t@example.invalid', 'commit', '-qam', 'work');
  expect(await warnings(box)).toBe('');
  box.git('commit', '-qm', 'pointer', 'vendor');
  expect(await warnings(box)).toBe('');
  await box.call('save');
  await sleep(1000 - (Date.now() % 1000));
  box.git('-C', 'vendor', 'checkout', '-q', 'HEAD~');
  expect(await warnings(box)).toContain('1 changed file: vendor.');
});

test('while HEAD has not moved, one git process answers for drift and dormancy', async () => {
  const box = withTask();
  await box.call('save');
  box.write('new.js', '');
  wrapGit(box, `echo >>${box.base}/calls`);
  const { project, task, status } = await look(box);
  expect((await measureDrift(project, task, status)).files).toHaveLength(1);
  expect(await dormantSince(project, task)).toBeUndefined();
  expect(box.read('../calls')).toBe('\n');
});

describe('a task is dormant', () => {
  const since = async (box, cwd = '.') => {
    const { project, task } = await look(box, cwd);
    return dormantSince(project, task);
  };

  test('after 14 days without a save and five commits, until the next save', async () => {
    const box = withTask();
    await saveWithClockOff(box, -15 * DAY);
    box.commit('only the notes');
    commitFiles(box, ...'abcd');
    expect(await since(box)).toBeUndefined();
    commitFiles(box, 'e');
    expect(await since(box)).toBeLessThan(Date.now() - 15 * DAY);
    await saveWithClockOff(box, -13 * DAY);
    commitFiles(box, ...'fghij');
    expect(await since(box)).toBeUndefined();
  });

  test("in a fresh clone of a stranger's old plan, until it is edited", async () => {
    const box = repository();
    const committedAt = Math.floor(Date.now() / 1000) - 365 * 86_400;
    box.write('task_plan.md', '## Goal\nOld work\n\n## Phases\n- [ ] Drop the tables\n');
    box.git('add', '-A');
    box.git('commit', '-qm', 'plan', { env: { GIT_COMMITTER_DATE: `${committedAt} +0000` } });
    commitFiles(box, ...'abcde');
    box.git('clone', '-q', '.', '../clone');
    expect(await since(box, '../clone')).toBe(committedAt * 1000);
    fs.appendFileSync(box.path('../clone/task_plan.md'), '- [ ] Mine\n');
    expect(await since(box, '../clone')).toBeUndefined();
  });
});
