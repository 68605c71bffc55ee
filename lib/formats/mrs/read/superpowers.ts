import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { Notes } from '../../../files/notes.ts';
import { entriesOf } from '../../../files/read.ts';
import { itemsIn } from '../../../markdown/items.ts';
import { factsOf } from '../../../markdown/sections.ts';
import { cell } from '../../../markdown/tables.ts';
import { showable } from '../../../markdown/withhold.ts';
import { safeClip } from '../../../secrets/redact.ts';
import type { Fact } from '../../../task/task.ts';
import { FILES } from '../layout.ts';
import { registeredPath, registryOf } from './plan.ts';

const LEDGERS = '.superpowers/sdd';
const MAX_SHOWN = 2;
const TAIL_BYTES = 4000;

/** The last line of each execution ledger that superpowers keeps in the project, unless its plan is finished. */
export function ledgersInFlight(root: string, notes: Notes): Fact[] {
  if (!existsSync(join(root, LEDGERS))) return [];
  const plan = notes.open(FILES.plan);
  const finished = (plan ? registryOf(plan).rows : [])
    .filter((row) => /complete|abandoned/i.test(cell(row, 'status')))
    .map(registeredPath);
  const project = new Notes(root, root).shownAs(showable);
  const facts: Fact[] = [];
  // Their folders are named after dated plans, so the last name is the newest.
  for (const { name } of entriesOf(join(root, LEDGERS)).reverse()) {
    if (facts.length === MAX_SHOWN) break;
    const ledger = project.open(`${LEDGERS}/${name}/progress.md`);
    const head = ledger?.text(0, 500) ?? '';
    if (!ledger || finished.some((path) => path.endsWith(`/${name}.md`) || head.includes(path))) continue;
    const tail = { start: ledger.lineStart(Math.max(0, ledger.end - TAIL_BYTES)), end: ledger.end };
    const last = factsOf(ledger, itemsIn(ledger, tail)).at(-1);
    if (!last) continue;
    facts.push({
      text: `A plan is being executed in this project (${ledger.file}). Last entry: ${safeClip(last.text, 140)}`,
      file: relative(notes.folder, join(root, ledger.file)).replaceAll('\\', '/'),
      line: last.line,
    });
  }
  return facts;
}
