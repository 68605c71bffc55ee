// How much of what the user said comes back, on a folder of Claude Code and Codex transcripts. It prints only counts.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { scratch } from '../scripts/scratch.mjs';
import { sessionIn } from './recap/messages.mjs';
import { restoredFrom } from './recap/replay.mjs';
import { rowsOf, transcriptsIn } from './recap/rows.mjs';
import { BUDGET, baselineOf, countable, foundIn } from './recap/score.mjs';
import { printRow, printTitles } from './table.mjs';

const FEWEST_MESSAGES = 3;
const COLUMNS = ['With a task', 'Without', `The last ${BUDGET} characters of prompts`];

function refuse(problem) {
  console.error(`${problem}\nUsage: npm run bench:recap -- FOLDER...    such as ~/.claude/projects ~/.codex/sessions`);
  process.exit(2);
}

// npm runs a script from the package's folder, and says where the user was.
const folders = process.argv.slice(2).map((folder) => resolve(process.env.INIT_CWD ?? '', folder));
if (!folders.length) refuse('No folder was given.');
for (const folder of folders)
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) refuse(`${folder} is not a folder.`);
const paths = folders.flatMap(transcriptsIn);
if (!paths.length) refuse('There is no .jsonl or .jsonl.gz file there.');

const box = scratch({ harnesses: ['claude', 'codex'] });
/** For each session, what each column found. */
const results = [];
let [unreadable, longest] = [0, 0];
for (const path of paths) {
  const session = await sessionIn(rowsOf(path)).catch(() => undefined);
  if (!session) unreadable++;
  const messages = countable(session?.messages ?? []);
  if (messages.length < FEWEST_MESSAGES) continue;
  const restored = [await restoredFrom(box, path, session, true), await restoredFrom(box, path, session, false)];
  longest = Math.max(longest, ...restored.map(({ length }) => length));
  const texts = [...restored.map(({ text }) => text), baselineOf(session.messages)];
  results.push({ harness: session.harness, columns: texts.map((text) => foundIn(text, messages)) });
}

const tooShort = paths.length - results.length - unreadable;
console.log(
  `Transcripts: ${results.length} scored, ${tooShort} with under ${FEWEST_MESSAGES} messages from a user, ${unreadable} unreadable.`,
);
if (!results.length) process.exit(1);
console.log(`The longest digest has ${longest} characters.`);

const mean = (values) => values.reduce((sum, value) => sum + Number(value), 0) / values.length;
const starts = (found) => found.map(({ hasStart }) => hasStart);
/** `valuesOf` gives a session's values, and the row has the mean of them all. */
function printShares(label, valuesOf, sessions = results) {
  const values = COLUMNS.map((_, column) => sessions.flatMap(({ columns }) => valuesOf(columns[column])));
  printRow([label, values[0].length, ...values.map((some) => `${(100 * mean(some)).toFixed(1)}%`)]);
}

printTitles(['Sessions', 'Count', ...COLUMNS]);
printShares('The newest message', (found) => found.at(-1).hasStart);
printShares('The first message', (found) => found[0].hasStart);
printShares('All messages', (found) => mean(starts(found)));
printShares('All messages, uncut', (found) => mean(found.map(({ isWhole }) => isWhole)));
for (const name of new Set(results.map(({ harness }) => harness)))
  printShares(
    `All messages, ${name}`,
    (found) => mean(starts(found)),
    results.filter(({ harness }) => harness === name),
  );

printTitles(['Messages', 'Count', ...COLUMNS]);
for (const name of new Set(results.flatMap(({ columns }) => columns[0].map(({ kind }) => kind))))
  printShares(name, (found) => starts(found.filter(({ kind }) => kind === name)));
