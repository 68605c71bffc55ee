import { basename } from 'node:path';
import { Misuse, Refusal } from '../../lib/base/errors.ts';
import { count } from '../../lib/base/plain.ts';
import { editFor } from '../../lib/edit/edit-task.ts';
import { finishInterruptedMoves, possibleRoots } from '../../lib/edit/state-roots.ts';
import { archivedTasks } from '../../lib/formats/archived.ts';
import { mrs } from '../../lib/formats/mrs/layout.ts';
import { slotId, unarchive } from '../../lib/formats/mrs/write/archive.ts';
import { readTask } from '../../lib/formats/read-task.ts';
import type { Edit } from '../../lib/formats/writer-contract.ts';
import { restoreHandoffs } from '../../lib/handoff/archive.ts';
import { ownCommand } from '../../lib/home/folders.ts';
import { allTasks, only } from '../../lib/project/selection.ts';
import { callerProject, callerSelection } from '../../lib/session/caller.ts';
import { noteWorkOn } from '../../lib/session/choice.ts';
import type { Project, TaskRef } from '../../lib/task/place.ts';
import { checkSlotName } from '../../lib/task/slot-name.ts';
import { identityOf, type Task } from '../../lib/task/task.ts';
import { type Command, type Outcome, SLOT } from '../support/command.ts';
import { afterMove } from '../support/moving.ts';
import { NO_CHANGES, saveChanges } from '../support/saving.ts';
import { columns } from '../support/table.ts';

const isIdle = ({ status }: Task): boolean => !['active', 'unfilled', 'unknown'].includes(status);

/** A live task, or the place of an archived one. */
function meantTask(project: Project, name: string | undefined, onlyArchived: boolean): Task | TaskRef {
  const live = onlyArchived ? [] : allTasks(project);
  const archived = possibleRoots(project, '.').flatMap((root) => archivedTasks(root));
  const idle = live.filter(isIdle);
  const meant = name
    ? [...live, ...archived].find(
        (ref) => [ref.name, ref.id].includes(name) || (archived.includes(ref) && basename(ref.id) === name),
      )
    : (idle.find(({ id }) => id === callerSelection(project).task?.id) ?? only(idle.length ? idle : archived));
  if (meant) return meant;
  const rows = [
    ...idle.map((task) => [`  ${task.name}`, task.status]),
    ...archived.map(({ id }) => [`  ${basename(id)}`, 'archived']),
  ];
  if (!rows.length) throw new Refusal('no task here is paused, blocked, completed or archived');
  throw new Refusal(`${name ? `no task is named "${name}". ` : ''}Name the task to reopen:\n${columns(rows)}`);
}

function blockerRemarks(task: Task): string[] {
  const blockers = task.details().blockers?.length;
  return blockers
    ? [`Still listed: ${count(blockers, 'blocker')}. Clear one with: ${ownCommand()} save --unblock WORDS`]
    : [];
}

function fromArchive(before: Project, archived: TaskRef, slot: string): Outcome {
  const reactivate = (task: Task): Edit => editFor(before, task, { ...NO_CHANGES, status: 'active' });
  const { documents, report } = unarchive(archived, slot, reactivate);
  const id = slotId(slot);
  const task = readTask({ ...archived, name: slot, id, folder: `${archived.root}/${id}` });
  const project = callerProject();
  noteWorkOn(project, id, identityOf(task));
  const remarks = [
    ...afterMove(`Its handoff is still in ${id}, where no session finds it`, () => restoreHandoffs(project, task)),
    ...blockerRemarks(task),
  ];
  return {
    text: [`Moved ${archived.id} to ${id}`, ...report.map((line) => `  ${line}`), ...remarks].join('\n'),
    json: { task: slot, id, files: documents.map(({ file }) => file), report, remarks },
  };
}

export const command: Command = {
  words: '[NAME]',
  flags: { as: { value: 'NAME', help: 'a new name for an archived task whose own is in use' }, ...SLOT },
  examples: ['carryover reopen uploads'],
  run(args) {
    const [name, ...others] = [...args.words, ...args.all('slot')];
    if (others.length) throw new Misuse('name one task');
    const renamed = args.one('as') && checkSlotName(args.one('as') as string);
    finishInterruptedMoves('.');
    const project = callerProject();
    const meant = meantTask(project, name, !!renamed);
    if (!('notes' in meant)) return fromArchive(project, meant, renamed || meant.name);
    // A kill during an earlier reopen may have left them in the task's folder.
    if (meant.format === mrs) restoreHandoffs(project, meant);
    return saveChanges({ project, task: meant }, { status: 'active' }, blockerRemarks(meant));
  },
};
