import { Misuse } from '../base/errors.ts';
import { shortHash } from '../base/hash.ts';
import { safeLine } from '../secrets/redact.ts';

/** A slot becomes a folder, so its name must be one plain path segment on every system. */
export function checkSlotName(name: string): string {
  if (!/^[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}._-]{0,62}[\p{L}\p{M}\p{N}])?$/u.test(name))
    throw new Misuse(`"${name}" cannot name a task. Use up to 64 letters and digits, with - _ or . between them`);
  return name;
}

const MAX_DERIVED_LENGTH = 40;

/** A slot name made of a text's words, or '' if it has none. A long one is cut, and a hash keeps it distinct. */
export function slotNameFrom(text: string): string {
  const lowered = text.normalize().toLowerCase();
  const name = lowered.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu)?.join('-') ?? '';
  const characters = [...name];
  if (characters.length <= MAX_DERIVED_LENGTH) return name;
  const start = characters.slice(0, MAX_DERIVED_LENGTH - 5).join('');
  return `${start.replace(/-[^-]*$/, '')}-${shortHash(name).slice(-4)}`;
}

/** A name from disk goes into a command only when it is plainly a name. */
export const nameInCommand = (name: string): string =>
  /^\w[\w./\u00c0-\u1fff\u3040-\ud7af-]{0,60}$/.test(name) && safeLine(name) === name ? name : 'NAME';
