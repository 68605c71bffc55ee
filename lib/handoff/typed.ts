import type { Document, Span } from '../files/document.ts';
import { PARTS, type Part, UNKNOWN } from '../formats/handoff/layout.ts';
import { isPart, namesOfPart } from '../formats/handoff/read.ts';
import { commentsOn, splice } from '../markdown/edit.ts';
import { type Item, isNothing, itemsIn, itemsOfHeading, textOf } from '../markdown/items.ts';
import { type Section, sectionsOf } from '../markdown/sections.ts';
import { isOpenBox, withMark } from '../markdown/todos.ts';
import { frontMatter, readYaml } from '../markdown/yaml/read.ts';
import { only } from '../project/selection.ts';
import { redact, safeLine } from '../secrets/redact.ts';
import { matching } from '../task/matching.ts';

// Takes an earlier handoff apart, so that writing it again renews its lines and keeps all else as it was typed.

/** A line of the kind that the command writes, and what follows it: comments, sub-bullets, code, tables, subheadings. */
export interface Line {
  /** Empty for what stands above a part's first line. */
  text: string;
  mark?: string;
  below: string;
}

/** Names that a handoff written by hand may use for keys that the command writes. */
const OTHER_KEYS = ['dirty', 'current_revision'];

const verbatim = (document: Document, start: number, end: number): string =>
  redact(document.text(start, end).replace(/\r\n?/g, '\n')).trimEnd();

/** Each section that is a part, as far as the next that is one, which a person may have put below it. */
function partSections(document: Document): Section[] {
  const sections = sectionsOf(document).filter(isPart);
  return sections.map(({ body: { start, end }, ...section }, at) => ({
    ...section,
    body: { start, end: Math.min(end, sections[at + 1]?.heading.start ?? end) },
  }));
}

const sectionsOfPart = (document: Document, part: Part): Section[] =>
  document.derived(partSections).filter(({ name }) => namesOfPart(part).includes(name));

const ownLines = (document: Document, { heading }: Section): Item[] =>
  itemsOfHeading(document, heading).filter(
    ({ kind, indent }) => !indent && (kind === 'bullet' || kind === 'paragraph'),
  );

function linesOfSection(document: Document, section: Section, limit: number): Line[] {
  const items = ownLines(document, section).slice(0, limit);
  const below = (start: number, next: number): string =>
    verbatim(document, start, items[next]?.start ?? section.body.end);
  const lines = items.map((item, at) => ({
    text: item.source === UNKNOWN || isNothing(item.source) ? '' : safeLine(textOf(item)),
    mark: item.mark,
    below: redact(commentsOn(document, item)) + below(item.end, at + 1),
  }));
  return [{ text: '', below: below(section.heading.end, 0) }, ...lines];
}

/** Past `limit`, a section's lines count as what stands below the last. */
export const linesOf = (document: Document | undefined, part: Part, limit = Infinity): Line[] =>
  document ? sectionsOfPart(document, part).flatMap((section) => linesOfSection(document, section, limit)) : [];

/** A part's title, with any words that were added to it. */
export function titleOfPart(document: Document | undefined, part: Part): string {
  if (!document) return PARTS[part];
  const titles = sectionsOfPart(document, part).map(({ heading }) =>
    verbatim(document, heading.start, heading.end).replace(/^[\s#]+/, ''),
  );
  return titles.find((title) => !namesOfPart(part).includes(title.toLowerCase())) ?? PARTS[part];
}

/** Ticks the step that `query` names, if that stands below another or under a subheading, and so stays where it is. */
export function withTick(document: Document, query: string): Document {
  const sections = sectionsOfPart(document, 'todos');
  const open = sections.flatMap(({ body }) => itemsIn(document, body)).filter(isOpenBox);
  const step = only(matching(open, textOf, query));
  const isOwnLine = sections.some((one) => ownLines(document, one).some(({ start }) => start === step?.start));
  return step && !isOwnLine ? splice(document, step, withMark(document.text(step.start, step.end), 'x')) : document;
}

/** A key or list member with its quoted value, in which `#` starts no comment. */
const QUOTED = /^[\s-]*(?:\w+: *)?(?:'(?:[^']|'')*'|"(?:[^"\\]|\\.)*")/;

/** The front matter without `ownKeys`. Of those, the comments stay. */
function typedKeys(document: Document, span: Span, ownKeys: string[]): string[] {
  const isOwn = (key = ''): boolean => [...ownKeys, ...OTHER_KEYS].includes(key.toLowerCase());
  const kept: string[] = [];
  let from = span.start;
  for (const node of readYaml(document, span).nodes.filter(({ key }) => isOwn(key))) {
    kept.push(verbatim(document, from, node.start));
    for (const [at, line] of document
      .text(node.start, node.end)
      .split(/\r\n?|\n/)
      .entries()) {
      const isValue = !at || /^[\s-]/.test(line);
      kept.push(redact(isValue ? (/(?<=\s)#.*/.exec(line.replace(QUOTED, ''))?.[0] ?? '') : line));
    }
    from = document.nextLine(node.end);
  }
  return [...kept, verbatim(document, from, span.end)].filter(Boolean);
}

/** The front matter but for `ownKeys`, the title with its introduction, and the sections that are no part. */
export function restOf(document: Document, ownKeys: string[]): { keys: string[]; opening: string; added: string[] } {
  const span = frontMatter(document);
  const start = span ? document.nextLine(span.end) : document.start;
  const gaps: string[] = [];
  let from = start;
  for (const { heading, body } of document.derived(partSections)) {
    gaps.push(verbatim(document, from, heading.start).trim());
    from = body.end;
  }
  const [opening = '', ...added] = [...gaps, verbatim(document, from, document.end).trim()];
  const title = span && document.raw.slice(document.start, span.start).trim() !== '---';
  const above = title ? verbatim(document, document.start, document.lineStart(span.start - 1)).trim() : '';
  return {
    keys: span ? typedKeys(document, span, ownKeys) : [],
    opening: [above, opening].filter(Boolean).join('\n\n'),
    added: added.filter(Boolean),
  };
}
