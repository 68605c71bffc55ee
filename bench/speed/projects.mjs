// The projects that the speed benchmark runs in.
import { appendFileSync, cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { HARNESSES, transcriptText } from '../../test/support/payloads.mjs';

const MEGABYTE = 1024 * 1024;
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

async function repository(box, name, { files, notes }) {
  const cwd = box.repository(name, notes && 'example-task');
  for (let n = 0; n < files; n++) {
    if (n % 50 === 0) mkdirSync(dirname(sourceFile(cwd, n)), { recursive: true });
    writeFileSync(sourceFile(cwd, n), `export const value = ${n % 100};\n`);
  }
  if (notes) addNotes(cwd, notes);
  // git reads again any file that is no older than its index, as no real checkout makes it do.
  await sleep(1100);
  box.git(cwd, 'add', '-A');
  box.git(cwd, 'commit', '-qm', 'start');
  return cwd;
}

/** A request, then turns of tool calls up to `bytes`, all after the last save. */
function writeTranscripts(box, name, cwd, bytes) {
  const calls = Array.from({ length: 10 }, (_, n) =>
    n % 5 ? { command: `grep -r case-${n} src`, output: sentence(n).repeat(60) } : { edit: sourceFile(cwd, n) },
  );
  return Object.fromEntries(
    HARNESSES.map((harness) => {
      const path = join(box.base, `${name}-${harness}.jsonl`);
      // Where Grok states its window.
      writeFileSync(join(box.base, 'signals.json'), '{"contextWindowTokens":200000}');
      const turn = transcriptText(harness, [...calls, { reply: sentence(1), tokens: 30_000 }]);
      writeFileSync(path, transcriptText(harness, [{ request: 'Cap refunds at ninety days.' }]));
      for (let size = 0; size < bytes; size += Buffer.byteLength(turn)) appendFileSync(path, turn);
      return [harness, path];
    }),
  );
}

/** Copies of a real record, as sessions that ended long ago. */
function addOldSessions(box, cwd, amount) {
  box.run(box.hook({ harness: 'claude', event: 'SessionEnd', cwd, session: 'old' }));
  const sessions = join(box.home, '.local/state/carryover/sessions');
  const folder = join(
    sessions,
    readdirSync(sessions).find((name) => name.startsWith(`${cwd.split('/').at(-1)}-`)),
  );
  const record = JSON.parse(readFileSync(join(folder, 'old.json'), 'utf8'));
  const ids = Array.from({ length: amount }, (_, n) => `old-${n}`);
  for (const id of ids)
    writeFileSync(join(folder, `${id}.json`), JSON.stringify({ ...record, id, pid: undefined, succeeded: true }));
  appendFileSync(join(folder, 'recent'), `${ids.slice(-100).join('\n')}\n`);
}

export const SHAPES = {
  'no state': { files: 1000 },
  'just saved': { files: 1000, changed: 3, notes: 8000, transcript: 100_000, sessions: 10, isSaved: true },
  usual: { files: 1000, changed: 3, notes: 8000, transcript: 100_000, sessions: 10 },
  'long notes': { files: 1000, changed: 3, notes: 10 * MEGABYTE, transcript: 100_000, sessions: 10 },
  'long transcript': { files: 1000, changed: 3, notes: 8000, transcript: 200 * MEGABYTE, sessions: 10 },
  large: {
    files: 100_000,
    changed: 5000,
    notes: 10 * MEGABYTE,
    tasks: 100,
    transcript: 200 * MEGABYTE,
    sessions: 5000,
  },
};

export async function makeProject(box, label) {
  const shape = SHAPES[label];
  const name = label.replace(' ', '_');
  const cwd = await repository(box, name, shape);
  if (!shape.notes) return { cwd, name, transcripts: {} };
  for (let n = 1; n < (shape.tasks ?? 1); n++) {
    cpSync(
      new URL('../../fixtures/example-task/.task-state/main', import.meta.url),
      join(cwd, `.task-state/task-${n}`),
      { recursive: true },
    );
  }
  for (const args of [['use', 'main'], ['save']]) box.run({ argv: ['carryover', ...args], cwd });
  for (let n = 0; n < shape.changed; n++) appendFileSync(sourceFile(cwd, n), '// changed\n');
  addOldSessions(box, cwd, shape.sessions);
  const transcripts = writeTranscripts(box, name, cwd, shape.transcript);
  if (shape.isSaved) box.run({ argv: ['carryover', 'save'], cwd });
  return { cwd, name, transcripts, isSaved: shape.isSaved };
}
