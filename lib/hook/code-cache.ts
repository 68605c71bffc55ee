import { existsSync, readFileSync, statSync } from 'node:fs';
import { Script } from 'node:vm';
import { writeRecord } from '../session/store.ts';

const wrapped = (source: string): string => `(function(require){${source}\n})`;

function compileEagerly(source: string): Buffer {
  const { setFlagsFromString } = require('node:v8') as typeof import('node:v8');
  setFlagsFromString('--no-lazy');
  // V8 would reuse the lazy compilation of a script with the same name.
  const script = new Script(source, { filename: 'eager' });
  setFlagsFromString('--lazy');
  return script.createCachedData();
}

/** Runs one hook's bundle. Compiling it costs as much as running it, so an installed runtime keeps V8's result. */
export function runBundle(runtime: string, name: string): void {
  const filename = `${runtime}/hooks/${name}.cjs`;
  const cache = `${runtime}/cache/${name}.${process.version}`;
  const source = wrapped(readFileSync(filename, 'utf8'));
  const isFresh = existsSync(cache) && statSync(cache).mtimeMs > statSync(filename).ctimeMs;
  const script = new Script(source, { filename, cachedData: isFresh ? readFileSync(cache) : undefined });
  if ((!isFresh || script.cachedDataRejected) && existsSync(`${runtime}/hook`))
    writeRecord(cache, compileEagerly(source));
  script.runInThisContext()(require);
}
