import fs from 'fs-extra';
import matter from 'gray-matter';
import { describe, expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { taskOf, tasksIn, texts } from './read.ts';

const HANDOFFS = 'thoughts/shared/handoffs';
const ledgerOf = (text) => taskOf({ [`${HANDOFFS}/work/2026-03-01_10-00_a.yaml`]: text });

/** Writes a ledger and parses both its halves with a strict parser. */
function written(box, ...flags) {
  const { path, error } = box.json('handoff', '--format', 'ledger', ...flags);
  expect(error).toBeUndefined();
  const text = box.read(path);
  const { data: header, content } = matter(text, {});
  return { path, text, header, body: matter(`---${content}---\n`, {}).data };
}

describe('reading', () => {
  test('gives each field with its line', () => {
    const task = taskOf('ledger-basic');
    const details = task.details();
    expect(task).toMatchObject({ name: 'invoices', status: 'active', goal: { line: 8 }, next: { line: 9 } });
    expect(texts(task.todos)).toEqual(['Update the credit note tests', 'Regenerate the sample PDFs']);
    expect(details.test.text).toBe('npm test -- invoice');
    expect(details.blockers).toEqual([]);
    expect(texts(details.problems)).toEqual(['Failed: Rounding in the template hid the error']);
    expect(task.check()).toEqual([]);
  });

  test('loses no text from a file that is not valid YAML', () => {
    const task = taskOf('ledger-invalid-yaml');
    const details = task.details();
    expect(task.goal.text).toBe('Close ticket #48 - the cart forgets its coupon');
    expect(task.next.text).toBe('`npm run dev` and then check: does the coupon survive a reload?');
    expect(details.test.text).toBe('"npm test" in the web folder');
    expect(texts(details.progress)).toEqual([
      'Traced the reset; files: app/cart/[cartId]/page.tsx, app/(shop)/layout.tsx',
    ]);
    expect(texts(details.blockers)).toEqual(['Staging is down (since Monday, they say)', 'No key, yet']);
    expect(texts(details.findings)).toEqual([
      '"Session storage" is cleared by the login redirect',
      'The cause: two providers: one in each layout',
    ]);
    expect(texts(details.notes)).toEqual(['reviewer: Priya wants screenshots', '# Not a comment\ngoal: not the goal']);
  });

  test('reads a Markdown body', () => {
    const task = taskOf('ledger-markdown-body');
    expect(task.status).toBe('active');
    expect(task.goal.text).toBe('Planned a typo-tolerant search for the recipe list.');
    expect(task.next.text).toBe('Add the trigram index');
    expect(texts(task.details().decisions)).toEqual(['Trigrams, since the database has them built in']);
    expect(texts(task.details().notes)).toEqual(['Risks: Note: short words match too much.']);
  });

  test('takes decisions as a list of maps, a list of strings or a map', () => {
    const tasks = tasksIn(sandbox({ fixture: 'ledger-decision-shapes', git: false }));
    const expected = ['broker: Redis is already deployed', 'retries: Three are enough'];
    expect(tasks.map((task) => texts(task.details().decisions))).toEqual([expected, expected, expected]);
  });

  test.each([
    ['dated, oldest first', ['2026-01-01 a', '2026-01-02 b', '2026-01-03 c'], 'cba'],
    ['dated, newest first', ['2026-01-03 a', '2026-01-02 b', '2026-01-01 c'], 'abc'],
    ['long and undated', [...'abcdefg'], 'agbfced'],
  ])('the newest decisions come early in a list that is %s', (_, decisions, order) => {
    const ledger = `goal: g\nnow: n\ndecisions:\n${decisions.map((text) => `  - ${text}\n`).join('')}`;
    const task = taskOf({ 'thoughts/shared/handoffs/s/2026-01-03_10-00_x.yaml': ledger });
    expect(texts(task.details().decisions).map((text) => text.at(-1))).toEqual([...order]);
  });

  test('a complete session finishes its task only when nothing is next', () => {
    expect(taskOf('ledger-session-complete')).toMatchObject({ status: 'active', next: { text: 'Test a restore' } });
    expect(taskOf('ledger-finished').status).toBe('completed');
  });

  test.each(['(Optional) Add search', 'Optionally add search'])('%j is a note, and keeps no task open', (idea) => {
    const task = ledgerOf(`status: complete\ngoal: Move the site\nnext:\n  - ${idea}\n`);
    expect([task.status, task.next, texts(task.details().notes)]).toEqual(['completed', undefined, [idea]]);
  });

  test('the latest goes by name, then front matter, then the time of the file', () => {
    const box = sandbox({ fixture: 'ledger-undated-names', git: false });
    const latest = () => tasksIn(box)[0].mainFile;
    expect(latest()).toBe('current.yaml');
    box.write(`${HANDOFFS}/maps/2026-03-11_08-00_b.yaml`, 'date: 2020-01-01\ngoal: b');
    box.write(`${HANDOFFS}/maps/2026-03-11_07-00_z.yaml`, 'goal: z');
    expect(latest()).toBe('2026-03-11_08-00_b.yaml');
    box.write(`${HANDOFFS}/maps/2026-03-11_c.yaml`, 'date: 2026-03-11 09:00\ngoal: c');
    expect(latest()).toBe('2026-03-11_c.yaml');
    box.write(`${HANDOFFS}/maps/undated.yaml`, 'goal: now');
    fs.utimesSync(box.path(`${HANDOFFS}/maps/undated.yaml`), new Date('2026-04-01'), new Date('2026-04-01'));
    expect(latest()).toBe('undated.yaml');
  });

  test('git.branch and git.commit are a checkpoint, and a commit of digits stays text', () => {
    const { checkpoint } = ledgerOf('goal: a\ngit:\n  branch: "feat/x" # here\n  commit: 0123456\n');
    expect(checkpoint).toEqual({ branch: 'feat/x', revision: '0123456' });
  });

  test('comments are skipped and wrapped values joined', () => {
    const task = ledgerOf('goal: one\n  two\n# optional\nnext:\n# first\n- a\n  b\n  # aside\nblockers: [x,\n  y\n]\n');
    expect(task.goal.text).toBe('one two');
    expect(texts(task.todos)).toEqual(['a b # aside']);
    expect(texts(task.details().blockers)).toEqual(['x', 'y']);
  });

  test('front matter is never run', () => {
    const box = sandbox({ git: false });
    const code = `require('fs').writeFileSync('ran', '')`;
    box.write(
      `${HANDOFFS}/x/2026-03-01_10-00_a.yaml`,
      `---js\n${code}\n---\ngoal: Stay inert\nnow: !!js/function "${code}"\n`,
    );
    expect(box.ok('restore')).toContain('Stay inert');
    expect(written(box, '--goal', `---js\n${code}\n---`).body.goal).toContain(code);
    expect(box.exists('ran')).toBe(false);
  });

  test('recall searches earlier ledgers too', () => {
    expect(sandbox({ fixture: 'ledger-undated-names', git: false }).ok('recall', 'projection')).toContain(
      'sketch.yml:5',
    );
  });

  test('save names the file to edit', () => {
    const { exitCode, stderr } = sandbox({ fixture: 'ledger-basic', git: false }).run('save', '--next', 'x');
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining('2026-03-02_16-40_rounding.yaml')]);
  });
});

