import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

function withHandoff(...flags) {
  const box = sandbox();
  box.write('door.ts', 'draft');
  box.ok('handoff', '--goal', 'Fix the door', '--next', 'Oil the hinge', ...flags);
  return box;
}

function oriented(box, ...args) {
  const { exitCode, stdout } = box.run('orient', ...args);
  return [exitCode, /Verdict: (.*)/.exec(stdout)[1], stdout];
}

test('no handoff: clean and idle is sufficient, and the report has no credentials', () => {
  const box = sandbox();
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
  expect(oriented(box)).toEqual([0, 'sufficient', expect.stringContaining('wait for a request')]);
});

test.each(['', 'planning-finished'])('no handoff: dirty work with no open outcome needs correction (%s)', (fixture) => {
  const box = sandbox({ fixture });
  box.write('door.ts', 'draft');
  expect(oriented(box)).toEqual([1, 'needs-correction', expect.stringContaining('no recorded outcome: door.ts')]);
});

test('an active handoff recovers the outcome and the next action', () => {
  expect(oriented(withHandoff())).toEqual([0, 'sufficient', expect.stringMatching(/Fix the door.*Oil the hinge/s)]);
});

test('a stale handoff needs correction, and on another branch it is unsafe', () => {
  const box = withHandoff();
  box.write('door.ts', 'finished');
  box.commit();
  expect(oriented(box)).toEqual([1, 'needs-correction', expect.stringContaining('1 commit, 1 changed file')]);
  box.git('switch', '-qc', 'other');
  expect(oriented(box)).toEqual([1, 'unsafe', expect.stringContaining('this worktree is on other')]);
});

test('a handoff speaks for its task only while it holds', () => {
  const box = sandbox();
  box.ok('init', '--goal', 'Retry uploads', '--next', 'From the notes');
  box.write('a.ts', 'x');
  expect(oriented(box)).toEqual([1, 'needs-correction', expect.stringContaining('Newer than the notes')]);
  box.ok('handoff', '--next', 'From the handoff');
  expect(box.json('orient')).toMatchObject({ verdict: 'sufficient', next: { text: 'From the handoff' } });
  expect(box.ok('restore')).toContain('a later next action: From the handoff');
  box.write('b.ts', 'x');
  expect(box.json('orient')).toMatchObject({ verdict: 'needs-correction', next: { text: 'From the notes' } });
});

test('several open tasks, or an unknown goal, are not sufficient', () => {
  expect(oriented(sandbox({ fixture: 'ledger-decision-shapes' }))[2]).toContain('3 tasks are open');
  expect(oriented(sandbox({ fixture: 'planning-prose' }))[2]).toContain('task_plan.md records no outcome');
});

test('it writes nothing anywhere, and runs the test command only on request', () => {
  const box = withHandoff('--test', 'touch ../ran && echo broken && exit 3');
  const listing = () =>
    fs.readdirSync(box.base, { recursive: true }).map((name) => [name, fs.lstatSync(`${box.base}/${name}`).mtimeMs]);
  const before = listing();
  expect(oriented(box)).toEqual([0, 'sufficient', expect.stringContaining('touch ../ran')]);
  expect(listing()).toEqual(before);
  expect(oriented(box, '--run-tests')).toEqual([1, 'needs-correction', expect.stringContaining('failed (exit 3)')]);
  expect(box.exists('../ran')).toBe(true);
});

test('a rewrite that keeps the work is sufficient, and one that drops it is unsafe', () => {
  const box = sandbox();
  box.write('door.ts', 'done');
  box.commit();
  box.ok('init', '--goal', 'Fix the door', '--next', 'Oil the hinge');
  box.git('commit', '-q', '--amend', '-m', 'reworded');
  expect(oriented(box)[1]).toBe('sufficient');
  box.git('reset', '-q', '--hard', 'HEAD~');
  expect(oriented(box)).toEqual([1, 'unsafe', expect.stringContaining('work that it held is missing')]);
});

test('the test command is run as it was recorded, and never in its redacted form', () => {
  const box = sandbox();
  box.write('check.sh', 'echo "$PGPASSWORD" >>../ran');
  const password = ['k7Hq', '2mVx9', 'Lp4'].join('');
  box.write(
    'thoughts/shared/handoffs/w/2027-01-01_a.yaml',
    `goal: G\nnow: N\ntest: PGPASSWORD=${password} sh check.sh\n`,
  );
  const { path } = box.json('handoff');
  expect(box.run('orient', '--run-tests', '--json').stdout).not.toContain(password);
  expect(box.read('../ran')).toBe(`${password}\n`);
  box.write(path, box.read(path).replace(/^task.*\n/gm, ''));
  fs.removeSync(box.path('thoughts'));
  expect(oriented(box, '--run-tests')[2]).toContain('was not run');
  expect(box.read('../ran')).toBe(`${password}\n`);
});

test('a conflict left in the notes is unsafe, and neither side is quoted', () => {
  const box = sandbox();
  box.write(
    'task_plan.md',
    '## Goal\nShip it\n\n## Next Step\n<<<<<<< ours\nUse SQLite\n=======\nUse Postgres\n>>>>>>> theirs\n',
  );
  const [, verdict, text] = oriented(box);
  expect([verdict, text]).toEqual(['unsafe', expect.stringContaining('task_plan.md:5 holds a git conflict marker')]);
  expect(text).not.toMatch(/SQLite|Postgres/);
});
