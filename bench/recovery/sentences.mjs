// Seeded sentences from a set's templates.

export const lines = (text) => text.split('\n').map((line) => line.trim());

/** Numbers in [0, 1), the same for the same seed text. */
export function randomFrom(seed) {
  let state = [...seed].reduce((hash, letter) => Math.imul(hash ^ letter.codePointAt(0), 16_777_619), 2_166_136_261);
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
}

export function sentenceMaker(language, random) {
  const pick = (list) => list[Math.floor(random() * list.length)];
  const used = new Set();
  const unused = (kind) => {
    for (;;) {
      const text = pick(language[kind]).replace('@', pick(language.subjects));
      if (!used.has(text)) return text;
    }
  };
  const withTail = (text) => text + (random() < 0.35 ? pick(language.tails) : '');
  /** No other sentence of the task contains it, so a match is never an accident. */
  const unique = (kind) => {
    const text = unused(kind);
    used.add(text);
    return text;
  };
  return {
    pick,
    unique,
    fact: (kind) => withTail(unique(kind)),
    /** Filler, to be drawn after every fact. */
    filler: (kind, number) => `${withTail(unused(kind))} (#${number})`,
  };
}
