import { expect, test } from 'vitest';
import { searchSources } from '../../lib/recall/search.ts';
import { archiveSources, textSource } from '../../lib/recall/sources.ts';
import { installed } from '../support/hooks.ts';
import { sandbox } from '../support/sandbox.ts';
import { byHand, started } from './commands-in-process.ts';
import { append, edit, FERRY, MAIN, taskIn } from './support.ts';

const recall = (box, ...args) => box.json('recall', ...args).matches;

test('a pasted error finds an old fix under thousands of newer notes', () => {
  const box = byHand();
  append(
    box,
    `${FERRY}/progress.md`,
    Array.from({ length: 3000 }, (_, at) => `\n## 2026-03-05: Step ${at}\n- Fixed an error in the node process\n`).join(
      '',
    ),
  );
  const error =
    'Error: connect ETIMEDOUT 2001:db8::1:443\n    at TCPConnectWrap.afterConnect [as oncomplete] (node:net:1555:16)';
  expect(recall(box, error)[0]).toMatchObject({
    file: 'problems.md',
    line: 3,
    status: 'resolved',
    text: expect.stringContaining('resolve IPv4 addresses first'),
  });
});

test.each([
  ['连接池耗尽怎么办', '数据库连接池在压测时耗尽，把上限调到五十'],
  ['ECONNRESET', '上传大文件时出现ECONNRESET错误'],
  ['トークンが期限切れになった', '認証トークンの期限切れは再ログインで直る'],
  ['锁', '迁移脚本会拿不到锁'],
  ['очередь', 'Очередь переполнена ночью'],
  ['C++', 'Port the parser to C++ first'],
  ['retrying uploads', 'We retry each upload twice'],
])('%s finds its note', (query, note) => {
  const box = started();
  const others = ['数据库备份每天凌晨运行', '页面在手机上显示不全', 'ビルドが遅くなった', 'The board is blue'];
  append(box, `${MAIN}/findings.md`, `\n${[note, ...others].map((text) => `- ${text}\n`).join('')}`);
  expect(recall(box, query).map(({ text }) => text)).toEqual([note]);
});

test('scope and status decide whether a record applies', () => {
  const box = byHand();
  const verdict = (...scope) =>
    recall(box, 'ETIMEDOUT', ...scope.flatMap((pair) => ['--scope', pair]))[0]?.applicability;
  expect([verdict(), verdict('env=Kiosk'), verdict('os=linux'), verdict('env=ci')]).toEqual([
    'check_scope',
    'scope_matched',
    'check_scope',
    undefined,
  ]);
  box.ok('problem', 'update', 'P001', '--status', 'stale');
  expect(verdict('env=kiosk')).toBe('recheck_required');
  box.ok('problem', 'update', 'P001', '--status', 'superseded');
  expect(verdict()).toBeUndefined();
  append(box, `${FERRY}/decisions.md`, '- Status: superseded\n');
  expect(recall(box, 'idle sockets')).toEqual([]);
});

test('comments and chance words are no match, and an empty query is misuse', () => {
  const box = byHand();
  expect(recall(box, 'zeppelins')).toEqual([]);
  expect(recall(box, 'cannot open font file: feed me a glyph')).toEqual([]);
  expect(box.run('recall', '?!').exitCode).toBe(2);
  expect(box.run('recall', 'feed', '--scope', 'kiosk').exitCode).toBe(2);
});

test('long entries share 4,000 characters, and each shows where it matched', () => {
  const box = started();
  append(
    box,
    `${MAIN}/findings.md`,
    Array.from({ length: 30 }, (_, at) => `\n- ${at} ${'😀 sea '.repeat(2000)}albatross ${'sky '.repeat(2000)}`).join(
      '',
    ),
  );
  for (const limit of [3, 20]) {
    const output = box.ok('recall', 'albatross', '--limit', `${limit}`);
    expect(output.length).toBeLessThan(4000);
    expect(output).not.toContain('\ufffd');
    expect(output.match(/albatross/g)).toHaveLength(limit);
  }
});

