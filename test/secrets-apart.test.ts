// Secrets that do not stand right after their label, or that are made of words, and the ordinary text that is like them.

// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the samples are in other languages

import { expect, test } from 'vitest';
import { Document } from '../lib/files/document.ts';
import { allItems } from '../lib/markdown/items.ts';
import { credentialKind, redact, safeLine } from '../lib/secrets/redact.ts';

/** Each `«secret»` goes, and nothing else. */
const MASKED: string[] = [
  'Passwords:\n- staging: «Tr0ub4dor»\n- prod: «Xk9mQ2vLp»',
  'Here are the passwords:\nstaging «Tr0ub4dor»\nprod «Xk9mQ2vLp»\n\nbuild Xk9mQ2vLq',
  'Passwords for the demo:\n\n1. **db:** `«hunter2»`\n2. mail server - «Summer2024!» (expires soon)\n3. amy / «Bl4ckbird»',
  '## Passwords\n\n- staging:\n  - admin: «Tr0ub4dor»\n- prod:\n  - admin: «Xk9mQ2vLp»',
  'Passwords:\n```\nstaging\t«Tr0ub4dor»\n```\nbuild Xk9mQ2vLq',
  'Logins and passwords:\n| env | value |\n|--|--|\n| prod | «Xk9mQ2vLp» |',
  'secrets:\n  db: «Tr0ub4dor»\n  port: 5432\n\n  smtp: "«Xk9mQ2vLp»" # mail\nbuild: Xk9mQ2vLq',
  'password:\n  staging: «Tr0ub4dor»\n  prod: «Xk9mQ2vLp»',
  'credentials:\n  user: johnny84\n  prod: «Xk9mQ2vLp»',
  '[passwords]\nadmin = «Tr0ub4dor»\n\n; visitors\nguest=«Xk9mQ2vLp»\n[build]\nlast = Xk9mQ2vLq',
  'API_KEYS = {\n  "maps": "«a8f3k2m9x7q1w5e4»",\n  "weather": "«z9y8x7w6v5u4t3s2»",\n}',
  "const tokens: Record<string, string> = {\n  amy: '«a8f3k2m9x7q1w5e4»',\n};",
  "$passwords = array(\n  'amy' => '«Tr0ub4dor»',\n);",
  'PASSWORDS = [\n    ("amy", "«Tr0ub4dor»"),\n    ("bob", "«Xk9mQ2vLp»"),\n]',
  '{"secrets": {"db": "«Xk9mQ2vLp»", "smtp": "«Tr0ub4dor»"}, "build": "Xk9mQ2vLq"}',
  'var apiKeys = map[string]string{\n\t"maps": "«a8f3k2m9x7q1w5e4»",\n}',
  'The passwords are:\n- staging: «Xk9mQ2vLp»',
  '<passwords>\n  <admin>«Tr0ub4dor»</admin>\n</passwords>',
  '密码：\n测试：«Tr0ub4dor»\n生产：«Xk9mQ2vLp»',
  '> secrets:\n>   db: «Tr0ub4dor»',
  `secrets:\n${'  db: «Tr0ub4dor»\n'.repeat(40)}`,
  'kind: Secret\nmetadata:\n  name: db\nstringData:\n  admin: «Xk9mQ2vLp»',
  'stringData:\n  admin: «Xk9mQ2vLp»',
  'apiVersion: v1\ndata:\n  admin: «WGs5bVEydkxw»\nkind: Secret\n---\nkind: ConfigMap\ndata:\n  build: Xk9mQ2vLq',
  "INSERT INTO users (email, password) VALUES\n('a@b.c', '«Tr0ub4dor»'),\n('d@b.c', '«sunshine»');",
  "insert into users (\n  at,\n  password,\n  name\n) values (now(), '«sunshine»', 'O''Neil, (A)'), (now(), NULL, 'b'), -- next\n  (now(), '«letmein»', 'carol');",

  '{\n "Name": "/prod/db/password",\n "Type": "SecureString",\n "Value": "«Xk9mQ2vLp»"\n}',
  '[{"value":"eu-west","name":"REGION"},{"value":"«Xk9mQ2vLp»","name":"DB_PASSWORD"},{"value":"shop","name":"DB"}]',
  '- value: «sunshine»\n  name: DB_PASSWORD\n- value: postgres\n  name: DB_USER',
  '- key: API_KEY\n  scope: RUN_TIME\n  value: «a8f3k2m9x7q1w5e4»',
  '<add value="«Xk9mQ2vLp»" key="SmtpPassword" />',
  '<property>\n  <name>db.password</name>\n  <final>true</final>\n  <value>«sunshine»</value>\n</property>',
  'variable "db_password" {\n  type = string\n  nullable = false\n  default = "«sunshine»"\n}',
  'variable "db_password" {\n  description = "The name: see ${var.env}; keep it"\n  default = "«sunshine»"\n}',
  'aws ssm put-parameter --value «Xk9mQ2vLp» --type SecureString --name /prod/db/password',

  '账号admin，密码«Xk9mQ2vLp»',
  '数据库密码«hunter2»，别提交',
  '密码«123456»',
  '密码«hunter2»，«a8f3k2m9x7q1w5e4»',
  '密钥«a8f3k2m9x7q1w5e4»已过期',
  'パスワード«Xk9mQ2vLp»でログイン',

  '$pw = ConvertTo-SecureString "«Xk9mQ2vLp»" -AsPlainText -Force',
  "convertto-securestring -AsPlainText -Force -String '«sunshine»'",
  '$s = "«sunshine»" | ConvertTo-SecureString -AsPlainText',

  'POSTGRES_PASSWORD: «blue_river_stone»',
  'password: «john.smith1»',
  'password: «blue.river.stone»',
  'the password is «blue-river-stone»',
  'passphrase: «blue river stone lamp»',
  'My passphrase is «correct horse battery staple».',
  'password = «my_dog_rex»',
  'Passwords:\n- prod: «blue-river-stone»',
  'DB_PASSWORD=«blue river stone»',
  'Password: «blue river stone»',
  'the wifi password is «purple monkey dishwasher»',
  'Passwords:\n- admin: «sunshine»\n- bob: «dragonfly»\n- policy: strict\n- staging: pending',
  '[passwords]\nadmin = «sunshine»\nmin_length = 12\nhasher = native',
  'docker run -e PASSWORD=«sunshine» web seed',
  'PASSWORD="«blue river stone #4»"',
  "INSERT INTO u (at, password) VALUES (a(b(c(now(), ')'))), '«sunshine»'), (ARRAY[1, 2], '«letmein»')",
  'INSERT INTO u (name, password) VALUES ("O\'Neil, A", "«sunshine»"), ("b)", "«letmein»")',
  'DB passwords:\n- staging env: «winter2024»\n- bucket: «rabbit2024»',
  '数据库密码：\n测试环境: «admin123»',
  "INSERT INTO u (at, password) VALUES (1 /* 5\" disk */, '«sunshine»'), (2, '«letmein»')",
  "INSERT INTO u (name, password) VALUES ('O\\'Neil', '«sunshine»'), ('C:\\', '«letmein»')",
  'PGPASSWORD=«sunshine» psql shop',
  'auth:\n  user: bob\n  pass: «sunshine»',
];

