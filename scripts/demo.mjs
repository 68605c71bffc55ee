// Plays a short session against the installed hooks, in a scratch home: first with no task, and then with notes.
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { modelText, transcriptText } from '../test/support/payloads.mjs';
import { scratch } from './scratch.mjs';

const { base, run, git, repository, hook } = scratch({ harnesses: ['claude'] });
const cwd = repository('shop');
git(cwd, 'commit', '-qm', 'Start the shop', '--allow-empty');

const transcriptOf = (session) => join(base, `${session}.jsonl`);
const fire = (session, event, fields) =>
  run(hook({ harness: 'claude', cwd, session, transcript: transcriptOf(session), event, ...fields })).stdout;
const play = (session, steps) => appendFileSync(transcriptOf(session), transcriptText('claude', steps));
const show = (title, text) => console.log(`\n${title}\n\n${text.trim().replace(/^/gm, '    ')}`);
const forUser = (output) => JSON.parse(output).systemMessage;

console.log('The hooks are installed in a scratch home. This script plays Claude Code.');
const file = join(cwd, 'src/refund.js');
fire('first', 'SessionStart', { source: 'startup' });
mkdirSync(join(cwd, 'src'));
writeFileSync(file, 'export const isAllowed = (order, cents) => cents <= order.left;\n');
play('first', [
  { request: 'Let support staff refund part of an order.' },
  { request: 'Money is integer cents, never floats.' },
  { request: 'And refuse refunds after 90 days.' },
  { edit: file },
  { command: 'npm test', failed: true, output: 'expected a refusal on day 91' },
  { reply: 'The amount check is in. The 90-day rule is not.' },
]);
const cleared = fire('second', 'SessionStart', { source: 'clear' });
show(
  '1. You give three instructions, the agent works, and you type /clear. Nothing was set up. You see:',
  forUser(cleared),
);
show('2. You type "continue". The model gets:', modelText(fire('second', 'UserPromptSubmit', { prompt: 'continue' })));

const init = [
  'init',
  '--goal',
  'Partial refunds',
  '--requirements',
  'Refuse late refunds;Send a receipt',
  '--rule',
  'Integer cents',
];
run({ argv: ['carryover', ...init], cwd, env: { CLAUDE_CODE_SESSION_ID: 'second' } });
appendFileSync(file, 'export const isLate = (days) => days > 90;\n');
play('second', [{ request: 'Count the days in UTC.' }, { edit: file }, { reply: 'The days are counted in UTC.' }]);
show(
  '3. For longer work the agent keeps notes (carryover init). When they fall behind the code, you see:',
  forUser(fire('second', 'Stop')),
);
show(
  '4. After the next /clear, the model gets the notes and your words unasked:',
  modelText(fire('third', 'SessionStart', { source: 'clear' })),
);
