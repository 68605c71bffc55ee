import { resolve } from 'node:path';
import { pathWithin } from '../files/read.ts';
import type { ToolCall } from '../harness/harness.ts';
import type { Hook } from '../hook/hook.ts';
import { readTask } from '../project.ts';
import type { TaskRef } from '../task.ts';
import { bindTask } from './record.ts';

const SHELL_WRITE = /(?:>|\btee\b|\bsed\s+-i|\bperl\s+-\w*i)[^|;&\n]{0,300}/g;

function holds({ root, folder, owns }: TaskRef, path: string): boolean {
  // A task whose folder is the project itself has only the files that it lists.
  return folder === root ? owns.includes(pathWithin(root, path) ?? '') : pathWithin(folder, path) !== undefined;
}

/** A session belongs to the task whose files it edits, with an edit tool or plainly from the shell. */
export function bindToWrittenTask({ project, session, event }: Hook, { editedPaths, command }: ToolCall): void {
  const shellTargets = (command?.match(SHELL_WRITE) ?? [])
    .flatMap((write) => write.split(/[\s>"']+/))
    .filter((word) => /\.(?:md|ya?ml)$/.test(word));
  for (const path of [...shellTargets, ...editedPaths]) {
    const absolute = resolve(event.cwd ?? project.workFolder, path);
    // The innermost, as one layout keeps its slots inside another's folder.
    const [ref] = project.refs
      .filter((candidate) => holds(candidate, absolute))
      .sort((a, b) => b.folder.length - a.folder.length);
    if (ref) bindTask(session, readTask(ref).handoff?.task ?? ref.id);
  }
}
