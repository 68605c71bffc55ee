import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { Document } from '../files/document.ts';
import { entriesOf } from '../files/read.ts';
import { readBinding } from '../formats/handoff/binding.ts';
import { asYaml } from '../markdown/yaml/write.ts';
import type { Project } from '../task/place.ts';
import type { Task } from '../task/task.ts';
import { allHandoffs, isKept } from './find.ts';
import { freeFileName, storeHandoff, withHandoffLock } from './store.ts';
import { slugOf } from './summary.ts';

// An archived task's handoffs go with it. Left behind, they would offer finished work as open.

/** `_kept` marks one that was in the repository, and goes back there. */
const ARCHIVED_NAME = /^handoff_\d+(_kept)?\.md$/;

/** A handoff as a file for its task's folder in the archive. `index` keeps apart two that were written at once. */
export function archivedCopy(written: Task, index: number): Document {
  const name = `handoff_${Math.floor(written.savedAt) + index}${isKept(written) ? '_kept' : ''}.md`;
  return new Document(name, (written.notes.open(written.mainFile) as Document).bytes);
}

/** Puts back the handoffs in a reopened task's folder. The task may have a new name. */
export function restoreHandoffs(project: Project, task: Task): void {
  for (const { name } of entriesOf(task.folder)) {
    const document = ARCHIVED_NAME.test(name) ? task.notes.open(name) : undefined;
    const binding = readBinding(document);
    if (!document || !binding.task) continue;
    const text = document.bytes.toString().replace(/^task:.*/m, () => asYaml({ task: task.id }).trimEnd());
    const owner = name.includes('_kept') ? undefined : binding;
    const putBack = (): void => {
      // A run that was killed may have put it back already.
      const isBack = allHandoffs(project).some((other) => other.notes.open(other.mainFile)?.bytes.toString() === text);
      if (!isBack) storeHandoff(project, freeFileName(project, slugOf(task.name, 'task')), text, owner);
    };
    withHandoffLock(project, putBack, !owner);
    rmSync(join(task.folder, name), { force: true });
  }
}
