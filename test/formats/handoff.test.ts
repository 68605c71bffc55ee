import { join } from 'node:path';
import { execaSync } from 'execa';
import fc from 'fast-check';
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

async function withTask() {
  const box = repository();
  box.git('switch', '-qc', 'feature');
  box.write('done.ts', 'x');
  box.commit();
  box.write('src/a #1: [b].ts', 'draft');
  await box.call('init', '--goal', 'Retry uploads', '--requirements', 'Backoff;Cap', '--next', 'Write the cap');
  await box.call('save', '--done', 'Backoff', '--decision', 'Five tries', '--pin');
  return box;
}

test('has every part, says Unknown for the unsaid, and leaves the repository alone', async () => {
  const box = await withTask();
  const before = box.git('status', '--short', '-uall');
  const { path } = (await box.call('handoff', '--non-goal', 'No resumable uploads')).json;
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
  expect((await box.call('restore')).text).toContain(`${path} matches the repository`);
  expect((await box.call('list')).text).not.toContain('handoff');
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
  const box = await withTask();
  await box.call('handoff');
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
  async function written() {
    const box = repository();
    await box.call('handoff', '--goal', 'Fix the door');
    return box;
  }

  test('follows its project through a rename, and does not go to a stranger at the old path', async () => {
    const box = await written();
    fs.moveSync(box.project, box.path('../renamed'));
    box.write('other.txt', '');
    box.git('init', '-q');
    box.commit('another project');
    expect([goalsIn(box.path('../renamed')), goalsIn(box.project)]).toEqual([['Fix the door'], []]);
    expect(await notices(box.path('../renamed'))).toContain('matches the repository');
    await box.call('handoff', '--goal', 'Paint the fence');
    await box.call('handoff', '--next', 'Oil it', { cwd: '../renamed' });
    expect([goalsIn(box.path('../renamed')), goalsIn(box.project)]).toEqual([['Fix the door'], ['Paint the fence']]);
    await box.call('handoff', '--discard', { cwd: '../renamed' });
    expect([goalsIn(box.path('../renamed')), goalsIn(box.project)]).toEqual([[], ['Paint the fence']]);
  });

  test('is found by a fresh clone in the same place, but not by a copy elsewhere', async () => {
    const box = await written();
    execaSync('cp', ['-a', box.project, box.path('../copy')]);
    expect(goalsIn(box.path('../copy'))).toEqual([]);
    fs.removeSync(box.project);
    box.git('clone', '-q', 'copy', 'project', { cwd: '..' });
    expect(goalsIn(box.project)).toEqual(['Fix the door']);
  });

  test("of the first release goes to its own repository and that one's clones, and to no stranger", async () => {
    const box = repository();
    const old = join(box.home, '.local/state/carryover/for', box.project, '.carryover/handoffs');
    const leave = (goal, header) =>
      box.write(`${old}/${goal}.md`, `---\n${header}\n---\n## Intended outcome\n${goal}\n`);
    leave('commit', `base_revision: Unknown\nrevision: ${box.git('rev-parse', 'HEAD')}`);
    leave('early', 'revision: Unknown');
    leave('remote', `remote: 'https://example.invalid/shop.git'\nrevision: ${'a'.repeat(40)}`);
    expect(goalsIn(box.project).sort()).toEqual(['commit', 'early']);
    box.commit('later');
    fs.moveSync(box.project, box.path('../moved'));
    box.git('init', '-q', 'project', { cwd: '..' });
    box.commit('another project');
    expect(goalsIn(box.project)).toEqual([]);
    await box.call('handoff', '--goal', 'commit');
    await box.call('handoff', '--discard');
    fs.removeSync(box.project);
    box.git('clone', '-q', 'moved', 'project', { cwd: '..' });
    box.git('remote', 'add', 'hub', 'git@example.invalid:shop');
    expect(goalsIn(box.project).sort()).toEqual(['commit', 'remote']);
  });

  test('is found where the first release put it, and rewritten as one handoff', async () => {
    const box = repository();
    const old = join(box.home, '.local/state/carryover/for', box.project, '.carryover/handoffs/door.md');
    box.write(old, '## Intended outcome\nFix the door\n\n## Protected state\n- The lock\n');
    expect(box.read((await box.call('handoff', '--next', 'Oil it')).json.path)).toContain('The lock');
    expect(goalsIn(box.project)).toEqual(['Fix the door']);
    await box.call('handoff', '--discard');
    expect(goalsIn(box.project)).toEqual([]);
  });
});

test('it belongs to its task, not to the next one at the same path', async () => {
  const box = await withTask();
  await box.call('handoff', '--protect', 'The schema');
  fs.removeSync(box.path('.task-state'));
  await box.call('init', '--goal', 'Retry downloads', '--slot', 'main');
  expect(await notices(box.project)).toBe('');
  expect(box.read((await box.call('handoff')).json.path)).not.toContain('The schema');
});

