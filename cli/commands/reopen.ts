import { basename, join } from 'node:path';
import { Misuse, Refusal } from '../../lib/base/errors.ts';
import { count } from '../../lib/base/plain.ts';
import { editFor } from '../../lib/edit/edit-task.ts';
import { finishInterruptedMoves, possibleRoots } from '../../lib/edit/state-roots.ts';
import { archivedTasks } from '../../lib/formats/archived.ts';
import { mrs } from '../../lib/formats/mrs/layout.ts';
import { deletedTasks, isKeptByGit, keepSpares } from '../../lib/formats/mrs/spare/deleted.ts';
import { recover } from '../../lib/formats/mrs/spare/recover.ts';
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
import { missingTask } from '../support/current.ts';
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
  const message = rows.length
    ? `${name ? `no task is named "${name}". ` : ''}Name the task to reopen:\n${columns(rows)}`
    : 'no task here is paused, blocked, completed or archived';
  throw new Refusal(missingTask(project, message));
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
  noteWorkOn(project, { id, identity: identityOf(task) });
  keepSpares(project);
  const remarks = [
    ...afterMove(`Its handoff is still in ${id}, where no session finds it`, () => restoreHandoffs(project, task)),
    ...blockerRemarks(task),
  ];
  return {
    text: [`Moved ${archived.id} to ${id}`, ...report.map((line) => `  ${line}`), ...remarks].join('\n'),
    json: { task: slot, id, files: documents.map(({ file }) => file), report, remarks },
  };
}

const AS_LAST_SEEN = 'An edit by hand may be missing if no hook or command ran after it.';

function fromSpares(project: Project, name: string | undefined): Outcome {
  const deleted = deletedTasks(project.worktree).filter((task) =>
    name ? [task.id, basename(task.id)].includes(name) : !isKeptByGit(task),
  );
  if (!deleted.length)
    throw new Refusal(`there is no spare copy of deleted notes${name ? ` named "${name}"` : ' that git lacks'}`);
  const recovered = deleted.map((task) => ({ from: task.id, id: recover(task), root: task.root }));
  const lines = recovered.map(({ from, id, root }) => {
    const path = root === project.workFolder ? id : join(root, id);
    return `Brought back ${path}${id === from ? '' : `, as ${from} is in use`}`;
  });
  return { text: [...lines, AS_LAST_SEEN].join('\n'), json: { recovered } };
}

export const command: Command = {
  words: '[NAME]',
  flags: {
    as: { value: 'NAME', help: 'a new name for an archived task whose own is in use' },
    deleted: { help: 'bring back private notes that were deleted, as by git clean' },
    ...SLOT,
  },
  examples: ['carryover reopen uploads', 'carryover reopen --deleted'],
  run(args) {
    const [name, ...others] = [...args.words, ...args.all('slot')];
    if (others.length) throw new Misuse('name one task');
    const renamed = args.one('as') && checkSlotName(args.one('as') as string);
    if (renamed && args.has('deleted'))
      throw new Misuse('--as is for an archived task, and does not go with --deleted');
    finishInterruptedMoves('.');
    const project = callerProject();
    if (args.has('deleted')) return fromSpares(project, name);
    const meant = meantTask(project, name, !!renamed);
    if (!('notes' in meant)) return fromArchive(project, meant, renamed || meant.name);
    // A kill during an earlier reopen may have left them in the task's folder.
    if (meant.format === mrs) restoreHandoffs(project, meant);
    return saveChanges({ project, task: meant, notices: [] }, { status: 'active' }, blockerRemarks(meant));
  },
};
