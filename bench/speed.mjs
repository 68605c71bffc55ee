// Times every installed hook and command, each beside an empty Node script run just before it.
// Usage: npm run bench -- [--project NAME]... [--only PATTERN] [--rounds N]
import { existsSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { scratch } from '../scripts/scratch.mjs';
import { groupsFor } from './speed/cases.mjs';
import { makeProject, SHAPES } from './speed/projects.mjs';

const options = { project: { type: 'string', multiple: true }, only: { type: 'string' }, rounds: { type: 'string' } };
const { project: projects = Object.keys(SHAPES), only = '', rounds = 15 } = parseArgs({ options }).values;

const box = scratch();
const empty = { argv: [process.execPath, join(box.base, 'empty.cjs')] };
writeFileSync(empty.argv[1], '');
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function meanTime(calls, { label, expect } = {}) {
  const start = performance.now();
  const outputs = calls.map((call) => box.run(call).stdout);
  const time = (performance.now() - start) / calls.length;
  // A hook that has gone silent by mistake would look fast.
  if (expect && !outputs.every((output) => expect.test(output)))
    throw new Error(`${label} printed: ${outputs.join('')}`);
  return time;
}

/** Peak resident memory of the largest process, where GNU time is installed. */
function megabytes([call]) {
  if (process.platform !== 'linux' || !existsSync('/usr/bin/time')) return '-';
  const { stderr } = box.run({ ...call, argv: ['/usr/bin/time', '-f', '%M', ...call.argv] });
  return Math.round(Number(stderr.trim().split('\n').at(-1)) / 1024);
}

function measure(cases) {
  const samples = cases.map(() => []);
  for (const item of cases) item.setUp?.();
  // Round 0 warms the caches and is dropped.
  for (let round = 0; round <= Number(rounds); round++) {
    for (const [index, item] of cases.entries()) {
      const calls = item.prepare();
      const baseline = meanTime([empty]);
      const time = meanTime(calls, item);
      if (round) samples[index].push({ time, ratio: time / baseline });
    }
  }
  for (const [index, item] of cases.entries()) {
    const [ratio, time] = ['ratio', 'time'].map((key) => median(samples[index].map((sample) => sample[key])));
    console.log(
      `| ${item.label.padEnd(32)} | ${ratio.toFixed(2).padStart(6)}x | ${time.toFixed(1).padStart(6)} | ${`${megabytes(item.prepare())}`.padStart(4)} |`,
    );
  }
}

console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}, medians of ${rounds} rounds`);
for (const label of projects) {
  const project = await makeProject(box, label);
  console.log(`\n| ${label.padEnd(32)} |   ratio |     ms |   MB |\n|---|--:|--:|--:|`);
  for (const group of groupsFor(
    box,
    project,
    !!SHAPES[label].notes,
    ['usual', 'long notes', 'large'].includes(label),
  )) {
    measure(group().filter((item) => new RegExp(only).test(item.label)));
  }
}
