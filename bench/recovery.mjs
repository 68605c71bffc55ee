// How many of the facts that a cold agent needs reach it. The method is in docs/benchmarks.md.
// With words as arguments, such as `ledger huge`, prints the digests and misses of those tasks of the tuning set.
import { digestsOf } from './recovery/digests.mjs';
import { heldOutSet } from './recovery/held-out-set.mjs';
import { printReport } from './recovery/report.mjs';
import { BUDGETS, rowsOf } from './recovery/score.mjs';
import { tasksOf } from './recovery/tasks.mjs';
import { tuningSet } from './recovery/tuning-set.mjs';

function printDigests(words) {
  const tasks = tasksOf(tuningSet).filter(({ name }) => words.every((word) => name.split(' ').includes(word)));
  if (!tasks.length) {
    console.error(`No task is named "${words.join(' ')}". Give a format, size or language, as in: ledger huge Chinese`);
    process.exitCode = 2;
  }
  for (const restored of digestsOf(tasks, BUDGETS)) {
    console.log(
      `\n## ${restored.task.name} at ${restored.budget}, ${restored.isSaved ? 'saved' : 'after unsaved work'}\n${restored.digest}`,
    );
    for (const { kind, texts, digest } of rowsOf([restored]))
      if (!digest) console.log(`MISSING ${kind}: ${texts.join(' ')}`);
  }
}

const words = process.argv.slice(2);
if (words.length) printDigests(words);
else for (const set of [tuningSet, heldOutSet]) printReport(set.name, rowsOf(digestsOf(tasksOf(set), BUDGETS)));
