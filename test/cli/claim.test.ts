import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

const AGENTS = ['ada', 'bo', 'cy', 'di'];

describe.each([
  ['amnesia', 'PLAN.md', '~'],
  ['mrs', '.task-state/main/task_state.md', ' '],
])('%s', (format, file, mark) => {
  function withTodos() {
    const box = sandbox();
    box.ok('init', '--format', format, '--goal', 'Share', '--requirements', 'Parse;Store;Print;Ship');
    return box;
  }

  test('of racing claims one wins, and the others are told who', async () => {
    const box = withTodos();
    const results = await Promise.all(AGENTS.map((name) => box.start('claim', 'Store', '--by', name)));
    const winner = AGENTS[results.findIndex(({ exitCode }) => exitCode === 0)];
    expect(results.map(({ exitCode }) => exitCode).sort()).toEqual([0, 1, 1, 1]);
    expect(results.filter(({ stderr }) => stderr.includes(`held by ${winner}`))).toHaveLength(3);
    expect(box.read(file)).toMatch(
      new RegExp(`- \\[${mark}\\] Store.* — OWNED, started \\d{4}-\\d\\d-\\d\\d, by ${winner}\\n`),
    );
  });

  test('racers who name no todo each get their own', async () => {
    const box = withTodos();
    await Promise.all(AGENTS.map((name) => box.start('claim', '--by', name)));
    expect(box.read(file).match(/OWNED/g)).toHaveLength(4);
  });

  test("a remark that was typed after the holder's name outlives the claim", () => {
    const box = withTodos();
    box.ok('claim', 'Store', '--by', 'ada');
    box.write(file, box.read(file).replace('by ada', 'by ada (needs the schema first)'));
    expect(box.run('claim', 'Store', '--release', '--by', 'ad').exitCode).toBe(1);
    box.ok('claim', '--release', '--by', 'ada');
    expect(box.read(file)).toMatch(/- \[ \] Store(?!.*OWNED).*\n {2}- needs the schema first\n/);
  });

  test('a claim does not pass for a save, and a release restores the bytes', () => {
    const box = withTodos();
    box.write(file, box.read(file).replace(/^- \[ \] Parse.*/m, '$& <!-- hard -->'));
    const [text, { mtimeMs }] = [box.read(file), fs.statSync(box.path(file))];
    box.write('work.ts', 'x');
    fs.utimesSync(box.path('work.ts'), new Date(mtimeMs + 20), new Date(mtimeMs + 20));
    box.ok('claim', 'parse', '--by', 'ada');
    expect(fs.statSync(box.path(file)).mtimeMs).toBeCloseTo(mtimeMs, -1);
    expect(box.ok('restore')).toContain('work.ts');
    expect(box.run('claim', 'parse', '--release', '--by', 'bo').stderr).toContain('held by ada');
    box.ok('claim', '--release', '--by', 'ada');
    expect(box.read(file)).toBe(text);
  });
});

test('a blocked todo, and one claimed by hand, cannot be taken', () => {
  const box = sandbox({ fixture: 'amnesia-claimed-with-legend' });
  expect(box.run('claim', 'colour').stderr).toContain('is blocked');
  expect(box.run('claim', 'barcodes').stderr).toContain('since 2026-03-04');
  expect(box.ok('claim')).toContain('2.3 Price rounding');
});
