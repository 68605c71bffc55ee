// Times a day's hooks, single hooks and the commands, in starts of an empty Node script. See docs/benchmarks.md.
import { existsSync } from 'node:fs';
import { cpus } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { scratch } from '../scripts/scratch.mjs';
import { ALL_HARNESSES } from '../test/support/payloads.mjs';
import { timeCommands } from './speed/commands.mjs';
import { timeDays } from './speed/day.mjs';
import { timeHooks } from './speed/hooks.mjs';
import { Meter, median } from './speed/meter.mjs';
import { makeProject } from './speed/projects.mjs';

const USAGE = `Usage: npm run bench -- [OPTION]...
  --only PATTERN    the rows whose label matches, such as "day with a", "^restore" or "carryover save"
  --harness NAME    one of ${ALL_HARNESSES.join(', ')}; may be repeated
  --small           leave out the large project
  --rounds N        how often each row is timed
  --fastest         take the fastest round and not the median, which is steadier on a busy machine
  --rival FILE      also play the day with another tool's hook settings, written for the one --harness
  --checkout FOLDER measure the carryover of another checkout`;

function refuse(problem) {
  console.error(`${problem}\n${USAGE}`);
  process.exit(2);
}

function readOptions() {
  const [text, flag] = [{ type: 'string' }, { type: 'boolean' }];
  const harness = { type: 'string', multiple: true, default: ALL_HARNESSES };
  const options = { only: text, harness, small: flag, rounds: text, fastest: flag, rival: text, checkout: text };
  try {
    const { values } = parseArgs({ options });
    return { ...values, only: new RegExp(values.only ?? '', 'i'), rounds: values.rounds && Number(values.rounds) };
  } catch (error) {
    refuse(error.message);
  }
}

const { only, harness: harnesses, small, rounds, fastest, rival, checkout } = readOptions();
if (!harnesses.every((name) => ALL_HARNESSES.includes(name))) refuse('There is no such harness.');
if (rounds !== undefined && !(Number.isInteger(rounds) && rounds > 0)) refuse('--rounds takes a whole number above 0.');
if (rival && !existsSync(rival)) refuse(`${rival} does not exist.`);
if (rival && harnesses.length > 1) refuse('--rival needs one --harness.');

const box = scratch({ harnesses: checkout ? harnesses : ALL_HARNESSES, checkout: checkout && resolve(checkout) });
const meter = new Meter(box, fastest ? (times) => Math.min(...times) : median);
const projects = {};
const bench = {
  box,
  meter,
  harnesses,
  rounds,
  rival,
  shapes: small ? ['usual'] : undefined,
  isWanted: (label) => only.test(label) && !(small && label.includes('large project')),
  projectOf(shape) {
    projects[shape] ??= makeProject(box, shape);
    return projects[shape];
  },
};

const emptyMs = meter.typical(Array.from({ length: 9 }, () => meter.emptyScriptMs()));
console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}.`);
console.log(`Times are in starts of an empty Node script, which takes ${emptyMs.toFixed(0)} ms.`);
timeDays(bench);
timeHooks(bench);
// These come last, since they change the projects.
timeCommands(bench);