test('an unrelated goal makes a task of its own, and a reworded one does not', async () => {
  const box = await withTask();
  const { path, report } = (await box.call('handoff', '--goal', 'Fix the door sound', '--next', 'Remove the listener'))
    .json;
  expect(report[0]).toContain('a task of its own');
  expect(box.read(path)).not.toContain('Five tries');
  expect(await notices(box.project)).toBe('');
  expect((await box.call('handoff', '--goal', 'Fix the door sound', '--todo', 'Listen')).json.path).toBe(path);
  await box.call('handoff', '--discard', '--slot', 'fix-the-door-sound');
  await box.call('handoff', '--goal', 'Retry failed uploads with a cap', '--next', 'Test the cap');
  expect(await notices(box.project)).toContain('a later next action: Test the cap');
});

test.each([[[]], [['--repo']]])("commands that run at once keep each other's lines (%j)", async (flags) => {
  const box = await withTask();
  const runs = await Promise.all(
    [1, 2, 3].map((n) => box.start('handoff', '--json', '--non-goal', `line${n}`, ...flags)),
  );
  expect(box.read(JSON.parse(runs[0].stdout).path).match(/line\d/g)).toHaveLength(3);
});

test('kept in the repository, it survives its own commit and a clone, but not a copy into another repository', async () => {
  const box = repository();
  await box.call('handoff', '--repo', '--goal', 'Ship it', '--next', 'Tag');
  box.commit();
  expect((await box.call('restore')).text).toContain('.task-handoffs/ship-it.md matches');
  box.git('clone', '-q', '.', '../clone');
  expect((await box.call('restore', { cwd: '../clone' })).text).toContain('matches the repository');
  const other = sandbox();
  fs.copySync(box.path('.task-handoffs'), other.path('.task-handoffs'));
  expect(other.json('orient')).toMatchObject({ verdict: 'unsafe' });
  expect(other.ok('restore')).toContain(`It was written in ${box.project}`);
  fs.moveSync(box.project, box.path('../renamed'));
  expect((await box.call('restore', { cwd: '../renamed' })).text).toContain('matches the repository');
});

test('without a task it is a task of its own, until it is discarded', async () => {
  const box = repository();
  await box.call(
    'handoff',
    '--goal',
    'Fix the door',
    '--next',
    'Oil the hinge',
    '--todo',
    'Paint it',
    '--protect',
    'The lock',
  );
  expect((await box.call('restore')).text).toMatch(/Goal: Fix the door.*Oil the hinge.*Protected: The lock/s);
  await box.call('handoff', '--done', 'hinge');
  expect((await box.call('restore')).text).toContain('Next action: Paint it');
  await box.call('handoff', '--discard');
  expect(box.run('restore').stdout).not.toContain('door');
});

test('writing it again keeps what was typed, refreshes what was copied, and leaves one file', async () => {
  const box = await withTask();
  const first = (await box.call('handoff', '--protect', 'The schema', '--checked', 'lint passes')).json.path;
  box.write(first, `${box.read(first)}\n## Contacts\nAsk Noor.\n`);
  await box.call('save', '--done', 'Cap');
  const text = box.read((await box.call('handoff', '--repo')).json.path);
  expect(text).toMatch(/Remaining steps\nUnknown.*The schema.*Before this handoff: lint passes.*Ask Noor/s);
  expect(box.exists(first)).toBe(false);
});

test('goes to the temporary folder when the home cannot be written', async () => {
  const box = repository();
  box.write(join(box.home, '.local'), 'a file in the way');
  expect((await box.call('handoff', '--goal', 'Fix the door')).json.path).toContain(box.env.TMPDIR);
  expect((await box.call('restore')).text).toContain('Fix the door');
});

test('a task below the top of its repository is told of its handoff', async () => {
  const box = repository();
  box.write('app/task_plan.md', '## Goal\nNested\n- [ ] Step\n');
  await box.call('handoff', { cwd: 'app' });
  expect((await box.call('restore', { cwd: 'app' })).text).toContain('matches the repository');
});

