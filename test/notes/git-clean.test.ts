import { setTimeout as sleep } from 'node:timers/promises';
import { execaSync } from 'execa';
import fs from 'fs-extra';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DAY } from '../../lib/base/dates.ts';
import { newDeletionNotice, pruneSpares } from '../../lib/formats/mrs/spare/deleted.ts';
import { keepSpare } from '../../lib/formats/mrs/spare/keep.ts';
import { projectFor } from '../../lib/project/project.ts';
import { repository } from '../support/repository.ts';
import { append, filesIn, MAIN, taskIn } from './support.ts';

const WAY_BACK = 'carryover reopen --deleted';

async function started(options = {}) {
  const box = repository(options);
  await box.call('init', '--goal', 'Ship the kiosk');
  return {
    ...box,
    clean: () => box.git('clean', '-fdxq'),
    listed: async (cwd = '.') => (await box.call('list', { cwd })).text,
    toSession: (cwd = '.') => newDeletionNotice(projectFor(box.path(cwd)), () => 'carryover'),
    /** As an editor saves: a new file takes the old one's place. */
    rewrite(file: string, text: string) {
      box.write('../new', text);
      fs.renameSync(box.path('../new'), box.path(`${MAIN}/${file}`));
    },
  };
}

test.each(['a stash', 'another branch'])('notes that git has in %s are not called deleted', async (place) => {
  const box = await started();
  if (place === 'a stash') box.git('stash', '--all');
  else {
    box.git('checkout', '-qb', 'feature');
    fs.removeSync(box.path(`${MAIN}/.gitignore`));
    box.commit();
    box.git('checkout', '-q', 'main');
  }
  expect(box.toSession()).toBe(`The notes in ${MAIN} are not here now, but git has them in a stash or another commit.`);
  await expect(box.call('reopen', '--deleted')).rejects.toThrow('no spare copy');
});

test('a handoff that outlives the notes does not hide the way back', async () => {
  const box = await started();
  await box.call('handoff', '--next', 'Wire the till');
  box.clean();
  for (const command of ['restore', 'list']) expect((await box.call(command)).text).toContain(WAY_BACK);
});

test('a copy of a repository is not offered the notes of an original that has gone', async () => {
  const box = repository();
  execaSync('cp', ['-a', box.project, box.path('../copy')]);
  await box.call('init', '--goal', 'Ship the kiosk');
  fs.renameSync(box.project, box.path('../renamed'));
  expect(newDeletionNotice(projectFor(box.path('../copy')), () => 'carryover')).toBe('');
});

test('after a rename and back, the newest notes are the ones that return', async () => {
  const box = await started();
  fs.renameSync(box.project, box.path('../renamed'));
  await box.call('save', '--finding', 'Older', { cwd: '../renamed' });
  fs.renameSync(box.path('../renamed'), box.project);
  await box.call('save', '--finding', 'Newest');
  box.clean();
  await box.call('reopen', '--deleted');
  expect(box.read(`${MAIN}/findings.md`)).toContain('Newest');
});

test('after git clean the notes are offered, and come back whole', async () => {
  const box = await started();
  await box.call('save', '--finding', 'Cents', '--archive');
  await box.call('problem', 'add', 'The till hangs');
  await box.call('pause');
  const [before, { savedAt }] = [filesIn(box, '.task-state'), taskIn(box)];
  box.clean();
  for (const name of ['save', 'tasks', 'reopen']) await expect(box.call(name)).rejects.toThrow(WAY_BACK);
  expect([box.toSession(), box.toSession()]).toEqual([expect.stringContaining(`${MAIN} were deleted`), '']);
  expect([await box.listed(), box.exists('.task-state')]).toEqual([expect.stringContaining(WAY_BACK), false]);

  expect((await box.call('reopen', '--deleted')).text).toContain(`Brought back ${MAIN}\n`);
  expect([filesIn(box, '.task-state'), taskIn(box).savedAt]).toEqual([before, savedAt]);
  expect(box.git('status', '--porcelain')).toBe('');
  await expect(box.call('reopen', '--deleted')).rejects.toThrow('no spare copy');
  box.clean();
  expect(box.toSession()).toContain(WAY_BACK);
});

test.each([
  ['a hook', (box) => keepSpare(taskIn(box))],
  ['a hook in a hurry', (box) => keepSpare(taskIn(box), true)],
  ['a save', (box) => box.call('save')],
])('hand edits are kept by %s', async (_, catchUp) => {
  const box = await started();
  // File times tick coarsely.
  await sleep(25);
  box.rewrite('architecture.md', 'Two tiers\n');
  fs.removeSync(box.path(`${MAIN}/utils.md`));
  await catchUp(box);
  append(box, `${MAIN}/architecture.md`, 'Edited in place\n');
  const before = filesIn(box, MAIN);
  box.clean();
  await box.call('reopen', '--deleted');
  expect(filesIn(box, MAIN)).toEqual(before);
});

