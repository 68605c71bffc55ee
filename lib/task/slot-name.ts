import { Misuse } from '../base/errors.ts';

/** A slot becomes a folder, so its name must be one plain path segment on every system. */
export function checkSlotName(name: string): string {
  if (!/^[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}._-]{0,62}[\p{L}\p{M}\p{N}])?$/u.test(name))
    throw new Misuse(`"${name}" cannot name a task. Use up to 64 letters and digits, with - _ or . between them`);
  return name;
}