test('restricted records, their notes and credentials reach neither recall nor the digest', () => {
  const box = byHand();
  edit(
    box,
    `${FERRY}/utils.md`,
    '\n\n## Notes',
    '\n| R3 | repo | Walrus | hidden-a | | | | |\n| R4 | repo | Walrus | https://u:hidden-b@x.invalid | | | public | |$&',
  );
  append(
    box,
    `${FERRY}/utils.md`,
    '  - walrus hidden-c\n- Walrus at hidden-d (restricted)\n\n### R2 tables\n- walrus hidden-e\n',
  );
  append(
    box,
    `${FERRY}/problems.md`,
    '\n## P002: Walrus hidden-f\n- Status: resolved\n- Signature: walrus\n- Resolution: hidden-g\n- Sensitivity: confidential\n',
  );
  append(
    box,
    `${FERRY}/findings.md`,
    `- Walrus hidden-h ${'long '.repeat(60)}(sensitivity: restricted)\n- Walrus login is redis://u:hidden-i@x.invalid\n\n## Private (sensitivity: restricted)\n- walrus hidden-j\n`,
  );
  const task = taskIn(box);
  const { resources, problems } = task.details();
  const found = box.ok('recall', 'walrus manifests', '--limit', '20');
  const shown = [
    found,
    box.ok('restore'),
    JSON.stringify([resources, problems, task.fixes.read().map((fix) => fix.read())]),
  ];
  expect(shown.join('\n')).not.toMatch(/hidden-|manifests/i);
  expect(found).toContain('Walrus login is redis://u:[redacted]@');
  expect(recall(box, 'timetable')[0].text).toContain('https://feed.example.invalid/v2');
});

const matchesIn = (sources, query: string) =>
  searchSources(sources, query, new Map(), 5).map(({ source, file, line, text }) => [source, file, line, text]);

test('archived tasks are searched newest first, after the live one, and keep their secrets', () => {
  const box = sandbox({ git: false });
  const archive = (name: string, findings: string) => {
    box.write(`.task-state/archive/${name}/task_state.md`, '## Goal\nOld\n');
    box.write(`.task-state/archive/${name}/findings.md`, findings);
  };
  archive('zebra_20260301_0900', '- Walrus one\n- Walrus hidden (sensitivity: restricted)\n');
  archive('main_20260302_0900-10', '- Walrus three\n');
  archive('main_20260302_0900-9', '- Walrus two\n');
  box.write('.amnesia-archive/20260101_0900/old-HISTORY.md', '# History\n\n## 2026-01-01\n### Log\n- Walrus zero\n');
  const { sources, omitted } = archiveSources(box.project);
  expect(omitted).toBe(0);
  expect(matchesIn([...sources, textSource('live', ['Walrus four'])], 'walrus')).toEqual([
    ['live', '', 1, 'Walrus four'],
    ['.task-state/archive/main_20260302_0900-10', 'findings.md', 1, 'Walrus three'],
    ['.task-state/archive/main_20260302_0900-9', 'findings.md', 1, 'Walrus two'],
    ['.task-state/archive/zebra_20260301_0900', 'findings.md', 1, 'Walrus one'],
    ['.amnesia-archive/20260101_0900', 'old-HISTORY.md', 5, expect.stringContaining('Walrus zero')],
  ]);
});

test('one of a list of texts is found whatever the others hold', () => {
  const said = textSource('said', ['<!-- a note', 'Größe:\nkeep the walrus', '-->', 'password=hunter22 for narwhal']);
  expect(matchesIn([said], 'walrus')).toEqual([['said', '', 2, 'Größe: keep the walrus']]);
  expect(matchesIn([said], 'narwhal')[0][3]).not.toContain('hunter22');
});

test('with several tasks and none chosen, it searches them all and what the user said', () => {
  const box = installed({ fixture: '' });
  const session = box.session();
  session.start();
  session.did({ request: 'The ledger must stay in cents' });
  for (const slot of ['refunds', 'receipts'])
    box.ok('init', '--slot', slot, '--goal', `Ship ${slot}`, '--finding', `The ledger lacks ${slot}`);
  const found = box.ok('recall', 'ledger');
  expect(found).toContain('From the notes of all 2 tasks and what the user said here.');
  expect(found).toMatch(/^\.task-state\/refunds\/findings\.md:\d+ \[(?!archived).*\n.*lacks refunds/m);
  expect(found).toContain('lacks receipts');
  expect(found).toContain('must stay in cents');
  expect(box.ok('recall', 'ledger', '--slot', 'refunds')).not.toContain('receipts');
});
