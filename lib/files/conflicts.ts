import type { Document, Span } from './document.ts';

const [OPENING, DIVIDER, CLOSING] = ['<<<<<<< ', '=======', '>>>>>>> '];

export const CONFLICT = 'holds a git conflict marker';
export const CONFLICT_FIX = 'Keep what is still true from both sides and delete the markers';

/** Where each line that opens or closes a conflict starts. */
function markerLines(document: Document): number[] {
  const { raw } = document;
  const found: number[] = [];
  for (const marker of [OPENING, CLOSING])
    for (let at = raw.indexOf(marker); at >= 0; at = raw.indexOf(marker, document.nextLine(at)))
      if (document.lineStart(at) === at) found.push(at);
  return found.sort((a, b) => a - b);
}

/**
 * What a merge left undecided, markers included. A conflict that is quoted whole in a code fence does not count, and
 * nor does `=======` alone, which is also a heading's underline.
 */
export function conflictSpans(document: Document): Span[] {
  const markers = document.derived(markerLines);
  const spans: Span[] = [];
  const isOpening = (at: number | undefined): boolean => document.raw[at ?? -1] === '<';
  for (let index = 0; index < markers.length; index++) {
    const first = markers[index] as number;
    const isPaired = isOpening(first) && index + 1 < markers.length && !isOpening(markers[index + 1]);
    const last = isPaired ? (markers[++index] as number) : first;
    const block = document.blockAt(first);
    if (block?.kind === 'code' && last < block.end) continue;
    if (isPaired) spans.push({ start: first, end: document.lineEnd(last) });
    // Half settled: with one marker gone, the other side may reach as far as the next marker.
    else if (isOpening(first)) spans.push({ start: first, end: markers[index + 1] ?? document.end });
    else {
      const from = markers[index - 1] ?? 0;
      const divider = document.raw.slice(from, first).lastIndexOf(`\n${DIVIDER}`);
      spans.push({ start: divider < 0 ? first : from + divider + 1, end: document.lineEnd(first) });
    }
  }
  return spans;
}

export function conflictLine(document: Document): number | undefined {
  const [first] = conflictSpans(document);
  return first && document.lineNumber(first.start);
}
