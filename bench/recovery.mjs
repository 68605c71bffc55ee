// How many of the facts that a cold agent needs reach it. The method is in docs/digest.md.
// With words as arguments, such as `ledger huge`, prints the digests and misses of those tasks of the tuning set.
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execaNode } from 'execa';
import fs from 'fs-extra';
import { digestsOf } from './recovery/digests.mjs';
import { heldOutSet } from './recovery/held-out-set.mjs';
import { report } from './recovery/report.mjs';
import { BUDGETS, rowsOf } from './recovery/score.mjs';
import { tasksOf } from './recovery/tasks.mjs';
import { tuningSet } from './recovery/tuning-set.mjs';

function printDigests(dist, words) {
  const tasks = tasksOf(tuningSet).filter(({ name }) => words.every((word) => name.split(' ').includes(word)));
  if (!tasks.length) {
    console.error(`No task is named "${words.join(' ')}". Give a format, size or language, as in: ledger huge Chinese`);
    process.exitCode = 2;
  }
  for (const restored of digestsOf(dist, tasks, BUDGETS)) {
    console.log(`\n## ${restored.task.name} at ${restored.budget}\n${restored.digest}`);
    for (const { kind, texts, digest } of rowsOf([restored]))
      if (!digest) console.log(`MISSING ${kind}: ${texts.join(' ')}`);
  }
}

const words = process.argv.slice(2);
const dist = fs.mkdtempSync(join(tmpdir(), 'recovery-dist-'));
try {
  await execaNode(fileURLToPath(new URL('../scripts/bundle.mjs', import.meta.url)), [dist]);
  if (words.length) printDigests(dist, words);
  else
    for (const set of [tuningSet, heldOutSet])
      console.log(report(set.name, rowsOf(digestsOf(dist, tasksOf(set), BUDGETS))));
} finally {
  fs.removeSync(dist);
}
