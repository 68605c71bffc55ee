// Markdown tables, printed a row at a time.

export const printRow = (cells) => console.log(`| ${cells.join(' | ')} |`);

export function printTitles(titles) {
  console.log();
  printRow(titles);
  console.log(`|---|${'--:|'.repeat(titles.length - 1)}`);
}
