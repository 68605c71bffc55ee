import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { score } from '../bench/secrets/score.mjs';
import { loadParts } from '../bench/secrets/sets.mjs';
import { bareKeysIn } from '../lib/secrets/bare-keys.ts';
import { credentialKind, credentialLines, redact, safeClip, safeLine } from '../lib/secrets/redact.ts';

fc.configureGlobal({ seed: 20260304, numRuns: 500 });

const joined = (parts: string[], glue = '') =>
  fc.array(fc.constantFrom(...parts), { size: 'medium' }).map((list) => list.join(glue));

const SECRET = 'Zq8vK2mXp9Lw4Rt7';
const PEM = ['-----BEGIN', 'PRIVATE KEY-----'].join(' ');
// biome-ignore format: a list of prefixes
const PREFIXES = [['wh', 'sec_'], ['S', 'G.§abcdef.'], ['ya', '29.'], ['gs', 'k_'], ['dop', '_v1_'], ['hv', 's.'], ['GOC', 'SPX-'], ['xa', 'pp-1-']];
// biome-ignore format: a list of shapes
const FORMS = ['the db password is §, use it', 'my api key is §', '密码是 §', 'SECRET_KEY_BASE=§', 'ENCRYPTION_KEY=§', 'OPENAI_KEY=§', 'openai_key: §', 'APP_KEY=base64:§=', 'PASSWORD_PROD=§', 'API_KEY_2=§', 'Password (staging): §', 'AccountName=x;AccountKey=§==;', 'Uid=sa;Pwd=§;', '{\\"password\\":\\"§\\"}', "password => '§'", 'password := "§"', 'root:§@tcp(db:3306)/x', 'Cookie: theme=dark; session=§', "curl -b 'sid=§' x", 'Authorization: ApiKey §', 'aws_secret_access_key: /§§abcdefg', 'DB_PASSWORD=Zq8v,§', 'DB_PASSWORD=ab;§', 'mysql -u root -p§ db', 'docker login -u me -p §', 'sshpass -p § ssh x', 'redis-cli -h x -a §', 'curl -uadmin:§ x', '--client-secret §', '--access-token §', 'aws configure set aws_secret_access_key §', 'Unexpected token: §', `${PEM}\\n§`, `${PEM}\nProc-Type: 4,ENCRYPTED\n\n§`, ...PREFIXES.map((parts) => `${parts.join('')}§`)];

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

// biome-ignore format: a list of shapes
const UNLABELLED = ['sqlplus -S scott/§@orcl', 'jdbc:oracle:thin:scott/§@db:1521:x', 'smbclient //nas/x -U bob%§', 'lftp -u bob,§ host', 'http -a bob:§ :8080', 'rabbitmqctl add_user bob §', 'rabbitmqctl change_password bob §', 'net use Z: \\\\nas\\x /user:bob §', 'net user bob § /add', 'mosquitto_passwd -b users bob §', 'echo "db.internal:5432:shop:app:§" >> ~/.pgpass', 'oracle://scott:§@db/x', 'pasword: §', 'the passwrod is §', 'signtool sign /p § app.exe', 'getConnection(url, "postgres", "§")'];

test.each(UNLABELLED)('the password in %j is masked', (form) =>
  expect(redact(form.replace('§', 'Gr33nHawk!4'))).toBe(form.replace('§', '[redacted]')),
);

test.each([
  ['The PIN is §.', '482913'],
  ['SIM_PIN=§', '4829'],
  ['pin code: §', '4829'],
  ['password: §', 'BlueElephantDances'],
  ['MNEMONIC="§"', 'lunar cabin velvet orbit maple tiger ribbon harbor pencil onion wagon zebra'],
])('%j is masked with %j', (form, secret) =>
  expect(redact(form.replace('§', secret))).toBe(form.replace('§', '[redacted]')),
);

test.each([
  'temp password they emailed me was § and it says expired',
  'пароль от сервера §, логин root',
  'hasło do bazy to §',
  'I tried § but the password is refused',
  'Password reset.\nNew value: §',
  'createUser("admin", "§")',
  'connect system/§@XEPDB1',
])('in %j, a value with the shape of a password needs no known syntax', (form) => {
  for (const secret of ['Marmalade2026', 'Bl4ckbird', 'Hazelnut93!', 'dragonfly63'])
    expect(redact(form.replace('§', secret))).toBe(form.replace('§', '[redacted]'));
  for (const name of ['Windows2019', 'postgres16', 'Argon2Hasher', 'db-replica2'])
    expect(redact(form.replace('§', name))).toContain(name);
});

