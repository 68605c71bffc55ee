// Plays a short session against the installed hooks, in a scratch home: work, drift reminder, clear, restore.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { modelText, transcriptText } from '../test/support/payloads.mjs';
import { scratch } from './scratch.mjs';

const { base, run, git, repository, hook } = scratch();
const cwd = repository('shop', 'example-task');
git(cwd, 'add', '-A');
git(cwd, 'commit', '-qm', 'Start partial refunds');

const transcriptOf = (session) => join(base, `${session}.jsonl`);
const fire = (session, event, fields) =>
  run(hook({ harness: 'claude', cwd, session, transcript: transcriptOf(session), event, ...fields })).stdout;
const show = (title, text) => console.log(`\n${title}\n\n${text.trim().replace(/^/gm, '    ')}`);

console.log('The hooks are installed in a scratch home. This script plays Claude Code.');
show('1. A session starts. The model gets:', modelText(fire('first', 'SessionStart', { source: 'startup' })));

const request = 'Add the check, and refuse refunds after 90 days.';
const file = join(cwd, 'src/refund.js');
appendFileSync(file, '\nexport const isAllowed = (order, cents) => cents <= order.left;\n');
const steps = [
  { request },
  { edit: file },
  { command: 'npm test', failed: true, output: 'expected a refusal on day 91' },
  { reply: 'The amount check is in. The 90-day rule is not.' },
];
appendFileSync(transcriptOf('first'), transcriptText('claude', steps));
show(
  `2. You ask: "${request}" The agent works and saves nothing. You see:`,
  JSON.parse(fire('first', 'Stop')).systemMessage,
);
show('3. With your next prompt, the model gets:', modelText(fire('first', 'UserPromptSubmit', { prompt: 'Go on.' })));

fire('first', 'SessionEnd', { reason: 'clear' });
show('4. You type /clear. The new session gets:', modelText(fire('second', 'SessionStart', { source: 'clear' })));
