// The projects that the speed benchmark runs in.
import { randomUUID } from 'node:crypto';
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';

export const MEGABYTE = 1024 * 1024;
const EXAMPLE_TASK = new URL('../../fixtures/example-task/.task-state/main', import.meta.url);
const SUBJECTS = [
  'The ledger client',
  'The retry queue',
  'The receipt mailer',
  '退款服务的对账任务',
  'The token cache',
  'The webhook',
];
const CLAIMS = [
  'drops the last page when the cursor expires',
  'must stay idempotent across restarts',
  '在高峰期会重复写入同一条记录',
  'rounds half a cent down',
  'needs the order id in every log line',
];
const sentence = (n) => `${SUBJECTS[n % SUBJECTS.length]} ${CLAIMS[n % CLAIMS.length]} (case ${n}).`;

const ENTRIES = {
  'decisions.md': (n) =>
    `\n## 2027-01-02: Choice ${n}\n- **Decision:** ${sentence(n)}\n- **Reason:** ${sentence(n + 1)} ${sentence(n + 2)}\n`,
  'findings.md': (n) =>
    `\n## 2027-01-02: Finding ${n}\n- ${sentence(n + 3)} ${sentence(n + 4)}\n- ${sentence(n + 5)}\n`,
  'progress.md': (n) =>
    `\n## 2027-01-02 10:00: Step ${n}\n- ${sentence(n + 6)}\n- ${sentence(n + 7)} ${sentence(n + 8)}\n`,
};

function addNotes(cwd, bytes) {
  for (const [file, entry] of Object.entries(ENTRIES)) {
    const entries = Array.from({ length: Math.ceil(bytes / 3 / Buffer.byteLength(entry(1000))) }, (_, n) => entry(n));
    appendFileSync(join(cwd, '.task-state/main', file), entries.join(''));
  }
}

export const sourceFile = (cwd, n) => join(cwd, `src/part-${Math.floor(n / 50)}/file-${n}.js`);

function repository(box, name, { files, notes }) {
  const cwd = box.repository(name, notes && 'example-task');
  const anHourAgo = new Date(Date.now() - 3_600_000);
  for (let n = 0; n < files; n++) {
    if (n % 50 === 0) mkdirSync(dirname(sourceFile(cwd, n)), { recursive: true });
    writeFileSync(sourceFile(cwd, n), `export const value = ${n % 100};\n`);
    // git reads again any file that is no older than its index, which would slow every `git status`.
    utimesSync(sourceFile(cwd, n), anHourAgo, anHourAgo);
  }
  if (notes) addNotes(cwd, notes);
  box.git(cwd, 'add', '-A');
  box.git(cwd, 'commit', '-qm', 'start');
  return cwd;
}

/** Copies of a real record, as sessions that ended long ago. */
function addOldSessions(box, cwd, amount) {
  const id = `${basename(cwd)}-old`;
  const event = { harness: 'claude', cwd, session: id };
  box.run(box.hook({ ...event, event: 'SessionStart', source: 'startup' }));
  box.run(box.hook({ ...event, event: 'SessionEnd', reason: 'other' }));
  const sessions = join(box.home, '.local/state/carryover/sessions');
  const paths = readdirSync(sessions, { recursive: true }).map((name) => join(sessions, name));
  const record = paths.find((path) => path.endsWith(`${id}.json`));
  const list = paths.find((path) => path.includes(basename(cwd)) && path.endsWith('recent'));
  const text = readFileSync(record, 'utf8');
  const ids = Array.from({ length: amount }, (_, n) => `${id}-${n}`);
  for (const copy of ids) writeFileSync(record.replace(id, copy), text.replaceAll(id, copy));
  // The end of a session may be marked beside its record. Without that mark, the copies would pass for open sessions.
  const ended = join(sessions, '../gates', `${id}.ended`);
  if (existsSync(ended)) for (const copy of ids) writeFileSync(ended.replace(id, copy), '');
  appendFileSync(list, `${ids.slice(-500).join('\n')}\n`);
}

const SHAPES = {
  'no task': { files: 1000 },
  usual: { files: 1000, changed: 3, notes: 8000, sessions: 10 },
  'long notes': { files: 1000, changed: 3, notes: 10 * MEGABYTE, sessions: 10 },
  large: { files: 100_000, changed: 5000, notes: 10 * MEGABYTE, tasks: 100, sessions: 5000 },
};

/** A new project of one of the shapes. Its task is saved, and `changed` files are newer than the save. */
export function makeProject(box, shapeName, differences) {
  const { notes, tasks = 1, changed = 0, sessions } = { ...SHAPES[shapeName], ...differences };
  const cwd = repository(box, `project_${randomUUID().slice(0, 8)}`, SHAPES[shapeName]);
  if (!notes) return cwd;
  for (let n = 1; n < tasks; n++) cpSync(EXAMPLE_TASK, join(cwd, `.task-state/task-${n}`), { recursive: true });
  for (const args of [
    ['use', 'main'],
    ['save', '--progress', 'The ledger client is in'],
  ])
    box.run({ argv: ['carryover', ...args], cwd });
  addOldSessions(box, cwd, sessions);
  for (let n = 0; n < changed; n++) appendFileSync(sourceFile(cwd, n), '// changed\n');
  return cwd;
}