// biome-ignore format: a list of sentences
const NEAR_MISSES = ['cargo test -p parser64', 'getUser("johndoe42") is null', "createHash('ripemd160')", 'Log in as deploy using id_ed25519', 'pincode: 560001', 'mailto:alice1990@example.com', 'sqlplus scripts/migrate.sql', 'docker run -u node:node20 app', 'docker run -u 1000:1000 app', 'rsync -a web01:backup2024/x .', 'git checkout -b session=fix', 'rabbitmqctl add_user takes a name', 'sqlplus user/password@db', 'sqlplus / as sysdba', 'hostname:5432:database:username:password', 'pin 2024 as the year', 'LED pin: 13', 'password: SecureUserString', 'The mnemonic is never stored and the user must type all twelve words again when they log back into the app'];

test.each(NEAR_MISSES)('%j is left alone', (text) => expect(redact(text)).toBe(text));

describe('a long random word with no label', () => {
  const KEY = 'q7ZxK2mV9pLw4RbT8nYc3HdF6sJg1AeU';

  test.each([
    'testParseUtf8ToUtf16WithBomOnS3Bucket2',
    'V20240115123000_AddOAuth2ClientIdToUsersTable',
    'shouldReturn404WhenK8sPodIsNotInV1Beta1Api',
  ])('is not what the name %s is', (name) => expect(redact(`Fix ${name} next`)).toContain(name));

  test.each([
    `try with ${KEY}.`,
    `"lin_api_${KEY}"`,
    `${KEY}==`,
    `**${KEY}**`,
    `here:${KEY}`,
    `用这个${KEY}。`,
    `for the public API use ${KEY}`,
    `the old one failed\n${KEY}\nuse that`,
  ])('is masked in %j, though notes may hold it', (text) => {
    expect(redact(text)).not.toContain(KEY);
    expect(credentialKind(text)).toBeUndefined();
  });

  test.each([
    `https://docs.example.com/d/${KEY}/edit`,
    `the folder id is ${KEY}`,
    `"fileId": "${KEY}"`,
    `sha256-${KEY}`,
    `/tmp/${KEY}`,
    `${KEY}.png`,
    `toolu_${KEY.slice(8)}`,
    'AbstractOAuth2AuthorizationRequestResolverFactory',
    'src/components/Checkout2/PaymentFormV3/index',
  ])('is left in %j', (text) => expect(redact(text)).toBe(text));
});

test('a value ends before the next name', () =>
  expect(safeLine(`Pwd=x;Password=${SECRET};Database=shop`)).toBe('Pwd=x;Password=[redacted];Database=shop'));

// biome-ignore format: a list of fragments
const HOSTILE = ['pass Abc12 ', "('a', 'b', '1", 'a:bcdefgh1@', 'hash("', 'a,password\n!,1x\n', 'password,', 'echo a', 'log in as a', '://a:b@', 'connect(', 'token=$A,', 'token_', 'key', 'pw="', 'mysql ', 'cookie: a=b; ', `${PEM} `, `${PEM}\nMIIabcd is `, 'password is ', 'secret:/aB', '://a:', '- password:\n', '| key | key |\n|--|\n', 'pw) values (', 'keys=["a1B2c3D4e5",', 'user: a pass: ', 'secret set ', 'htpasswd -b -C 1 ', 'pw=abcd efgh '];

// A pattern that read on to the end from each of these labels would take minutes.
test.each(HOSTILE)('a long run of %j is read to the end', (fragment) =>
  expect(safeLine(`${fragment.repeat(200_000 / fragment.length)} . the end`)).toMatch(/the end$/),
);

describe('the measured sets', () => {
  const parts = loadParts();
  const sets = parts.tuning;

  test.each(Object.keys(parts))('in %s, 98 secrets of 100 are masked and 99 ordinary lines are left alone', (part) => {
    const { secrets, prose, packages } = score({ redact, safeLine, credentialKind }, parts[part]);
    expect(secrets.total).toBeGreaterThan(100);
    expect(prose.total + packages.total).toBeGreaterThan(1000);
    expect(secrets.wrong.length / secrets.total).toBeLessThanOrEqual(0.02);
    expect((prose.wrong.length + packages.wrong.length) / (prose.total + packages.total)).toBeLessThanOrEqual(0.01);
  });

  test('Windows line endings change nothing', () => {
    for (const { text } of [...sets.secrets, ...sets.prose].filter(({ text }) => text.includes('\n')))
      expect(safeLine(text.replaceAll('\n', '\r\n'))).toBe(safeLine(text));
  });

  test.each([
    ['a quotation', (text) => text.replace(/^/gm, '> ')],
    ['a diff', (text) => text.replace(/^/gm, '+')],
    ['a numbered listing', (text) => text.replace(/^/gm, '  12\t')],
    ['a string of JSON', (text) => JSON.stringify({ text })],
  ])('secrets are masked in %s as well', (_, wrap) => {
    const shown = sets.secrets.filter(({ text, secret }) => redact(wrap(text)).includes(secret));
    expect(shown.length / sets.secrets.length).toBeLessThanOrEqual(0.02);
  });

  // The CLI redacts its whole output, parts of which are safe lines already.
  test('what has been redacted stays as it is', () => {
    for (const { text } of sets.secrets) expect(redact(redact(text))).toBe(redact(text));
  });
});

