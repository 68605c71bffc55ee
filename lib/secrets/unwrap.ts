// Pasted text often comes wrapped: in a diff, a quotation, a numbered listing, or a string of JSON.

import type { Found } from './judge.ts';

const WRAPPING = /^(?:(?:> ?){1,8}|\+|-(?= {2})| {0,8}\d{1,6}(?:[\t→]| \|))|\\{1,8}(?:[nt]|(?="))/gm;
const UNESCAPED: Record<string, string> = { n: '\n', t: '\t' };

export const isWrappedNear = (text: string, at: number): boolean =>
  text.slice(Math.max(0, at - 100), at + 160).search(WRAPPING) >= 0;

/** What `search` finds in the text without its wrapping, at the offsets of the text as it is. */
export function searchUnwrapped<Result extends Found>(text: string, search: (text: string) => Result[]): Result[] {
  const cuts: { at: number; removedSoFar: number }[] = [];
  let removedSoFar = 0;
  const unwrapped = text.replace(WRAPPING, (wrapping: string, offset: number) => {
    const kept = UNESCAPED[wrapping.at(-1) as string] ?? '';
    removedSoFar += wrapping.length - kept.length;
    cuts.push({ at: offset + wrapping.length - removedSoFar, removedSoFar });
    return kept;
  });
  // The results come in order, so one pass over the cuts serves them all.
  let passed = 0;
  const original = (offset: number): number => {
    while ((cuts[passed]?.at ?? Infinity) <= offset) passed++;
    return offset + (cuts[passed - 1]?.removedSoFar ?? 0);
  };
  return search(unwrapped).map((found) => ({
    ...found,
    start: original(found.start),
    end: original(found.end - 1) + 1,
  }));
}
