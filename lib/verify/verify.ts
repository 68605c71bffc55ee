import { basename, join } from 'node:path';
import { withoutCheckpoint } from '../checkpoint/checkpoint.ts';
import { CONFLICT, CONFLICT_FIX, conflictLine } from '../files/conflicts.ts';
import { entriesOf, pathWithin, readTextIfAny } from '../files/read.ts';
import { statsOf } from '../git/worktree.ts';
import { credentialLines } from '../secrets/redact.ts';
import type { TaskPlace } from '../task/place.ts';
import { type Defect, error, type Task } from '../task/task.ts';

const MAX_CREDENTIALS_A_FILE = 20;

const credentialsIn = (file: string, text: string): Defect[] =>
  [...credentialLines(withoutCheckpoint(text))]
    .slice(0, MAX_CREDENTIALS_A_FILE)
    .map(([line, kind]) =>
      error({ file, line }, `holds a credential (${kind})`, 'Remove the value, say where it is kept, and rotate it'),
    );

/** A task's folder may be the project's own, so only what the task owns in it counts. */
const isOwned = ({ root, folder, owns }: Task, name: string): boolean =>
  owns.some((owned) => pathWithin(join(root, owned), join(folder, name)) !== undefined);

/** The Markdown and YAML files directly in the task's folder. */
function noteFiles(task: Task): Set<string> {
  const names = entriesOf(task.folder).map(({ name }) => name);
  return new Set([task.mainFile, ...names.filter((name) => /\.(?:md|ya?ml)$/i.test(name) && isOwned(task, name))]);
}

/** What is wrong with a task's notes, errors first. With `maxScanBytes` it is a quick look, for errors in files up to that size. */
export function verifyTask(task: Task, maxScanBytes = Infinity): Defect[] {
  const defects = [...task.check(maxScanBytes < Infinity)];
  for (const file of noteFiles(task)) {
    const isLarge = (statsOf(join(task.folder, file))?.size ?? 0) > maxScanBytes;
    const document = isLarge ? task.notes.opened(file) : task.notes.open(file);
    if (!document) continue;
    // First, since a conflict is the likely cause of other errors.
    const line = conflictLine(document);
    if (line) defects.unshift(error({ file, line }, CONFLICT, CONFLICT_FIX));
    if (document.end <= maxScanBytes) defects.push(...credentialsIn(file, document.text(0, document.end)));
  }
  for (const [file, cause] of task.notes.unreadable)
    defects.unshift(error({ file, line: 1 }, cause, 'Make it a readable UTF-8 file inside the project'));
  return defects.sort((a, b) => Number(a.severity === 'warning') - Number(b.severity === 'warning'));
}

/** Credentials in the text files that a task owns besides its notes: old snapshots, pasted logs. No link is followed. */
export function credentialsBesideNotes(task: Task, tasksOfProject: TaskPlace[]): Defect[] {
  const notes = noteFiles(task);
  // In an older layout, the task's folder is also where other tasks and their archive are.
  const isAnotherTask = (folder: string): boolean =>
    tasksOfProject.some((other) => other.folder === folder) ||
    (basename(folder) === 'archive' && task.owns.includes(task.id));
  const scan = (below: string): Defect[] =>
    entriesOf(join(task.folder, below)).flatMap((entry) => {
      const file = below + entry.name;
      const path = `${task.folder}/${file}`;
      if (notes.has(file) || !isOwned(task, file)) return [];
      if (entry.isDirectory()) return isAnotherTask(path) ? [] : scan(`${file}/`);
      const text = entry.isFile() && readTextIfAny(path);
      return text && !text.includes('\0') ? credentialsIn(file, text) : [];
    });
  return scan('');
}
