import { count, someOf } from '../base/plain.ts';
import { describeDrift } from '../drift/describe.ts';
import { measureDrift } from '../drift/drift.ts';
import { readTask } from '../formats/read-task.ts';
import type { GitStatus } from '../git/status.ts';
import { handoffNotices } from '../handoff/notice.ts';
import type { Selection } from '../project/selection.ts';
import type { SessionContext } from '../session/context.ts';
import { type Defect, type Details, isOpen, pointer, type Task } from '../task/task.ts';
import { verifyTask } from '../verify/verify.ts';
import { slotFlag } from './frame.ts';

// What a digest warns of. The sentences are not yet redacted.

const MAX_SCANNED_BYTES = 64 * 1024;

export function notesWarnings(context: SessionContext, task: Task, { warnings = [] }: Details): string[] {
  const errors = verifyTask(task, MAX_SCANNED_BYTES).filter(({ severity }) => severity === 'error');
  const summary = (first: Defect): string =>
    `The notes have ${count(errors.length, 'error')} (${context.command()} verify${slotFlag(context, task)}). ${pointer(first)}: ${first.message}. Fix: ${first.fix}`;
  return [...errors.slice(0, 1).map(summary), ...warnings.map((fact) => `${fact.text} (${pointer(fact)})`)];
}

export async function repositoryWarnings(
  { project }: SessionContext,
  task: Task,
  status: GitStatus | undefined,
): Promise<string[]> {
  return [
    ...(await handoffNotices(project, task, status)),
    ...(status ? describeDrift(await measureDrift(project, task, status)) : []),
    ...(project.worktree && !status ? ['git gave no answer, so changes since the last save are Unknown.'] : []),
    ...(task.root === project.workFolder
      ? []
      : [`The notes are in another worktree. You work in ${project.workFolder}.`]),
  ];
}

export function choiceWarning({ project }: SessionContext, { task, tasks, reason }: Selection): string[] {
  const others = tasks.filter((other) => other !== task && isOpen(other)).map(({ name }) => name);
  const named = project.refs.find(
    ({ isPointedAt, format, id }) => isPointedAt && format === task?.format && id !== task.id,
  );
  if (named && isOpen(readTask(named)))
    return [`This session's task is not the plan that the project's files name as active, "${named.name}".`];
  return reason ? [`Shown as ${reason}. Also open: ${someOf(others, 5)}.`] : [];
}