describe('writing', () => {
  test('fills the exact fields from the task and git', () => {
    const box = sandbox();
    box.ok('init', '--goal', 'Fix #12: "quotes", [brackets]', '--requirements', 'First;Second', '--next', '12:30');
    box.ok('save', '--done', 'First', '--decision', 'Use a queue');
    box.write('src/[id].ts', 'new');
    box.write('README.md', 'changed');
    const { path, header, body } = written(box, '--test', 'npm test');
    expect(path).toMatch(
      /thoughts\/shared\/handoffs\/general\/\d{4}-\d\d-\d\d_\d\d-\d\d_fix-12-quotes-brackets\.yaml$/,
    );
    expect(header).toMatchObject({ session: 'general', status: 'partial', outcome: 'PARTIAL_PLUS' });
    expect(Object.keys(body).join(' ')).toBe(
      'goal now test done_this_session blockers questions decisions findings worked failed next files git',
    );
    expect(body).toMatchObject({
      goal: 'Fix #12: "quotes", [brackets]',
      now: '12:30',
      done_this_session: [{ task: 'First' }],
      next: ['Second'],
      files: { created: ['src/[id].ts'], modified: ['README.md'] },
      git: { branch: 'main', commit: box.git('rev-parse', 'HEAD') },
    });
    expect(box.ok('restore')).toContain('Task "main"');
    expect(written(box).body.done_this_session).toEqual([]);
  });

  test('stays near 400 tokens however large the task is, and says what it left out', () => {
    const box = sandbox({ git: false });
    const many = (flag) =>
      Array.from({ length: 30 }, (_, n) => [flag, `Entry ${n} ${'with words '.repeat(20)}`]).flat();
    box.ok('init', '--goal', 'Large', '--slot', 'large');
    box.ok('save', ...many('--todo'), ...many('--decision'), ...many('--finding'));
    const { path, text, body } = written(box);
    expect(path).toContain('/large/');
    expect(text.length).toBeLessThanOrEqual(1600);
    expect(body.notes).toContain('.task-state/large/task_state.md');
  });

  test('continues its own stream, never over a file, and a clone agrees on the latest', () => {
    const box = sandbox({ fixture: 'ledger-basic' });
    const first = written(box, '--done', 'credit note', '--outcome', 'PARTIAL_MINUS');
    const second = written(box, '--next', 'Ship it');
    expect(box.read(first.path)).toBe(first.text);
    expect(first.header).toMatchObject({ outcome: 'PARTIAL_MINUS', prior_ledger: '2026-03-02_16-40_rounding.yaml' });
    expect(first.body.done_this_session).toEqual([{ task: 'Update the credit note tests', files: [] }]);
    expect(second.body).toMatchObject({
      next: ['Regenerate the sample PDFs'],
      failed: ['Rounding in the template hid the error'],
    });
    fs.utimesSync(second.path, 1, 1);
    expect(tasksIn(box)[0].next.text).toBe('Ship it');
  });

  test('a missing earlier ledger is a gap in the digest, in verify and in the next ledger', () => {
    const box = sandbox({ fixture: 'ledger-missing-prior', git: false });
    const gap = '2026-03-08_11-00_schema.yaml is missing';
    expect(box.ok('restore')).toContain(gap);
    expect(box.run('verify').stdout).toContain(gap);
    expect(JSON.stringify(written(box).body.findings)).toContain(gap);
  });

  test('starts a stream from flags alone, and refuses what it cannot honour', () => {
    const box = sandbox({ git: false });
    const exitOf = (...flags) => box.run('handoff', '--format', 'ledger', ...flags).exitCode;
    expect([exitOf(), exitOf('--goal', 'a', '--stream', '../up'), exitOf('--goal', 'a', '--protect', 'x')]).toEqual([
      2, 2, 2,
    ]);
    expect(box.exists('thoughts')).toBe(false);
    expect(written(box, '--goal', 'Explore', '--outcome', 'SUCCEEDED').header.status).toBe('complete');
  });

  test('does not bury other work in the default stream', () => {
    const box = sandbox({ git: false });
    written(box, '--goal', 'Other work', '--next', 'Go on');
    box.ok('init', '--goal', 'Mine');
    expect(box.run('handoff', '--format', 'ledger', '--slot', 'main').stderr).toContain('holds other work');
  });

  test('copies no credential, and writes through no link out of the project', () => {
    const box = sandbox({ git: false });
    const key = `ghp_${'a1B2'.repeat(9)}`;
    box.write('task_plan.md', `## Goal\nRotate ${key}\n`);
    expect(written(box).text).not.toContain(key);
    fs.removeSync(box.path('thoughts'));
    fs.symlinkSync(box.home, box.path('thoughts'));
    expect(box.run('handoff', '--format', 'ledger').stderr).toContain('out of the project');
  });
});
