import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { byHand, started } from './commands-in-process.ts';
import { append, edit, FERRY, filesIn, MAIN, taskIn, texts } from './support.ts';

test('a problem keeps its id from the first attempt to the fix, and leaves its neighbours alone', () => {
  const box = byHand();
  const file = `${FERRY}/problems.md`;
  const before = box.read(file);
  expect(box.json('problem', 'add', 'The board flickers')).toMatchObject({ id: 'P002', path: file });
  box.ok('problem', 'add', 'The fan is loud');
  box.ok('problem', 'attempt', 'p2', 'A new cable');
  box.ok('problem', 'attempt', 'P002', 'Lower brightness');
  expect(texts(taskIn(box).details().problems.facts)).toContain(
    'P002 (open): The board flickers. Tried: A new cable; Lower brightness',
  );
  expect(box.run('problem', 'resolve', 'P002', '--resolution', 'Vsync').exitCode).toBe(2);
  box.ok('problem', 'resolve', 'P002', '--resolution', 'Vsync', '--verification', 'An hour of video');
  box.ok('problem', 'resolve', 'P002', '--resolution', 'Double buffering', '--verification', 'An hour of video');
  expect(box.read(file).startsWith(before)).toBe(true);
  expect(box.read(file)).toMatch(
    /### Attempts\n- [\d-]+: A new cable\n- [\d-]+: Lower brightness\n.*"Vsync"\n\n## P003/,
  );
  expect(taskIn(box).fixes.read()[1].read()).toMatchObject({ id: 'P002', text: 'Double buffering' });
  expect(box.json('verify').findings.filter((finding) => finding.file === 'problems.md')).toEqual([]);
});

test('what was tried adds up, and a replaced field moves to the attempts without its credential', () => {
  const box = started();
  const file = `${MAIN}/problems.md`;
  box.ok('problem', 'add', 'Build hangs', '--tried', 'No cache', '--cause', 'A stale lock', '--source', 'the log');
  edit(box, file, 'the log', 'mysql://u:FAKEPW@db.invalid/x');
  box.ok('problem', 'attempt', 'P1', 'Reboot', '--tried', 'Node 20');
  for (const _ of [1, 2])
    box.ok('problem', 'update', 'P1', '--tried', 'More RAM', '--cause', 'A race', '--source', 'CI');
  expect(box.read(file)).toContain('**Tried:** No cache; Node 20; Reboot; More RAM\n');
  expect(box.read(file).match(/replaced .*/g)).toEqual([
    'replaced the cause "A stale lock"',
    'replaced the source "mysql://u:[redacted]@db.invalid/x"',
  ]);
});

test('a verification does not outlive its fix', () => {
  const box = started();
  const file = `${MAIN}/problems.md`;
  const fix = ['--resolution', 'No keep-alive', '--verification', '20 runs', '--recheck-when', 'Node changes'];
  box.ok('problem', 'add', 'read ECONNRESET', '--status', 'resolved', ...fix);
  for (const action of ['resolve', 'update'])
    expect(() => box.ok('problem', action, 'P1', '--resolution', 'New proxy')).toThrow('needs');
  box.ok('problem', 'resolve', 'P1', '--resolution', 'No keep-alive');
  box.ok('problem', 'update', 'P1', '--status', 'open');
  expect(() => box.ok('problem', 'resolve', 'P1')).toThrow('needs');
  box.ok('problem', 'update', 'P1', '--resolution', 'New proxy');
  for (const field of ['Verification', 'Last verified', 'Recheck when'])
    expect(box.read(file)).toContain(`**${field}:** —`);
  expect(box.read(file)).toMatch(/Attempts\n.*"20 runs"\n.*"No keep-alive"\n.*"Node changes"\n$/);
});

test('a new pointer is not verified, and the old values stay in the file alone', async () => {
  const box = started();
  const shown = () => texts(taskIn(box).details().resources.facts);
  box.ok('resource', 'add', 'https://old.invalid', '--name', 'Docs --> v1', '--verified', 'May');
  box.ok('resource', 'update', 'R1', '--pointer', 'https://old.invalid');
  expect(shown()).toEqual(['R1 Docs --> v1: https://old.invalid (verified: May)']);
  box.ok('resource', 'update', 'R1', '--pointer', 'docs/api.md', '--name', 'Manual');
  box.ok('resource', 'update', 'R1', '--note', 'Read it first');
  box.ok('resource', 'add', 'make docs', '--name', 'Builder');
  expect(shown()).toEqual(['R1 Manual: docs/api.md', 'R2 Builder: make docs', 'R1: Read it first']);
  expect(box.read(`${MAIN}/utils.md`)).toMatch(/R1 \| local-path[\s\S]*Docs.*old\.invalid.*May/);
  expect([box.recall('old.invalid'), box.json('resource', 'scan').drafts, box.task().check()]).toEqual([[], [], []]);
});

