// The rival that the digest has to beat: a simple filter over the task's files. It pays for no frame, warning or recap.

/** Of the settings from 1 to 12, this scores best on the English tuning set at 4,000 characters. */
const KEPT_AT_EACH_END = 3;
const NOISE = /<!--[\s\S]*?-->|^ *- \[x\].*|^\| ---.*|^## .*\n_\(none\)_|^ +files:.*| \(added:.*\)|\*\*/gm;
/** Bullets and table rows, with their sub-items. A list of open boxes is never shortened. */
const LIST = /(?:^ *(?:- (?!\[ )|\| ).*\n)+/gm;
const DATED_SECTIONS = /(?:^## \d{4}.*\n(?:(?!## ).*\n)*)+/gm;

const newest = (items) => items.slice(-KEPT_AT_EACH_END);
const bothEnds = (items) => [...items.slice(0, KEPT_AT_EACH_END), ...newest(items.slice(KEPT_AT_EACH_END))];

const filtered = (text) =>
  `${text.replace(NOISE, '')}\n`
    .replace(/\n\s*\n/g, '\n')
    .replace(LIST, (list) => bothEnds(list.split(/^(?= {0,2}[-|] )/m)).join(''))
    .replace(DATED_SECTIONS, (log) => newest(log.split(/^(?=## )/m)).join(''));

/** Drops comments and ticked boxes, keeps both ends of long lists, and cuts at the budget. The main file comes first. */
export function baselineOf({ files }, budget) {
  let text = '';
  for (const [, content] of files) if (text.length < budget) text += filtered(content);
  return text.slice(0, budget);
}
