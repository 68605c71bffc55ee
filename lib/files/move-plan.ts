import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { listAt, stringAt } from '../base/json.ts';
import { readObjectIfAny } from './read.ts';

// The readers' side of transaction.ts. Hooks may not finish a change that a kill interrupted, so they read its plan
// and see the tasks as they will be.

/** The folder that holds a plan and its new tasks, from the moment of commit until all is in place. */
export const MOVING = '.moving';
export const PLAN_FILE = '.plan.json';

/** Paths relative to the project. */
export interface Move {
  from: string;
  to: string;
}

export interface MovePlan {
  /** The folders whose tasks are gone once the plan is committed. */
  leaving: string[];
  /** Renames, in order. */
  moves: Move[];
  /** The new tasks, which are put in place after the renames. */
  arrivals: Move[];
}

/** The committed plan in the folder `area`. A clone could hold one, so each path in it must pass `isState`. */
export function readMovePlan(root: string, area: string, isState: (path: string) => boolean): MovePlan | undefined {
  const stored = readObjectIfAny(join(root, area, MOVING, PLAN_FILE));
  const [moves = [], arrivals = []] = ['moves', 'arrivals'].map((key) =>
    listAt(stored, key).map((step) => ({ from: stringAt(step, 'from') ?? '..', to: stringAt(step, 'to') ?? '..' })),
  );
  const isSafe = (path: string): boolean => isState(path) && !path.split(/[\\/]/).includes('..');
  const isSound = stored && [...moves, ...arrivals].every(({ from, to }) => isSafe(from) && isSafe(to));
  return isSound ? { leaving: listAt(stored, 'leaving').map(String), moves, arrivals } : undefined;
}

/** The new tasks that are not yet in place. Until they are, each is read and written at its `from`. */
export const waitingArrivals = (root: string, { arrivals }: MovePlan): Move[] =>
  arrivals.filter(({ from }) => existsSync(join(root, from)));

/** Whether a folder holds a task that is on its way out, or only a part of one that is on its way in. */
export function isInTransit(root: string, { leaving, arrivals }: MovePlan, folder: string): boolean {
  const arrival = arrivals.find(({ to }) => to === folder);
  return arrival ? existsSync(join(root, arrival.from)) : leaving.includes(folder);
}
