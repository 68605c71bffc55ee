import { existsSync, readFileSync, statSync } from 'node:fs';
import { Script } from 'node:vm';
import { shortHash } from '../base/hash.ts';
import { runtimeFolder } from './folders.ts';
import { writeRecord } from './records.ts';

// V8 compiles only the functions that run, so some runs rewrite the cache to add those that they needed: each of the
// first few, and then one in many. The file's last byte counts its rewrites.
const REFRESH = { first: 4, every: 32 };

/**
 * V8 does not check a cache, and crashes on one that a power cut has damaged. So the file holds it twice: comparing the
 * halves costs far less than loading a module that computes checksums.
 */
function readIntact(cache: string): { cachedData: Buffer; rewrites: number } | undefined {
  try {
    const bytes = readFileSync(cache);
    const first = bytes.subarray(0, bytes.length >>> 1);
    const isIntact = first.length && first.equals(bytes.subarray(first.length, -1));
    return isIntact ? { cachedData: first, rewrites: bytes.at(-1) ?? 0 } : undefined;
  } catch {
    return undefined;
  }
}

const cacheFile = (data: Buffer, rewrites: number): Buffer =>
  Buffer.concat([data, data, Buffer.of(Math.min(rewrites, REFRESH.first))]);

/**
 * Runs `bundle`, a file below `folder` that holds one function, in ASCII. Compiling it costs as much as running it, so once carryover is installed, V8's
 * result is kept under `cacheName`.
 */
export function runBundle(folder: string, bundle: string, cacheName: string | undefined, mayWrite = true): void {
  const filename = `${folder}/${bundle}`;
  const runtime = runtimeFolder();
  const cache = `${runtime}/cache/${cacheName}.${process.version}.${folder === runtime ? 'own' : shortHash(folder)}`;
  const isFresh = existsSync(cache) && statSync(cache).mtimeMs > statSync(filename).ctimeMs;
  const { cachedData, rewrites = 0 } = (isFresh ? readIntact(cache) : undefined) ?? {};
  const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });
  if (
    cacheName &&
    mayWrite &&
    (rewrites < REFRESH.first || script.cachedDataRejected || Math.random() * REFRESH.every < 1)
  ) {
    process.on(
      'exit',
      () => existsSync(`${runtime}/hook`) && writeRecord(cache, cacheFile(script.createCachedData(), rewrites + 1)),
    );
  }
  script.runInThisContext()(require, folder);
}
