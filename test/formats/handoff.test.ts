import { join } from 'node:path';
import fs from 'fs-extra';
import matter from 'gray-matter';
import { expect, test } from 'vitest';
import { PARTS } from '../../lib/formats/handoff/layout.ts';
import { sandbox } from '../support/sandbox.ts';

function withTask() {
  const box = sandbox();
  box.git('switch', '-qc', 'feature');
  box.write('done.ts', 'x');
  box.commit();
  box.write('src/a #1: [b].ts', 'draft');
  box.ok('init', '--goal', 'Retry uploads', '--requirements', 'Backoff;Cap', '--next', 'Write the cap');
  box.ok('save', '--done', 'Backoff', '--decision', 'Five tries', '--pin');
  return box;
}

test('has every part, says Unknown for the unsaid, and leaves the repository alone', () => {
  const box = withTask();
  const before = box.git('status', '--short', '-uall');
  const { path } = box.json('handoff', '--non-goal', 'No resumable uploads');
  const { data, content } = matter(box.read(path), {});
  expect(path.startsWith(box.home)).toBe(true);
  expect(box.git('status', '--short', '-uall')).toBe(before);
  expect(data).toMatchObject({
    repository: box.project,
    primary_folder: '.',
    branch: 'feature',
    base_revision: box.git('rev-parse', 'main'),
    revision: box.git('rev-parse', 'HEAD'),
    dirty_paths: [{ path: 'src/a #1: [b].ts' }],
  });
  for (const title of Object.values(PARTS)) expect(content).toContain(`## ${title}\n`);
  expect(content).toContain('## Protected state\nUnknown');
  expect(content).toMatch(/## Locked decisions\n- .*Five tries/);
  expect(content).toContain('- done.ts (source: git, committed');
  expect(box.ok('restore')).toContain(`${path} matches the repository`);
  expect(box.ok('list')).not.toContain('handoff');
});

test.each([
  ['branch', (box) => box.git('switch', '-qc', 'other'), 'names branch feature, but this worktree is on other'],
  ['revision', (box) => box.commit(), '1 commit later'],
  ['history', (box) => box.git('commit', '-q', '--amend', '-m', 'reworded'), 'does not descend from it'],
  ['new file', (box) => box.write('new.ts', 'x'), 'dirty now but not in the handoff: new.ts'],
  ['edit', (box) => box.write('src/a #1: [b].ts', 'other'), 'changed again since: src/a #1: [b].ts'],
  ['revert', (box) => fs.removeSync(box.path('src')), 'no longer dirty: src/a'],
])('is stale after a change of %s', (_, change, fact) => {
  const box = withTask();
  box.ok('handoff');
  change(box);
  const digest = box.ok('restore');
  expect(digest).toContain('is stale, and the repository outranks it');
  expect(digest).toContain(fact);
});

test('kept in the repository, it survives its own commit and a clone, but not a copy into another repository', () => {
  const box = sandbox();
  box.ok('handoff', '--repo', '--goal', 'Ship it', '--next', 'Tag');
  box.commit();
  expect(box.ok('restore')).toContain('.task-handoffs/ship-it.md matches');
  box.git('clone', '-q', '.', '../clone');
  expect(box.ok('restore', { cwd: '../clone' })).toContain('matches the repository');
  const other = sandbox();
  fs.copySync(box.path('.task-handoffs'), other.path('.task-handoffs'));
  expect(other.json('orient')).toMatchObject({ verdict: 'unsafe' });
  expect(other.ok('restore')).toContain(`it was written in ${box.project}`);
});

test('without a task it is a task of its own, until it is discarded', () => {
  const box = sandbox();
  box.ok('handoff', '--goal', 'Fix the door', '--next', 'Oil the hinge', '--todo', 'Paint it', '--protect', 'The lock');
  expect(box.ok('restore')).toMatch(/Goal: Fix the door.*Oil the hinge.*Protected: The lock/s);
  box.ok('handoff', '--done', 'hinge');
  expect(box.ok('restore')).toContain('Next action: Paint it');
  box.ok('handoff', '--discard');
  expect(box.run('restore').stdout).not.toContain('door');
});

test('writing it again keeps what was typed, refreshes what was copied, and leaves one file', () => {
  const box = withTask();
  const first = box.json('handoff', '--protect', 'The schema', '--checked', 'lint passes').path;
  box.write(first, `${box.read(first)}\n## Contacts\nAsk Noor.\n`);
  box.ok('save', '--done', 'Cap');
  const text = box.read(box.json('handoff', '--repo').path);
  expect(text).toMatch(/Remaining steps\nUnknown.*The schema.*Before this handoff: lint passes.*Ask Noor/s);
  expect(box.exists(first)).toBe(false);
});

test('goes to the temporary folder when the home cannot be written', () => {
  const box = sandbox();
  box.write(join(box.home, '.local'), 'a file in the way');
  expect(box.json('handoff', '--goal', 'Fix the door').path).toContain(box.env.TMPDIR);
  expect(box.ok('restore')).toContain('Fix the door');
});

test('a task below the top of its repository is told of its handoff', () => {
  const box = sandbox();
  box.write('app/task_plan.md', '## Goal\nNested\n- [ ] Step\n');
  box.ok('handoff', { cwd: 'app' });
  expect(box.ok('restore', { cwd: 'app' })).toContain('matches the repository');
});

test('one written by hand is read, and is stale if it names no revision', () => {
  const box = sandbox({ fixture: 'handoff-by-hand' });
  box.write('src/door.ts', 'x');
  const { outcome, handoffs } = box.json('orient');
  expect(outcome.text).toBe('Stop the door sound from playing twice');
  expect(handoffs[0].stale).toEqual([expect.stringContaining('names no revision')]);
});

test('without git, it asks for --repo', () => {
  const box = sandbox({ git: false });
  expect(box.run('handoff', '--goal', 'a').stderr).toContain('Add --repo');
  expect(box.read(box.json('handoff', '--goal', 'a', '--repo').path)).toContain('revision: Unknown');
});
