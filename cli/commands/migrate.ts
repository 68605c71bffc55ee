import { resolve } from 'node:path';
import { Misuse } from '../../lib/base/errors.ts';
import { finishInterruptedMoves } from '../../lib/edit/state-roots.ts';
import { pathWithin } from '../../lib/files/read.ts';
import { migrate } from '../../lib/formats/mrs/migrate/index.ts';
import { type Migration, resolveOldPath } from '../../lib/formats/mrs/migrate/journal.ts';
import { rollback } from '../../lib/formats/mrs/migrate/rollback.ts';
import { ownCommand } from '../../lib/home/folders.ts';
import { type Command, type Outcome, SLOT } from '../support/command.ts';
import { currentProject, namedTask } from '../support/current.ts';
import { requireNative } from '../support/moving.ts';
import { columns } from '../support/table.ts';

function outcome(migration: Migration, closing: string): Outcome {
  const moves = columns(migration.moves.map(({ from, to }) => [from, '->', to]));
  const pointers = migration.rewritten.map((path) => `Pointers change in ${path}`);
  return { text: [moves, ...pointers, closing].filter(Boolean).join('\n'), json: migration };
}

export const command: Command = {
  flags: {
    apply: { help: 'move the files; without it, only show what would move' },
    as: { value: 'NAME', help: 'the slot to move one task to' },
    rollback: { value: 'ID', help: 'undo a migration, unless its tasks have changed since' },
    resolve: { value: 'PATH', help: 'print where a path from before a migration is now' },
    ...SLOT,
  },
  examples: ['carryover migrate', 'carryover migrate --apply', 'carryover migrate --resolve .task-state-auth/plan.md'],
  run(args) {
    if (['apply', 'rollback', 'resolve'].filter((flag) => args.has(flag)).length > 1)
      throw new Misuse('give one of --apply, --rollback and --resolve');
    finishInterruptedMoves('.');
    const project = currentProject();
    const { root } = project;
    const [slot, undone, oldPath] = ['slot', 'rollback', 'resolve'].map((flag) => args.one(flag));
    const task = slot ? requireNative(namedTask(project, slot)) : undefined;
    if (undone) return outcome(rollback(root, undone), `Rolled back ${undone}.`);
    if (oldPath) {
      const path = resolveOldPath(root, pathWithin(root, resolve(root, oldPath)) ?? oldPath);
      return { text: path, json: { path } };
    }
    const result = migrate(root, { apply: args.has('apply'), only: task?.id, as: args.one('as') });
    if (result.id) return outcome(result, `Migrated. To undo it: ${ownCommand()} migrate --rollback ${result.id}`);
    if (!result.moves.length) return outcome(result, 'Nothing to migrate.');
    return outcome(result, 'Nothing was changed. Add --apply to do this.');
  },
};
