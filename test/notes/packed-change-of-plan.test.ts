import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { installPacked } from '../support/packed.ts';
import { sandbox } from '../support/sandbox.ts';

test('after the goal changes, a step is dropped and a rule is reversed, the packed CLI shows only the new plan', () => {
  const command = installPacked(sandbox({ git: false }));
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
});
