import { clip, oneLine, printable } from '../base/plain.ts';
import { bareKeysIn } from './bare-keys.ts';
import { merged, secretsIn } from './find.ts';
import { type Found, MASK } from './judge.ts';

export { MASK };

export function masked(text: string, secrets: Found[] = merged([...secretsIn(text), ...bareKeysIn(text)])): string {
  let [result, copied] = ['', 0];
  for (const { start, end } of secrets) {
    result += text.slice(copied, start) + MASK;
    copied = end;
  }
  return result + text.slice(copied);
}

/** Invisible characters go before the search, since removing one later could join two halves of a secret. */
const searchable = (text: string): string => printable(text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text);

export const redact = (text: string): string => masked(printable(text));

/** Text from a file, a transcript or git, made fit to show: one line, no escapes, no credentials. */
export const safeLine = (text: string): string => oneLine(masked(searchable(text)));

/** A safe line of at most `length`. Redaction comes first, since half a secret would no longer be recognised. */
export const safeClip = (text: string, length: number): string => clip(safeLine(text), length);

export const credentialKind = (text: string): string | undefined => secretsIn(searchable(text))[0]?.kind;

/** The kind of credential on each line that has one, by the line's number. */
export function credentialLines(text: string): Map<number, string> {
  const searched = searchable(text);
  const kinds = new Map<number, string>();
  let [line, lineEnd] = [1, searched.indexOf('\n')];
  for (const { start, kind } of secretsIn(searched)) {
    for (; lineEnd >= 0 && lineEnd < start; line++) lineEnd = searched.indexOf('\n', lineEnd + 1);
    if (!kinds.has(line)) kinds.set(line, kind);
  }
  return kinds;
}
