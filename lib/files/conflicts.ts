import type { Document } from './document.ts';

// The `=======` between them is also a heading's underline, so it proves nothing.
const MARKERS = ['<<<<<<< ', '>>>>>>> '];

export const CONFLICT = 'holds a git conflict marker';
export const CONFLICT_FIX = 'Keep the right side and delete the markers';

/** The line of a marker that a merge left behind. One that is quoted in a code fence does not count. */
export function conflictLine(document: Document): number | undefined {
  const { raw } = document;
  for (const marker of MARKERS) {
    for (let at = raw.indexOf(marker); at >= 0; at = raw.indexOf(marker, document.nextLine(at))) {
      if (document.lineStart(at) === at && document.blockAt(at)?.kind !== 'code') return document.lineNumber(at);
    }
  }
  return undefined;
}
