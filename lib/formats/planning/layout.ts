import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { entriesOf } from '../../files/read.ts';
import type { Format, TaskPlace } from '../../task/place.ts';

const CONTAINER = '.planning';
export const FILES = { plan: 'task_plan.md', findings: 'findings.md', progress: 'progress.md' } as const;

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
  return names.includes(FILES.plan) ? [inRoot, ...named] : named;
}

/** planning-with-files. It has hooks and scripts of its own that write it, so it is only read. */
export const planning: Format = {
  name: 'planning-with-files',
  markers: [FILES.plan, `${CONTAINER}/*/${FILES.plan}`],
  mentions: [FILES.plan, CONTAINER],
  find,
};
