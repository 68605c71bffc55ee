import { basename, join } from 'node:path';
import { isInTransit, MOVING, readMovePlan } from '../../files/move-plan.ts';
import { entriesOf, readTextIfAny } from '../../files/read.ts';
import type { Format, TaskPlace } from '../../task/place.ts';

export const CONTAINER = '.task-state';
export const ARCHIVE = `${CONTAINER}/archive`;
export const DEFAULT_SLOT = 'main';

export const FILES = {
  state: 'task_state.md',
  plan: 'plan.md',
  snapshot: 'snapshot.md',
  decisions: 'decisions.md',
  findings: 'findings.md',
  progress: 'progress.md',
  resources: 'utils.md',
  problems: 'problems.md',
  architecture: 'architecture.md',
  blockers: 'blockers.md',
} as const;

/** Logs alone are no task: a checkout leaves ignored ones behind when it removes the rest. */
const CORE_FILES: string[] = [FILES.state, FILES.plan, FILES.snapshot];

export const isSlotName = (name: string): boolean =>
  !name.startsWith('.') && !['archive', 'snapshots', 'cross-agent-review'].includes(name);

export const holdsTask = (folder: string): boolean => entriesOf(folder).some(({ name }) => CORE_FILES.includes(name));

export const isNativePath = (path: string): boolean => path.startsWith(CONTAINER);

const nameAt = (id: string): string =>
  id.includes('/') ? basename(id) : id === CONTAINER ? DEFAULT_SLOT : id.slice(CONTAINER.length + 1);

/** Slots, then the two older layouts: files directly in the container, and `.task-state-<slug>`. */
export function findTasks(root: string, names: string[]): TaskPlace[] {
  const entries = names.includes(CONTAINER) ? entriesOf(join(root, CONTAINER)) : [];
  const slots = entries
    .filter((entry) => !entry.isFile() && isSlotName(entry.name))
    .map(({ name }) => `${CONTAINER}/${name}`);
  let ids = names.flatMap((name) =>
    name === CONTAINER ? [...slots, name] : name.startsWith(`${CONTAINER}-`) ? name : [],
  );
  const plan = entries.some(({ name }) => name === MOVING) && readMovePlan(root, CONTAINER, isNativePath);
  if (plan) ids = [...ids.filter((id) => !isInTransit(root, plan, id)), ...plan.arrivals.map(({ from }) => from)];
  return ids
    .map((id) => ({ name: nameAt(id), id, folder: `${root}/${id}`, owns: [id.split('/')[0] as string, CONTAINER] }))
    .filter(({ folder }) => holdsTask(folder));
}

/** `base`, or else `base-2`, `base-3` and so on. */
export function unusedName(base: string, isTaken: (name: string) => boolean): string {
  let name = base;
  for (let copy = 2; isTaken(name); copy++) name = `${base}-${copy}`;
  return name;
}

/** A task's identity, for a caller that does not read the task. */
export const identityIn = (folder: string): string | undefined =>
  /^<!-- carryover-checkpoint .*"task":"([^"]+)"/m.exec(readTextIfAny(`${folder}/${FILES.snapshot}`) ?? '')?.[1];

/** The Minimum Recovery Set: carryover's own format. */
export const mrs: Format = {
  name: 'mrs',
  markers: [`${CONTAINER}*`],
  mentions: [CONTAINER],
  saveCommand: 'save --done "…" --next "…"',
  find: findTasks,
};
