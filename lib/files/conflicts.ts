import type { Document, Span } from './document.ts';

export const CONFLICT = 'holds a git conflict marker';
export const CONFLICT_FIX = 'Keep what is still true from both sides and delete the markers';

/** The attribute conflict-marker-size sets another, and git lengthens the markers of a conflict inside a conflict. */
const USUAL_SIZE = 7;

const LINES_COMPARED = 20;

/** Where the lines of one marker size start. */
interface Markers {
  /** Those that open or close a conflict. */
  edges: number[];
  dividers: number[];
}

/** Spares nearly every file the slower search by pattern. */
function mayHoldMarkers(document: Document): boolean {
  const { raw } = document;
  for (const ending of ['< ', `${'>'.repeat(USUAL_SIZE)} `])
    for (let at = raw.indexOf(ending); at >= 0; at = raw.indexOf(ending, document.nextLine(at)))
      if (raw[document.lineStart(at)] === ending[0]) return true;
  return false;
}

function markersBySize({ raw, start }: Document): Map<number, Markers> {
  const bySize = new Map<number, Markers>();
  for (const { 0: marker, index } of raw.slice(start).matchAll(/(?<![^\n])(?:(?:<+|>+)(?= )|=+(?![^\r\n]))/g)) {
    const markers = bySize.get(marker.length) ?? { edges: [], dividers: [] };
    (marker[0] === '=' ? markers.dividers : markers.edges).push(start + index);
    bySize.set(marker.length, markers);
  }
  return bySize;
}

/** Whether git wrote this text: the file had a conflict in the last merge, and this has a side's lines, though no side had it whole. */
function isFromMerge(document: Document, { start, end }: Span): boolean {
  const sides = document.derived(sidesOf);
  if (!sides) return false;
  const text = document.text(start, end).replaceAll('\r', '');
  const isOfSide = (line: string): boolean =>
    !!line.trim() && sides.some((side) => `\n${side}\n`.includes(`\n${line}\n`));
  return (
    !sides.length || (!sides.some((side) => side.includes(text)) && text.split('\n', LINES_COMPARED).some(isOfSide))
  );
}

const sidesOf = (document: Document): string[] | undefined =>
  document.mergeSides?.()?.map((side) => side.replaceAll('\r', ''));

function spansOfSize(document: Document, size: number, { edges, dividers }: Markers): Span[] {
  // A row of arrows may be an ornament, and a short one a prompt or a quotation. So another size counts only in full.
  if (size !== USUAL_SIZE && !dividers.length) return [];
  const spans: Span[] = [];
  const isOpening = (at: number | undefined): boolean => document.raw[at ?? -1] === '<';
  for (let index = 0; index < edges.length; index++) {
    const first = edges[index] as number;
    const isPaired = isOpening(first) && index + 1 < edges.length && !isOpening(edges[index + 1]);
    const last = isPaired ? (edges[++index] as number) : first;
    if (size !== USUAL_SIZE && !isPaired) continue;
    const marked = { start: first, end: document.lineEnd(last) };
    const block = document.blockAt(first);
    const mayBeText = size < USUAL_SIZE || (block?.kind === 'code' && last < block.end);
    if (mayBeText && !isFromMerge(document, marked)) continue;
    if (isPaired) spans.push(marked);
    // Half settled: with one marker gone, the other side may reach as far as the next marker.
    else if (isOpening(first)) spans.push({ start: first, end: edges[index + 1] ?? document.end });
    else {
      const from = edges[index - 1] ?? 0;
      const divider = document.raw.slice(from, first).lastIndexOf(`\n${'='.repeat(size)}`);
      spans.push({ start: divider < 0 ? first : from + divider + 1, end: marked.end });
    }
  }
  return spans;
}

function findConflicts(document: Document): Span[] {
  if (!mayHoldMarkers(document)) return [];
  const found = [...markersBySize(document)].flatMap(([size, markers]) => spansOfSize(document, size, markers));
  const spans: Span[] = [];
  for (const span of found.sort((a, b) => a.start - b.start)) {
    const outer = spans.at(-1);
    if (outer && span.start < outer.end) outer.end = Math.max(outer.end, span.end);
    else spans.push(span);
  }
  return spans;
}

/**
 * What a merge left undecided, markers included. A conflict that lies whole in a code fence is a quotation, unless git
 * says that it wrote it. `=======` alone does not count, since it is also a heading's underline.
 */
export const conflictSpans = (document: Document): Span[] => document.derived(findConflicts);

export function conflictLine(document: Document): number | undefined {
  const [first] = conflictSpans(document);
  return first && document.lineNumber(first.start);
}
