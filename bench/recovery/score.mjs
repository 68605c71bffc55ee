// Counts the facts in a digest and in the baseline, by one rule.
import { baselineOf } from './baseline.mjs';

export const BUDGETS = [1000, 2000, 4000];

const plain = (text) => text.toLowerCase().replace(/[\s`*_]+/g, '');

export function presentIn(text, facts) {
  const searched = plain(text);
  return facts.map(({ texts }) => texts.every((part) => searched.includes(plain(part))));
}

/** The last request is in the transcript alone, where the baseline cannot find it. */
export const isInNotes = ({ kind }) => kind !== 'last request';

/** One row for each fact of each digest. */
export const rowsOf = (digests) =>
  digests.flatMap(({ task, isSaved, budget, digest }) => {
    const facts = isSaved ? task.facts.filter(isInNotes) : task.facts;
    const [inDigest, inBaseline] = [digest, baselineOf(task, budget)].map((text) => presentIn(text, facts));
    return facts.map((fact, at) => ({
      ...fact,
      task,
      isSaved,
      budget,
      digest: inDigest[at],
      baseline: inBaseline[at],
    }));
  });

export const share = (rows, side) => rows.filter((row) => row[side]).length / rows.length;