test.skipIf(!fs.existsSync('/dev/shm'))('the records may be on another file system', async () => {
  const records = fs.mkdtempSync('/dev/shm/carryover-test-');
  onTestFinished(() => fs.removeSync(records));
  const box = await started({ env: { XDG_STATE_HOME: records } });
  await box.call('save', '--finding', 'Cents');
  append(box, `${MAIN}/plan.md`, 'By hand\n');
  keepSpare(taskIn(box));
  const before = filesIn(box, MAIN);
  box.clean();
  await box.call('reopen', '--deleted');
  expect(filesIn(box, MAIN)).toEqual(before);
});

test('a task that is archived, moved or shared is not called deleted', async () => {
  const box = await started();
  const quiet = async () => expect([box.toSession(), await box.listed()].join()).not.toContain('deleted');
  await box.call('archive');
  await quiet();
  await box.call('reopen', '--as', 'kiosk');
  fs.moveSync(box.path('.task-state/kiosk'), box.path(MAIN));
  await quiet();
  expect((await box.call('init', '--force', '--goal', 'Paint it')).text).not.toContain('deleted');
  box.git('switch', '-qc', 'shared');
  fs.removeSync(box.path(`${MAIN}/.gitignore`));
  keepSpare(taskIn(box));
  box.commit();
  box.git('switch', '-q', 'main');
  await quiet();
});

test('the archive comes back too, and a task that was begun meanwhile stays', async () => {
  const box = await started();
  const archived = (await box.call('archive')).json.to;
  await box.call('init', '--goal', 'Second');
  box.clean();
  expect((await box.call('init', '--goal', 'Third')).text).toContain(WAY_BACK);
  await box.call('archive');
  expect([box.toSession(), await box.listed()].join()).not.toContain('deleted');
  await box.call('reopen');
  expect((await box.call('reopen', '--deleted', 'main')).text).toContain(
    `Brought back ${MAIN}-2, as ${MAIN} is in use\n`,
  );
  expect(await box.listed()).toMatch(/main .*Third\n.*main-2 .*Second/);
  await box.call('reopen', '--deleted');
  expect(box.read(`${archived}/task_state.md`)).toContain('Ship the kiosk');
});

test('the notes follow a rename, and go to no copy and no stranger', async () => {
  const box = await started();
  box.clean();
  execaSync('cp', ['-a', box.project, box.path('../copy')]);
  expect(box.toSession('../copy')).toBe('');
  fs.moveSync(box.project, box.path('../renamed'));
  box.git('init', '-q', 'project', { cwd: '..' });
  expect(box.toSession()).toBe('');
  await expect(box.call('reopen', '--deleted')).rejects.toThrow('no spare copy');
  await box.call('reopen', '--deleted', { cwd: '../renamed' });
  expect(await box.listed('../renamed')).toContain('Ship the kiosk');
});

test('a linked worktree is told of its notes in the main one, and gets them back there', async () => {
  const box = repository();
  const cwd = '../linked';
  box.git('worktree', 'add', '-q', cwd);
  await box.call('init', '--goal', 'Linked goal', { cwd });
  box.git('clean', '-fdxq');
  await expect(box.call('save', { cwd })).rejects.toThrow(WAY_BACK);
  await box.call('reopen', '--deleted', { cwd });
  expect(box.read('.task-state/linked/task_state.md')).toContain('Linked goal');
});

test('notes that had to stay in a linked worktree outlive its removal', async () => {
  const box = repository();
  box.git('worktree', 'add', '-q', '../linked');
  box.write('.task-state', 'A file is in the way.');
  await box.call('init', '--goal', 'Linked goal', { cwd: '../linked' });
  box.git('clean', '-fq');
  box.git('worktree', 'remove', '../linked');
  await box.call('reopen', '--deleted');
  expect(box.read('.task-state/linked/task_state.md')).toContain('Linked goal');
});

test('nothing is kept through a link', async () => {
  const box = await started();
  box.write('../private', 'Outside text');
  fs.symlinkSync(box.path('../private'), box.path(`${MAIN}/architecture.md`));
  keepSpare(taskIn(box));
  expect(Object.values(filesIn(box, box.home)).join()).not.toContain('Outside text');
});

test('a spare copy outlasts any pause, and goes a month after its notes', async () => {
  const box = await started();
  const pruneIn = (days: number) => {
    const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + days * DAY);
    pruneSpares();
    clock.mockRestore();
  };
  for (const days of [0, 100]) pruneIn(days);
  box.clean();
  for (const days of [100, 29]) pruneIn(days);
  expect(await box.listed()).toContain(WAY_BACK);
  pruneIn(31);
  expect(fs.readdirSync(`${box.home}/.local/state/carryover/spares`)).toEqual([]);
});
