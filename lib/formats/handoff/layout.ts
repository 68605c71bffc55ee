import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { entriesOf, modifiedAt } from '../../files/read.ts';
import type { Format, TaskPlace } from '../../task/place.ts';
import { temporaryFiles } from './temporary.ts';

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

function placesOf(paths: string[], idPrefix: string): TaskPlace[] {
  return paths
    .map((path) => ({ file: basename(path), folder: dirname(path) }))
    .filter(({ file }) => /^(?!readme\.)[^.].*\.md$/i.test(file))
    .map(({ file, folder }) => ({ name: file.slice(0, -3), id: `${idPrefix}/${file}`, folder, owns: [KEPT_FOLDER] }));
}

export function keptHandoffs(root: string): TaskPlace[] {
  const folder = `${root}/${KEPT_FOLDER}`;
  const files = existsSync(folder) ? entriesOf(folder).filter((entry) => !entry.isDirectory()) : [];
  const paths = files.map(({ name }) => `${folder}/${name}`);
  return placesOf(paths, KEPT_FOLDER);
}

/** Of two copies with one name, as when a sandboxed command has rewritten a handoff, the newer counts. */
export function temporaryHandoffs(root: string): TaskPlace[] {
  const writtenAt = (place: TaskPlace): number => modifiedAt(join(place.folder, fileOf(place)));
  const places = placesOf(temporaryFiles(root), 'handoffs')
    .map((place) => ({ ...place, boundary: place.folder }))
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
