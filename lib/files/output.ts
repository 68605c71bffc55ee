import { closeSync, writeSync } from 'node:fs';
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

const LAUNCHER_WAITS_ON = 5;

/** Node takes as long to exit as a small hook does to work. So a launcher may wait only for the code, on a descriptor. */
export function exitPromptly(code: number): never {
  if (process.env.CARRYOVER_WAITS)
    process.on('exit', () => {
      writeFully(LAUNCHER_WAITS_ON, `${code}`);
      for (const descriptor of [1, 2, LAUNCHER_WAITS_ON]) closeSync(descriptor);
    });
  process.exit(code);
}

/** True once a launcher that waited for this process has been killed, which no signal tells. */
export function isAbandoned(): boolean {
  try {
    if (process.env.CARRYOVER_WAITS) writeSync(LAUNCHER_WAITS_ON, ' ');
    return false;
  } catch {
    return true;
  }
}
