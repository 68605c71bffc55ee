import { readSync } from 'node:fs';
import { type JsonObject, parseObject } from '../base/json.ts';
import { decoded } from '../files/backwards.ts';

const PATIENCE_MS = 700;
const CHUNK_BYTES = 64 * 1024;
const WHOLE_BYTES = 256 * 1024;
const BARE_QUOTE = /(?<!\\)(?:\\\\)*"/;

function readUntilComplete(): Promise<string> {
  return new Promise((resolve) => {
    let text = '';
    const finish = (): void => resolve(text);
    setTimeout(finish, PATIENCE_MS);
    process.stdin.setEncoding('utf8').on('end', finish).on('error', finish);
    process.stdin.on('data', (chunk: string) => {
      text += chunk;
      if (chunk.trimEnd().endsWith('}') && parseObject(text)) finish();
    });
  });
}

/**
 * Reads stdin to its end, less the middle of any huge value, which would cost several times its size in memory. A stretch
 * with no bare quote lies within one string or list of numbers, and is cut only after a space or a comma, so the rest
 * is still JSON.
 */
function readShortened(): string {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  let [kept, held, rest] = ['', '', ''];
  for (let length = readSync(0, buffer); length; length = readSync(0, buffer)) {
    const text = rest + buffer.toString('latin1', 0, length);
    const cut = Math.max(text.lastIndexOf(' '), text.lastIndexOf(',')) + 1 || (/[\\"]/.test(text) ? 0 : text.length);
    const stretch = text.slice(0, cut);
    rest = text.slice(cut);
    if (kept.length < WHOLE_BYTES || BARE_QUOTE.test(stretch)) [kept, held] = [kept + held + stretch, ''];
    else held = (held.length > WHOLE_BYTES ? '' : held) + stretch;
  }
  return decoded(kept + held + rest);
}

/** Empty when stdin holds no JSON object. Behind the launcher the pipe is sure to close, so a plain read is safe. */
export async function readPayload(): Promise<JsonObject> {
  const text = process.env.CARRYOVER_PARENT ? readShortened() : await readUntilComplete();
  return parseObject(text.trim()) ?? {};
}
