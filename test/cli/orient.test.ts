import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { repository } from '../support/repository.ts';

async function withHandoff(...flags) {
  const box = repository();
  box.write('door.ts', 'draft');
  await box.call('handoff', '--goal', 'Fix the door', '--next', 'Oil the hinge', ...flags);
  return box;
}

async function oriented(box, ...args) {
  const { exitCode, text } = await box.call('orient', ...args);
  return [exitCode, /Verdict: (.*)/.exec(text)[1], text];
}

test('no handoff: clean and idle is sufficient, and the report has no credentials', async () => {
  const box = repository();
  for (const file of ['AGENTS.md', 'app/AGENTS.md', 'other/AGENTS.md']) box.write(file, 'Rules');
  box.commit();
  box.git('remote', 'add', 'origin', 'https://me:p@ss@example.invalid/a.git');
  expect(box.json('orient', { cwd: 'app' })).toMatchObject({
    verdict: 'sufficient',
    root: box.project,
    branch: 'main',
    revision: box.git('rev-parse', 'HEAD'),
    remotes: [{ name: 'origin', url: 'https://example.invalid/a.git' }],
    dirty: [],
    agentsFiles: ['AGENTS.md', 'app/AGENTS.md'],
  });
  expect(await oriented(box)).toEqual([0, 'sufficient', expect.stringContaining('wait for a request')]);
});

test.each(['', 'planning-finished'])(
  'no handoff: dirty work with no open outcome needs correction (%s)',
  async (fixture) => {
    const box = repository({ fixture });
    box.write('door.ts', 'draft');
    expect(await oriented(box)).toEqual([
      1,
      'needs-correction',
      expect.stringContaining('no recorded outcome: door.ts'),
    ]);
  },
);

test('an active handoff recovers the outcome and the next action', async () => {
  expect(await oriented(await withHandoff())).toEqual([
    0,
    'sufficient',
    expect.stringMatching(/Fix the door.*Oil the hinge/s),
  ]);
});

test('a stale handoff needs correction, and on another branch it is unsafe', async () => {
  const box = await withHandoff();
  box.write('door.ts', 'finished');
  box.commit();
  expect(await oriented(box)).toEqual([1, 'needs-correction', expect.stringContaining('1 commit, 1 changed file')]);
  box.git('switch', '-qc', 'other');
  expect(await oriented(box)).toEqual([1, 'unsafe', expect.stringContaining('this worktree is on other')]);
});

test('a handoff speaks for its task only while it holds', async () => {
  const box = repository();
  await box.call('init', '--goal', 'Retry uploads', '--next', 'From the notes');
  box.write('a.ts', 'x');
  expect(await oriented(box)).toEqual([1, 'needs-correction', expect.stringContaining('Newer than the notes')]);
  await box.call('handoff', '--next', 'From the handoff');
  expect((await box.call('orient')).json).toMatchObject({ verdict: 'sufficient', next: { text: 'From the handoff' } });
  expect((await box.call('restore')).text).toContain('a later next action: From the handoff');
  box.write('b.ts', 'x');
  expect((await box.call('orient')).json).toMatchObject({
    verdict: 'needs-correction',
    next: { text: 'From the notes' },
  });
});

test('several open tasks, or an unknown goal, are not sufficient', async () => {
  expect((await oriented(repository({ fixture: 'ledger-decision-shapes' })))[2]).toContain('3 open tasks');
  expect((await oriented(repository({ fixture: 'planning-prose' })))[2]).toContain('task_plan.md records no outcome');
});

test('it writes nothing anywhere, and runs the test command only on request', async () => {
  const box = await withHandoff('--test', 'touch ../ran && echo broken && exit 3');
  const listing = () =>
    fs.readdirSync(box.base, { recursive: true }).map((name) => [name, fs.lstatSync(`${box.base}/${name}`).mtimeMs]);
  const before = listing();
  expect(box.ok('orient')).toMatch(/touch ..\/ran.*Verdict: sufficient/s);
  expect(listing()).toEqual(before);
  const { exitCode, stdout } = box.run('orient', '--run-tests');
  expect([exitCode, stdout]).toEqual([1, expect.stringMatching(/Verdict: needs-correction.*failed \(exit 3\)/s)]);
  expect(box.exists('../ran')).toBe(true);
});

test('a rewrite that keeps the work is sufficient, and one that drops it is unsafe', async () => {
  const box = repository();
  box.write('door.ts', 'done');
  box.commit();
  await box.call('init', '--goal', 'Fix the door', '--next', 'Oil the hinge');
  box.git('commit', '-q', '--amend', '-m', 'reworded');
  expect((await oriented(box))[1]).toBe('sufficient');
  box.git('reset', '-q', '--hard', 'HEAD~');
  expect(await oriented(box)).toEqual([1, 'unsafe', expect.stringContaining('work that it held is missing')]);
});

test('the test command is run as it was recorded, and never in its redacted form', async () => {
  const box = repository();
  box.write('check.sh', 'echo "$PGPASSWORD" >>../ran');
  const password = ['k7Hq', '2mVx9', 'Lp4'].join('');
  box.write(
    'thoughts/shared/handoffs/w/2027-01-01_a.yaml',
    `goal: G\nnow: N\ntest: PGPASSWORD=${password} sh check.sh\n`,
  );
  const { path } = (await box.call('handoff')).json;
  expect(box.run('orient', '--run-tests', '--json').stdout).not.toContain(password);
  expect(box.read('../ran')).toBe(`${password}\n`);
  box.write(path, box.read(path).replace(/^task.*\n/gm, ''));
  fs.removeSync(box.path('thoughts'));
  expect((await oriented(box, '--run-tests'))[2]).toContain('was not run');
  expect(box.read('../ran')).toBe(`${password}\n`);
});

test('a conflict left in the notes is unsafe, and neither side is quoted', async () => {
  const box = repository();
  box.write(
    'task_plan.md',
    '## Goal\nShip it\n\n## Next Step\n<<<<<<< ours\nUse SQLite\n=======\nUse Postgres\n>>>>>>> theirs\n',
  );
  const [, verdict, text] = await oriented(box);
  expect([verdict, text]).toEqual(['unsafe', expect.stringContaining('task_plan.md:5 holds a git conflict marker')]);
  expect(text).not.toMatch(/SQLite|Postgres/);
});
