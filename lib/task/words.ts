const FILLER = new Set(
  'a an and are as at be but by did do does for from how i if in is it of on or that the this to was we what when why with'.split(
    ' ',
  ),
);
const UNSPACED = '\\u3040-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7af';
const RUNS = new RegExp(`([${UNSPACED}]+)|[a-z\\d_\\u00c0-\\u1fff]+`, 'g');

/** Distinct lower-case search words. Scripts written without spaces give overlapping pairs of characters. */
export function wordsOf(text: string): string[] {
  const words = new Set<string>();
  for (const [run, unspaced] of text.toLowerCase().matchAll(RUNS)) {
    if (unspaced) for (let at = 0; at < Math.max(1, run.length - 1); at++) words.add(run.slice(at, at + 2));
    else if (run.length > 1 && !FILLER.has(run)) words.add(run);
  }
  return [...words];
}