test.each(MASKED)('only the secrets go from %j', (marked) => {
  const text = marked.replace(/[«»]/g, '');
  const shown = marked.replace(/«.*?»/g, '[redacted]');
  expect(redact(text)).toBe(shown);
  expect(redact(shown)).toBe(shown);
  expect(credentialKind(text)).toBeDefined();
});

test.each([
  'Passwords:\n- staging: Tr0ub4dor\n- prod: Xk9mQ2vLp',
  '## Passwords\n\n- staging: Tr0ub4dor\n\n- prod:\n  - db: Xk9mQ2vLp',
  '- Passwords:\n  - staging: Tr0ub4dor\n  - prod: Xk9mQ2vLp',
  '- secrets:\n    db: Tr0ub4dor\n    smtp: Xk9mQ2vLp',
  'Passwords:\nstaging: Tr0ub4dor\nprod: Xk9mQ2vLp',
  'Passwords:\nstaging Tr0ub4dor\nprod Xk9mQ2vLp',
  '[passwords]\ndb = Tr0ub4dor\nguest = Xk9mQ2vLp',
])('in notes, each item of %j is masked on its own, and the next section is not', (notes) => {
  for (const ending of ['\n', '\r\n']) {
    const text = `${notes}\n\n## Builds\n\n- last: Xk9mQ2vLq\n`.replaceAll('\n', ending);
    const sources = allItems(new Document('notes.md', Buffer.from(text))).map(({ source }) => source);
    expect(sources.join('\n')).not.toMatch(/Tr0ub4dor|Xk9mQ2vLp/);
    expect(sources.at(-1)).toBe('last: Xk9mQ2vLq');
  }
});

