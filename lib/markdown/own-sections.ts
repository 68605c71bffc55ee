import type { Document } from '../files/document.ts';
import type { Fact } from '../task/task.ts';
import { itemsIn } from './items.ts';
import { factAt, factsOf, inlineValue, joinFacts, type Section, sectionsOf } from './sections.ts';

const MAX_SECTIONS = 20;
const MAX_SECTION_BYTES = 4000;

/** Each section that the format does not define and that says something, as one fact: `Watch out: …`. */
export function ownSections(document: Document, isDefined: (section: Section) => boolean): Fact[] {
  const facts: Fact[] = [];
  let readTo = 0;
  for (const section of sectionsOf(document)) {
    const { heading, title, body } = section;
    if (facts.length === MAX_SECTIONS) break;
    if (heading.level === 1 || heading.start < readTo) continue;
    // A dated section is history.
    const isSkipped = isDefined(section) || /^\W?\d{4}[-/.]/.test(title);
    readTo = isSkipped ? body.end : heading.bodyEnd;
    if (isSkipped) continue;
    const items = itemsIn(document, { start: body.start, end: Math.min(readTo, body.start + MAX_SECTION_BYTES) });
    const withoutTodos = items.filter(({ mark }) => !mark);
    const text = joinFacts(factsOf(document, withoutTodos))?.text;
    if (text) facts.push(factAt(document, heading.start, `${title.replace(/[:：]$/, '')}: ${text}`));
    else if (inlineValue(section)) facts.push(factAt(document, heading.start, title));
  }
  return facts;
}
