// The figures of one set as Markdown, a table for each language.
import { printRow, printTitles } from '../table.mjs';
import { BUDGETS, isInNotes, share } from './score.mjs';

const percent = (rows, side) => `${(100 * share(rows, side)).toFixed(1)}%`;
const groupedBy = (rows, keyOf) =>
  [...new Set(rows.map(keyOf))].map((key) => [key, rows.filter((row) => keyOf(row) === key)]);

function printTable(title, rows) {
  const unsaved = rows.filter(({ isSaved }) => !isSaved);
  const groups = [
    ['**A saved task**', rows.filter(({ isSaved }) => isSaved)],
    ['**After unsaved work**', unsaved],
    ['without the last request', unsaved.filter(isInNotes)],
    ...groupedBy(unsaved, ({ kind }) => kind),
    ...groupedBy(unsaved, ({ task }) => task.format),
    ...groupedBy(unsaved, ({ task }) => task.size),
  ];
  const tasks = new Set(rows.map(({ task }) => task)).size;
  printTitles([`${title}: ${tasks} tasks, ${unsaved.length / BUDGETS.length} facts. Digest / filter`, ...BUDGETS]);
  for (const [label, group] of groups) {
    const cells = groupedBy(group, ({ budget }) => budget).map(
      ([, some]) => `${percent(some, 'digest')} / ${percent(some, 'baseline')}`,
    );
    printRow([label, ...cells]);
  }
}

export function printReport(name, rows) {
  for (const [language, some] of groupedBy(rows, ({ task }) => task.language))
    printTable(`${language}, ${name} set`, some);
}