test('writing it again keeps every kind of Markdown, and moves a remark whose line is gone', async () => {
  const box = repository();
  const write = (...flags) => box.call('handoff', '--repo', ...flags);
  await write('--goal', 'Ship refunds', '--next', 'Cap them', '--todo', 'Mail', '--todo', 'Export');
  const file = '.task-handoffs/ship-refunds.md';
  const typed = {
    'author:': 'reviewers:\n  - ana\nauthor:',
    '# Task handoff': '# Refunds\n\nStaging is frozen.',
    'Ship refunds\n': 'Ship refunds\n\nFinance must sign off.\n',
    '- [ ] Mail': '- [x] Mail',
    '## Observations\nUnknown':
      '## Observations\n- Slow\n  - on replicas\n\n```sql\nSELECT 1\n  FROM refunds;\n```\n\n### Timings\n\n| run | ms |\n|---|---|\n| a | 40 |\n\n<!-- ask -->',
    '- [ ] Export': '- [ ] Export\n  - as CSV',
  };
  for (const [before, after] of Object.entries(typed)) box.write(file, box.read(file).replace(before, after));
  box.write(file, `${box.read(file)}\n# Appendix\nMore.\n`);
  const body = () => box.read(file).split('\n---\n')[1];
  const before = body();
  await write();
  await write();
  expect([body(), box.read(file)]).toEqual([before, expect.stringContaining('reviewers:\n  - ana\n---')]);
  await write('--done', 'Export');
  expect(body()).toMatch(/## Remaining steps\n- \[x\] Mail\n\n.*## Remarks on an earlier line: Export\n- as CSV\n$/s);
});

test('a step under a subheading is ticked where it stands, and a part inside another is not doubled', async () => {
  const box = repository();
  const file = '.task-handoffs/main.md';
  const steps = '### Remaining steps\n#### Backend\n- [ ] Record\n  - in the ledger\n- [ ] Mail\n';
  box.write(file, `## Intended outcome\nShip\n## Work-item state\nHalf way.\n${steps}`);
  for (const flag of ['--done', '--finding']) await box.call('handoff', flag, 'Record');
  expect(box.read(file)).toContain('## Remaining steps\n#### Backend\n- [x] Record\n  - in the ledger\n- [ ] Mail\n');
  expect(box.read(file).match(/Mail|ledger/g)).toHaveLength(2);
});

test('any handoff that is written again keeps each word once', async () => {
  const box = repository({ git: false });
  const file = '.task-handoffs/main.md';
  const headings = [
    '## Remaining steps',
    '### Remaining steps',
    '## Observations',
    '## Next action',
    '### W',
    '## W',
    '# W',
  ];
  const shapes = [
    ...headings,
    '- W',
    '  - W',
    '- [ ] W',
    '  - [x] W',
    'W',
    '',
    '```\nW\n```',
    '| W | b |',
    '<!-- W -->',
  ];
  const lines = fc.array(fc.constantFrom(...shapes), { maxLength: 14 });
  const property = fc.asyncProperty(lines, fc.constantFrom('\n', '\r\n'), async (chosen, ending) => {
    const typed = chosen.map((line, at) => line.replace('W', `word${at}x`)).join('\n');
    box.write(file, `## Intended outcome\nShip\n\n## Blockers\n${typed}\n`.replaceAll('\n', ending));
    for (const _ of [1, 2]) await box.call('handoff', '--repo');
    const words = (text) => (text.match(/word\d+x/g) ?? []).sort();
    expect(words(box.read(file))).toEqual(words(typed));
  });
  await fc.assert(property, { seed: 12, numRuns: 40 });
});

test('one written by hand is read, and is stale if it names no revision', async () => {
  const box = repository({ fixture: 'handoff-by-hand' });
  box.write('src/door.ts', 'x');
  const { outcome, handoffs } = (await box.call('orient')).json;
  expect(outcome.text).toBe('Stop the door sound from playing twice');
  expect(handoffs[0].stale).toEqual([expect.stringContaining('names no revision')]);
  const [file] = fs.readdirSync(box.path('.task-handoffs')).map((name) => box.path(`.task-handoffs/${name}`));
  const bound = `revision: ${box.git('rev-parse', '--short', 'HEAD')}\nwritten: 2026-01-05\nbranch:`;
  box.write(file, `${box.read(file).replace('branch:', bound)}\n## Watch out\nIt rings the real bell.\n`);
  box.write('src/door.ts', 'listed by name, so any content will do');
  expect((await box.call('restore')).text).toMatch(/matches the repository.*Watch out: It rings the real bell/s);
  fs.removeSync(box.path('src'));
  expect((await box.call('orient')).json.handoffs[0].stale).toEqual([expect.stringContaining('src/door.ts (deleted)')]);
});

test('without git, it asks for --repo', async () => {
  const box = repository({ git: false });
  expect(box.run('handoff', '--goal', 'a').stderr).toContain('Add --repo');
  expect(box.read((await box.call('handoff', '--goal', 'a', '--repo')).json.path)).toContain('revision: Unknown');
});

test.each([[[]], [['--repo']]])(
  'it goes into the archive with its task, and comes back with it (%j)',
  async (flags) => {
    const box = await withTask();
    const { path } = (await box.call('handoff', '--non-goal', 'No schema changes', ...flags)).json;
    await box.call('archive');
    expect([box.exists(path), findProject(box.project)?.refs ?? []]).toEqual([false, []]);
    await box.call('reopen', '--as', 'uploads');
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
