import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Refusal } from '../../../base/errors.ts';
import { someOf } from '../../../base/plain.ts';
import { inside } from '../../../files/boundary.ts';
import { Document } from '../../../files/document.ts';
import { transact, writeStaged } from '../../../files/transaction.ts';
import { AREA } from '../write/archive.ts';
import {
  filesAt,
  hashOf,
  type Journal,
  journalPath,
  journalsAt,
  journalText,
  type Migration,
  type Rewrite,
} from './journal.ts';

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

function journalNamed(root: string, id: string): Journal {
  const journals = journalsAt(root);
  const journal = journals.get(id);
  if (!journal)
    throw new Refusal(`no migration is named ${id}. Known here: ${[...journals.keys()].join(', ') || 'none'}`);
  if (journal.state === 'rolled back') throw new Refusal(`${id} is already rolled back`);
  return journal;
}

export function rollback(root: string, id: string): Migration {
  const exists = (path: string): boolean => existsSync(inside(root, join(root, path)));
  return transact(root, AREA, (transaction) => {
    const journal = journalNamed(root, id);
    const tasks = journal.tasks.filter(({ to }) => exists(to));
    for (const { to } of tasks) transaction.lock(to);
    const changed = laterWork(root, journal);
    if (changed.length)
      throw new Refusal(`rolling back would lose work done since: ${someOf(changed, 5)}. Nothing was changed.`);
    const rewrites = journal.rewrites.filter(({ path }) => exists(path));
    for (const { from: home, to: slot } of tasks) {
      const folder = transaction.relocate(basename(slot), { from: slot, to: home });
      for (const rewrite of rewrites.filter(({ path }) => path.startsWith(`${slot}/`))) {
        const original = new Document(rewrite.path.slice(slot.length + 1), originalOf(root, rewrite));
        writeStaged(folder, [original], rewrite.modifiedAt);
      }
    }
    transaction.discard(journalPath(id));
    transaction.create(journalPath(id), journalText({ ...journal, state: 'rolled back' }));
    const moves = journal.moves.filter(({ to }) => exists(to)).map(({ from, to }) => ({ from: to, to: from }));
    return { id, moves, rewritten: rewrites.map(({ path }) => path) };
  });
}
