import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { inProcess } from '../notes/in-process.ts';
import { sandbox } from '../support/sandbox.ts';
import { taskOf, tasksIn, texts } from './read.ts';

const triadOf = (state, plan = '- [ ] From the plan\n') =>
  taskOf({
    'PROMPT.md': `> **Goal:** g\n\n## Current state / next actions\n${state}`,
    'PLAN.md': plan,
    'HISTORY.md': '',
  });

describe('reading', () => {
  test('the digest has the goal, constraints, next action, exact commands and decisions', () => {
    const digest = sandbox({ fixture: 'amnesia-basic' }).ok('restore');
    for (const text of [
      'Goal: Import the tide tables from CSV into SQLite (PROMPT.md:3)',
      'Next action: Reject rows with a missing height in src/parse.ts',
      'Keep the `stations` table as it is',
      'node scripts/load.js --from data/2031.csv',
      'Times are stored in UTC',
      'D1 — Batches of 500: one transaction a row took minutes.',
    ])
      expect(digest).toContain(text);
    expect(digest.match(/--run tides/g)).toHaveLength(1);
  });

  test('knows the four marks, and takes no legend or question for a todo', () => {
    const task = taskOf('amnesia-claimed-with-legend');
    expect(task.todos.map(({ state }) => state)).toEqual(['done', 'blocked', 'doing', 'open']);
    expect(task.goal.text).toBe('Print shelf labels from the stock list, four to a sheet');
    expect([task.phase.text, task.next.text]).toEqual(['2. Output', '2.2 Barcodes — OWNED, started 2026-03-04']);
    expect(task.details().test.text).toBe('cargo test --features pdf');
    expect(texts(task.details().commands)).toEqual(['cargo run -- --sheet A4 --out /tmp/labels.pdf']);
  });

  test.each([
    ['1. ~~Old~~\n2. Wanted\n', 'Wanted'],
    ['It builds.\n\n**Next:**\n- Wanted\n', 'Wanted'],
    ['### Next actions\n- Wanted\n', 'Wanted'],
    ['- It builds.\n', 'From the plan'],
  ])('finds the next action in %j', (state, next) => expect(triadOf(state).next.text).toBe(next));

  test('a next action that the plan has ticked is reported and not repeated', () => {
    const task = triadOf('- Next: Parse\n', '- [x] 1.1 Parse\n- [ ] 1.2 Store\n');
    expect(task.next.text).toBe('1.2 Store');
    expect(texts(task.details().warnings)).toEqual([expect.stringContaining('has it ticked')]);
  });

  test('the ticks give the status where none is stated', () => {
    expect(['- [x] a\n', '- [x] a\n- [!] b\n'].map((plan) => triadOf('', plan).status)).toEqual([
      'completed',
      'blocked',
    ]);
  });
});

describe('writing', () => {
  test('init makes three files that verify, with no drift', () => {
    const box = sandbox();
    box.write('wip.ts', 'x');
    box.ok('init', '--format', 'amnesia', '--goal', '# Not a <!-- heading', '--requirements', 'One;Two');
    expect(tasksIn(box)[0]).toMatchObject({ goal: { text: '# Not a <!-- heading' }, next: { text: 'One' } });
    expect(box.read('PROMPT.md')).toMatch(/<!-- carryover-checkpoint .*-->\n$/);
    expect(box.json('orient').verdict).toBe('sufficient');
    expect(box.run('verify').exitCode).toBe(0);
  });

  test("init never overwrites someone's PLAN.md, and --force archives a whole task", () => {
    const box = sandbox();
    const init = (...flags) => box.run('init', '--format', 'amnesia', '--goal', 'New', ...flags).exitCode;
    box.write('PLAN.md', 'A roadmap');
    expect([init('--force'), box.read('PLAN.md')]).toEqual([1, 'A roadmap']);
    for (const file of ['PROMPT.md', 'HISTORY.md']) box.write(file, 'old');
    expect([init(), init('--force')]).toEqual([1, 0]);
    expect(box.read(`.amnesia-archive/${fs.readdirSync(box.path('.amnesia-archive'))[0]}/old-PLAN.md`)).toBe(
      'A roadmap',
    );
  });

  test('save ticks in place, adds steps above the questions and only appends to the history', () => {
    const box = inProcess('amnesia-basic');
    const history = box.read('HISTORY.md');
    box.ok('claim', 'validate');
    box.save('--done', 'validate', '--todo', 'Index it', '--next', 'Batch it', '--finding', 'Feet exist');
    box.save('--decision', 'Convert on import', '--reason', 'one unit', '--pin', '--progress', 'Half way');
    expect(box.read('PLAN.md')).toContain(
      '- [x] 1.2 Validate each row\n- [ ] 1.3 Insert in batches\n- [ ] Index it\n\n## Open',
    );
    expect(box.read('HISTORY.md').startsWith(history)).toBe(true);
    expect(box.read('HISTORY.md').match(/Session start/g)).toHaveLength(2);
    expect(box.read('HISTORY.md')).toContain('- **D2 — Convert on import:** one unit (');
    expect(box.read('PROMPT.md').match(/carryover-checkpoint/g)).toHaveLength(1);
    const [task] = tasksIn(box);
    expect([task.next.text, !!task.checkpoint.exact]).toEqual(['Batch it', true]);
    expect(texts(task.details().decisions).filter((text) => text.includes('Convert'))).toHaveLength(1);
  });

  test('blockers, status and phase come and go, and CRLF stays', () => {
    const box = inProcess('amnesia-claimed-with-legend');
    const files = ['PROMPT.md', 'PLAN.md', 'HISTORY.md'];
    for (const file of files) box.write(file, box.read(file).replaceAll('\n', '\r\n'));
    box.save('--blocker', 'No paper', '--status', 'blocked', '--phase', 'Proofs');
    expect(tasksIn(box)[0]).toMatchObject({ status: 'blocked', phase: { text: 'Proofs' } });
    box.save('--unblock', 'paper', '--unblock', 'colour');
    expect(tasksIn(box)[0].status).toBe('active');
    expect(box.read('PLAN.md')).toContain('- [ ] 2.1');
    for (const file of files) expect(box.read(file)).not.toMatch(/[^\r]\n/);
  });

  test('recall gives one entry of the history, not its whole session', () => {
    const found = inProcess('amnesia-basic').ok('recall', 'transaction');
    expect(found).toContain('HISTORY.md:6');
    expect(found).not.toContain('blank line');
  });
});
