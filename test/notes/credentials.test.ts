import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { credentialKind, redact, safeLine } from '../../lib/secrets/redact.ts';
import { append, MAIN, started } from './support.ts';

fc.configureGlobal({ seed: 20260304, numRuns: 500 });

const joined = (parts: string[], glue = '') =>
  fc.array(fc.constantFrom(...parts), { size: 'medium' }).map((list) => list.join(glue));

const SECRET = 'Zq8vK2mXp9Lw4Rt7';
const PEM = ['-----BEGIN', 'PRIVATE KEY-----'].join(' ');
// biome-ignore format: a list of prefixes
const PREFIXES = [['wh', 'sec_'], ['S', 'G.§abcdef.'], ['ya', '29.'], ['gs', 'k_'], ['dop', '_v1_'], ['hv', 's.'], ['GOC', 'SPX-'], ['xa', 'pp-1-']];
// biome-ignore format: a list of shapes
const FORMS = ['the db password is §, use it', 'my api key is §', '密码是 §', 'SECRET_KEY_BASE=§', 'ENCRYPTION_KEY=§', 'OPENAI_KEY=§', 'openai_key: §', 'APP_KEY=base64:§=', 'PASSWORD_PROD=§', 'API_KEY_2=§', 'Password (staging): §', 'AccountName=x;AccountKey=§==;', 'Uid=sa;Pwd=§;', '{\\"password\\":\\"§\\"}', "password => '§'", 'password := "§"', 'root:§@tcp(db:3306)/x', 'Cookie: theme=dark; session=§', 'Authorization: ApiKey §', 'aws_secret_access_key: /§§abcdefg', 'DB_PASSWORD=Zq8v,§', 'DB_PASSWORD=ab;§', 'mysql -u root -p§ db', 'docker login -u me -p §', 'sshpass -p § ssh x', 'redis-cli -h x -a §', 'curl -uadmin:§ x', '--client-secret §', '--access-token §', 'aws configure set aws_secret_access_key §', 'Unexpected token: §', `${PEM}\\n§`, `${PEM}\nProc-Type: 4,ENCRYPTED\n\n§`, ...PREFIXES.map((parts) => `${parts.join('')}§`)];

test.each(FORMS)('%j is masked', (form) => {
  const text = form.replaceAll('§', SECRET);
  expect(safeLine(text)).not.toContain('K2mXp9');
});

test.each([
  'password: hunter2',
  'the password is hunter2',
  'password=FAKEPW',
  '?token=abc123',
  'Bearer FAKETOKEN123',
  'secret_token=abcdef',
  'sort_key=id token=abcdef',
])('the short secret in %j is caught', (text) => expect(safeLine(text)).toMatch(/\[redacted\]$/));

// biome-ignore format: a list of sentences
const ORDINARY = ['Hash the password: argon2id with 64MB', "SyntaxError: Unexpected token: 'export'", 'Set pad_token=eos_token', 'Authorization: Bearer header is missing', 'Switch to Bearer OAuth2 tokens', 'git checkout sk-fix-login-redirect-bug', 'API key: OpenAI', 'api_key=settings.OPENAI_KEY', 'GET /search?key=name', `${PEM} is expected by the parser; then do X`, 'The token is base64-encoded', 'PASSWORD_FILE=/run/secrets/db', 'PRIMARY_KEY=order2024id', 'token_count=120000', 'test_token_refresh: FAILED', 'mysql -u root -p shop', 'sshpass -p is unsafe', 'Cookie: theme=dark', 'items.map(token => token.id)'];

test.each(ORDINARY)('%j is ordinary text', (text) => expect(credentialKind(text)).toBeUndefined());

test('a value ends before the next name', () =>
  expect(safeLine(`Pwd=x;Password=${SECRET};Database=shop`)).toBe('Pwd=x;Password=[redacted];Database=shop'));

test.each(['token=$A,', 'token_', 'mysql ', 'a:', 'cookie: a=b; ', `${PEM} `, 'password is ', '--a-', 'secret:/aB'])(
  'a megabyte of %j is read to the end',
  (fragment) => {
    const text = `${fragment.repeat(1_000_000 / fragment.length)} . the end`;
    expect(safeLine(text)).toMatch(/the end$/);
  },
);

