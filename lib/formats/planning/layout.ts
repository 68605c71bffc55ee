import { existsSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { entriesOf, readTextIfAny } from '../../files/read.ts';
import type { Format, TaskPlace } from '../../task/place.ts';

const CONTAINER = '.planning';
export const FILES = { plan: 'task_plan.md', findings: 'findings.md', progress: 'progress.md' } as const;

/** The name in `.planning/.active_plan`, which some write as a path. */
function activePlan(root: string): string | undefined {
  const pointer = join(root, CONTAINER, '.active_plan');
  const text = lstatSync(pointer, { throwIfNoEntry: false })?.isFile() ? readTextIfAny(pointer) : undefined;
  return text
    ?.slice(0, 1000)
    .trim()
    .split(/[\\/]/)
    .findLast((part) => part && part !== FILES.plan);
}

function find(root: string, names: string[]): TaskPlace[] {
  const inRoot = { name: 'plan', id: FILES.plan, folder: root, owns: Object.values(FILES) };
  const named = (names.includes(CONTAINER) ? entriesOf(join(root, CONTAINER)) : [])
    .filter((entry) => !entry.isFile() && !entry.name.startsWith('.'))
    .map(({ name }) => ({
      name,
      id: `${CONTAINER}/${name}`,
      folder: `${root}/${CONTAINER}/${name}`,
      owns: [CONTAINER],
    }))
    .filter(({ folder }) => existsSync(join(folder, FILES.plan)));
  const active = named.length ? activePlan(root) : undefined;
  const marked = named.map((place) => (place.name === active ? { ...place, isPointedAt: true } : place));
  return names.includes(FILES.plan) ? [inRoot, ...marked] : marked;
}

/** planning-with-files. It has hooks and scripts of its own that write it, so it is only read. */
export const planning: Format = {
  name: 'planning-with-files',
  markers: [FILES.plan, `${CONTAINER}/*/${FILES.plan}`],
  mentions: [FILES.plan, CONTAINER],
  find,
};
