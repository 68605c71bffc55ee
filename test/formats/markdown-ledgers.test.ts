import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { taskOf, tasksIn, texts } from './read.ts';

const STREAM = 'thoughts/shared/handoffs/rota';
const RUNNING = 'thoughts/ledgers/CONTINUITY_CLAUDE-rota.md';
const handoffOf = (text) => taskOf({ [`${STREAM}/2026-03-01_10-00-00_a.md`]: text });
const stepsOf = ({ next, todos }) => [next?.text, ...texts(todos)];

describe('a running ledger', () => {
  test.each([
    ['bullets', '## Goal\nRota\n## State\n- Done:\n  - [x] Load\n- Now: [→] Sort\n- Remaining:\n  - [ ] Mail\n'],
    ['headings', '## Ledger\n**Goal:** Rota\n### Done\n- Load\n### Now\n[->] Sort\n### Next\n- [ ] Mail\n'],
    [
      'bold labels',
      'Updated: 2026-03-01\n**Goal:** Rota\n\n## State\n**Done:**\n- Load\n\n**Now:** Sort\n\n**Next**\n1. Mail\n',
    ],
    ['nested labels', '- Goal (and criteria): Rota\n- State:\n  - Done: Load\n  - Now: Sort\n  - Next: Mail\n'],
  ])('is read from %s, wherever it is kept', (_, text) => {
    for (const file of [RUNNING, 'CONTINUITY_CLAUDE-rota.md', `${STREAM}/current.md`]) {
      const task = taskOf({ [file]: `# Session: rota\n${text}` });
      expect([task.name, task.status, task.goal.text, ...stepsOf(task)]).toEqual([
        'rota',
        'active',
        'Rota',
        'Sort',
        'Mail',
      ]);
      expect(texts(task.details().progress)).toEqual(['Load']);
    }
  });

  test.each([
    '## State (2026-03-01)\n- Now: Load\n- Next: Fax\n## State (2026-03-02)\n- Now: Sort\n- Next: Mail\n',
    '## Session 2\n### Now\nSort\n### Next\n- Mail\n## Session 1\n### Now\nLoad\n',
    '## Now\nSort\n## Next\n- Mail\n## Archive\n### Now\nLoad\n',
    "## Now\nSort\n## What's left\n- Mail\n\nPossible extras:\n- Fax\n### If it jams\n- Unplug\n",
  ])('gives only the steps that are due in %j', (text) => {
    expect(stepsOf(taskOf({ [RUNNING]: text }))).toEqual(['Sort', 'Mail']);
  });

  test('that calls itself done and still names a step is in doubt', () => {
    expect(taskOf({ [RUNNING]: '**Status: done**\n## Goal\nRota\n## Now\nSort\n' }).status).toBe('unknown');
  });

  test('gives its constraints, and its test command without the backticks', () => {
    const details = taskOf({
      [RUNNING]: '## Constraints\n- No nights\n## Working Set\n- Test cmd: `make check`\n',
    }).details();
    expect([texts(details.constraints), details.test.text]).toEqual([['No nights'], 'make check']);
  });

  test.each([
    ['2026-03-09', 'From the ledger'],
    ['2026-02-01', 'From the handoff'],
  ])('updated on %s is one task with the stream of its name, and the newer speaks', (day, next) => {
    const box = sandbox({ git: false });
    box.write(RUNNING, `# Session\nUpdated: ${day}\n\n## State\n- Now: From the ledger\n`);
    box.write(`${STREAM}/2026-03-01_10-00_a.yaml`, 'now: From the handoff\n');
    expect(tasksIn(box).map((task) => task.next.text)).toEqual([next]);
  });
});

