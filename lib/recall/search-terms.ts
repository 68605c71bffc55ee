import { wordsOf } from '../task/words.ts';

const MAX_TERMS = 40;
const MAX_TERM_LENGTH = 60;

export interface Term {
  text: string;
  /** What to look for in a file: its UTF-8 bytes in each letter case, passed through `fold`. */
  spellings: string[];
  /** Short words and numbers would match inside too many others. */
  isWholeWord: boolean;
}

/** Lower-cases undecoded text (one character a byte). That alters some non-ASCII bytes, so terms are folded too. */
export const fold = (bytes: string): string => bytes.toLowerCase();

const stem = (word: string): string => /^([a-z]{4,}?)(?:ing|ed|es|(?<!s)s)$/.exec(word)?.[1] ?? word;

// Pairs of hiragana are mostly grammar.
const isGrammar = (word: string): boolean => /^[\u3040-\u309f]+$/.test(word);

function termFor(text: string): Term {
  // Outside ASCII, a capital letter has other bytes.
  const cases = /^[ -~]+$/.test(text)
    ? [text]
    : [text, text.toUpperCase(), text.charAt(0).toUpperCase() + text.slice(1)];
  return {
    text,
    spellings: [...new Set(cases.map((spelling) => fold(Buffer.from(spelling).toString('latin1'))))],
    isWholeWord: /^(?:\w{1,3}|\d+)$/.test(text),
  };
}

/** Only the first words count: a pasted error opens with its message, and the rest is a stack trace. */
export function termsOf(query: string): Term[] {
  // A single letter is no word, but C++ and F# are.
  const names = query.toLowerCase().match(/\b[a-z](?:\+\+|#)/g) ?? [];
  const words = [...names, ...wordsOf(query)].map((word) => stem(word.slice(0, MAX_TERM_LENGTH)));
  const telling = words.filter((word) => !isGrammar(word));
  return [...new Set(telling.length ? telling : words)].slice(0, MAX_TERMS).map(termFor);
}
