import { existsSync, lstatSync, readFileSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../../../base/errors.ts';
import { contentHash } from '../../../base/hash.ts';
import { isObject, listAt, stringAt } from '../../../base/json.ts';
import { someOf } from '../../../base/plain.ts';
import { inside } from '../../../files/boundary.ts';
import { isLockOrLeftover, withLock } from '../../../files/lock.ts';
import { entriesOf, readObjectIfAny } from '../../../files/read.ts';
import { replaceFiles } from '../../../files/replace.ts';
import type { Migration } from '../../writer-contract.ts';
import { CONTAINER } from '../layout.ts';
import { type Move, move } from '../write/archive.ts';

export const JOURNALS = `${CONTAINER}/.migrations`;

export interface Rewrite {
  /** After the move. */
  path: string;
  /** Of the rewritten file. */
  hash: string;
  modifiedAt: number;
  /** The lines that changed as they were before, one character a byte, by index. */
  lines: Record<number, string>;
}

/** Written before a migration's first move, so that even an interrupted one can be undone. */
export interface Journal {
  version: 1;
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

export const withLocks = <Result>(folders: string[], work: () => Result): Result =>
  folders[0] ? withLock(folders[0], () => withLocks(folders.slice(1), work)) : work();

export function writeJournal(root: string, id: string, journal: Journal): void {
  replaceFiles([
    { path: inside(root, join(root, JOURNALS, `${id}.json`)), content: `${JSON.stringify(journal, null, 2)}\n` },
  ]);
}

/** A journal may come from a clone, so one that names anything but state is not read. */
function isJournal(stored: unknown): stored is Journal {
  if (!isObject(stored) || stored.version !== 1 || !isObject(stored.hashes)) return false;
  const paths = [
    ...[...listAt(stored, 'tasks'), ...listAt(stored, 'moves')].flatMap((step) => [
      stringAt(step, 'from'),
      stringAt(step, 'to'),
    ]),
    ...listAt(stored, 'rewrites').map((rewrite) => stringAt(rewrite, 'path')),
  ];
  const isState = (path = ''): boolean => path.startsWith(CONTAINER) && !path.split(/[\\/]/).includes('..');
  return ['tasks', 'moves', 'rewrites'].every((key) => Array.isArray(stored[key])) && paths.every(isState);
}

/** By id, oldest first. */
export function journalsAt(root: string): Map<string, Journal> {
  const journals = new Map<string, Journal>();
  for (const id of entriesOf(join(root, JOURNALS))
    .map(({ name }) => name.replace(/\.json$/, ''))
    .sort()) {
    const stored = readObjectIfAny(join(root, JOURNALS, `${id}.json`));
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

/** What a rollback would overwrite or leave behind. */
function laterWork(root: string, { tasks, moves, hashes, rewrites }: Journal): string[] {
  const isKnown = (path: string): boolean =>
    [hashes[path], rewrites.find((rewrite) => rewrite.path === path)?.hash].includes(hashOf(root, path));
  const exists = (path: string): boolean => existsSync(join(root, path));
  return [
    ...tasks.flatMap(({ to }) => filesAt(root, to)).filter((path) => !isKnown(path)),
    ...moves.filter(({ from, to }) => exists(from) === exists(to)).map(({ from, to }) => (exists(from) ? from : to)),
  ];
}

function originalOf(root: string, { path, lines }: Rewrite): Buffer {
  const current = readFileSync(join(root, path), 'latin1').split('\n');
  return Buffer.from(current.map((line, index) => lines[index] ?? line).join('\n'), 'latin1');
}

export function rollback(root: string, id: string): Migration {
  const journals = journalsAt(root);
  const journal = journals.get(id);
  if (!journal)
    throw new Refusal(`no migration is named ${id}. Known here: ${[...journals.keys()].join(', ') || 'none'}`);
  if (journal.state === 'rolled back') throw new Refusal(`${id} is already rolled back`);
  const exists = (path: string): boolean => existsSync(inside(root, join(root, path)));
  const folders = [CONTAINER, ...journal.tasks.map(({ to }) => to)].filter(exists).map((path) => join(root, path));
  const migration = withLocks(folders, () => {
    const changed = laterWork(root, journal);
    if (changed.length)
      throw new Refusal(`rolling back would lose work done since: ${someOf(changed, 5)}. Nothing was changed.`);
    const rewrites = journal.rewrites.filter(({ path }) => exists(path));
    const moves = journal.moves.filter(({ to }) => exists(to)).map(({ from, to }) => ({ from: to, to: from }));
    replaceFiles(
      rewrites.map((one) => ({
        path: join(root, one.path),
        content: originalOf(root, one),
        modifiedAt: one.modifiedAt,
      })),
    );
    for (const step of moves) move(root, step);
    writeJournal(root, id, { ...journal, state: 'rolled back' });
    return { id, moves, rewritten: rewrites.map(({ path }) => path) };
  });
  for (const { to } of journal.tasks) if (exists(to) && !entriesOf(join(root, to)).length) rmdirSync(join(root, to));
  return migration;
}
