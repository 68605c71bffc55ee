import { existsSync, readFileSync, statSync } from 'node:fs';
import { Script } from 'node:vm';
import { shortHash } from '../base/hash.ts';
import { runtimeFolder } from './folders.ts';
import { writeRecord } from './records.ts';

// V8 compiles only the functions that run. One run in this many rewrites the cache, to add those that it needed.
const REFRESH_EVERY = 32;

/**
 * V8 does not check a cache, and crashes on one that a power cut has damaged. So the file holds it twice: comparing the
 * halves costs far less than loading a module that computes checksums.
 */
function readIntact(cache: string): Buffer | undefined {
  try {
    const bytes = readFileSync(cache);
    const first = bytes.subarray(0, bytes.length >>> 1);
    return first.length && first.equals(bytes.subarray(first.length)) ? first : undefined;
  } catch {
    return undefined;
  }
}

const twice = (bytes: Buffer): Buffer => Buffer.concat([bytes, bytes]);

/**
 * Runs `bundle`, a file below `folder`. Compiling it costs as much as running it, so once carryover is installed, V8's
 * result is kept under `cacheName`.
 */
export function runBundle(folder: string, bundle: string, cacheName: string | undefined, mayWrite = true): void {
  const filename = `${folder}/${bundle}`;
  const runtime = runtimeFolder();
  const cache = `${runtime}/cache/${cacheName}.${process.version}.${folder === runtime ? 'own' : shortHash(folder)}`;
  const isFresh = existsSync(cache) && statSync(cache).mtimeMs > statSync(filename).ctimeMs;
  const cachedData = isFresh ? readIntact(cache) : undefined;
  const script = new Script(`(function(require,__dirname){${readFileSync(filename, 'utf8')}\n})`, {
    filename,
    cachedData,
  });
  if (cacheName && mayWrite && (!cachedData || script.cachedDataRejected || Math.random() * REFRESH_EVERY < 1)) {
    process.on('exit', () => existsSync(`${runtime}/hook`) && writeRecord(cache, twice(script.createCachedData())));
  }
  script.runInThisContext()(require, folder);
}
