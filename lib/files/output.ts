import { writeSync } from 'node:fs';
import { errorCode } from '../base/errors.ts';

/** Writes to a descriptor without loading Node's streams. A pipe may take only part at a time, or have no reader left. */
export function writeFully(descriptor: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      if (errorCode(error) !== 'EAGAIN') return;
    }
  }
}
