// The figures of one set, as Markdown.
import { BUDGETS, isInFiles, isLarge, share, targetsOf } from './score.mjs';

const percent = (rows, side) => `${(100 * share(rows, side)).toFixed(1)}%`;
const tableRow = (cells) => `| ${cells.join(' | ')} |`;

function groupsOf(rows) {
  const by = (keyOf) => [...new Set(rows.map(keyOf))].map((key) => [key, (row) => keyOf(row) === key]);
  return [
    ['All facts', () => true],
    ['Without the last request', isInFiles],
    ['Tasks whose facts can fit', ({ fits }) => fits],
    ['Large and huge tasks', isLarge],
    ['Large and huge, without the last request', (row) => isLarge(row) && isInFiles(row)],
    ...by(({ kind }) => kind),
    ...['format', 'size', 'language'].flatMap((key) => by(({ task }) => task[key])),
  ];
}

export function report(name, rows) {
  const cell = (belongs, budget) => {
    const group = rows.filter((row) => row.budget === budget && belongs(row));
    return group.length ? `${percent(group, 'digest')} / ${percent(group, 'baseline')}` : 'none';
  };
  const taskCount = (chosen) => new Set(chosen.map(({ task }) => task)).size;
  const fitting = BUDGETS.map((budget) => taskCount(rows.filter((row) => row.budget === budget && row.fits)));
  return [
    `## The ${name} set: ${taskCount(rows)} tasks, ${rows.length / BUDGETS.length} facts\n`,
    tableRow(['Digest / baseline', ...BUDGETS]),
    tableRow(['---', ...BUDGETS.map(() => '---')]),
    ...groupsOf(rows).map(([title, belongs]) => tableRow([title, ...BUDGETS.map((budget) => cell(belongs, budget))])),
    tableRow(['Number of tasks that can fit', ...fitting]),
    '',
    ...targetsOf(rows).map(
      ({ name, measured, wanted }) =>
        `- ${measured >= wanted ? 'Met' : 'MISSED'}: ${name}: ${measured.toFixed(3)} (target ${wanted})`,
    ),
    '',
  ].join('\n');
}
