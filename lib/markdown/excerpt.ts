import { type Document, type Heading, indexAt, type Span } from '../files/document.ts';

const END_BYTES = 24 * 1024;
const SECTION = '\n## ';

/** The start of the first `## ` section after `offset`. */
function sectionAfter(document: Document, offset: number): number {
  let at = document.raw.indexOf(SECTION, offset);
  while (at >= 0 && document.blockAt(at + 1)) at = document.raw.indexOf(SECTION, at + 1);
  return at < 0 ? document.end : at + 1;
}

function sectionBefore(document: Document, offset: number): number {
  let at = document.raw.lastIndexOf(SECTION, offset);
  while (at > 0 && document.blockAt(at + 1)) at = document.raw.lastIndexOf(SECTION, at - 1);
  return at + 1;
}

/** How many sections start from `start`, where one does, up to `end`. */
const sectionsBetween = (document: Document, start: number, end: number): number =>
  document.blocks
    .slice(indexAt(document.blocks, start) + 1, indexAt(document.blocks, end) + 1)
    .reduce((count, block) => count - document.count(SECTION, block), 1 + document.count(SECTION, { start, end }));

/**
 * The headings of the sections at both ends of a log and around `offsets` (ascending), and how many sections lie
 * between. Indexing every heading of a 10 MB log would double what a restore costs.
 */
export function excerptOf(document: Document, offsets: number[]): { headings: Heading[]; skipped: number } {
  if (document.end < 4 * END_BYTES) return { headings: document.headings, skipped: 0 };
  const tail = sectionBefore(document, document.end - END_BYTES);
  const spans: Span[] = [{ start: 0, end: Math.min(tail, sectionAfter(document, END_BYTES)) }];
  let skipped = 0;
  for (const offset of [...offsets.filter((at) => at < tail), tail]) {
    const covered = (spans.at(-1) as Span).end;
    if (offset < covered) continue;
    const start = sectionBefore(document, offset);
    if (covered < start) skipped += sectionsBetween(document, covered, start);
    spans.push({ start, end: offset === tail ? document.end : sectionAfter(document, offset) });
  }
  return { headings: spans.flatMap((span) => document.headingsIn(span)), skipped };
}
