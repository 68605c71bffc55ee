import { join } from 'node:path';
import { entriesOf } from '../../files/read.ts';
import type { Format, TaskPlace } from '../../task/place.ts';

export const HANDOFFS = 'thoughts/shared/handoffs';
export const DEFAULT_STREAM = 'general';

const isLedgerName = (name: string): boolean => /^[^.].*\.ya?ml$|^\d{4}-\d\d-\d\d.*\.md$/i.test(name);

export const ledgersIn = (folder: string): string[] =>
  entriesOf(folder)
    .filter((entry) => !entry.isDirectory() && isLedgerName(entry.name))
    .map(({ name }) => name);

/** Each folder of ledgers is a task. So are ledgers that were put in no stream. */
export function findStreams(root: string, names: string[]): TaskPlace[] {
  if (!names.includes('thoughts')) return [];
  return entriesOf(join(root, HANDOFFS))
    .filter((entry) => !entry.isFile() && !/^\.|^archived?$/.test(entry.name))
    .map(({ name }) => ({ name, id: `${HANDOFFS}/${name}` }))
    .concat({ name: 'handoffs', id: HANDOFFS })
    .map((stream) => ({ ...stream, folder: `${root}/${stream.id}`, owns: [HANDOFFS] }))
    .filter(({ folder }) => ledgersIn(folder).length);
}

/** Continuity ledgers: one YAML handoff a session, in one folder a stream of work. */
export const ledger: Format = {
  name: 'ledger',
  markers: [HANDOFFS],
  mentions: [HANDOFFS],
  saveCommand: 'handoff --format ledger --done "…" --next "…"',
  find: findStreams,
};
