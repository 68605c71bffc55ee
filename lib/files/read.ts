import {
  closeSync,
  constants,
  type Dirent,
  existsSync,
  fstatSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
} from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { Refusal } from '../base/errors.ts';
import { type JsonObject, parseObject } from '../base/json.ts';

export const MAX_FILE_BYTES = 16 * 1024 * 1024;

export interface FileContent {
  bytes: Buffer;
  modifiedAt: number;
}

/** Opens without blocking, so that a FIFO is refused and not waited for. */
export function withRegularFile<Result>(
  path: string,
  use: (descriptor: number, size: number, modifiedAt: number) => Result,
): Result {
  const descriptor = openSync(path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw new Refusal('is not a regular file');
    return use(descriptor, stats.size, stats.mtimeMs);
  } finally {
    closeSync(descriptor);
  }
}

export const readRegularFile = (path: string): FileContent =>
  withRegularFile(path, (descriptor, size, modifiedAt) => {
    if (size > MAX_FILE_BYTES) throw new Refusal(`is over the limit of ${MAX_FILE_BYTES / 1024 / 1024} MB`);
    return { bytes: readFileSync(descriptor), modifiedAt };
  });

/** For small files that we can do without: a missing or unreadable one gives nothing. */
export function readTextIfAny(path: string): string | undefined {
  try {
    return existsSync(path) ? readRegularFile(path).bytes.toString() : undefined;
  } catch {
    return undefined;
  }
}

export function readObjectIfAny(path: string): JsonObject | undefined {
  const text = readTextIfAny(path);
  return text ? parseObject(text) : undefined;
}

export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch {
    return [];
  }
}

export const modifiedAt = (path: string): number => (existsSync(path) ? statSync(path).mtimeMs : 0);

/** A path below `folder` with forward slashes, or nothing when it lies outside. */
export function pathWithin(folder: string, path: string): string | undefined {
  const below = relative(folder, path).split(sep);
  return below[0] === '..' || isAbsolute(below.join(sep)) ? undefined : below.join('/');
}

/** A file's path with the links among its folders followed, such as macOS's /tmp. */
export const throughLinks = (path: string): string =>
  existsSync(dirname(path)) ? join(realpathSync.native(dirname(path)), basename(path)) : path;
