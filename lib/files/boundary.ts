import { existsSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { Refusal } from '../base/errors.ts';
import { pathWithin } from './read.ts';
import { linkTarget } from './replace.ts';

/** The real path of `path` or, if it does not exist, of the nearest folder above it that does. */
export function nearestExisting(path: string): string {
  const target = linkTarget(path);
  return existsSync(target) ? realpathSync.native(target) : nearestExisting(dirname(target));
}

/** Returns `path`, or refuses if a link takes it out of `root`: a cloned repository can hold links to anywhere. */
export function inside(root: string, path: string): string {
  if (pathWithin(realpathSync.native(root), nearestExisting(path)) === undefined)
    throw new Refusal(`${path} leads out of the project through a link. Nothing was written.`);
  return path;
}
