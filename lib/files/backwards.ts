import { readSync } from 'node:fs';
import { withRegularFile } from './read.ts';

// Text here has one character a byte. That is enough to search, and only the lines that are wanted get decoded.

const CHUNK_BYTES = 64 * 1024;
const MAX_LINE_BYTES = 4 * 1024 * 1024;
const [NEWLINE, QUOTE, BACKSLASH] = [10, 34, 92];

export interface Block {
  /** Whole lines. Empty in the middle of a long one. */
  lines: string;
  /** The offset down to which the file has been read. */
  readTo: number;
}

export const decoded = (bytes: string): string => Buffer.from(bytes, 'latin1').toString();

/**
 * Gives `visit` the lines before offset `end` in blocks, last first, until it returns false. A long stretch with no
 * quote and no escape, such as the middle of an image, is left out of its line. A line that is still over 4 MB is skipped.
 */
export function visitBlocks(path: string, end: number, visit: (block: Block) => boolean): void {
  withRegularFile(path, (descriptor, size) => {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    let lineEnd = '';
    let isSkipping = false;
    for (let readTo = Math.min(end, size); readTo > 0; ) {
      const length = Math.min(readTo, CHUNK_BYTES);
      readTo -= length;
      const chunk = buffer.subarray(0, readSync(descriptor, buffer, 0, length, readTo));
      const firstBreak = readTo ? chunk.indexOf(NEWLINE) : 0;
      let lines = '';
      if (firstBreak >= 0) {
        lines = isSkipping
          ? chunk.toString('latin1', firstBreak, chunk.lastIndexOf(NEWLINE) + 1)
          : chunk.toString('latin1', firstBreak) + lineEnd;
        [lineEnd, isSkipping] = [chunk.toString('latin1', 0, firstBreak), false];
      } else if (!isSkipping && (chunk.includes(QUOTE) || chunk.includes(BACKSLASH))) {
        isSkipping = lineEnd.length > MAX_LINE_BYTES;
        lineEnd = isSkipping ? '' : chunk.toString('latin1') + lineEnd;
      }
      if (!visit({ lines, readTo })) return;
    }
  });
}

/** The offset just past the line that holds `offset`, looking no further than `limit`. */
export function endOfLine(path: string, offset: number, limit: number): number {
  return withRegularFile(path, (descriptor) => {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    for (let at = offset; at < limit; at += CHUNK_BYTES) {
      const found = buffer.subarray(0, readSync(descriptor, buffer, 0, CHUNK_BYTES, at)).indexOf(NEWLINE);
      if (found >= 0) return Math.min(limit, at + found + 1);
    }
    return limit;
  });
}

/** Gives `visit` the lines in the last `maxBytes` of a file, last first, until it returns false. */
export function visitLines(path: string, maxBytes: number, visit: (line: string) => boolean): void {
  let bytesLeft = maxBytes;
  visitBlocks(path, Infinity, ({ lines }) => {
    bytesLeft -= CHUNK_BYTES;
    return decoded(lines).split('\n').filter(Boolean).reverse().every(visit) && bytesLeft > 0;
  });
}
