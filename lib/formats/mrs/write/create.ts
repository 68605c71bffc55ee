import { join } from 'node:path';
import fs from 'fs-extra';
import { stamp } from '../../../base/dates.ts';
import { inside } from '../../../files/boundary.ts';
import { Document } from '../../../files/document.ts';
import { MOVING } from '../../../files/move-plan.ts';
import type { Notes } from '../../../files/notes.ts';
import { STAGING, type Transaction, transact } from '../../../files/transaction.ts';
import { notesIn } from '../../../git/unmerged.ts';
import { NONE } from '../../../markdown/edit.ts';
import { escapeText } from '../../../markdown/escape.ts';
import type { TaskRef } from '../../../task/place.ts';
import {
  archivedLine,
  type Created,
  documentOf,
  type NewTask,
  refuseUnlessReplaceable,
  writeNewTask,
} from '../../lifecycle.ts';
import { readTask } from '../../read-task.ts';
import type { Occasion } from '../../writer-contract.ts';
import { CONTAINER, FILES, isSlotName, mrs, unusedName } from '../layout.ts';
import { AREA, archivePath, clearFolder, isVacant, slotId, stageArchiving, tasksAt } from './archive.ts';
import { PendingFiles } from './pending-files.ts';
import { phaseBlock } from './plan.ts';
import { refreshSnapshot } from './snapshot.ts';
import { render, type Template } from './templates.ts';
import { todoLine } from './todos.ts';

// These lie in the task's own folder, so that they follow it into the archive and touch no other task.
const PRIVATE = documentOf('.gitignore', ['# These notes stay out of commits. To share them, delete this file.', '*']);
const SHARED = documentOf('.gitattributes', [
  '# When two branches add to a log, keep the entries of both.',
  ...[FILES.decisions, FILES.findings, FILES.progress].map((log) => `${log} merge=union`),
]);
const WORKING_FILES = documentOf(`${CONTAINER}/.gitignore`, [
  "# carryover's working files. Each private task has a .gitignore of its own.",
  ...['/.gitignore', `/${STAGING}/`, `/${MOVING}/`, '.carryover-lock*', '*.carryover-tmp'],
]);

export function keepWorkingFilesPrivate(root: string, transaction: Transaction): void {
  if (!fs.lstatSync(join(root, WORKING_FILES.file), { throwIfNoEntry: false }))
    transaction.create(WORKING_FILES.file, WORKING_FILES.bytes);
}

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
  if (complexity === 'large' || multiAgent || task.shared || requirements.length > 10) names.push('decisions');
  for (const name of names) pending.set(name, new Document(FILES[name], Buffer.from(render(name, values))));
  refreshSnapshot(pending, occasion.point);
  return pending.documents;
}

/** The new task's name, and the tasks that must be archived first. */
function chooseSlot(root: string, task: NewTask): { slot: string; inTheWay: TaskRef[] } {
  const tasks = tasksAt(root);
  // Two names that differ in case are one folder on macOS and Windows.
  const named = (slot: string): TaskRef[] => tasks.filter(({ name }) => name.toLowerCase() === slot.toLowerCase());
  if (task.slot) return { slot: task.slot, inTheWay: named(task.slot) };

  // A name that another branch has committed, or whose folder holds that branch's ignored logs, is that branch's.
  const isFree = (slot: string): boolean =>
    isSlotName(slot) &&
    !named(slot).length &&
    !task.committedSlots.has(slot) &&
    !task.namesElsewhere.includes(slot) &&
    isVacant(join(root, CONTAINER, slot));
  const isOwn = (slot: string): boolean => named(slot).some((ref) => !task.isAnothers(readTask(ref)));
  const usual = unusedName(task.defaultSlot, (slot) => !isFree(slot) && !isOwn(slot));
  // In the place of a committed task, a private one would be committed as a change to it.
  const mustDiffer = !task.shared && task.committedSlots.has(usual);
  return { slot: mustDiffer ? unusedName(task.defaultSlot, (slot) => !isFree(slot)) : usual, inTheWay: named(usual) };
}

export function create(root: string, task: NewTask, occasion: Occasion): Created {
  if (task.slot) slotId(task.slot);
  return transact(root, AREA, (transaction) => {
    const { slot, inTheWay } = chooseSlot(root, task);
    const id = slotId(slot);
    const report = inTheWay.map((ref) => {
      const refusal = `${ref.id} already holds a task. Start another beside it with --slot NAME, or archive it with --force.`;
      const { from, to } = stageArchiving(transaction, ref, (old) => {
        refuseUnlessReplaceable(old, task, refusal);
        return task.filesToArchiveWith(old);
      });
      return archivedLine(from, to);
    });
    if (!inTheWay.some((ref) => ref.id === id) && !clearFolder(inside(root, join(root, id)))) {
      const to = archivePath(root, slot);
      transaction.move(id, to);
      report.push(`Moved what was left in ${id} to ${to}`);
    }
    const folder = transaction.arrive(slot, id);
    // git ignores no file that it tracks, and a checkout writes over ignored files without asking.
    const isPrivate = !task.shared && !task.committedSlots.has(slot);
    const documents = firstDocuments(notesIn(root, folder), task, occasion);
    const gitFiles = task.shared ? [SHARED] : isPrivate ? [PRIVATE] : [];
    writeNewTask({ name: slot, id, folder, owns: [], root, format: mrs }, [...documents, ...gitFiles], task, occasion);
    keepWorkingFilesPrivate(root, transaction);
    return { id, isPrivate, report };
  });
}