test.each([
  ['a sub-bullet', `- Password:\n  - ${SECRET}`],
  ['a later sub-bullet', `- Passwords:\n  - dev: none\n  - prod: ${SECRET} (rotated)`],
  ['a fence', `API token:\n\`\`\`\n${SECRET}\n\`\`\``],
  ['the next line', `Password:\n${SECRET}`],
  ['a paragraph', `**Password**\n\n${SECRET}`],
  ['a column', `| user | password   |\n|--|--|\n| guest | none |\n| admin | \`${SECRET}\` |`],
  ['a row', `| name | value |\n|--|--|\n| password | ${SECRET} |`],
])('a secret in %s is reported, and shown and copied nowhere', (_, text) => {
  const box = started();
  append(box, `${MAIN}/findings.md`, `\n## 2026-01-02: staging login\n${text}\n`);
  box.write(`${MAIN}/decisions.md`, `# Decisions\n\n${text}\n`);
  box.ok('save');
  const { path } = JSON.parse(box.ok('handoff', '--repo', '--json'));
  const shown = [
    box.ok('restore'),
    box.ok('recall', 'staging login admin'),
    box.read(`${MAIN}/snapshot.md`),
    box.read(path.slice(box.project.length + 1)),
  ];
  for (const output of shown) {
    expect(output).toContain('staging login');
    expect(output).not.toContain(SECRET);
  }
  const { stdout } = box.run('verify', '--slot', 'main');
  expect(stdout).toMatch(/findings\.md:\d+.*holds a credential/);
  expect(stdout).toMatch(/decisions\.md:\d+.*holds a credential/);
  expect(box.read(`${MAIN}/findings.md`)).toContain(SECRET);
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

test.each([
  ['password: letmein', 'letmein'],
  ['The password: letmein! works on staging', 'letmein'],
  ['Password: 2024-Summer', 'Summer'],
  ['machine db.invalid login app password Zq8vK2m41x', 'Zq8v'],
  ['{"auth":"dXNlcjpaOHZLMm00MXg="}', 'dXNl'],
  ['user: app pass: Zq8vK2m41x', 'Zq8v'],
])('a password that a person chose is masked in %j', (text, secret) => {
  expect(safeLine(text)).not.toContain(secret);
});

test.each(['password: required', 'Password: DB_PASSWORD', 'password: ask the operator', 'tests that pass: everything'])(
  '%j is no credential',
  (text) => {
    expect(safeLine(text)).toBe(text);
  },
);

describe('redaction', () => {
  const secret = fc.stringMatching(/^[A-Za-z0-9]{24,40}$/).map((text) => `Zq7${text}`);
  // biome-ignore format: a list of shapes
  const shape = fc.constantFrom('postgres://user:§@db.invalid/x', 'redis://:§@cache.invalid', 'https://§@git.invalid/r', 'https://x.invalid/?a=1&access_token=§', 'https://x.invalid/?key=§', 'Authorization: Basic §', 'Bearer §', 'ghp_§', 'sk-ant-§', 'sk_live_§', 'xoxb-§', 'DB_PASSWORD=§', 'DB_PASS=§', '"api_key": "§"', '**Token:** §', '密码：§', 'パスワード: §', '--password §', 'curl -u me:§', 'https://hooks.slack.com/services/§', '-----BEGIN RSA PRIVATE KEY-----\n§\n-----END RSA PRIVATE KEY-----');
  // biome-ignore format: a list of words
  const prose = joined(['the', 'token', 'token:', 'expired', 'password', 'reset', 'bearer', 'of', 'key', 'secret', 'is', 'passed', 'task-state-billing-and-invoices', 'risk-assessment-for-the-rollout', 'https://example.invalid:8080/a@b', 'git@example.invalid:a/b.git', '$API_TOKEN', '密码', '重置'], ' ');

  test('a planted credential vanishes, and is refused', () => {
    fc.assert(
      fc.property(prose, shape, secret, prose, (before, form, value, after) => {
        const text = `${before} ${form.replace('§', value)} ${after}`;
        expect(redact(text)).not.toContain(value);
        expect(credentialKind(text)).toBeDefined();
      }),
    );
  });

  test('revisions, folder names and prose survive', () => {
    fc.assert(
      fc.property(prose, fc.stringMatching(/^[0-9a-f]{40}$/), (words, revision) => {
        const text = `${words} at ${revision}`;
        expect(redact(text)).toBe(text);
      }),
    );
  });

  test.each([
    'Set max_token=4096 in the request',
    'The token: expired after an hour',
    'password=$DB_PASSWORD',
    'Use Bearer authentication',
    'token: getAccessToken()',
    'The secret: src/config/v2.ts holds its name',
    'first_pass=true',
  ])('%s is no credential', (text) => expect(credentialKind(text)).toBeUndefined());
});