test.each([
  ['password=$ecretsauce, then retry', 'password=[redacted], then retry'],
  ['password={x9Kq2Lm8vT}', 'password=[redacted]'],
  ['password=Xk9(mQ2vLp', 'password=[redacted]'],
  ['host: db\npassword: sunshine\nport: 5432', 'host: db password: [redacted] port: 5432'],
  ['host: db password: sunshine port: 5432', 'host: db password: [redacted] port: 5432'],
  [`api_key=SecretStr("${SECRET}")`, 'api_key=SecretStr("[redacted]")'],
  [
    `Fixed the password bug (${'9fceb02d'.repeat(5)}) with the token, it's ${SECRET}`,
    `Fixed the password bug (${'9fceb02d'.repeat(5)}) with the token, it's [redacted]`,
  ],
  [`GET /a?token=${SECRET}&page=2`, 'GET /a?token=[redacted]&page=2'],
  [`keys = ["${SECRET}", "${SECRET}"]`, 'keys = ["[redacted]", "[redacted]"]'],
  [`token="${SECRET.repeat(50)}" is long`, 'token="[redacted]" is long'],
  [
    "INSERT INTO users (name, password) VALUES ('amy', 'sunshine')",
    "INSERT INTO users (name, password) VALUES ('amy', '[redacted]')",
  ],
  [`1\t${PEM}\n2\tMIIEow${SECRET}\n3\t${SECRET}\nwhy does this fail?`, '1\t[redacted] why does this fail?'],
  [JSON.stringify(`put("key", "${SECRET}")\nnext`), JSON.stringify('put("key", "[redacted]")\nnext')],
  [`> keys:\n> - ${SECRET}\n> - ${SECRET}`, '> keys: > - [redacted] > - [redacted]'],
  [`pass\u200bword=\x1b[1m${SECRET}`, 'password=[redacted]'],
  ['user: bob pass: Qw3rty!99', 'user: bob pass: [redacted]'],
  ['Email: bob@example.invalid Pass: Qw3rty!99', 'Email: bob@example.invalid Pass: [redacted]'],
  ['username=bob pass: Qw3rty!99 port: 22', 'username=bob pass: [redacted] port: 22'],
  ['gh secret set NPM --body abcDEF123456xyz', 'gh secret set NPM --body [redacted]'],
  ['gh secret set NPM -R a/b -b"sunshine" && ls', 'gh secret set NPM -R a/b -b[redacted] && ls'],
  ['az keyvault secret set --name db --value=hunter22', 'az keyvault secret set --name db --value=[redacted]'],
  ['htpasswd -b f bob S3cr3tPw', 'htpasswd -b f bob [redacted]'],
  ['htpasswd -c -B -C 10 -b /etc/users bob2x S3cr3tPw', 'htpasswd -c -B -C 10 -b /etc/users bob2x [redacted]'],
  ['htpasswd -nbB bob S3cr3tPw > f', 'htpasswd -nbB bob [redacted] > f'],
  ['htpasswd -bnBC 10 "" S3cr3tPw | tr -d :', 'htpasswd -bnBC 10 "" [redacted] | tr -d :'],
  ['SMTP_PASS=abcd efgh ijkl mnop', 'SMTP_PASS=[redacted]'],
  ['SMTP_PASS=abcd efgh ijkl mnop\nSMTP_PORT=587', 'SMTP_PASS=[redacted] SMTP_PORT=587'],
  ['SMTP_PASS="abcd efgh ijkl mnop" npm test', 'SMTP_PASS="[redacted]" npm test'],
  ['GMAIL_APP_PASS=abcd efgh ijkl mnop', 'GMAIL_APP_PASS=[redacted]'],
  ['The app password is abcd efgh ijkl mnop, use it', 'The app password is [redacted], use it'],
  ['password: qzkt Hw3x mvpl 9Rtb aKe2 wxcv', 'password: [redacted]'],
  ['password: abcd efgh ijkl mnop', 'password: [redacted]'],
  ['DB_PASS=abcd make test', 'DB_PASS=[redacted] make test'],
])('only the secret goes from %j', (text, shown) => expect(safeLine(text)).toBe(shown));

