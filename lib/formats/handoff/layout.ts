import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { entriesOf, modifiedAt } from '../../files/read.ts';
import { dropped, projectDrop } from '../../home/drop-box.ts';
import type { Format, TaskPlace } from '../../task/place.ts';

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

export const dropFolder = (root: string): string => join(projectDrop(root), 'handoffs');

export const fileOf = ({ id }: TaskPlace): string => id.slice(id.indexOf('/') + 1);

function placesIn(folder: string, idPrefix: string, boundary?: string): TaskPlace[] {
  return entriesOf(folder)
    .filter((entry) => !entry.isDirectory() && /^(?!readme\.)[^.].*\.md$/i.test(entry.name))
    .map(({ name }) => ({ name: name.slice(0, -3), id: `${idPrefix}/${name}`, folder, boundary, owns: [KEPT_FOLDER] }));
}

/** Of two copies, one of them left by a sandboxed command, the newer counts. */
export function droppedHandoffs(root: string): TaskPlace[] {
  const writtenAt = (place: TaskPlace): number => modifiedAt(join(place.folder, fileOf(place)));
  const places = dropped(dropFolder(root))
    .map((folder) => realpathSync.native(folder))
    .flatMap((folder) => placesIn(folder, 'handoffs', folder))
    .sort((a, b) => writtenAt(a) - writtenAt(b));
  return [...new Map(places.map((place) => [place.id, place])).values()];
}

export const findHandoffs = (root: string, names: string[]): TaskPlace[] => [
  ...(names.includes(KEPT_FOLDER) ? placesIn(`${root}/${KEPT_FOLDER}`, KEPT_FOLDER) : []),
  ...(names.includes('.git') ? droppedHandoffs(root) : []),
];

/** Task handoffs: Markdown that is bound to one revision of the repository. */
export const handoff: Format = {
  name: 'handoff',
  markers: [KEPT_FOLDER],
  mentions: [KEPT_FOLDER],
  saveCommand: 'handoff --done "…" --next "…"',
  find: findHandoffs,
};
