import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { installPacked } from '../support/packed.ts';
import { sandbox } from '../support/sandbox.ts';

function goesFromInitToArchive(command: string) {
  const box = sandbox();
  const run = (...args: string[]) => execaSync(command, args, box.options({ reject: true })).stdout;
  const isClean = () => expect(run('verify')).toContain('no findings');

  run('init', '--goal', 'Retry failed uploads', '--requirements', 'Add backoff;Cap the retries');
  isClean();
  box.write('src/retry.ts', 'export {};\n');
  run('resource', 'add', 'http://localhost:9000', '--name', 'Fake bucket');
  run('problem', 'add', 'Uploads fail in CI', '--signature', 'read ECONNRESET', '--scope', 'env=ci');
  run('problem', 'attempt', 'P001', 'A longer timeout changed nothing');
  run('problem', 'resolve', 'P001', '--resolution', 'Turn keep-alive off', '--verification', '20 green runs');
  run('save', '--done', 'backoff', '--decision', 'Stop after 5 tries', '--pin', '--next', 'Write the cap');
  isClean();

  const digest = run('restore');
  for (const text of ['Retry failed uploads', 'Write the cap', 'Stop after 5 tries', 'localhost:9000', 'keep-alive'])
    expect(digest).toContain(text);
  expect(run('recall', 'Error: read ECONNRESET', '--scope', 'env=ci')).toContain('[resolved, scope_matched]');

  run('block', 'The bucket is down');
  expect(run('restore')).toContain('The bucket is down');
  run('save', '--unblock', 'bucket');
  run('pause');
  run('reopen');
  run('save', '--done', 'Cap the retries');
  run('complete');
  isClean();

  const { to } = JSON.parse(run('archive', '--json'));
  expect(box.exists('.task-state/main')).toBe(false);
  expect(box.read(`${to}/task_state.md`)).toMatch(/## Status\ncompleted\n[\s\S]*- \[x\] Cap the retries/);
}

/** The goal changes, a step is dropped and a rule is reversed. */
function showsOnlyTheNewPlan(command: string) {
  for (const format of ['mrs', 'amnesia']) {
    const box = sandbox();
    const run = (...args: string[]) => execaSync(command, args, box.options({ reject: true })).stdout;
    const steps = 'Parse rows;Export to CSV;Draw the board';
    run('init', '--format', format, '--goal', 'Ship the kiosk', '--requirements', steps, '--rule', 'Use Postgres');
    run('save', '--done', 'parse', '--next', 'Write the CSV header');
    run('save', '--goal', 'Ship a web page', '--drop', 'csv', '--supersede', 'postgres', '--rule', 'Use SQLite');
    const digest = run('restore');
    expect(digest).toMatch(/Goal: Ship a web page.*\nNext action: Draw the board[\s\S]*\[pinned\].*Use SQLite/);
    expect(digest).not.toMatch(/kiosk|CSV|Postgres/);
    expect(JSON.parse(run('recall', 'Postgres', '--json')).matches).toEqual([]);
    expect(run('verify')).toContain('no findings');
  }
}

// One test, since packing takes longer than all the rest and a sandbox lasts for one test only.
test('the packed CLI takes a task from init to archive, and shows only the new plan after a change of plan', () => {
  const command = installPacked(sandbox({ git: false }));
  goesFromInitToArchive(command);
  showsOnlyTheNewPlan(command);
});
