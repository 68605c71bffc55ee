import { applyEdit, editFor, writerFor } from '../../lib/edit/edit-task.ts';
import { readTask } from '../../lib/formats/read-task.ts';
import type { Changes, Occasion } from '../../lib/formats/writer-contract.ts';
import { safeClip } from '../../lib/secrets/redact.ts';
import { isSameText } from '../../lib/task/matching.ts';
import type { Task } from '../../lib/task/task.ts';
import type { Outcome } from './command.ts';
import type { Target } from './current.ts';

export const NO_CHANGES: Changes = {
  todos: [],
  done: [],
  dropped: [],
  superseded: [],
  decisions: [],
  findings: [],
  progress: [],
  blockers: [],
  unblocked: [],
  archive: false,
};

/** A line for each text that was stored as given. The caller knows these, so only `--json` lists them. */
function echoOf(changes: Changes, report: string[]): string[] {
  const labelled = (label: string, ...texts: (string | undefined)[]): string[] =>
    texts.filter(Boolean).map((text) => `${label}: ${text}`);
  return [
    ...labelled('Goal', changes.goal),
    ...labelled('Todo', ...changes.todos.filter((text) => !report.some((line) => line.endsWith(`todo: ${text}`)))),
    ...labelled('Current Phase', changes.phase),
    ...labelled('Next Action', changes.next),
    ...changes.decisions.flatMap(({ text, pinned }) => labelled(pinned ? 'Pinned decision' : 'Decision', text)),
    ...labelled('Finding', ...changes.findings),
    ...labelled('Progress', ...changes.progress),
    ...labelled('Blocker', ...changes.blockers),
  ];
}

/** A next action that outlives its goal would pass for the first step towards the new one. */
function keptNextAction(before: Task, { goal, next }: Changes): string[] {
  if (!goal || next || !before.goal || !before.next || isSameText(goal, before.goal.text)) return [];
  if (readTask(before).next?.text !== before.next.text) return [];
  return [
    `Kept the next action: "${safeClip(before.next.text, 120)}"`,
    'If it does not serve the new goal, replace it with save --next TEXT',
  ];
}

/** What `save` and the commands that change a status share. `remarks` end the output. With no `occasion`, it is no save. */
export function saveChanges(
  { project, task, notices }: Target,
  given: Partial<Changes>,
  remarks: string[] = [],
  occasion?: Occasion,
): Outcome {
  const changes = { ...NO_CHANGES, ...given };
  // Refuses before the lock is taken.
  writerFor(task, 'save');
  if (changes.plans?.length) writerFor(task, 'registersPlans');
  const edit = applyEdit(project, task, (current) => editFor(project, current, changes, occasion));
  edit.report.push(...keptNextAction(task, changes));
  const clipped = (lines: string[]): string[] => lines.map((line) => safeClip(line, 160));
  const files = edit.documents.map(({ file }) => file);
  const report = clipped([...edit.report, ...echoOf(changes, edit.report)]);
  const lines = [`${occasion ? 'Saved' : 'Updated'} ${task.id}`, ...clipped(edit.report)].join('\n  ');
  const closing = [...remarks, ...notices];
  return {
    text: [lines, ...closing].join('\n'),
    json: { task: task.name, id: task.id, files, report, remarks: closing },
  };
}
