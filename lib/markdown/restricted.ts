// Which parts of a file its author has marked as not for a model's eyes.

import { type Document, type Heading, indexAt, type Span, spanAt } from '../files/document.ts';
import { itemsIn } from './items.ts';
import { type Entry, looseEntries, sectionEntries } from './log.ts';
import { sectionsOf } from './sections.ts';
import { cell, type Row, rowsIn } from './tables.ts';
import { frontMatter, readYaml, type YamlNode } from './yaml/read.ts';

/** Any stated level but public and internal keeps an entry out of every output. */
export const isRestricted = (level: string | undefined): boolean =>
  !!level && !/^[*_`"']*(?:public|internal)[*_`"'.]*$/i.test(level.trim());

// A number is a measurement, as in "sensitivity: 0.92".
const LABEL =
  /(?:^|[\n(（[{;,|>—–]|\.(?!sensitivity ?=)|(?<!case)-)[ \t*_"']{0,8}sensitivity[*_"']{0,2} ?[:：=][*_]{0,2}\s{0,8}[*_]{0,3}([^\s\d,;)）\]}|*_][^\s,;)）\]}|]{0,40})/gi;
const LABEL_IN_PROSE = /sensitivity(?:[ _-](?:level|label))?[\W_]{1,12}(?:restricted|confidential|secret|private)/i;
/** Code has options of this name, as in `{ sensitivity: 'base' }`. */
const OPTION = /^(?:["'](?:base|accent|case|variant)["']|mode|level)$/;

/** The label's words, where no bracket or separator sets them apart from the text before. */
const WORDS_OF_LABEL =
  /(?<!(?:[(（[{;,|—–]|\S -)[ *_`"']{0,8})sensitivity(?: level| label)?[*:= ]{1,6}(?:restricted|confidential|secret|private)\b/gi;
/** "Label the tables with …" */
const BEFORE_OBJECT = /(?:^| )(?:with|as|the|[Uu]se|[Aa]dd|[Ss]et) [*`"']{0,2}$/;
/** "… rows must not leave", but not a remark on the level, such as "… because it is personal". */
const AFTER_SUBJECT =
  /^[*`"']{0,2} (?!(?:to|for|as|because|since|until|while|if|unless|and|but|so|do|it|this|these|they)\b)(?:[a-z]+ ){0,3}(?:must|should|may|can|cannot|will|is|are|has|have|needs?|means|stays?|never) /;

/** A sentence that has the label as its subject or object only speaks of it. In doubt, it is a label. */
const withoutMentions = (text: string): string =>
  text.replace(WORDS_OF_LABEL, (words: string, at: number) => {
    const [before, after] = [text.slice(Math.max(0, at - 12), at), text.slice(at + words.length, at + 120)];
    return BEFORE_OBJECT.test(before) || AFTER_SUBJECT.test(after) ? '' : words;
  });

/** In the middle of a sentence ("case sensitivity: none on macOS") the word is a label only before a known level. */
export function hasRestrictedLabel(text: string): boolean {
  if (!text.toLowerCase().includes('sensitivity')) return false;
  const rest = withoutMentions(text);
  return (
    LABEL_IN_PROSE.test(rest) ||
    [...rest.matchAll(LABEL)].some(([, level = '']) => isRestricted(level) && !OPTION.test(level))
  );
}

const MENTION = /sensitivity(?![*:` ]{1,6}(?:public|internal)[*`]*\r?\n)/gi;
/** A label on a line of its own speaks for all that it stands in. */
const STANDS_ALONE = /^[\s>*_+"'-]*sensitivity/i;

/** The member of a top-level key that holds the label, or else that key. A top-level label covers the file. */
function yamlEntry(document: Document, nodes: YamlNode[], offset: number): Span | undefined {
  const isLabel = ({ key = '' }: YamlNode): boolean => STANDS_ALONE.test(key);
  const top = spanAt(nodes, offset);
  if (top && isLabel(top)) return document;
  const member = top && spanAt(top.children, offset);
  return member && !isLabel(member) ? member : top;
}

/** It has a date, an id or a record's fields, and a title that may repeat the secret. */
const TRUE_RECORD = /^ *#+ *\[?[a-z]{0,3}-?\d|\n[-*+ ]{0,5}(?:decision|finding|signature|reason|rationale)\**:/i;

/** The section, record, or bullet with its sub-bullets, that holds the label. */
function markdownEntries(document: Document): (offset: number, standsAlone: boolean) => Span {
  // Bullets below a restricted record may well be about it.
  const entries = sectionEntries(document);
  const bullets = new Map<Heading, Entry[]>();
  return (offset, standsAlone) => {
    const at = indexAt(document.headings, offset);
    const heading = document.headings[at];
    const entry = spanAt(entries, offset);
    const record = entry?.heading;
    const start = document.lineStart(offset);
    const isIndented = /\s/.test(document.raw.charAt(start));
    const isOfOneBullet =
      standsAlone && isIndented && !(entry && TRUE_RECORD.test(document.raw.slice(entry.start, entry.start + 500)));
    if (record && !isOfOneBullet && (standsAlone || record === heading)) return entry;
    const isOfSection = standsAlone && !isIndented && ((heading?.level ?? 1) > 1 || entry?.start === start);
    if (heading && (offset < heading.end || isOfSection))
      return { start: heading.start, end: sectionsOf(document)[at]?.body.end ?? document.end };
    if (isOfSection) return document;
    // Deeper in a record, such as a day's journal, each bullet stands for itself.
    if (record && heading && !bullets.has(heading)) bullets.set(heading, looseEntries(document, heading));
    const own = record && heading ? spanAt(bullets.get(heading) ?? [], offset) : entry;
    return own ?? { start: heading?.start ?? start, end: heading?.bodyEnd ?? document.nextLine(offset) };
  };
}

const CLOSED_LEVEL = /restricted|confidential|secret|private|受限|机密|機密/i;

/** Of the table whose header is at `start`, the rows whose sensitivity column names a closed level. */
function restrictedRows(document: Document, start: number): { rows: Span[]; end: number } {
  let end = start;
  while (end < document.end && /^[ \t>]*\|/.test(document.raw.slice(end, end + 16))) end = document.nextLine(end);
  const isClosed = (row: Row): boolean =>
    CLOSED_LEVEL.test(cell(row, 'sensitivity')) || hasRestrictedLabel(row.item.source);
  const rows = rowsIn(itemsIn(document, { start, end })).filter(isClosed);
  return { rows: rows.map(({ item }) => item), end };
}

/** The entries that carry a restricted label, in Markdown or YAML. They may overlap. */
export const restrictedSpans = (document: Document): Span[] => document.derived(findRestricted);

function findRestricted(document: Document): Span[] {
  const spans: Span[] = [];
  let nodes: YamlNode[] | undefined;
  let markdownEntry: ReturnType<typeof markdownEntries> | undefined;
  let readTo = 0;
  for (const { index } of document.raw.matchAll(MENTION)) {
    if (index < readTo || document.blockAt(index)?.kind === 'comment') continue;
    const start = document.lineStart(index);
    readTo = document.lineEnd(index);
    let line = document.text(start, readTo);
    if (/^[ \t>]*\|/.test(line) && /\|[ *]*sensitivity[ *]*(?:\||$)/i.test(line)) {
      const table = restrictedRows(document, start);
      for (const row of table.rows) spans.push(row);
      readTo = Math.max(readTo, table.end);
      continue;
    }
    // The level may have been wrapped to the next line.
    const wrapped = document.text(readTo, document.lineEnd(document.nextLine(index)));
    if (/sensitivity[:：* ]*$/i.test(line.slice(-20)) && LABEL_IN_PROSE.test(line.slice(-20) + wrapped))
      line += wrapped;
    if (!hasRestrictedLabel(line.trim())) continue;
    if (!nodes) {
      const yaml = /\.ya?ml$/i.test(document.file) ? document : frontMatter(document);
      // Two rules further down are not front matter.
      nodes = yaml && (yaml === document || yaml.start < 10) ? readYaml(document, yaml).nodes : [];
    }
    markdownEntry ??= markdownEntries(document);
    spans.push(yamlEntry(document, nodes, index) ?? markdownEntry(index, STANDS_ALONE.test(line)));
  }
  return spans;
}
