const pairs = (word: string): string[] => [...word].map((_, at) => `^${word}$`.slice(at, at + 2));

/** A question about the known name that shares most with a mistyped one, or nothing if none is close. */
export function didYouMean(typed: string, known: string[], prefix = ''): string {
  const own = pairs(typed.slice(0, 40));
  const likeness = (name: string): number =>
    (2 * pairs(name).filter((pair) => own.includes(pair)).length) / (own.length + name.length);
  const [best] = known.filter((name) => likeness(name) > 0.55).sort((a, b) => likeness(b) - likeness(a));
  return best ? `. Did you mean ${prefix}${best}?` : '';
}
