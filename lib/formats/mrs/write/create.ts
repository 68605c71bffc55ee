import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { stamp } from '../../../base/dates.ts';
import { Refusal } from '../../../base/errors.ts';
import { inside } from '../../../files/boundary.ts';
import { Document } from '../../../files/document.ts';
import { withLock } from '../../../files/lock.ts';
import { Notes } from '../../../files/notes.ts';
import { replaceFiles } from '../../../files/replace.ts';
import { NONE } from '../../../markdown/edit.ts';
import { escapeText } from '../../../markdown/escape.ts';
import type { Project } from '../../../task/place.ts';
import type { Created, NewTask, Occasion } from '../../writer-contract.ts';
import { CONTAINER, DEFAULT_SLOT, FILES } from '../layout.ts';
import { archiveTask, moveToArchive, slotId, tasksAt } from './archive.ts';
import { PendingFiles } from './pending-files.ts';
import { phaseBlock } from './plan.ts';
import { refreshSnapshot } from './snapshot.ts';
import { render, type Template } from './templates.ts';
import { todoLine } from './todos.ts';

/** Each requirement is a todo and a phase. */
function firstDocuments(notes: Notes, task: NewTask, occasion: Occasion): Document[] {
  const { requirements, complexity, multiAgent } = task;
  const pending = new PendingFiles(notes, occasion);
  const phases = requirements.length ? requirements : ['Plan the work'];
  const values = {
    updated: stamp(occasion.point.time),
    author: occasion.author,
    goal: escapeText(task.goal),
    complexity,
    todos: requirements.map((text, at) => todoLine(text, pending.day, `plan Phase ${at + 1}`)).join('\n') || NONE,
    phase: escapeText(`Phase 1: ${phases[0]}`),
    phases: phases.map((name, at) => phaseBlock(at + 1, name, at ? 'pending' : 'in_progress')).join('\n\n'),
    next: escapeText(task.next ?? (requirements.length ? 'Work on the first open todo' : 'Break the goal into todos')),
  };
  const names: Template[] = ['state', 'plan', 'findings', 'progress', 'resources', 'problems'];
  if (complexity === 'large' || multiAgent || requirements.length > 10) names.push('decisions');
  for (const name of names) pending.set(name, new Document(FILES[name], Buffer.from(render(name, values))));
  refreshSnapshot(pending, occasion.point);
  return pending.documents;
}

export function create({ root }: Project, task: NewTask, occasion: Occasion): Created {
  const slot = task.slot ?? DEFAULT_SLOT;
  const id = slotId(slot);
  const folder = inside(root, join(root, id));
  mkdirSync(join(root, CONTAINER), { recursive: true });
  return withLock(join(root, CONTAINER), () => {
    // Two names that differ in case are one folder on macOS and Windows.
    const inTheWay = tasksAt(root).filter(({ name }) => name.toLowerCase() === slot.toLowerCase());
    if (inTheWay[0] && !task.force)
      throw new Refusal(
        `${inTheWay[0].id} already holds a task. Start another beside it with --slot NAME, or archive it with --force.`,
      );
    const archived = inTheWay.map((old) => ({
      from: old.id,
      to: (old.id === CONTAINER ? moveToArchive : archiveTask)(root, old),
    }));
    const documents = firstDocuments(new Notes(root, folder), task, occasion);
    replaceFiles(
      [...documents, new Document('.gitignore', Buffer.from('*\n'))].map(({ file, bytes }) => ({
        path: join(folder, file),
        content: bytes,
      })),
    );
    const files = documents.map(({ file }) => file).join(', ');
    return {
      id,
      archived,
      report: [...archived.map(({ to }) => `Archived the old task in ${to}`), `Started ${id}: ${files}`],
    };
  });
}
