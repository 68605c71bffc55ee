import { readSync } from 'node:fs';
import { withRegularFile } from './read.ts';

const FIRST_CHUNK_BYTES = 64 * 1024;
const MAX_CHUNK_BYTES = 1024 * 1024;
const NEWLINE = 10;

function markedLines(lines: Buffer, marks: string[], visit: (line: string) => boolean): boolean {
  const found = marks.map((mark) => lines.lastIndexOf(mark));
  for (let at = Math.max(...found); at >= 0; at = Math.max(...found)) {
    const start = lines.lastIndexOf(NEWLINE, at) + 1;
    const end = lines.indexOf(NEWLINE, at);
    if (!visit(lines.toString('utf8', start, end < 0 ? lines.length : end))) return false;
    for (const [index, mark] of marks.entries()) {
      if ((found[index] as number) >= start) found[index] = start ? lines.lastIndexOf(mark, start - 1) : -1;
    }
  }
  return true;
}

/**
 * Gives `visit` the lines that hold one of the marks, last first, until it returns false or the marks run out.
 * `marksAt` is asked again for each chunk, with the bytes read so far. Lines over a megabyte are passed over.
 */
export function readBackwards(
  path: string,
  marksAt: (bytesRead: number) => string[],
  visit: (line: string) => boolean,
): void {
  withRegularFile(path, (descriptor, size) => {
    const buffer = Buffer.allocUnsafe(MAX_CHUNK_BYTES);
    for (let end = size, length = FIRST_CHUNK_BYTES; end > 0; length = Math.min(length * 4, MAX_CHUNK_BYTES)) {
      const marks = marksAt(size - end);
      if (!marks.length) return;
      const start = Math.max(0, end - length);
      const chunk = buffer.subarray(0, readSync(descriptor, buffer, 0, end - start, start));
      // The first line of a chunk is only a part, and is read again with the next.
      const partial = start ? chunk.indexOf(NEWLINE) : -1;
      if (start && partial < 0) {
        if (length === MAX_CHUNK_BYTES) end = start;
        continue;
      }
      if (!markedLines(chunk.subarray(partial + 1), marks, visit)) return;
      end = start + Math.max(partial, 0);
    }
  });
}
