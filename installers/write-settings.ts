import { closeSync, ftruncateSync, openSync, statSync, writeFileSync, writeSync } from 'node:fs';
import { Refusal } from '../lib/base/errors.ts';
import { type Replacement, replaceFiles, whyNotWritten } from '../lib/files/replace.ts';

/** JSON may end in spaces, so the file is whole after each step. Only the first step can find the disk full. */
function overwriteJson(path: string, content: Buffer): void {
  const { size } = statSync(path);
  const padded = Buffer.alloc(Math.max(size, content.length), ' ');
  writeFileSync(path, padded.subarray(size), { flag: 'a' });
  content.copy(padded);
  const descriptor = openSync(path, 'r+');
  try {
    writeSync(descriptor, padded);
    ftruncateSync(descriptor, content.length);
  } finally {
    closeSync(descriptor);
  }
}

/** Replacing a file would part it from its hard links, and a rule added under its other name would then not apply. */
export function writeSettings(files: Replacement[]): void {
  const linked = files.filter(({ path }) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return path.endsWith('.json') && !!stats && stats.nlink > 1 && stats.mode & 0o222;
  });
  replaceFiles(files.filter((file) => !linked.includes(file)));
  for (const { path, content } of linked) {
    try {
      overwriteJson(path, Buffer.from(content));
    } catch (error) {
      throw new Refusal(`cannot write ${path}: ${whyNotWritten(error)}. Its settings are unchanged.`, { cause: error });
    }
  }
}
