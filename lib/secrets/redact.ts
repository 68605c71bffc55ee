import { clip, oneLine, printable } from '../base/plain.ts';
import { HINT, SHAPES, type Shape } from './shapes.ts';

export const MASK = '[redacted]';

const ANY_HINT = new RegExp(HINT, 'i');

/** The same test for text held as one character a byte. */
export const hintsInBytes = (): RegExp => new RegExp(Buffer.from(HINT).toString('latin1'), 'gi');

const MAX_REREAD = 256;
const CONTEXT = 16;

function maskShape(text: string, { kind, pattern, accepts }: Shape, onFound?: (kind: string) => void): string {
  let [masked, copied] = ['', 0];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [, leadIn = '', secret = ''] = match;
    if (!accepts || accepts(secret, leadIn, text.slice(Math.max(0, match.index - CONTEXT), match.index))) {
      onFound?.(kind);
      masked += text.slice(copied, match.index + leadIn.length) + MASK;
      copied = pattern.lastIndex;
    } else {
      // What was no secret may be the lead-in of one, as in "token: password: ...". Of a long one, a part is passed over.
      const skipped = secret.length <= MAX_REREAD ? 0 : secret.search(/[,;]|$/);
      pattern.lastIndex = match.index + Math.max(1, leadIn.length + skipped);
    }
  }
  return masked + text.slice(copied);
}

function mask(text: string, onFound?: (kind: string) => void): string {
  if (!ANY_HINT.test(text)) return text;
  const lowered = text.toLowerCase();
  return SHAPES.filter(({ needs }) => needs?.some((part) => lowered.includes(part)) ?? true).reduce(
    (masked, shape) => maskShape(masked, shape, onFound),
    text,
  );
}

// Invisible characters go first: removing one later could join two halves of a secret.
export const redact = (text: string): string => mask(printable(text));

/** Text from a file, a transcript or git, made fit to show: one line, no escapes, no credentials. */
export const safeLine = (text: string): string => mask(oneLine(text));

/** A safe line of at most `length`. Redaction comes first, since half a secret would no longer be recognised. */
export const safeClip = (text: string, length: number): string => clip(safeLine(text), length);

export function credentialKind(text: string): string | undefined {
  let first: string | undefined;
  mask(oneLine(text), (kind) => {
    first ??= kind;
  });
  return first;
}
