import { join } from 'node:path';
import { execaSync } from 'execa';
import fs from 'fs-extra';
import matter from 'gray-matter';
import { describe, expect, test } from 'vitest';
import { PARTS } from '../../lib/formats/handoff/layout.ts';
import { readTask } from '../../lib/formats/read-task.ts';
import { readStatus } from '../../lib/git/status.ts';
import { handoffNotices } from '../../lib/handoff/notice.ts';
import { findProject } from '../../lib/project/project.ts';
import { repository } from '../support/repository.ts';
import { sandbox } from '../support/sandbox.ts';

function withTask() {
  const box = repository();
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

const amend = (box) => box.git('commit', '-q', '--amend', '-m', 'reworded');

/** What the digest says of the first task's handoffs. */
async function notices(folder: string): Promise<string> {
  const project = findProject(folder);
  return project
    ? (await handoffNotices(project, readTask(project.refs[0]), await readStatus(project.worktree))).join()
    : '';
}

test('it is stale exactly when notes saved at the same moment have drifted', async () => {
  const box = withTask();
  box.ok('handoff');
  for (const routine of [() => amend(box), () => box.commit(), () => box.git('reset', '-q', 'HEAD~')]) {
    routine();
    expect(await notices(box.project)).toContain('matches the repository');
  }
  for (const [change, fact] of [
    [() => box.write('src/a #1: [b].ts', 'other'), '1 changed file: src/a #1: [b].ts'],
    [() => fs.removeSync(box.path('src')), '1 changed file: src/a #1: [b].ts (deleted)'],
    [() => box.write('new.ts', 'x'), 'new.ts (new)'],
    [() => box.commit(), '1 commit, 2 changed files'],
    [() => box.git('switch', '-qc', 'other'), 'Saved on branch feature, but this worktree is on other'],
  ]) {
    change();
    expect(await notices(box.project)).toContain('is stale, and the repository outranks it');
    expect(await notices(box.project)).toContain(fact);
  }
});

describe('a temporary handoff', () => {
  const goalsIn = (folder) => findProject(folder)?.refs.map((ref) => readTask(ref).goal.text) ?? [];
  function written() {
    const box = repository();
    box.ok('handoff', '--goal', 'Fix the door');
    return box;
  }

  test('follows its project through a rename, and does not go to a stranger at the old path', async () => {
    const box = written();
    fs.moveSync(box.project, box.path('../renamed'));
    box.write('other.txt', '');
    box.git('init', '-q');
    box.commit('another project');
    expect([goalsIn(box.path('../renamed')), goalsIn(box.project)]).toEqual([['Fix the door'], []]);
    expect(await notices(box.path('../renamed'))).toContain('matches the repository');
    box.ok('handoff', '--goal', 'Paint the fence');
    box.ok('handoff', '--next', 'Oil it', { cwd: '../renamed' });
    expect([goalsIn(box.path('../renamed')), goalsIn(box.project)]).toEqual([['Fix the door'], ['Paint the fence']]);
    box.ok('handoff', '--discard', { cwd: '../renamed' });
    expect([goalsIn(box.path('../renamed')), goalsIn(box.project)]).toEqual([[], ['Paint the fence']]);
  });

  test('is found by a fresh clone in the same place, but not by a copy elsewhere', () => {
    const box = written();
    execaSync('cp', ['-a', box.project, box.path('../copy')]);
    expect(goalsIn(box.path('../copy'))).toEqual([]);
    fs.removeSync(box.project);
    box.git('clone', '-q', 'copy', 'project', { cwd: '..' });
    expect(goalsIn(box.project)).toEqual(['Fix the door']);
  });

  test('is found where the first release put it, and rewritten as one handoff', () => {
    const box = repository();
    const old = join(box.home, '.local/state/carryover/for', box.project, '.carryover/handoffs/door.md');
    box.write(old, '## Intended outcome\nFix the door\n\n## Protected state\n- The lock\n');
    expect(box.read(box.json('handoff', '--next', 'Oil it').path)).toContain('The lock');
    expect(goalsIn(box.project)).toEqual(['Fix the door']);
    box.ok('handoff', '--discard');
    expect(goalsIn(box.project)).toEqual([]);
  });
});

test('it belongs to its task, not to the next one at the same path', async () => {
  const box = withTask();
  box.ok('handoff', '--protect', 'The schema');
  fs.removeSync(box.path('.task-state'));
  box.ok('init', '--goal', 'Retry downloads', '--slot', 'main');
  expect(await notices(box.project)).toBe('');
  expect(box.read(box.json('handoff').path)).not.toContain('The schema');
});

test('an unrelated goal makes a task of its own, and a reworded one does not', async () => {
  const box = withTask();
  const { path, report } = box.json('handoff', '--goal', 'Fix the door sound', '--next', 'Remove the listener');
  expect(report[0]).toContain('a task of its own');
  expect(box.read(path)).not.toContain('Five tries');
  expect(await notices(box.project)).toBe('');
  expect(box.json('handoff', '--goal', 'Fix the door sound', '--todo', 'Listen').path).toBe(path);
  box.ok('handoff', '--discard', '--slot', 'fix-the-door-sound');
  box.ok('handoff', '--goal', 'Retry failed uploads with a cap', '--next', 'Test the cap');
  expect(await notices(box.project)).toContain('a later next action: Test the cap');
});

test.each([[[]], [['--repo']]])("commands that run at once keep each other's lines (%j)", async (flags) => {
  const box = withTask();
  const runs = await Promise.all(
    [1, 2, 3].map((n) => box.start('handoff', '--json', '--non-goal', `line${n}`, ...flags)),
  );
  expect(box.read(JSON.parse(runs[0].stdout).path).match(/line\d/g)).toHaveLength(3);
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
  expect(other.ok('restore')).toContain(`It was written in ${box.project}`);
  fs.moveSync(box.project, box.path('../renamed'));
  expect(box.ok('restore', { cwd: '../renamed' })).toContain('matches the repository');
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
  const [file] = fs.readdirSync(box.path('.task-handoffs')).map((name) => box.path(`.task-handoffs/${name}`));
  const bound = `revision: ${box.git('rev-parse', '--short', 'HEAD')}\nwritten: 2026-01-05\nbranch:`;
  box.write(file, `${box.read(file).replace('branch:', bound)}\n## Watch out\nIt rings the real bell.\n`);
  box.write('src/door.ts', 'listed by name, so any content will do');
  expect(box.ok('restore')).toMatch(/matches the repository.*Watch out: It rings the real bell/s);
  fs.removeSync(box.path('src'));
  expect(box.json('orient').handoffs[0].stale).toEqual([expect.stringContaining('src/door.ts (deleted)')]);
});

test('without git, it asks for --repo', () => {
  const box = sandbox({ git: false });
  expect(box.run('handoff', '--goal', 'a').stderr).toContain('Add --repo');
  expect(box.read(box.json('handoff', '--goal', 'a', '--repo').path)).toContain('revision: Unknown');
});

test.each([[[]], [['--repo']]])(
  'it goes into the archive with its task, and comes back with it (%j)',
  async (flags) => {
    const box = withTask();
    const { path } = box.json('handoff', '--non-goal', 'No schema changes', ...flags);
    box.ok('archive');
    expect([box.exists(path), findProject(box.project)?.refs ?? []]).toEqual([false, []]);
    box.ok('reopen', '--as', 'uploads');
    const notice = await notices(box.project);
    expect(notice).toMatch(flags.length ? /at .task-handoffs\/uploads.md matches/ : /home.*uploads.md matches/);
    expect(box.read(/at (\S+)/.exec(notice)[1])).toContain('No schema changes');
  },
);

test('a remark under a step is part of that step', () => {
  const box = repository({ git: false });
  box.write('.task-handoffs/a.md', '## Goal\nShip\n\n## Remaining steps\n- [ ] Tag it\n  - Only after the review\n');
  const { todos } = readTask(findProject(box.project).refs[0]);
  expect(todos.map(({ text }) => text)).toEqual([expect.stringMatching(/Tag it.*Only after the review/)]);
});

test('a step that has been ticked by hand is no longer the next action', () => {
  const box = repository({ git: false });
  box.write('.task-handoffs/a.md', '## Next action\nTag it\n\n## Remaining steps\n- [x] Tag it\n- [ ] Publish\n');
  expect(readTask(findProject(box.project).refs[0]).next.text).toBe('Publish');
});
