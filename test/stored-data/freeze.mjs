// Lets a built release write notes, handoffs, session records and an install, and stores them as a fixture.
// Usage: node test/stored-data/freeze.mjs CHECKOUT_OF_THE_RELEASE FIXTURE_FOLDER
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { execaSync } from 'execa';
import fs from 'fs-extra';
import {
  FROZEN_AT,
  filesBelow,
  GIT_ENV,
  MAKE_REPOSITORY,
  ORIGINAL_SETTINGS,
  PROJECTS,
  placeholders,
} from './placeholders.mjs';

const [release, fixture] = process.argv.slice(2).map((path) => resolve(path));
const { hookCall } = await import(join(release, 'test/support/payloads.mjs'));
const base = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'carryover-freeze-')));
const home = join(base, 'home');
const began = Date.now();
const clock = join(base, 'tmp/clock.cjs');
fs.outputFileSync(clock, `const { now } = Date; Date.now = () => now() - ${began - FROZEN_AT};`);
const env = {
  ...GIT_ENV,
  HOME: home,
  TMPDIR: join(base, 'tmp'),
  TZ: 'UTC',
  PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
  NODE_OPTIONS: `--require ${clock}`,
};

function shell(project, script, more = {}, input = '') {
  const carryover = `carryover() { node ${release}/dist/carryover.cjs "$@"; }`;
  const options = { cwd: join(base, project), env: { ...env, ...more }, extendEnv: false, input };
  execaSync('sh', ['-ec', `${carryover}\n${script}`], options);
}

function fire(session, event, fields) {
  const [cwd, transcript] = [join(base, 'shop'), join(home, `${session}.jsonl`)];
  const call = hookCall({ home, harness: 'claude', event, cwd, session, transcript, pid: 4_999_999, ...fields });
  shell('shop', call.command, call.env, call.input);
}

for (const [file, text] of Object.entries(ORIGINAL_SETTINGS)) fs.outputFileSync(join(home, file), text);
for (const project of PROJECTS) {
  fs.ensureDirSync(join(base, project));
  shell(project, MAKE_REPOSITORY);
}
shell(
  'shop',
  `carryover install --claude --codex --grok --statusline
  carryover init --slot receipts --goal "Send receipts by mail"
  carryover problem add "No module named jinja2"
  carryover problem resolve P001 --resolution "Activate the virtual environment" --verification "The mails render"
  carryover handoff --non-goal "No PDF attachments"
  carryover archive
  echo 'export {};' >refund.js
  carryover init --goal "Refund part of an order" --requirements "Add the column;Write the endpoint"
  carryover resource add https://pay.example.invalid/docs --name "Payment docs" --sensitivity public
  carryover resource add https://vault.example.invalid/ledger --name "Ledger" --sensitivity restricted
  carryover problem add "Refunds time out" --signature "gateway ETIMEDOUT" --scope env=ci
  carryover problem resolve P001 --resolution "Resolve IPv4 first" --verification "20 green runs"
  carryover save --decision "Money is whole cents" --reason "Floats drift" --pin
  carryover save --done column --finding "The gateway rounds down" --blocker "No sandbox account" --next "Validate the amount"
  carryover handoff --non-goal "No schema changes"
  carryover init --slot search --goal "Rebuild the search index" --next "Pick a tokenizer"`,
);
fire('chooser', 'SessionStart', { source: 'startup' });
shell('shop', 'carryover use search', { CLAUDE_CODE_SESSION_ID: 'chooser' });
fire('chooser', 'UserPromptSubmit', { prompt: 'go on' });
const todos = [{ content: 'Compare the stemmers', status: 'in_progress' }];
fire('chooser', 'PostToolUse', { tool_name: 'TodoWrite', tool_input: { todos } });
fire('chooser', 'SessionEnd', { reason: 'other' });
shell('shop', 'carryover use main');
shell(
  'journal',
  `carryover init --format amnesia --goal "Import the old diary"
  carryover save --finding "The diary is in Latin-1"
  carryover init --format amnesia --force --goal "Print the yearbook" --requirements "Pick a font;Order paper"
  carryover save --done font --decision "Print on A5" --next "Ask for a quote"`,
);
shell(
  'billing',
  'carryover handoff --format ledger --stream invoices --goal "Round the invoices" --next "Fix the totals" --decision "Round half up"',
);
shell('door', 'carryover handoff --repo --goal "Fix the door" --next "Oil the hinge" --protect "The lock"');

const files = filesBelow(base).filter((path) => !/^tmp\/|\/cache\//.test(path));
const read = (path) => fs.readFileSync(join(base, path), 'utf8');
const frozen = (text) =>
  placeholders(base)
    .reduce((result, [placeholder, value]) => result.replaceAll(value, placeholder), text)
    .replace(/(?<="pidNamespace":")\w+/g, '1')
    // The launcher drops NODE_OPTIONS, so the hooks saw the real clock.
    .replace(/\b\d{13}\b/g, (time) => (time < began ? time : time - began + FROZEN_AT));
fs.emptyDirSync(fixture);
for (const path of files)
  fs.outputFileSync(
    join(fixture, frozen(path)),
    path.endsWith('.cjs') ? '// A bundle of the release.\n' : frozen(read(path)),
  );
fs.removeSync(base);