test.each([
  'Call connect(user=user, password=password)',
  'Pass nextToken=cursor to page',
  'first_pass=done',
  'token refresh failed request_id=550e8400-e29b-41d4-a716-446655440000',
  'secret mounted; pod api-7d9f8c6b5d-x2k4q still crashes',
  'Use jsonwebtoken::Algorithm::RS256',
  'The token is base64url-encoded',
  'The format is postgres://user:password@localhost/db',
  'DB_PASSWORD=\nDB_HOST=db01',
  'Das Passwort ist abgelaufen',
  'first pass: done',
  'user: bob first pass: done',
  'Review: second pass: i18n2fix',
  'gh secret set NPM --body "$NPM_TOKEN"',
  'gh secret set with --body takes the value',
  'gh pr create --body abcDEF123456xyz',
  'htpasswd -b is not safe',
  'htpasswd -c f bob2x',
  'htpasswd -b f bob2x $PW',
  'The password is sent over http only',
  'The email password is sent over smtp only',
  'App login: uses http with json body',
  'The password is sent with http json body',
  'App password: xxxx xxxx xxxx xxxx',
])('%j comes back verbatim', (text) => expect(redact(text)).toBe(text));

test('a cut cannot show the start of a secret', () =>
  expect(safeClip(`the key is ${SECRET}`, 19)).toBe('the key is [redact…'));

test('credentials are found by line, whatever the line endings', () => {
  const lines = ['密码：', '', SECRET, 'nothing', `ftp://a:${SECRET}@b token=${SECRET}`];
  for (const ending of ['\n', '\r\n', '\r'])
    expect([...credentialLines(lines.join(ending))]).toEqual([
      [3, 'password or key'],
      [5, 'password in a URL'],
    ]);
});

test.each([
  ['password: letmein', 'letmein'],
  ['getConnection(url, "postgres", "Postgres123")', 'Postgres123'],
  ['the password is "tiger77" or "lion88"', 'lion'],
  ['I reset the password from Oracle123 to Oracle456', 'Oracle'],
  ['Staging password; Reason: hunter2', 'hunter'],
  ['the password is GreenGiraffe4', 'Giraffe'],
  ['DB_PASSWORD=Rain.In.Spain4', 'Rain'],
  ['DB_PASSWORD=amy.jones', 'amy'],
  ['my password is correct+horse+battery+staple', 'horse'],
  ['postgres://app:Zk3m@Q9,vLp2@db.invalid/x', 'vLp2'],
  ['Server=x;Password=hunter22 (see docs);Db=y', 'hunter'],
  ['POSTGRES_PASSWORD: keycloak', 'keycloak'],
  ['DB_PASSWORD=19991231', '1999'],
  ['password: amy@work.org7', 'amy'],
  ['the password is MySecretHorse7 and it works', 'Horse'],
  ['the password is purple-lamp-river-goat', 'lamp'],
  ['The password is hunter22 or maybe hunter33', 'hunter'],
  ['Server=db;Password=Two Words9;Database=shop', 'Words'],
  ['password,user\nhunter22,amy\n,bob\nsunshine,cy', 'sunshine'],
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

  // biome-ignore format: a list of fragments
  const noise = joined(['password', 'key', 'keys', 'token', 'auth', '密码', ' ', ' is ', ' as the ', '\n', '=', ': ', '"', "'", '`', '\\', '|', '|--|\n', '- ', '<', '>', '</', '(', ')', ', ', '**', '?', '&', '://', '@', '😀', 'a', 'hunter22', SECRET, PEM]);

  test('in any text, masks only take the place of what was there', () => {
    fc.assert(
      fc.property(noise, (text) => {
        const shown = redact(text);
        const kept = shown.split('[redacted]').map((part) => part.replace(/[^\w\n\u0080-\uffff]/g, '\\$&'));
        expect(text).toMatch(new RegExp(`^${kept.join('[^]+')}$`));
        expect(shown.isWellFormed()).toBe(true);
        expect(!!credentialKind(text) || bareKeysIn(text).length > 0).toBe(shown !== text);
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

test.each([
  'Expire password; Reason: ISO27001',
  'Expire the password; Reason: audit2026',
  'Add sign in with azure/msal-v3.1',
  'Set up the service account: ci/deploy-v2.1',
  'The password is one-time-use-only.',
  'Set DB_PASSWORD=settings.database',
  'password: form.field1',
  'The credentials are stale and node20 fails',
  'connect(host, port, "Europe/Berlin2")',
])('%j is ordinary text', (text) => expect(safeLine(text)).toBe(text));
