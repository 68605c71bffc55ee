import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { compactStamp } from '../../../base/dates.ts';
import { Misuse, Refusal } from '../../../base/errors.ts';
import { contentHash } from '../../../base/hash.ts';
import type { Document } from '../../../files/document.ts';
import type { Move } from '../../../files/move-plan.ts';
import { transact, writeStaged } from '../../../files/transaction.ts';
import { notesIn } from '../../../git/unmerged.ts';
import { checkSlotName } from '../../../task/slot-name.ts';
import { refuseConflicts } from '../../lifecycle.ts';
import { CONTAINER, isSlotName, unusedName } from '../layout.ts';
import { AREA, clearFolder, isVacant, movesOf, slotId, tasksAt } from '../write/archive.ts';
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
import { repoint } from './repoint.ts';
import { refuseUnfinishedReviews } from './reviews.ts';

interface MigrationOptions {
  apply: boolean;
  /** The id of the one task to move, and a new name for it. */
  only?: string;
  as?: string;
}

function tasksToMove(root: string, { only, as }: MigrationOptions): Move[] {
  const older = tasksAt(root).filter(({ id }) => !id.startsWith(`${CONTAINER}/`) && (!only || id === only));
  if (as && older.length > 1) throw new Misuse('--as names one task. Choose it with --slot');
  const taken = new Set<string>();
  return older.map(({ id, name }) => {
    const to = as ? slotId(checkSlotName(as)) : `${CONTAINER}/${name}`;
    if (!isSlotName(as ?? name) || taken.has(to) || !isVacant(join(root, to)))
      throw new Refusal(`${id} cannot become ${to}: that name is taken. Run: carryover migrate --slot ${id} --as NAME`);
    taken.add(to);
    return { from: id, to };
  });
}

function replacedLines(before: Document, after: Document): Rewrite['lines'] {
  const [old = [], now = []] = [before, after].map(({ bytes }) => bytes.toString('latin1').split('\n'));
  return Object.fromEntries([...old.entries()].filter(([at, line]) => line !== now[at]));
}

function planMigration(root: string, tasks: Move[]): { journal: Journal; rewritten: Map<string, Document[]> } {
  const moves = tasks.flatMap(({ from, to }) => movesOf(root, from, to));
  const hashes = Object.fromEntries(
    moves.flatMap(({ from, to }) =>
      filesAt(root, from).map((path) => [to + path.slice(from.length), hashOf(root, path)]),
    ),
  );
  const journal: Journal = { version: 1, state: 'applied', tasks, moves, hashes, rewrites: [] };
  const rewritten = new Map<string, Document[]>();
  for (const { from, to } of tasks) {
    const notes = notesIn(root, join(root, from));
    refuseConflicts({ notes });
    refuseUnfinishedReviews(root, from);
    for (const [before, after] of repoint(notes, moves)) {
      const [path, { modifiedAt }] = [`${to}/${before.file}`, before];
      journal.rewrites.push({ path, hash: contentHash(after.bytes), modifiedAt, lines: replacedLines(before, after) });
      rewritten.set(to, [...(rewritten.get(to) ?? []), after]);
    }
  }
  return { journal, rewritten };
}

const summary = ({ moves, rewrites }: Journal): Migration => ({ moves, rewritten: rewrites.map(({ path }) => path) });

export function migrate(root: string, options: MigrationOptions): Migration {
  for (const [id, { state }] of journalsAt(root))
    if (state === 'started')
      throw new Refusal(`migration ${id} was interrupted. Run: carryover migrate --rollback ${id}`);
  const preview = summary(planMigration(root, tasksToMove(root, options)).journal);
  if (!options.apply || !preview.moves.length) return preview;
  return transact(root, AREA, (transaction) => {
    const tasks = tasksToMove(root, options);
    if (!tasks.length) return { moves: [], rewritten: [] };
    for (const { from } of tasks) transaction.lock(from);
    const { journal, rewritten } = planMigration(root, tasks);
    for (const { from, to } of tasks) {
      clearFolder(join(root, to));
      const folder = transaction.relocate(basename(to), { from, to }, movesOf(root, from, to));
      for (const document of rewritten.get(to) ?? []) writeStaged(folder, [document], document.modifiedAt);
    }
    const id = unusedName(compactStamp(Date.now()), (name) => existsSync(join(root, journalPath(name))));
    transaction.create(journalPath(id), journalText(journal));
    return { id, ...summary(journal) };
  });
}
