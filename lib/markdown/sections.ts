import type { Document, Heading, Span } from '../files/document.ts';
import type { Fact } from '../task/task.ts';
import { unescapeText } from './escape.ts';
import {
  findField,
  type Item,
  introduces,
  isNothing,
  itemsIn,
  itemsOfHeading,
  plainSpaces,
  textOf,
  withoutComments,
} from './items.ts';
import { rowsIn } from './tables.ts';

export interface Section {
  heading: Heading;
  title: string;
  /** The title in lower case, without numbering, emoji, a suffix in brackets or what follows a colon. */
  name: string;
  /** Everything under the heading, deeper headings included. */
  body: Span;
}

export function titleOf(document: Document, heading: Heading): string {
  const title = plainSpaces(document.text(heading.start, heading.end)).trim().slice(heading.level);
  const plain = withoutComments(title);
  return unescapeText((plain.endsWith('#') ? plain.replace(/ #{1,6}$/, '') : plain).trim());
}

const DECORATION =
  /^(?:[一二三四五六七八九十]{1,3}、|[^a-z\u00c0-\u1fff\u3040-\ud7af])+|[*_`]| [\u2600-\u27bf\ud83c-\ud83e].*/g;

export function nameOf(title: string): string {
  const [beforeSuffix = ''] = title.slice(0, 200).split(/[(（[:：]/);
  return beforeSuffix.toLowerCase().replace(DECORATION, '').replace(/\s+/g, ' ').trim();
}

/** Give some `headings` of a long log, to spare decoding every title. */
export function findSections(document: Document, headings: Heading[] = document.headings): Section[] {
  const open: Section[] = [];
  return headings.map((heading) => {
    while ((open.at(-1)?.heading.level ?? 0) >= heading.level) (open.pop() as Section).body.end = heading.start;
    const title = titleOf(document, heading);
    const section = { heading, title, name: nameOf(title), body: { start: heading.end, end: document.end } };
    open.push(section);
    return section;
  });
}

export const sectionsOf = (document: Document): Section[] => document.derived(findSections);

export const sectionsNamed = (document: Document | undefined, ...names: string[]): Section[] =>
  document ? sectionsOf(document).filter(({ name }) => names.includes(name)) : [];

/** A section's items up to its first subheading. */
export const ownItems = (document: Document, { heading }: Section): Item[] => itemsOfHeading(document, heading);

export const factAt = (document: Document, offset: number, text = ''): Fact => ({
  text,
  file: document.file,
  line: document.lineNumber(offset),
});

/** One fact for each item that says something. A table gives one a row. */
export function factsOf(document: Document, items: Item[]): Fact[] {
  const rows = new Map(rowsIn(items).map((row) => [row.item, row.cells.filter(Boolean).join(' — ')]));
  return items.flatMap((item) => {
    const text = item.kind === 'row' ? rows.get(item) : !isNothing(item.source) && textOf(item);
    return text ? [factAt(document, item.start, text)] : [];
  });
}

export const itemsUnder = (document: Document | undefined, ...names: string[]): Item[] =>
  sectionsNamed(document, ...names).flatMap(({ body }) => itemsIn(document as Document, body));

export const factsUnder = (document: Document | undefined, ...names: string[]): Fact[] =>
  document ? factsOf(document, itemsUnder(document, ...names)) : [];

/** Joins with a semicolon the parts that have no punctuation of their own. */
export const joinSentences = (parts: string[]): string =>
  parts
    .map((part, at) => (at === parts.length - 1 || /[.:;!?。：]/.test(part.slice(-1)) ? part : `${part};`))
    .join(' ');

export const joinFacts = (facts: Fact[]): Fact | undefined =>
  facts[0] && { ...facts[0], text: joinSentences(facts.map(({ text }) => text)) };

/** All of `facts` as one, after a label if there is one. Empty if there are none. */
export function noteOf(label: string, facts: Fact[]): Fact[] {
  const joined = joinFacts(facts);
  return joined
    ? [{ file: joined.file, line: joined.line, text: label ? `${label}: ${joined.text}` : joined.text }]
    : [];
}

/** The first heading of the top level. */
export function documentTitle(document: Document): Fact | undefined {
  const section = sectionsOf(document).find(({ heading }) => heading.level === 1);
  return section && factAt(document, section.heading.start, section.title);
}

/** What follows the colon in a heading such as `## Status: active`. */
export const inlineValue = ({ title }: Section): string =>
  unescapeText(/^[^(（:：]*[:：]\**(.*)/s.exec(title)?.[1]?.trim() ?? '');

export function inlineFact(document: Document, section: Section | undefined): Fact | undefined {
  const text = section && inlineValue(section);
  return text ? factAt(document, section.heading.start, text) : undefined;
}

/** The items above the first subheading, where fields such as `**Goal:**` stand. */
export const preamble = (document: Document): Item[] => document.derived(findPreamble);

function findPreamble(document: Document): Item[] {
  const end = document.headings.find(({ level }) => level > 1)?.start ?? document.end;
  return itemsIn(document, { start: document.start, end: Math.min(end, 20_000) });
}

/** A section's value is its first item, with the list, table or block that goes on from it. The rest are remarks. */
export function splitValue(items: Item[]): { value: Item[]; remarks: Item[] } {
  const end = items.findIndex(({ kind, indent }, at) => {
    const previous = items[at - 1];
    if (!previous || kind === 'bullet' || indent > (items[0] as Item).indent) return false;
    const goesOn = kind === 'row' && previous.kind === 'row';
    return !goesOn && !isNothing(previous.source) && !introduces(previous);
  });
  return end < 0 ? { value: items, remarks: [] } : { value: items.slice(0, end), remarks: items.slice(end) };
}

/** Where a value is named: the heading of its section, or else its field at the top. */
export const labelOf = (document: Document, name: string): Span | undefined =>
  sectionsNamed(document, name)[0]?.heading ?? findField(preamble(document), name)?.item;

function readValue(document: Document, name: string, pick: (items: Item[]) => Item[]): Fact | undefined {
  const [section] = sectionsNamed(document, name);
  if (section) return inlineFact(document, section) ?? joinFacts(factsOf(document, pick(ownItems(document, section))));
  const field = findField(preamble(document), name);
  return field?.value ? factAt(document, field.item.start, field.value) : undefined;
}

/** A single value, written as a section, in a heading or as a field at the top. */
export const valueNamed = (document: Document, name: string): Fact | undefined =>
  readValue(document, name, (items) => items);

/** For a value that commands replace: without the remarks below it, which outlive it. */
export const leadingValue = (document: Document, name: string): Fact | undefined =>
  readValue(document, name, (items) => splitValue(items).value);

export const remarksUnder = (document: Document, ...names: string[]): Fact[] =>
  sectionsNamed(document, ...names).flatMap((one) => factsOf(document, splitValue(ownItems(document, one)).remarks));

const MAX_OWN_SECTIONS = 20;
const MAX_SECTION_BYTES = 4000;

/** Each section that the format does not define and that says something, as one fact: `Watch out: …`. */
export function ownSections(document: Document, isDefined: (section: Section) => boolean): Fact[] {
  const facts: Fact[] = [];
  let readTo = 0;
  for (const section of sectionsOf(document)) {
    const { heading, title, body } = section;
    if (facts.length === MAX_OWN_SECTIONS) break;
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