test('a recurrence is sent to the existing id, and a wrong id changes nothing', () => {
  const box = byHand();
  const before = filesIn(box);
  expect(
    box.run('problem', 'add', 'Again', '--signature', 'connect ETIMEDOUT', '--scope', 'env=kiosk').stderr,
  ).toContain('attempt P001');
  expect(box.run('problem', 'attempt', 'P009', 'x').stderr).toContain('no problem P009');
  expect(box.run('resource', 'update', 'R9', '--env', 'x').stderr).toContain('no resource R9');
  expect(box.run('resource', 'add', 'https://feed.example.invalid/v2', '--name', 'x').stderr).toContain('update R1');
  expect(box.run('resource', 'add', 'x', '--name', 'x', '--type', 'thing').exitCode).toBe(2);
  expect(filesIn(box)).toEqual(before);
});

test('a problem with few fields gains those that it needs', () => {
  const box = started();
  append(box, `${MAIN}/problems.md`, '\n## P007: Terse\n- Status: open\n');
  box.ok('problem', 'attempt', 'P007', 'Waiting');
  expect(box.read(`${MAIN}/problems.md`)).toMatch(
    /- Status: open\n- \*\*Tried:\*\* Waiting\n\n### Attempts\n- .*Waiting\n$/,
  );
});

test('a resource is added to the table, and an update changes only the cells named', () => {
  const box = byHand();
  const file = `${FERRY}/utils.md`;
  expect(box.ok('resource', 'add', 'http://localhost:8080', '--name', 'Preview', '--access', 'cat a | less')).toContain(
    file,
  );
  const added = box.read(file);
  expect(added).toContain(
    '|\n| R3 | local-process | Preview | http://localhost:8080 | — | cat a \\| less | internal | — |\n\n## Notes',
  );
  box.ok('resource', 'update', 'r1', '--sensitivity', 'restricted');
  expect(box.read(file)).toBe(added.replace('| public |', '| restricted |'));
  expect(texts(taskIn(box).details().resources.facts)).toEqual([
    'R3 Preview: http://localhost:8080 (access: cat a | less)',
    '(2 restricted items withheld)',
  ]);
});

test('scan drafts restricted rows without credentials, and writes only when asked', () => {
  const box = byHand();
  append(
    box,
    `${FERRY}/findings.md`,
    '- See [tides](https://tides.example.invalid/a), https://feed.example.invalid/v2.\n- 数据库：mysql://u:FAKEPW@db.invalid/x，日志在 /var/log/kiosk\n<!-- https://comment.invalid -->\n',
  );
  const before = filesIn(box);
  expect(box.json('resource', 'scan').drafts).toMatchObject([
    { id: 'R3', type: 'web-page', pointer: 'https://tides.example.invalid/a', file: 'findings.md', line: 5 },
    { id: 'R4', type: 'database', pointer: 'mysql://u:[redacted]@db.invalid/x', line: 6 },
    { id: 'R5', type: 'local-path', pointer: '/var/log/kiosk' },
  ]);
  expect(filesIn(box)).toEqual(before);
  expect(box.ok('resource', 'scan', '--write')).toContain('findings.md:6 still holds a credential');
  expect(box.read(`${FERRY}/utils.md`)).not.toContain('FAKEPW');
  expect(JSON.stringify(taskIn(box).details().resources)).not.toContain('tides');
  expect(box.json('resource', 'scan').drafts).toEqual([]);
});

test('a task in another format is refused with the file to edit', () => {
  const box = started();
  fs.removeSync(box.path('.task-state'));
  box.write('task_plan.md', '# Task Plan\n\n## Goal\nPaint the pier\n\n### Phase 1: Sand\n- [ ] Sand it\n');
  for (const args of [['save'], ['problem', 'add', 'x'], ['resource', 'scan'], ['archive']])
    expect(box.run(...args)).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('task_plan.md by hand') });
});
