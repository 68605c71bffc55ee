import { join, relative } from 'node:path';
import { Misuse } from '../../lib/base/errors.ts';
import { applyEdit, writerFor } from '../../lib/edit/edit-task.ts';
import type { RecordChange } from '../../lib/formats/writer-contract.ts';
import type { Task } from '../../lib/task/task.ts';
import type { Arguments, Flag, Outcome } from './command.ts';
import { currentTask } from './current.ts';

// What `problem` and `resource` share.

export const givenFields = (args: Arguments, flags: Record<string, Flag>): RecordChange['fields'] =>
  Object.fromEntries(
    Object.keys(flags)
      .filter((flag) => args.has(flag))
      .map((flag) => [flag, args.all(flag).join('; ')]),
  );

/** The id that follows the action, such as `P001` for the `letter` P. */
export function recordId([action, id = '']: string[], letter: string): string {
  if (!new RegExp(`^${letter}\\d+$`, 'i').test(id)) throw new Misuse(`${action} needs an id, such as ${letter}1`);
  return id;
}

export const shownPath = (task: Task, file = ''): string => relative('.', join(task.folder, file));

export function editRecord(args: Arguments, kind: 'problem' | 'resource', change: RecordChange): Outcome {
  const { project, task, notices } = currentTask(args);
  const write = writerFor(task, kind);
  const { id, documents, report } = applyEdit(project, task, (current) => write(current, change));
  const path = shownPath(task, documents[0]?.file);
  return { text: [`${report.join('\n')} in ${path}`, ...notices].join('\n'), json: { task: task.name, id, path } };
}
