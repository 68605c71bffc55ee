import { applyChanges } from '../../lib/edit/edit-task.ts';
import type { Changes, Occasion } from '../../lib/formats/writer-contract.ts';
import { safeClip } from '../../lib/secrets/redact.ts';
import type { Project } from '../../lib/task/place.ts';
import type { Task } from '../../lib/task/task.ts';
import type { Outcome } from './command.ts';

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
  const labelled: [string, (string | undefined)[]][] = [
    ['Goal', [changes.goal]],
    ['Todo', changes.todos.filter((text) => !report.some((line) => line.endsWith(`todo: ${text}`)))],
    ['Current Phase', [changes.phase]],
    ['Next Action', [changes.next]],
    ...changes.decisions.map(({ text, pinned }): [string, string[]] => [
      pinned ? 'Pinned decision' : 'Decision',
      [text],
    ]),
    ['Finding', changes.findings],
    ['Progress', changes.progress],
    ['Blocker', changes.blockers],
  ];
  return labelled.flatMap(([label, texts]) => texts.filter(Boolean).map((text) => `${label}: ${text}`));
}

/** What `save` and the commands that change a status share. `remarks` end the output. With no `occasion`, it is no save. */
export function saveChanges(
  { project, task }: { project: Project; task: Task },
  given: Partial<Changes>,
  remarks: string[] = [],
  occasion?: Occasion,
): Outcome {
  const changes = { ...NO_CHANGES, ...given };
  const edit = applyChanges(project, task, changes, occasion);
  const clipped = (lines: string[]): string[] => lines.map((line) => safeClip(line, 160));
  const files = edit.documents.map(({ file }) => file);
  const report = clipped([...edit.report, ...echoOf(changes, edit.report)]);
  const lines = [`${occasion ? 'Saved' : 'Updated'} ${task.id}`, ...clipped(edit.report)].join('\n  ');
  return { text: [lines, ...remarks].join('\n'), json: { task: task.name, id: task.id, files, report, remarks } };
}
