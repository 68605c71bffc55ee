import { editTask, writerFor } from '../../lib/edit/edit-task.ts';
import type { Changes } from '../../lib/formats/writer-contract.ts';
import { safeClip } from '../../lib/secrets/redact.ts';
import type { Project } from '../../lib/task/place.ts';
import type { Task } from '../../lib/task/task.ts';
import type { Outcome } from './command.ts';

export const NO_CHANGES: Changes = {
  todos: [],
  done: [],
  decisions: [],
  findings: [],
  progress: [],
  blockers: [],
  unblocked: [],
  archive: false,
};

/** What `save` and the lifecycle commands share. `remarks` end the output. */
export async function saveChanges(
  { project, task }: { project: Project; task: Task },
  changes: Partial<Changes>,
  remarks: string[] = [],
): Promise<Outcome> {
  const save = writerFor(task, 'save');
  if (changes.plans?.length) writerFor(task, 'registersPlans');
  const edit = await editTask(project, task, (current, occasion) =>
    save(current, { ...NO_CHANGES, ...changes }, occasion),
  );
  const report = edit.report.map((line) => safeClip(line, 160));
  return {
    text: [`Saved ${task.id}`, ...report.map((line) => `  ${line}`), ...remarks].join('\n'),
    json: { task: task.name, id: task.id, files: edit.documents.map(({ file }) => file), report, remarks },
  };
}
