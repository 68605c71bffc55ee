import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../../../base/errors.ts';
import { contentHash } from '../../../base/hash.ts';
import { isObject, listAt, stringAt } from '../../../base/json.ts';
import { isLockOrLeftover } from '../../../files/lock.ts';
import type { Move } from '../../../files/move-plan.ts';
import { entriesOf, readObjectIfAny } from '../../../files/read.ts';
import { CONTAINER, isNativePath } from '../layout.ts';

const JOURNALS = `${CONTAINER}/.migrations`;

/** What a migration, its preview or its rollback reports. */
export interface Migration {
  /** Nothing for a preview. */
  id?: string;
  moves: Move[];
  /** The files whose pointers change, by their paths in the slots. */
  rewritten: string[];
}

export interface Rewrite {
  /** The file's path after the move. */
  path: string;
  /** The hash of the rewritten file. */
  hash: string;
  modifiedAt: number;
  /** The earlier text of each changed line, by its index, in Latin-1 so that any bytes survive. */
  lines: Record<number, string>;
}

/** What a migration did, so that it can be undone and old paths can be looked up. */
export interface Journal {
  version: 1;
  /** Only version 0.1.0 wrote `started`, which a kill could leave behind with some of the files moved. */
  state: 'started' | 'applied' | 'rolled back';
  /** The tasks' old and new folders. */
  tasks: Move[];
  moves: Move[];
  /** Each file's hash before any rewrite, by its new path. */
  hashes: Record<string, string>;
  rewrites: Rewrite[];
}

export const hashOf = (root: string, path: string): string => contentHash(readFileSync(join(root, path)));

/** The files at or below `path`. */
export function filesAt(root: string, path: string): string[] {
  const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
  if (!stats) return [];
  if (stats.isFile()) return [path];
  if (!stats.isDirectory())
    throw new Refusal(`${path} is a link or a special file, which a move could break. Replace it first.`);
  return entriesOf(join(root, path)).flatMap(({ name }) =>
    isLockOrLeftover(name) ? [] : filesAt(root, `${path}/${name}`),
  );
}

export const journalPath = (id: string): string => `${JOURNALS}/${id}.json`;
export const journalText = (journal: Journal): string => `${JSON.stringify(journal, null, 2)}\n`;

/** A journal may come from a clone, so one that names anything but state is not read. */
function isJournal(stored: unknown): stored is Journal {
  if (!isObject(stored) || stored.version !== 1 || !isObject(stored.hashes)) return false;
  const steps = [...listAt(stored, 'tasks'), ...listAt(stored, 'moves')];
  const paths = [
    ...steps.flatMap((step) => [stringAt(step, 'from'), stringAt(step, 'to')]),
    ...listAt(stored, 'rewrites').map((rewrite) => stringAt(rewrite, 'path')),
  ];
  const isState = (path = ''): boolean => isNativePath(path) && !path.split(/[\\/]/).includes('..');
  return ['tasks', 'moves', 'rewrites'].every((key) => Array.isArray(stored[key])) && paths.every(isState);
}

/** By id, oldest first. */
export function journalsAt(root: string): Map<string, Journal> {
  const journals = new Map<string, Journal>();
  const ids = entriesOf(join(root, JOURNALS)).map(({ name }) => name.replace(/\.json$/, ''));
  for (const id of ids.sort()) {
    const stored = readObjectIfAny(join(root, journalPath(id)));
    if (isJournal(stored)) journals.set(id, stored);
  }
  return journals;
}

export function resolveOldPath(root: string, path: string): string {
  const applied = [...journalsAt(root).values()].filter(({ state }) => state === 'applied').reverse();
  const step =
    applied.flatMap(({ moves }) => moves).find(({ from }) => `${path}/`.startsWith(`${from}/`)) ??
    applied.flatMap(({ tasks }) => tasks).find(({ from }) => path === from);
  const now = step ? step.to + path.slice(step.from.length) : path;
  if (existsSync(join(root, now))) return now;
  throw new Refusal(
    step ? `${path} moved to ${now}, which is gone` : `no migration moved ${path}, and it does not exist`,
  );
}
