import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { linkTarget } from '../lib/files/replace.ts';

/** Where a path leads, though its last parts may not exist yet. */
export function resolved(path: string): string {
  const target = linkTarget(path);
  return existsSync(target) ? realpathSync.native(target) : join(resolved(dirname(target)), basename(target));
}
