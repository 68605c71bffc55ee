import { join } from 'node:path';
import { Refusal } from '../base/errors.ts';
import { loadCrypto } from '../base/hash.ts';
import { takeSavePoint } from '../checkpoint/checkpoint.ts';
import { lastSavePoint } from '../checkpoint/last-save.ts';
import { inside } from '../files/boundary.ts';
import { withLock } from '../files/lock.ts';
import { isAbandoned } from '../files/output.ts';
import { replaceFiles } from '../files/replace.ts';
import { FILES as AMNESIA_FILES } from '../formats/amnesia/layout.ts';
import { save as saveAmnesia } from '../formats/amnesia/save.ts';
import { FILES } from '../formats/mrs/layout.ts';
import { spareOf } from '../formats/mrs/spare/keep.ts';
import { editProblem } from '../formats/mrs/write/problems.ts';
import { editResource } from '../formats/mrs/write/resources.ts';
import { save } from '../formats/mrs/write/save.ts';
import { scanResources } from '../formats/mrs/write/scan-resources.ts';
import { readTask } from '../formats/read-task.ts';
import type { Changes, Edit, Occasion, Writer } from '../formats/writer-contract.ts';
import { type GitStatus, readStatus } from '../git/status.ts';
import { isStatePath } from '../project/project.ts';
import { authorName, noteWorkOn } from '../session/choice.ts';
import type { Project } from '../task/place.ts';

import { identityOf, type Task } from '../task/task.ts';

/** The formats whose notes the commands can edit, by name. */
const WRITERS: Record<string, Writer> = {
  mrs: {
    save,
    registersPlans: true,
    problem: editProblem,
    resource: editResource,
    scanResources,
    claims: { file: FILES.state, mark: ' ' },
  },
  amnesia: { save: saveAmnesia, claims: { file: AMNESIA_FILES.plan, mark: '~' } },
};

/** The part of the task's writer that a command needs, or a refusal that names the file to edit instead. */
export function writerFor<Job extends keyof Writer>(task: Task, job: Job): NonNullable<Writer[Job]> {
  const part = WRITERS[task.format.name]?.[job];
  if (part) return part;
  const file = join(task.folder, task.mainFile);
  throw new Refusal(`this command cannot write a task in the ${task.format.name} format. Edit ${file} by hand.`);
}

/** Who is writing, and where the repository stands now. */
export async function occasionIn(project: Project): Promise<Occasion & { status?: GitStatus }> {
  const pending = readStatus(project.worktree);
  // Hashing the changed files needs node:crypto, which is slow to load, so it loads while git runs.
  if (project.worktree) loadCrypto();
  const status = await pending;
  return { status, point: takeSavePoint(status, (path) => isStatePath(project, path)), author: authorName(project) };
}

export const forTask = (occasion: Occasion, task: string): Occasion => ({
  ...occasion,
  point: { ...occasion.point, task },
});

/** While a command waits for the lock, `init --force` may put another task in the folder. */
function readAgain(task: Task): Task {
  const current = readTask(task);
  const [before, now] = [task, current].map(({ checkpoint }) => checkpoint?.task);
  if (before && now && before !== now)
    throw new Refusal(`another task has just taken the place of ${task.id}. Nothing was written.`);
  return current;
}

/** Reads the task again under its lock, so that `change` sees what every earlier writer left, and writes the result. */
export function applyEdit<Result extends Edit>(project: Project, task: Task, change: (task: Task) => Result): Result {
  const boundary = task.boundary ?? task.root;
  const spare = spareOf(task, task.checkpoint?.task);
  // Asked before the lock is taken, which changes the folder's time.
  const wasCurrent = spare?.isCurrent(task);
  const edit = withLock(inside(boundary, task.folder), () => {
    const made = change(readAgain(task));
    if (isAbandoned()) throw new Refusal('the command was stopped. Nothing was written.');
    const { documents, modifiedAt } = made;
    const pathOf = (file: string): string => inside(boundary, join(task.folder, file));
    replaceFiles(documents.map(({ file, bytes }) => ({ path: pathOf(file), content: bytes, modifiedAt })));
    return made;
  });
  spare?.refresh(wasCurrent ? edit.documents.map(({ file }) => file) : undefined);
  noteWorkOn(project, { id: task.id, identity: identityOf(task), isWritten: true });
  return edit;
}

/**
 * The edit that makes `changes`. A save gives its `occasion`, taken before the lock so that no writer waits for
 * another's git. Without one the checkpoint stays that of the last save, and newer work stays unsaved.
 */
export function editFor(project: Project, task: Task, changes: Changes, occasion?: Occasion): Edit {
  const taken = occasion ?? {
    point: lastSavePoint(task, project.worktree),
    now: Date.now(),
    author: authorName(project),
  };
  const edit = writerFor(task, 'save')(task, changes, forTask(taken, identityOf(task)));
  return { ...edit, modifiedAt: occasion?.point.time };
}
