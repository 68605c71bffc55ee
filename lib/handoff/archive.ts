import { join } from 'node:path';
import { inside } from '../files/boundary.ts';
import { replaceFiles } from '../files/replace.ts';
import type { Project } from '../task/place.ts';
import { allHandoffs } from './staleness.ts';
import { discardHandoff } from './write.ts';

/** Puts an archived task's handoffs with it. Left behind, they would offer finished work as open. */
export function archiveHandoffs(project: Project, { from, to }: { from: string; to: string }): void {
  for (const written of allHandoffs(project).filter(({ handoff }) => handoff?.task === from)) {
    const document = written.notes.open(written.mainFile);
    if (!document) continue;
    const path = inside(project.root, join(project.root, to, `handoff_${Math.floor(written.savedAt)}.md`));
    replaceFiles([{ path, content: document.bytes }]);
    discardHandoff(project, written);
  }
}
