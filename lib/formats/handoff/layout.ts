import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { entriesOf, modifiedAt } from '../../files/read.ts';
import type { Format, TaskPlace } from '../../task/place.ts';
import { temporaryFolders } from './temporary.ts';

export const KEPT_FOLDER = '.task-handoffs';
export const UNKNOWN = 'Unknown';

/** The title of each part, in the order of the file. */
export const PARTS = {
  goal: 'Intended outcome',
  next: 'Next action',
  nonGoals: 'Non-goals',
  state: 'Work-item state',
  done: 'Completed steps',
  todos: 'Remaining steps',
  blockers: 'Blockers',
  changed: 'Files intentionally changed',
  protect: 'Protected state',
  constraints: 'Constraints',
  locked: 'Locked decisions',
  decisions: 'Other decisions',
  findings: 'Observations',
  failed: 'Failed routes',
  questions: 'Unresolved hypotheses',
  test: 'Test command',
  checked: 'Check outcomes',
  unchecked: 'Remaining checks',
  sources: 'Canonical sources',
  staleness: 'Staleness rule',
} as const;

export type Part = keyof typeof PARTS;

export const fileOf = ({ id }: TaskPlace): string => id.slice(id.indexOf('/') + 1);

function placesIn(folder: string, idPrefix: string, boundary?: string): TaskPlace[] {
  return entriesOf(folder)
    .filter((entry) => !entry.isDirectory() && /^(?!readme\.)[^.].*\.md$/i.test(entry.name))
    .map(({ name }) => ({ name: name.slice(0, -3), id: `${idPrefix}/${name}`, folder, boundary, owns: [KEPT_FOLDER] }));
}

export const keptHandoffs = (root: string): TaskPlace[] =>
  existsSync(`${root}/${KEPT_FOLDER}`) ? placesIn(`${root}/${KEPT_FOLDER}`, KEPT_FOLDER) : [];

/** Of two copies with one name, as when a sandboxed command has rewritten a handoff, the newer counts. */
export function temporaryHandoffs(root: string): TaskPlace[] {
  const writtenAt = (place: TaskPlace): number => modifiedAt(join(place.folder, fileOf(place)));
  const places = temporaryFolders(root)
    .flatMap((folder) => placesIn(folder, 'handoffs', folder))
    .sort((a, b) => writtenAt(a) - writtenAt(b));
  return [...new Map(places.map((place) => [place.id, place])).values()];
}

const findHandoffs = (root: string, names: string[]): TaskPlace[] => [
  ...(names.includes(KEPT_FOLDER) ? keptHandoffs(root) : []),
  ...(names.includes('.git') ? temporaryHandoffs(root) : []),
];

/** Task handoffs: Markdown that is bound to one revision of the repository. */
export const handoff: Format = {
  name: 'handoff',
  markers: [KEPT_FOLDER],
  mentions: [KEPT_FOLDER],
  saveCommand: 'handoff --done "…" --next "…"',
  find: findHandoffs,
};
