import type { Document, Heading } from '../../../files/document.ts';
import { fieldOf, itemsOfHeading } from '../../../markdown/items.ts';
import { factAt } from '../../../markdown/sections.ts';
import { columnIndex } from '../../../markdown/tables.ts';
import { recordStatusOf } from '../../../task/status.ts';
import { type Defect, error, warning } from '../../../task/task.ts';
import { PROBLEM_FIELDS, PROBLEM_STATUSES } from '../read/problems.ts';
import { bareCell, isResourceType, RESOURCE_TYPES, resourceRows, SENSITIVITIES } from '../read/resources.ts';

const MAX_DEFECTS = 100;

/** No message quotes a row, since any may be restricted. */
export function* checkResources(document: Document): Iterable<Defect> {
  const seen = new Set<string>();
  for (const row of resourceRows(document).filter(({ columns }) => columnIndex(columns, 'pointer') >= 0)) {
    const at = factAt(document, row.item.start);
    if (row.cells.length !== row.columns.length) {
      const fix = 'Fill every cell, and write a | inside one as \\|';
      yield warning(at, `the row has ${row.cells.length} cells for ${row.columns.length} columns`, fix);
      continue;
    }
    const stated = (column: string): string => bareCell(row, column).toLowerCase();
    if (stated('id') && seen.has(stated('id')))
      yield error(at, 'repeats an earlier resource id', 'Give it an unused one');
    seen.add(stated('id'));
    if (!isResourceType(stated('type')))
      yield warning(at, 'the resource has no known type', `Use other:LABEL or one of: ${RESOURCE_TYPES.join(', ')}`);
    if (!SENSITIVITIES.includes(stated('sensitivity')))
      yield warning(at, 'the resource has no known sensitivity', `Use one of: ${SENSITIVITIES.join(', ')}`);
  }
}

function* faultsOf(document: Document, heading: Heading): Iterable<[message: string, fix: string]> {
  // Reversed, since of two fields with one name it is the first that is read.
  const stated = itemsOfHeading(document, heading)
    .flatMap((item) => fieldOf(item) ?? [])
    .reverse();
  const fields = new Map(stated.map(({ name, value }) => [name, value]));
  const missing = PROBLEM_FIELDS.filter((name) => !fields.has(name.toLowerCase()));
  if (missing.length) yield [`has no ${missing.join(', ')}`, 'Add a line for each, with — for what is unknown'];
  const status = recordStatusOf(fields.get('status'));
  if (fields.has('status') && !status) yield ['has no valid status', `Use one of: ${PROBLEM_STATUSES.join(', ')}`];
  if (status === 'resolved' && !(fields.get('resolution') && fields.get('verification')))
    yield ['is resolved without a resolution and a verification', 'Give both to carryover problem resolve'];
  const scope = fields.get('scope');
  if (scope && !/=|^\W*unknown/i.test(scope))
    yield ['has a scope that recall cannot compare', 'Write it as key=value; key=value'];
}

export function checkProblems(document: Document, errorsOnly: boolean): Defect[] {
  const defects: Defect[] = [];
  const seen = new Set<number>();
  for (const heading of document.headings) {
    if (defects.length >= MAX_DEFECTS) break;
    const [, id] = /^[ #]+(P\d+)\b/i.exec(document.raw.slice(heading.start, heading.end)) ?? [];
    if (!id) continue;
    const at = () => factAt(document, heading.start);
    if (seen.has(Number(id.slice(1))))
      defects.push(error(at(), `repeats the id ${id}`, 'Merge the two, or renumber one'));
    seen.add(Number(id.slice(1)));
    if (errorsOnly) continue;
    for (const [message, fix] of faultsOf(document, heading)) defects.push(warning(at(), `${id} ${message}`, fix));
  }
  return defects;
}
