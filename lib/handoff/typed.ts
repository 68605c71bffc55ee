import type { Document } from '../files/document.ts';
import { PARTS, type Part, UNKNOWN } from '../formats/handoff/layout.ts';
import { namesOfPart } from '../formats/handoff/read.ts';
import { isNothing, itemsOfHeading, textOf } from '../markdown/items.ts';
import { type Section, sectionsNamed, sectionsOf } from '../markdown/sections.ts';
import { frontMatter, readYaml } from '../markdown/yaml/read.ts';
import { redact, safeLine } from '../secrets/redact.ts';

// Takes an earlier handoff apart, so that writing it again renews its lines and keeps all else as it was typed.

/** A line of the kind that the command writes, and what stands below it: sub-bullets, code, tables, subheadings. */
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

function linesOfSection(document: Document, { heading, body }: Section, limit: number): Line[] {
  const items = itemsOfHeading(document, heading)
    .filter(({ kind, indent }) => !indent && (kind === 'bullet' || kind === 'paragraph'))
    .slice(0, limit);
  const below = (start: number, next: number): string => verbatim(document, start, items[next]?.start ?? body.end);
  const lines = items.map((item, at) => ({
    text: item.source === UNKNOWN || isNothing(item.source) ? '' : safeLine(textOf(item)),
    mark: item.mark,
    below: below(item.end, at + 1),
  }));
  return [{ text: '', below: below(heading.end, 0) }, ...lines];
}

/** Past `limit`, a section's lines count as what stands below the last. */
export const linesOf = (document: Document | undefined, part: Part, limit = Infinity): Line[] =>
  document
    ? sectionsNamed(document, ...namesOfPart(part)).flatMap((section) => linesOfSection(document, section, limit))
    : [];

/** The front matter's keys but `ownKeys`, the title with its introduction, and the sections that are no part. */
export function restOf(document: Document, ownKeys: string[]): { keys: string[]; opening: string; added: string[] } {
  const span = frontMatter(document);
  const nodes = span ? readYaml(document, span).nodes : [];
  const keys = nodes.filter(({ key = '' }) => ![...ownKeys, ...OTHER_KEYS].includes(key.toLowerCase()));
  const names = (Object.keys(PARTS) as Part[]).flatMap(namesOfPart);
  const start = span ? document.nextLine(span.end) : document.start;
  const gaps: string[] = [];
  let from = start;
  for (const { heading, body, name } of sectionsOf(document)) {
    if (heading.start < from || !names.includes(name)) continue;
    gaps.push(verbatim(document, from, heading.start).trim());
    from = body.end;
  }
  const [opening = '', ...added] = [...gaps, verbatim(document, from, document.end).trim()];
  const title = span && document.raw.slice(document.start, span.start).trim() !== '---';
  const above = title ? verbatim(document, document.start, document.lineStart(span.start - 1)).trim() : '';
  return {
    keys: keys.map((node) => verbatim(document, node.start, node.end)),
    opening: [above, opening].filter(Boolean).join('\n\n'),
    added: added.filter(Boolean),
  };
}