const ORDINARY: string[] = [
  'secrets:\n  db_password:\n    file: ./db_password.txt\n  tls:\n    external: true\n    name: wildcard2024',
  'services:\n  db:\n    secrets:\n      - source: wildcard2024\n        target: tls_v2\n    image: postgres16',
  'secrets:\n  npm: ${{ secrets.NPM_TOKEN }}\n  s3: ${{ secrets.S3_KEY2 }}',
  'secrets:\n  - name: DB\n    valueFrom: arn:aws:ssm:eu-west-1:123456789012:parameter:Xk9mQ2vLq',
  'secret:\n  secretName: app-7d9f8c6b5d\n  defaultMode: 420',
  'password:\nbuild: Xk9mQ2vLq',
  'Passwords:\n- hashing: argon2id\n- store: postgres16\n- owner: platform2\n- fixed in 9fceb02d9fceb02d9fce',
  '[passwords]\npolicy = strict\nmin_length = 12\nscheme = pbkdf2_sha256',
  '## Secrets\n\n- Rotate them after release2024\n- Move to Vault',
  '"node_modules/js-tokens": {\n  "version": "4.0.0",\n  "integrity": "sha1-a8f3k2M9x7q1W5e4z9y8="\n}',
  'const secrets = {\n  db: process.env.DB2_SECRET,\n  mail: base64Decode(raw),\n};',
  'keys:\n  - v1-deps-{{ checksum "package-lock.json" }}\n  - v1-deps-',
  'kind: Secret\nmetadata:\n  name: db\n  uid: 550e8400-e29b-41d4-a716-446655440000',
  'credentials:\n  model: gpt4oMini\n  bucket: assets2024',
  '密钥：\n  分支: feature2024',
  "INSERT INTO users (name, password) VALUES\n('Tr0ub4dor', $1),\n('sunshine', NULL);",

  '- name: DB_USER\n  value: postgres\n- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      key: password\n- name: DB\n  value: shop',
  'Name: REGION\nValue: europe\nName: DB_PASSWORD\nType: SecureString\nName: DB\nValue: shop',
  '[{"value":"shop"},{"name":"DB_PASSWORD"},{"value":"shop"}]',
  '<input name="password" type="password">\n<input type="submit" value="Continue">',
  "{ name: 'password', label: 'Password', value: draft }",
  'Parameter name: password\nWe never log it.\nDefault: nothing is set',

  '密码bcrypt加密，密码SHA256哈希，密码100000次迭代',
  '修改密码API返回500',
  'ConvertTo-SecureString $plain -AsPlainText -Force',
  'ConvertTo-SecureString "$env:DB_PASSWORD" -AsPlainText',
  'ConvertTo-SecureString needs a flag',

  'password: user.password',
  'password: req.body.value',
  'password: vault_db_admin',
  'password: hashed_user_input',
  'password = shop.owner.phrase',
  'Password: needs rotation soon',
  'password: minimum eight characters',
  'Password: sticky note under desk',
  'passphrase: team lead knows',
  'the password is missing special symbols',
  'Password: bcrypt cost 12',
  'DB_PASSWORD: Heroku settings tab',
  'Passwort: siehe internes Handbuch',
  'Passwords:\n- staging: bitwarden\n- Risk: medium',
  'password: faker.internet.word,',
  'passphrase: same as before',
  'The passphrase is stored somewhere safe.',
  'the password is auto-generated-daily',
  'user: bob\npass: done',
];

test.each(ORDINARY)('%j is neither altered nor refused', (text) => {
  expect(redact(text)).toBe(text);
  expect(credentialKind(text)).toBeUndefined();
});

const HOSTILE: string[] = [
  'passwords:\n',
  'passwords:\n\n\n',
  '- secrets:\n- a: Tr0ub4dor\n',
  'keys = {\n',
  'kind: Secret\ndata:\n a: b\n',
  'name: password\n',
  "('pw) values (', 'a'),",
  '密码',
  '"a" | ConvertTo-SecureString ',
  'passphrase: abc ',
];

test.each(HOSTILE)('a long run of %j is read to the end', (fragment) =>
  expect(safeLine(`${fragment.repeat(200_000 / fragment.length)} . the end`)).toMatch(/the end$/),
);
