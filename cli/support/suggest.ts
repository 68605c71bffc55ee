const letterPairs = (word: string): string[] => [...word].map((_, at) => `^${word}$`.slice(at, at + 2));

/** ". Did you mean NAME?" for the known name most like a mistyped one, or nothing if none is close. */
export function didYouMean(typed: string, known: string[], prefix = ''): string {
  const typedPairs = letterPairs(typed.slice(0, 40));
  const likeness = (name: string): number =>
    (2 * letterPairs(name).filter((pair) => typedPairs.includes(pair)).length) / (typedPairs.length + name.length);
  const [best] = known.filter((name) => likeness(name) > 0.55).sort((a, b) => likeness(b) - likeness(a));
  return best ? `. Did you mean ${prefix}${best}?` : '';
}
