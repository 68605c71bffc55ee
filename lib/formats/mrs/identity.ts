import type { TaskRef } from '../../task/place.ts';
import type { Task } from '../../task/task.ts';
import { archivedTasks } from '../archived.ts';
import { CONTAINER, findTasks, identityIn, mrs } from './layout.ts';

export const liveAndArchived = (root: string): TaskRef[] => [
  ...findTasks(root, [CONTAINER]).map((place) => ({ ...place, root, format: mrs })),
  ...archivedTasks(root),
];

/** Whether a task that had this identity at another path has moved here. A copied folder has its original's too. */
export const hasMovedTo = ({ checkpoint, root, folder }: Task, identity: string | undefined): boolean =>
  !!identity &&
  checkpoint?.task === identity &&
  !liveAndArchived(root).some((other) => other.folder !== folder && identityIn(other.folder) === identity);
