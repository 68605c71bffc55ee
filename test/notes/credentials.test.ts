import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { started } from './in-process.ts';
import { append, MAIN, started as startedInGit } from './support.ts';

const SECRET = 'Zq8vK2mXp9Lw4Rt7';
const PEM = ['-----BEGIN', 'PRIVATE KEY-----'].join(' ');

const BELOW_A_LABEL = {
  'a sub-bullet': `- Password:\n  - ${SECRET}`,
  'a later sub-bullet': `- Passwords:\n  - dev: none\n  - prod: ${SECRET} (rotated)`,
  'a fence': `API token:\n\`\`\`\n${SECRET}\n\`\`\``,
  'the next line': `Password:\n${SECRET}`,
  'a paragraph': `**Password**\n\n${SECRET}`,
  'a column': `| user | password   |\n|--|--|\n| guest | none |\n| admin | \`${SECRET}\` |`,
  'a row': `| name | value |\n|--|--|\n| password | ${SECRET} |`,
};

const credentialPlaces = (box, ...args) =>
  JSON.parse(box.run('verify', '--json', ...args).stdout)
    .findings.filter(({ message }) => message.includes('credential'))
    .map(({ file, line }) => `${file}:${line}`);

test('a secret below its label is reported, and shown and copied nowhere', () => {
  const box = startedInGit();
  const entries = Object.entries(BELOW_A_LABEL).map(
    ([name, text]) => `\n## 2026-01-02: staging login, ${name}\n${text}\n`,
  );
  append(box, `${MAIN}/findings.md`, entries.join(''));
  box.write(`${MAIN}/decisions.md`, `# Decisions\n\n${Object.values(BELOW_A_LABEL).join('\n\n')}\n`);
  box.ok('save');
  const { path } = JSON.parse(box.ok('handoff', '--repo', '--json'));
  const shown = [
    box.ok('restore', '--budget', '9000'),
    box.ok('recall', 'staging login admin', '--limit', '20'),
    box.read(`${MAIN}/snapshot.md`),
    box.read(path.slice(box.project.length + 1)),
  ];
  for (const output of shown) {
    expect(output).toContain('staging login');
    expect(output).not.toContain(SECRET);
  }
  for (const name of Object.keys(BELOW_A_LABEL)) expect(shown[1]).toContain(name);
  const planted = ['decisions.md', 'findings.md'].flatMap((file) =>
    box
      .read(`${MAIN}/${file}`)
      .split('\n')
      .flatMap((line, at) => (line.includes(SECRET) ? `${file}:${at + 1}` : [])),
  );
  expect(planted).toHaveLength(14);
  expect(credentialPlaces(box, '--slot', 'main')).toEqual(planted);
});

test('verify scans every text file of the task and follows no link, while the digest keeps to the notes', () => {
  const box = started();
  const text = `First line\npassword=${SECRET}\n`;
  for (const file of ['snapshots/old.md', 'logs/deep/run.txt', 'request.json']) box.write(`${MAIN}/${file}`, text);
  box.write(`${MAIN}/image.png`, `\0${text}`);
  box.write('config/.env', text);
  fs.symlinkSync(box.path('config'), box.path(`${MAIN}/linked`));
  fs.symlinkSync(box.path('config/.env'), box.path(`${MAIN}/snapshots/linked.md`));
  expect(credentialPlaces(box)).toEqual(['logs/deep/run.txt:2', 'request.json:2', 'snapshots/old.md:2']);
  expect(box.ok('restore')).not.toContain('credential');
});

test('a task in the older layout does not answer for the tasks in its folder', () => {
  const box = started();
  fs.copySync(box.path(`${MAIN}/task_state.md`), box.path('.task-state/task_state.md'));
  for (const folder of [MAIN, '.task-state/archive/old', '.task-state/snapshots'])
    box.write(`${folder}/findings.md`, `password=${SECRET}\n`);
  expect(credentialPlaces(box, '--slot', '.task-state')).toEqual(['snapshots/findings.md:1']);
});

test('ordinary text below a label stays, and verify accepts it', () => {
  const box = started();
  const text = `- Password:\n  - argon2id\n  - kept in the vault\n\n| token | use |\n|--|--|\n| gray-100 | borders |\n\nIt starts with ${PEM}`;
  append(box, `${MAIN}/findings.md`, `\n## 2026-01-02: styles\n${text}\n`);
  expect(box.ok('recall', 'styles')).toMatch(/argon2id.*kept in the vault.*gray-100.*PRIVATE KEY/);
  expect(box.ok('verify')).not.toContain('credential');
});

test('verify finds a private key under its header', () => {
  const box = started();
  box.write(`${MAIN}/findings.md`, `# Findings\n\n${PEM}\n${SECRET}\n`);
  expect(box.run('verify').stdout).toMatch(/findings\.md:3.*private key/);
});

test('notes follow a restricted row, whatever its id', () => {
  const box = started();
  const rows = [
    'R1 | a | restricted',
    'R2 | b | public',
    'db-prod | c | restricted',
    'db | d | public',
    '主库 | e | restricted',
  ];
  const notes =
    '- DB-prod: via HIDDEN\n- db: shown1\n- 主库的 HIDDEN\n\nR1:\nhost: HIDDEN\nport: HIDDEN\nR2: shown2\n\n**db-prod**\n- HIDDEN\n\n### db-prod\nHIDDEN';
  box.write(
    `${MAIN}/utils.md`,
    `# Resources\n\n| ID | Pointer | Sensitivity |\n|--|--|--|\n${rows.map((row) => `| ${row} |\n`).join('')}\n## Notes\n${notes}\n`,
  );
  const digest = box.ok('restore');
  expect(digest).toMatch(/shown1[\s\S]*shown2/);
  expect(digest + box.run('recall', 'via host port').stdout).not.toContain('HIDDEN');
});

test("files and a branch that are named for secrets are none, and nor are the checkpoint's hashes after them", () => {
  const box = startedInGit('--next', 'Send the mail');
  box.git('checkout', '-q', '-b', 'reset-password');
  const names = [
    'password.js',
    'src/secrets/store.ts',
    'auth/token',
    'api_key',
    'db_password',
    'src/login.test.tsx',
    'z.secret',
  ];
  for (const name of names) box.write(name, `the text of ${name}`);
  box.ok('save');
  box.ok('handoff', '--repo');
  expect(credentialPlaces(box)).toEqual([]);
  expect(box.ok('orient')).not.toMatch(/stale|redacted|changed since/i);
  expect(box.ok('restore')).not.toMatch(/credential|redacted|changed/);
});

test('a secret is refused as the reason of a decision that names it', () => {
  const box = started();
  expect(() => box.save('--decision', 'Staging password', '--reason', 'Blu3Falcon9')).toThrow('holds a credential');
  box.save('--decision', 'Hash the password', '--reason', 'security');
  expect(box.task().details().decisions.facts).toHaveLength(1);
});
