import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { migrate } from '../../lib/formats/mrs/migrate/index.ts';
import { sandbox } from '../support/sandbox.ts';
import { byHand, started } from './commands-in-process.ts';
import { append, edit, FERRY, filesIn, MAIN, taskIn } from './support.ts';

/** The files of an older task directly in the container, beside a slot. */
function flatLayout() {
  const box = started('--slot', 'other');
  fs.copySync(byHand().path(FERRY), box.path('.task-state'));
  return box;
}

describe('setting a task aside', () => {
  test.each([
    [['pause'], 'paused'],
    [['block', 'Fog'], 'blocked'],
    [['complete'], 'completed'],
  ])('%j is undone by reopen', (args, status) => {
    const box = started('--requirements', 'Feed;Board');
    box.ok(...args);
    expect(taskIn(box).status).toBe(status);
    expect(box.ok('reopen').includes('Still listed: 1 blocker')).toBe(status === 'blocked');
    expect(taskIn(box).status).toBe('active');
    expect(box.json('verify').findings).toEqual([]);
  });

  test('clearing the last blocker makes the task active, and the log remembers it', () => {
    const box = started();
    box.ok('block', 'Fog');
    box.write(`${MAIN}/blockers.md`, '# Blockers\n- Strike\n');
    box.ok('save', '--unblock', 'fog');
    expect(taskIn(box).status).toBe('blocked');
    box.ok('save', '--unblock', 'strike');
    expect(taskIn(box).status).toBe('active');
    expect(box.read(`${MAIN}/progress.md`)).toContain('No longer blocked by: Strike');
  });

  test('an archived task keeps its bytes, and comes back from a subfolder', () => {
    const box = byHand();
    const before = filesIn(box, FERRY);
    expect(filesIn(box, box.json('archive').to)).toEqual(before);
    box.write('src/a', '');
    box.ok('reopen', { cwd: 'src' });
    expect(taskIn(box)).toMatchObject({ id: '.task-state/ferry', status: 'active' });
  });

  test('coming back from the archive is no save, and brings the handoff back under a new name', () => {
    const box = sandbox();
    box.ok('init', '--goal', 'Ship the kiosk');
    const { savedAt } = taskIn(box);
    box.ok('handoff', '--non-goal', 'No schema changes');
    box.ok('init', '--force', '--goal', 'Newer');
    expect(box.ok('restore')).not.toMatch(/handoff/i);
    box.write('unsaved.js', '');
    box.ok('reopen', '--as', 'kiosk');
    expect(taskIn(box)).toMatchObject({ name: 'kiosk', savedAt });
    const digest = box.ok('restore', '--slot', 'kiosk');
    expect(digest).toMatch(/handoff/i);
    expect(digest).toContain('unsaved.js');
  });

  test('a task keeps its identity wherever it moves, and the next in its slot gets another', () => {
    const box = started();
    const identity = () => taskIn(box).checkpoint.task;
    const first = identity();
    fs.moveSync(box.path(MAIN), box.path('.task-state-main'));
    for (const args of [['migrate', '--apply'], ['archive'], ['reopen']]) box.ok(...args);
    expect(identity()).toBe(first);
    box.ok('init', '--force', '--goal', 'Ship the kiosk');
    expect(identity()).not.toBe(first);
  });

  test('an archived task never replaces one of the same name', () => {
    const box = started();
    box.ok('init', '--goal', 'Newer', '--force');
    expect(box.run('reopen').stderr).toContain('--as NAME');
    box.ok('reopen', 'main', '--as', 'older');
    expect(box.read('.task-state/older/task_state.md')).toContain('Ship the kiosk');
    expect(box.read(`${MAIN}/task_state.md`)).toContain('Newer');
  });

  test('archiving a task that lies in the container leaves the slots there', () => {
    const box = flatLayout();
    box.ok('archive', '--slot', 'main');
    expect(fs.readdirSync(box.path('.task-state'))).toEqual(['.gitignore', 'archive', 'other']);
  });
});

test('only the commands that move tasks pay for loading fs-extra', () => {
  const box = sandbox({ git: false, fixture: 'example-task' });
  const loadsIt = (command: string) => box.run(command, { env: { NODE_DEBUG: 'module' } }).stderr.includes('fs-extra');
  expect(['save', 'restore', 'list', 'archive'].filter(loadsIt)).toEqual(['archive']);
});

