import { resolve } from 'node:path';
import { Misuse, Refusal } from '../../lib/base/errors.ts';
import { writerFor } from '../../lib/edit/edit-task.ts';
import { WRITERS } from '../../lib/edit/writer-table.ts';
import { pathWithin } from '../../lib/files/read.ts';
import type { Migration } from '../../lib/formats/writer-contract.ts';
import { ownCommand } from '../../lib/home/folders.ts';
import { type Command, type Outcome, SLOT } from '../support/command.ts';
import { currentProject, namedTask } from '../support/current.ts';
import { columns } from '../support/table.ts';

const outcome = (migration: Migration, closing: string): Outcome => ({
  text: [
    columns(migration.moves.map(({ from, to }) => [from, '->', to])),
    ...migration.rewritten.map((path) => `Pointers change in ${path}`),
    closing,
  ]
    .filter(Boolean)
    .join('\n'),
  json: migration,
});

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
    const project = currentProject();
    const { root } = project;
    const [slot, undone, oldPath] = ['slot', 'rollback', 'resolve'].map((flag) => args.one(flag));
    const task = slot ? namedTask(project, slot) : undefined;
    const migration = task ? writerFor(task, 'migration') : WRITERS.find((writer) => writer.migration)?.migration;
    if (!migration) throw new Refusal('no format has an older layout');
    if (undone) return outcome(migration.rollback(root, undone), `Rolled back ${undone}.`);
    if (oldPath) {
      const path = migration.resolve(root, pathWithin(root, resolve(root, oldPath)) ?? oldPath);
      return { text: path, json: { path } };
    }
    const result = migration.run(root, { apply: args.has('apply'), only: task?.id, as: args.one('as') });
    if (result.id) return outcome(result, `Migrated. To undo it: ${ownCommand()} migrate --rollback ${result.id}`);
    return outcome(
      result,
      result.moves.length ? 'Nothing was changed. Add --apply to do this.' : 'Nothing to migrate.',
    );
  },
};
