// Terminal escapes, control characters, and invisible characters that can hide or reorder text.
const UNPRINTABLE =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
  /\x1b\[[0-?]{0,32}[@-~]|[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2028\u2029\u2066-\u2069\ufeff]|\udb40[\udc00-\udc7f]/g;

export const printable = (text: string): string => text.replace(UNPRINTABLE, '').toWellFormed();

/** Joins lines with one space. Spaces inside a line stay, since a command may need them. */
export const oneLine = (text: string): string =>
  printable(text.replaceAll('\r', '\n'))
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
    .join(' ');

/** Cuts to at most `length` UTF-16 units, never inside a character. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  const kept = text.slice(0, Math.max(0, length - 1));
  return `${kept.isWellFormed() ? kept : kept.slice(0, -1)}…`;
}

export const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? '' : 's'}`;

/** "a, b and 3 more" */
export function someOf(names: string[], shown: number): string {
  const rest = names.length - shown;
  return `${names.slice(0, shown).join(', ')}${rest > 0 ? ` and ${rest} more` : ''}`;
}

/** The same for two spellings of one sentence that differ in case, spacing or Markdown. */
export const comparable = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[\s`*_]+/g, ' ')
    .trim()
    .replace(/[.。]$/, '');
