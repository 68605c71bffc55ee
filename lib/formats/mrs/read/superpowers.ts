import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { DAY, parseDate } from '../../../base/dates.ts';
import type { Document } from '../../../files/document.ts';
import { entriesOf } from '../../../files/read.ts';
import { notesIn } from '../../../git/unmerged.ts';
import { itemsIn } from '../../../markdown/items.ts';
import { factsOf } from '../../../markdown/sections.ts';
import { saysNothingIsNext } from '../../../markdown/step-status.ts';
import { cell } from '../../../markdown/tables.ts';
import { showable } from '../../../markdown/withhold.ts';
import { safeClip } from '../../../secrets/redact.ts';
import { phaseStatusOf } from '../../../task/status.ts';
import type { Fact } from '../../../task/task.ts';
import { registeredPath, registryOf } from './plan.ts';

const LEDGERS = '.superpowers/sdd';
const MAX_SHOWN = 2;
const TAIL_BYTES = 4000;

/** Untouched for three days. A clone resets file times, so a date of a month ago in the folder's name counts too. */
const isOld = (name: string, modifiedAt = 0): boolean =>
  modifiedAt < Date.now() - 3 * DAY || (parseDate(name) ?? Infinity) < Date.now() - 30 * DAY;

/** The last line of each unfinished execution ledger that superpowers keeps, if its plan is this task's or it is recent. */
export function ledgersInFlight(root: string, folder: string, plan: Document): Fact[] {
  if (!existsSync(join(root, LEDGERS))) return [];
  const { rows } = registryOf(plan);
  const project = notesIn(root, root).shownAs(showable);
  const facts: Fact[] = [];
  // Their folders are named after dated plans, so the last name is the newest.
  for (const { name } of entriesOf(join(root, LEDGERS)).reverse()) {
    if (facts.length === MAX_SHOWN) break;
    const ledger = project.open(`${LEDGERS}/${name}/progress.md`);
    const head = ledger?.text(0, 500) ?? '';
    const row = rows.find((one) => registeredPath(one).endsWith(`/${name}.md`) || head.includes(registeredPath(one)));
    const status = row && phaseStatusOf(cell(row, 'status'));
    const isLeftOver = row ? status === 'complete' || status === 'dropped' : isOld(name, ledger?.modifiedAt);
    if (!ledger || isLeftOver) continue;
    const tail = { start: ledger.lineStart(Math.max(0, ledger.end - TAIL_BYTES)), end: ledger.end };
    const last = factsOf(ledger, itemsIn(ledger, tail)).at(-1);
    if (!last || saysNothingIsNext(last.text)) continue;
    facts.push({
      text: `A plan is being executed in this project (${ledger.file}). Last entry: ${safeClip(last.text, 140)}`,
      file: relative(folder, join(root, ledger.file)).replaceAll('\\', '/'),
      line: last.line,
    });
  }
  return facts;
}
