import { join } from 'node:path';
import { execaSync } from 'execa';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { hookCall, modelText } from '../support/payloads.mjs';
import { repository } from '../support/repository.ts';
import { REPOSITORY } from '../support/sandbox.ts';
import {
  FROZEN_AT,
  filesBelow,
  GIT_ENV,
  MAKE_REPOSITORY,
  ORIGINAL_SETTINGS,
  PROJECTS,
  placeholders,
} from './placeholders.mjs';

const FIXTURE = join(REPOSITORY, 'fixtures/release-0.1.0');

/** What version 0.1.0 wrote (see freeze.mjs), as if it had written it here a minute ago. */
function thawed(projectName: string) {
  const box = repository({ git: false, projectName, env: { ...GIT_ENV, TZ: 'UTC' } });
  const later = Date.now() - 60_000 - FROZEN_AT;
  const filled = (text: string) =>
    placeholders(box.base).reduce((result, [placeholder, value]) => result.replaceAll(placeholder, value), text);
  const isWanted = (path: string) => !PROJECTS.some((other) => other !== projectName && path.startsWith(`${other}/`));
  for (const path of filesBelow(FIXTURE).filter(isWanted)) {
    const text = filled(fs.readFileSync(join(FIXTURE, path), 'utf8'))
      .replace(/(?<=":)\d{13}\b/g, (time) => `${Number(time) + later}`)
      .replace(/(?<=^written: ')[^']+/m, (time) => new Date(Date.parse(time) + later).toISOString());
    const target = join(box.base, filled(path));
    fs.outputFileSync(target, text, { mode: text.startsWith('#!') ? 0o755 : 0o600 });
    fs.utimesSync(target, new Date(FROZEN_AT + later), new Date(FROZEN_AT + later));
  }
  fs.ensureSymlinkSync(join(box.home, '.local/share/carryover/carryover'), join(box.home, '.local/bin/carryover'));
  execaSync('sh', ['-c', MAKE_REPOSITORY], box.options({ reject: true }));
  return box;
}

function expectAll(output: string, ...texts: string[]) {
  for (const text of texts) expect(output).toContain(text);
}

test('native notes, their checkpoint, a temporary handoff and the choice made in a terminal', async () => {
  const box = thawed('shop');
  const digest = (await box.call('restore')).text;
  expectAll(digest, 'Refund part of an order', 'Validate the amount', 'Write the endpoint', 'Money is whole cents');
  expectAll(digest, 'The gateway rounds down', 'No sandbox account', 'pay.example.invalid', 'Resolve IPv4 first');
  expect(digest).toMatch(/handoff.* matches/i);
  expect(digest).not.toMatch(/vault|refund\.js/);
  expect((await box.call('verify')).json.findings.filter(({ severity }) => severity === 'error')).toEqual([]);
  expect(box.ok('recall', 'gateway ETIMEDOUT', '--scope', 'env=ci')).toContain('scope_matched');
  box.write('refund.js', 'changed\n');
  expect((await box.call('restore')).text).toContain('refund.js');

  await box.call('save', '--next', 'Ship it');
  const snapshot = box.read('.task-state/main/snapshot.md');
  expectAll(snapshot, 'Ship it', 'No sandbox account');
  expect(snapshot).not.toContain('Validate the amount');
  expect(box.git('status', '--porcelain', '-uall')).toContain('.task-state/main/task_state.md');
});

test('an archived task, with its fix and its handoff', async () => {
  const box = thawed('shop');
  expect((await box.call('recall', 'No module named jinja2')).text).toContain('Activate the virtual environment');
  await box.call('reopen', 'receipts');
  const digest = (await box.call('restore', '--slot', 'receipts')).text;
  expect(digest).toContain('Send receipts by mail');
  expect(digest).toMatch(/handoff/i);
});

test("a session's choice of task and its task list, through the hook commands that were installed", () => {
  const box = thawed('shop');
  const [cwd, session] = [box.project, 'chooser'];
  const call = hookCall({ home: box.home, harness: 'claude', event: 'SessionStart', cwd, session, source: 'compact' });
  box.ok('install');
  const { stdout } = execaSync('sh', ['-c', call.command], box.options({ input: call.input, env: call.env }));
  expectAll(modelText(stdout), 'Rebuild the search index', 'Pick a tokenizer', 'Compare the stemmers');
  expect(box.ok('tasks')).toContain('Compare the stemmers');
  box.ok('save', '--next', 'Try trigrams', { env: { CLAUDE_CODE_SESSION_ID: session } });
  expect(box.read('.task-state/search/task_state.md')).toContain('Try trigrams');
});

test.each([
  ['an amnesia task', 'journal', ['Print the yearbook', 'Ask for a quote', 'Order paper', 'Print on A5']],
  ['a ledger', 'billing', ['Round the invoices', 'Fix the totals', 'Round half up']],
  ['a handoff kept in the repository', 'door', ['Fix the door', 'Oil the hinge', 'The lock', 'matches']],
])('%s', async (_, project, texts) => expectAll((await thawed(project).call('restore')).text, ...texts));

test('an archived amnesia task', async () => {
  expect((await thawed('journal').call('recall', 'diary Latin-1')).text).toContain('The diary is in Latin-1');
});

test.each([
  ['at once', []],
  ['after an upgrade', ['install']],
])('uninstalling %s gives back the original settings', (_, before) => {
  const box = thawed('shop');
  for (const command of [...before, 'uninstall']) box.ok(command);
  const left = filesBelow(box.home).filter((path) => !path.includes('/handoffs/'));
  expect(Object.fromEntries(left.map((path) => [path, box.read(join(box.home, path))]))).toEqual(ORIGINAL_SETTINGS);
  expect(filesBelow(box.home).filter((path) => path.includes('/handoffs/'))).toHaveLength(1);
});