describe('a handoff in Markdown', () => {
  test.each([
    '---\ntopic: "Print the rota"\n---\n# Notes\n',
    '# Handoff: Print the rota\n',
    '# Handoff\n## Task(s)\nPrint the rota\n',
  ])('names its goal in %j', (text) => {
    expect(handoffOf(text).goal.text).toBe('Print the rota');
  });

  test.each([
    ['a lead-in', 'One after another:\n1. [ ] Sort\n2. [ ] Mail\n'],
    ['a finished group', '1. **Load**:\n   - [x] Rows\n2. Sort\n3. Mail\n4. ~~Fax~~\n5. Phone (done)\n'],
    ['ideas for later', '### Urgent\n- Sort\n- Mail\n### Optional\n- Fax\n'],
  ])('has its steps read past %s', (_, steps) => {
    expect(stepsOf(handoffOf(`## Action Items & Next Steps\n${steps}`))).toEqual(['Sort', 'Sort', 'Mail']);
  });

  test('keeps a step with what stands below it', () => {
    expect(handoffOf('## Next Steps\n1. Sort\n   - by name\n').next.text).toBe('Sort: by name');
    expect(handoffOf('## Next Steps\n### 1. Sort\nNOTE: by name\n').next.text).toBe('Sort: NOTE: by name');
  });

  test('that a hook wrote counts only if it names a step, and borrows the goal', () => {
    const withAutomatic = (body) =>
      taskOf({
        [`${STREAM}/2026-03-01_10-00_a.yaml`]: 'goal: Rota\nnow: Load\n',
        [`${STREAM}/auto-handoff-2026-03-02T10-00-00.md`]: `## In Progress\n${body}\n## Suggested Next Steps\n1. Look above\n`,
      });
    expect(withAutomatic('- [>] Sort')).toMatchObject({ goal: { text: 'Rota' }, next: { text: 'Sort' }, todos: [] });
    const empty = withAutomatic('No list was found.');
    expect([empty.next.text, texts(empty.details().notes)]).toEqual([
      'Load',
      [expect.stringContaining('auto-handoff')],
    ]);
  });
});

test.each([
  ['now: All tasks complete - it prints\nnext:\n- Add colour', 'active', 'Add colour'],
  ['now: All tasks complete - it prints', 'completed', undefined],
  ['status: complete\nnow: Released and tagged, no follow-up needed', 'completed', undefined],
  ['now: All tasks complete - commit and push', 'active', undefined],
  ['now: Phase 2 complete, start phase 3', 'active', 'Phase 2 complete, start phase 3'],
  ['now: Compared the two printers', 'unknown', undefined],
  ['now: Complete the audit', 'active', 'Complete the audit'],
  ['now: Get the audit done', 'active', 'Get the audit done'],
  ['status: complete\nnow: Phase 2 complete', 'unknown', undefined],
  [
    'status: complete\nnow: Nothing pending. Ready for the next task.\nblockers: None (all cleared)',
    'completed',
    undefined,
  ],
  ['status: blocked / waiting for ink', 'blocked', undefined],
  ['status: complete|partial|blocked', 'unknown', undefined],
  ['next:\n- priority: 1\n  task: Sort', 'active', 'Sort'],
  ['status: abandoned\nnow: Wipe the disk', 'cancelled', undefined],
  ['status: complete\noutcome: PARTIAL_MINUS', 'active', undefined],
  ['status: complete\nremaining_issues:\n- Wrong dates', 'unknown', undefined],
])('a ledger with %j is %s', (text, status, next) => {
  const task = taskOf({ [`${STREAM}/a.yaml`]: `goal: Rota\n${text}\n` });
  expect([task.status, task.next?.text]).toEqual([status, next]);
});

test('a ledger ends with the task that it was exported from, and not by that task’s mere absence', () => {
  const box = sandbox({ git: false });
  box.ok('init', '--goal', 'Rota', '--next', 'Sort');
  const { path } = box.json('handoff', '--format', 'ledger');
  box.ok('complete');
  box.ok('archive');
  const statuses = () => tasksIn(box).map(({ status }) => status);
  expect(statuses()).toEqual(['completed']);
  box.write(path, box.read(path).replace(/^source_id:.*\n/m, ''));
  expect(statuses()).toEqual(['completed']);
  fs.removeSync(box.path('.task-state'));
  expect(statuses()).toEqual(['active']);
});

test('a superpowers run is mentioned only while it is recent and unfinished', () => {
  const box = sandbox({ git: false });
  box.write('.task-state/main/task_state.md', '## Goal\nRota\n');
  const runs = {
    fresh: 'Task 2: in review',
    over: 'All tasks complete',
    idle: 'Task 1',
    '2020-01-05-cloned': 'Task 1',
  };
  for (const [name, last] of Object.entries(runs)) box.write(`.superpowers/sdd/${name}/progress.md`, `- ${last}\n`);
  fs.utimesSync(box.path('.superpowers/sdd/idle/progress.md'), 1, 1);
  expect(texts(tasksIn(box)[0].details().notes)).toEqual([expect.stringContaining('sdd/fresh/')]);
});
