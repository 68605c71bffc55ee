import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { compactStamp } from '../../../base/dates.ts';
import { Misuse, Refusal } from '../../../base/errors.ts';
import { contentHash } from '../../../base/hash.ts';
import { inside } from '../../../files/boundary.ts';
import { Notes } from '../../../files/notes.ts';
import { type Replacement, replaceFiles } from '../../../files/replace.ts';
import { checkSlotName } from '../../../task/slot-name.ts';
import type { Migration, MigrationOptions } from '../../writer-contract.ts';
import { CONTAINER, isSlotName, unusedName } from '../layout.ts';
import { type Move, move, movesOf, slotId, tasksAt } from '../write/archive.ts';
import { filesAt, hashOf, JOURNALS, type Journal, journalsAt, withLocks, writeJournal } from './journal.ts';
import { repoint } from './repoint.ts';

function tasksToMove(root: string, { only, as }: MigrationOptions): Move[] {
  const older = tasksAt(root).filter(({ id }) => !id.startsWith(`${CONTAINER}/`) && (!only || id === only));
  if (as && older.length > 1) throw new Misuse('--as names one task. Choose it with --slot');
  const taken = new Set<string>();
  return older.map(({ id, name }) => {
    const to = as ? slotId(checkSlotName(as)) : `${CONTAINER}/${name}`;
    if (!isSlotName(as ?? name) || taken.has(to) || existsSync(join(root, to)))
      throw new Refusal(`${id} cannot become ${to}: that name is taken. Run: carryover migrate --slot ${id} --as NAME`);
    taken.add(to);
    return { from: id, to };
  });
}

function planMigration(root: string, tasks: Move[]): { journal: Journal; replacements: Replacement[] } {
  const moves = tasks.flatMap(({ from, to }) => movesOf(root, from, to));
  const hashes = Object.fromEntries(
    moves.flatMap(({ from, to }) =>
      filesAt(root, from).map((path) => [to + path.slice(from.length), hashOf(root, path)]),
    ),
  );
  const journal: Journal = { version: 1, state: 'started', tasks, moves, hashes, rewrites: [] };
  const replacements: Replacement[] = [];
  for (const { from, to } of tasks) {
    for (const [before, after] of repoint(new Notes(root, join(root, from)), moves)) {
      const [path, { modifiedAt }] = [`${to}/${before.file}`, before];
      const newLines = after.bytes.toString('latin1').split('\n');
      const changed = [...before.bytes.toString('latin1').split('\n').entries()].filter(
        ([at, line]) => line !== newLines[at],
      );
      journal.rewrites.push({ path, hash: contentHash(after.bytes), modifiedAt, lines: Object.fromEntries(changed) });
      replacements.push({ path: join(root, path), content: after.bytes, modifiedAt });
    }
  }
  return { journal, replacements };
}

const summary = ({ moves, rewrites }: Journal): Migration => ({ moves, rewritten: rewrites.map(({ path }) => path) });

export function migrate(root: string, options: MigrationOptions): Migration {
  for (const [id, { state }] of journalsAt(root))
    if (state === 'started')
      throw new Refusal(`migration ${id} was interrupted. Run: carryover migrate --rollback ${id}`);
  const tasks = tasksToMove(root, options);
  if (!options.apply || !tasks.length) return summary(planMigration(root, tasks).journal);
  const folders = [...new Set([CONTAINER, ...tasks.map(({ from }) => from)])].map((id) => inside(root, join(root, id)));
  mkdirSync(join(root, CONTAINER), { recursive: true });
  return withLocks(folders, () => {
    const { journal, replacements } = planMigration(root, tasksToMove(root, options));
    const id = unusedName(compactStamp(Date.now()), (name) => existsSync(join(root, JOURNALS, `${name}.json`)));
    writeJournal(root, id, journal);
    for (const step of journal.moves) move(root, step);
    replaceFiles(replacements);
    writeJournal(root, id, { ...journal, state: 'applied' });
    return { id, ...summary(journal) };
  });
}
