import { readFileSync } from 'node:fs';
import { type JsonObject, parseObject } from '../base/json.ts';

const PATIENCE_MS = 700;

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

/** Empty when stdin holds no JSON object. Behind the launcher the pipe is sure to close, so a plain read is safe. */
export async function readPayload(): Promise<JsonObject> {
  const text = process.env.CARRYOVER_PARENT ? readFileSync(0, 'utf8') : await readUntilComplete();
  return parseObject(text.trim()) ?? {};
}
