// Counts the facts in a digest and in the baseline, by one rule, and checks the targets.
import { LARGE_SIZES } from './tasks.mjs';

export const BUDGETS = [1000, 2000, 4000];
export const DEFAULT_BUDGET = 4000;
const FRAME_ALLOWANCE = 800;
const BULLET = '- \n';

const plain = (text) => text.toLowerCase().replace(/[\s`*_]+/g, '');

export function presentIn(text, facts) {
  const searched = plain(text);
  return facts.map(({ texts }) => texts.every((part) => searched.includes(plain(part))));
}

/** The files end to end, cut at the budget. It pays for no frame and has no cap on bytes. */
const baselineOf = ({ files }, budget) =>
  files
    .map(([, text]) => text)
    .join('\n')
    .slice(0, budget);

/** Whether the facts as bare bullets leave the frame its allowance. */
const canFit = ({ facts }, budget) =>
  facts.reduce((size, { texts }) => size + texts.join(' ').length + BULLET.length, FRAME_ALLOWANCE) <= budget;

/** One row for each fact at each budget. */
export const rowsOf = (digests) =>
  digests.flatMap(({ task, budget, digest }) => {
    const [inDigest, inBaseline] = [digest, baselineOf(task, budget)].map((text) => presentIn(text, task.facts));
    const fits = canFit(task, budget);
    return task.facts.map((fact, at) => ({
      ...fact,
      task,
      budget,
      fits,
      digest: inDigest[at],
      baseline: inBaseline[at],
    }));
  });

export const share = (rows, side) => rows.filter((row) => row[side]).length / rows.length;
export const isLarge = ({ task }) => LARGE_SIZES.includes(task.size);
export const isInFiles = ({ kind }) => kind !== 'last request';

/** Each target with its measurement. The ratios leave out the last request, which no baseline can have. */
export function targetsOf(rows) {
  const core = rows.filter(({ kind }) => kind === 'goal' || kind === 'next action');
  const fitting = rows.filter(({ budget, fits }) => budget === DEFAULT_BUDGET && fits);
  const ratioAt = (budget) => {
    const large = rows.filter((row) => row.budget === budget && isLarge(row) && isInFiles(row));
    const measured = share(large, 'digest') / share(large, 'baseline');
    return { name: `Digest over baseline on large tasks at ${budget}`, measured, wanted: 2, budget };
  };
  return [
    { name: 'Share of goals and next actions, at every budget', measured: share(core, 'digest'), wanted: 1 },
    {
      name: `Share of facts at ${DEFAULT_BUDGET} where they can fit`,
      measured: share(fitting, 'digest'),
      wanted: 0.95,
    },
    ...[...new Set(rows.map(({ budget }) => budget))].map(ratioAt),
  ];
}
