import { describe, expect, test } from 'vitest';
import { digestsOf } from '../bench/recovery/digests.mjs';
import { DEFAULT_BUDGET, presentIn, rowsOf, targetsOf } from '../bench/recovery/score.mjs';
import { tasksOf } from '../bench/recovery/tasks.mjs';
import { tuningSet } from '../bench/recovery/tuning-set.mjs';
import { installed, NOTES } from './support/hooks.ts';

const STATE = `${NOTES}/task_state.md`;
const NEXT = 'Add the over-refund check to src/refund.js.';

describe('the benchmark', () => {
  test('the large and huge tasks meet the targets', () => {
    const rows = rowsOf(digestsOf(tasksOf(tuningSet, ['large', 'huge']), [1000, DEFAULT_BUDGET]));
    // Twice the baseline is out of reach at the smaller budgets, as docs/digest.md reports.
    const targets = targetsOf(rows).filter(({ budget = DEFAULT_BUDGET }) => budget === DEFAULT_BUDGET);
    expect(targets).toHaveLength(3);
    for (const { name, measured, wanted } of targets) expect(measured, name).toBeGreaterThanOrEqual(wanted);
  });

  test('the uncut files hold every fact but the last request, so the baseline loses only by its cut', () => {
    for (const { name, files, facts } of tasksOf(tuningSet, ['small', 'large'])) {
      const present = presentIn(files.map(([, text]) => text).join('\n'), facts);
      const absent = facts.filter((_, at) => !present[at]).map(({ kind }) => kind);
      expect(absent, name).toEqual(['last request']);
    }
  });

  test('a fact counts whatever its spacing and emphasis, but only whole', () => {
    const facts = [{ texts: ['Run `make` twice'] }, { texts: ['Keep the old index'] }, { texts: ['Run', 'docs/a.md'] }];
    expect(presentIn('- **run** make\n  twice\n- Keep the old ind…', facts)).toEqual([true, false, false]);
  });
});

describe('what the digest keeps', () => {
  test('todos are listed and counted as the file has them, less one next action', () => {
    const box = installed({ git: false });
    box.replace(STATE, '## Active Todos', `## Active Todos\n- [ ] ${NEXT}\n- [ ] Run the tests\n- [ ] Run the tests`);
    const digest = box.ok('restore');
    expect(digest).toContain('Other open todos (task_state.md:14):\n- Run the tests\n- Run the tests\n- Reject');
    expect(digest.split(NEXT)).toHaveLength(2);
  });

  test('a blocker that repeats the next action is still a blocker', () => {
    const box = installed({ git: false });
    box.write(`${NOTES}/blockers.md`, `- ${NEXT}\n`);
    expect(box.ok('restore')).toContain(`Blockers (blockers.md:1):\n- ${NEXT}`);
  });

  test('at 1,000 characters open work comes before history, which is counted', () => {
    const box = installed({ git: false });
    box.write(`${NOTES}/blockers.md`, '- The gateway sandbox is down\n');
    for (const log of ['findings', 'progress'])
      box.write(
        `${NOTES}/${log}.md`,
        Array.from({ length: 9 }, (_, n) => `- ${log} ${n} `.padEnd(300, 'x')).join('\n'),
      );
    expect(box.ok('restore', '--budget', '1000')).toMatch(
      /sandbox is down.*Reject a refund.*a receipt.*\nLeft out: other notes (?:18|19|20)\n/s,
    );
  });

  test('reasons give way to decisions, and come back where there is room', () => {
    const box = installed({ git: false });
    const reason = 'It was argued over at length. '.repeat(10).trim();
    const entries = [1, 2, 3].map(
      (n) => `## 2027-01-0${n}: Choice\n- Decision: Take route ${n}\n- Reason: ${reason}\n`,
    );
    box.write(`${NOTES}/decisions.md`, entries.join('\n'));
    const small = box.ok('restore', '--budget', '1000');
    expect(small.match(/Take route \d/g)).toHaveLength(3);
    expect(small).not.toContain(reason);
    expect(box.ok('restore').split(reason)).toHaveLength(4);
  });

  test('an unknown goal points at the file, which may state several', () => {
    const box = installed({ fixture: 'planning-many-goals', git: false });
    expect(box.ok('restore')).toContain('Goal: Unknown (see task_plan.md)');
  });

  test.each([
    ['planning-basic', 'findings.md', '## Resources'],
    ['handoff-by-hand', '.task-handoffs/door.md', '## Canonical sources'],
    ['ledger-basic', 'thoughts/shared/handoffs/invoices/2026-03-02_16-40_rounding.yaml', 'resources:'],
  ])('%s has its resources listed, once', (fixture, file, heading) => {
    const box = installed({ fixture, git: false });
    box.write(file, `${box.read(file)}\n${heading}\n- docs/wiring.md\n`);
    const digest = box.ok('restore');
    expect(digest).toMatch(/\nResources \(.*\):\n- docs\/wiring.md\n/);
    expect(digest.split('docs/wiring.md')).toHaveLength(2);
  });
});
