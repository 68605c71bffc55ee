import { join } from 'node:path';
import { continues } from '../formats/handoff/continues.ts';
import { handoff, KEPT_FOLDER, keptHandoffs, temporaryHandoffs } from '../formats/handoff/layout.ts';
import { readTask } from '../formats/read-task.ts';
import type { Project, TaskRef } from '../task/place.ts';
import type { Task } from '../task/task.ts';

export const pathOfHandoff = ({ folder, mainFile }: Task): string => join(folder, mainFile);

/** In the repository, as opposed to temporary. */
export const isKept = ({ id }: Task): boolean => id.startsWith(`${KEPT_FOLDER}/`);

/** As they are now. `project.refs` may be older, and has the temporary ones only at the top of a repository. */
export const handoffPlaces = ({ root }: Project): TaskRef[] =>
  [...keptHandoffs(root), ...temporaryHandoffs(root)].map((place) => ({ ...place, root, format: handoff }));

export const allHandoffs = (project: Project): Task[] => handoffPlaces(project).map(readTask);

/** The handoffs that continue a task, or the task if it is one itself. */
export const handoffsOf = (project: Project, task: Task): Task[] =>
  task.format === handoff ? [task] : allHandoffs(project).filter((written) => continues(written, task, project.refs));
