import { join } from 'node:path';
import { errorMessage, Refusal } from '../../lib/base/errors.ts';
import type { Document } from '../../lib/files/document.ts';
import { mrs } from '../../lib/formats/mrs/layout.ts';
import { archivedCopy } from '../../lib/handoff/archive.ts';
import { handoffsOf } from '../../lib/handoff/find.ts';
import { discardHandoffs } from '../../lib/handoff/store.ts';
import type { Project } from '../../lib/task/place.ts';
import type { Task } from '../../lib/task/task.ts';

// What the commands that move tasks share.

export function requireNative(task: Task): Task {
  if (task.format === mrs) return task;
  const file = join(task.folder, task.mainFile);
  throw new Refusal(`this command cannot move a task in the ${task.format.name} format. Move ${file} by hand.`);
}

/** For a step that follows a finished move. Its failure is a remark, since the command has not failed. */
export function afterMove(failure: string, step: () => void): string[] {
  try {
    step();
    return [];
  } catch (error) {
    return [`${failure}: ${errorMessage(error)}`];
  }
}

/** Handoffs are copied into the archive with their task, and deleted only once that has succeeded. */
export function handoffCarrier(project: Project): { copiesFor(task: Task): Document[]; discardOriginals(): string[] } {
  const originals: Task[] = [];
  const discard = (): unknown => originals.length && discardHandoffs(project, originals);
  return {
    copiesFor(task) {
      const readable = handoffsOf(project, task).filter(({ notes, mainFile }) => notes.open(mainFile));
      originals.push(...readable);
      return readable.map(archivedCopy);
    },
    discardOriginals: () => afterMove('Its handoff is archived too, but the original is still here', discard),
  };
}