describe('migrating', () => {
  test('previews, then moves with pointers updated and history and times untouched', () => {
    const box = byHand();
    const before = filesIn(box);
    const { savedAt } = taskIn(box);
    expect(box.ok('migrate')).toContain('.task-state-ferry  ->  .task-state/ferry');
    expect(filesIn(box)).toEqual(before);

    const { id, rewritten } = box.json('migrate', '--apply');
    expect(rewritten).toEqual(['.task-state/ferry/task_state.md']);
    expect(box.read(rewritten[0])).toContain('](../../docs/board.md)\n- .task-state/ferry/findings.md');
    expect(box.read('.task-state/ferry/progress.md')).toBe(before[`${FERRY}/progress.md`]);
    expect(taskIn(box).savedAt).toBeCloseTo(savedAt, -1);
    expect(box.ok('migrate', '--resolve', `${FERRY}/findings.md`)).toBe('.task-state/ferry/findings.md');
    expect(box.run('migrate', '--resolve', `${FERRY}/none.md`).exitCode).toBe(1);
    expect(box.ok('migrate', '--apply')).toBe('Nothing to migrate.');

    box.ok('migrate', '--rollback', id);
    fs.removeSync(box.path('.task-state'));
    expect(filesIn(box)).toEqual(before);
  });

  test('the checkpoint stays exact, and generated lines stay generated', () => {
    const box = byHand();
    box.save('--next', `Read ${FERRY}/plan.md`);
    const { checkpoint } = taskIn(box);
    box.ok('migrate', '--apply');
    expect(taskIn(box).checkpoint).toEqual(checkpoint);
    box.save('--next', 'Something else');
    expect(box.read('.task-state/ferry/snapshot.md')).not.toContain('plan.md');
  });

  test('a task in the container moves to a slot of its own', () => {
    const box = flatLayout();
    edit(
      box,
      '.task-state/task_state.md',
      `${FERRY}/findings.md`,
      '.task-state/findings.md and .task-state/other/plan.md',
    );
    expect(box.run('migrate', '--apply', '--as', 'other').stderr).toContain('that name is taken');
    box.ok('migrate', '--apply', '--as', 'kiosk');
    expect(fs.readdirSync(box.path('.task-state'))).toEqual(['.gitignore', '.migrations', 'kiosk', 'other']);
    expect(box.read('.task-state/kiosk/task_state.md')).toContain(
      '.task-state/kiosk/findings.md and .task-state/other/plan.md',
    );
  });

  test.each([
    ['an edit', (box) => append(box, '.task-state/ferry/findings.md', '- Later\n')],
    ['a new file', (box) => box.write('.task-state/ferry/new.md', 'Later\n')],
    ['a task at the old path', (box) => box.write(`${FERRY}/plan.md`, 'Later\n')],
  ])('a rollback refuses to lose %s', (_, work) => {
    const box = byHand();
    const { id } = box.json('migrate', '--apply');
    work(box);
    const before = filesIn(box);
    expect(box.run('migrate', '--rollback', id).stderr).toContain('would lose work');
    expect(filesIn(box)).toEqual(before);
  });

  test('one that the first release left half done is refused, and rolls back to the same bytes', () => {
    const box = byHand();
    fs.moveSync(box.path(FERRY), box.path('.task-state'));
    const before = filesIn(box);
    const { id } = box.json('migrate', '--apply');
    edit(box, `.task-state/.migrations/${id}.json`, '"applied"', '"started"');
    for (const file of ['task_state.md', 'utils.md']) {
      fs.removeSync(box.path(`${MAIN}/${file}`));
      box.write(`.task-state/${file}`, Buffer.from(before[`.task-state/${file}`], 'latin1'));
    }
    expect(box.run('migrate', '--apply').stderr).toContain(`--rollback ${id}`);
    box.ok('migrate', '--rollback', id);
    fs.removeSync(box.path('.task-state/.migrations'));
    expect(filesIn(box)).toEqual(before);
  });

  test.each([
    [{ 'round-1.md': '**Status:** in_progress\n' }, false],
    [{ 'r1/state.json': '{"status": "awaiting_reviewer"}', 'r2/state.json': '{"status": "done"}' }, false],
    [{ 'request.md': 'Please review the plan.\n' }, false],
    [{ 'r1/state.json': '{"status":"completed"}', 'r1/request.md': 'Please review.\n' }, true],
    [{ 'log.md': '- Status: pending\r\n\r\n## Status\r\nApproved\r\n' }, true],
  ])('with the reviews %j, a task may move: %s', (reviews, mayMove) => {
    const box = byHand();
    for (const [file, text] of Object.entries(reviews)) box.write(`${FERRY}/cross-agent-review/${file}`, text);
    const apply = () => migrate(box.project, { apply: true });
    if (mayMove) apply();
    else expect(apply).toThrow('not known to be finished');
    expect(box.exists('.task-state/ferry/cross-agent-review')).toBe(mayMove);
  });

  test('a journal that names files outside the state is not followed', () => {
    const box = byHand();
    const { id } = box.json('migrate', '--apply');
    edit(box, `.task-state/.migrations/${id}.json`, /"\.task-state-ferry"/g, '".task-state/../src"');
    expect(box.run('migrate', '--rollback', id).stderr).toContain('no migration is named');
    expect(box.exists('src')).toBe(false);
  });
});
