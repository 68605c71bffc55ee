import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { installPacked } from '../support/packed.ts';
import { sandbox } from '../support/sandbox.ts';

test('a task goes from init to archive through the packed CLI', () => {
  const box = sandbox();
  const command = installPacked(box);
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
});
