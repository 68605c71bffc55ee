// Finds transcripts and reads their rows.
import { createReadStream, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';

export const transcriptsIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => /\.jsonl(?:\.gz)?$/.test(name))
    .sort()
    .map((name) => join(folder, name));

function parsed(line) {
  try {
    return JSON.parse(line.trim());
  } catch {
    return undefined;
  }
}

/** Each line that holds a JSON object. A file that cannot be read to its end throws. */
export async function* rowsOf(path) {
  const file = createReadStream(path);
  const input = path.endsWith('.gz') ? pipeline(file, createGunzip(), () => {}) : file;
  for await (const line of createInterface({ input, crlfDelay: Infinity })) {
    const row = parsed(line);
    if (row && typeof row === 'object') yield row;
  }
}
