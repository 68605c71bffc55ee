import { basename } from 'node:path';
import { Misuse, Refusal } from '../../lib/base/errors.ts';
import { count } from '../../lib/base/plain.ts';
import { forTask, occasionIn, writerFor } from '../../lib/edit/edit-task.ts';
import { finishInterruptedMoves, possibleRoots } from '../../lib/edit/state-roots.ts';
import { archivedTasks } from '../../lib/formats/archived.ts';
import { mrs } from '../../lib/formats/mrs/layout.ts';
import { slotId, tasksAt, unarchive } from '../../lib/formats/mrs/write/archive.ts';
import { readTask } from '../../lib/formats/read-task.ts';
import { restoreHandoffs } from '../../lib/handoff/archive.ts';
import { ownCommand } from '../../lib/home/folders.ts';
import { findProject, projectAt, projectForNewState } from '../../lib/project/project.ts';
import { allTasks } from '../../lib/project/selection.ts';
import { chosenTask, noteWorkOn } from '../../lib/session/choice.ts';
import type { TaskRef } from '../../lib/task/place.ts';
import { checkSlotName } from '../../lib/task/slot-name.ts';
import { identityOf, type Task } from '../../lib/task/task.ts';
import { type Command, type Outcome, SLOT } from '../support/command.ts';
import { currentProject } from '../support/current.ts';
import { afterMove } from '../support/moving.ts';
import { NO_CHANGES, saveChanges } from '../support/saving.ts';
import { columns } from '../support/table.ts';

const isIdle = ({ status }: Task): boolean => !['active', 'unfilled', 'unknown'].includes(status);
const only = <Item>(items: Item[]): Item | undefined => (items.length === 1 ? items[0] : undefined);

/** A live task, or the place of an archived one. */
function meantTask(name: string | undefined, onlyArchived: boolean): Task | TaskRef {
  const project = findProject('.');
  const live = project && !onlyArchived ? allTasks(project) : [];
  const archived =
    possibleRoots('.')
      .map((root) => archivedTasks(root))
      .find((refs) => refs.length) ?? [];
  const idle = live.filter(isIdle);
  const meant = name
    ? [...live, ...archived].find(
        (ref) => [ref.name, ref.id].includes(name) || (archived.includes(ref) && basename(ref.id) === name),
      )
    : (idle.find(({ id }) => project && id === chosenTask(project)) ?? only(idle.length ? idle : archived));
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

async function fromArchive(archived: TaskRef, slot: string): Promise<Outcome> {
  const { root } = archived;
  const here = projectForNewState('.');
  const project = () => projectAt(root, tasksAt(root), here.worktree?.kind === 'linked' ? here.workFolder : root);
  const occasion = await occasionIn(project());
  const { documents, report } = unarchive(archived, slot, occasion.point.time, (task) =>
    writerFor(task, 'save')(task, { ...NO_CHANGES, status: 'active' }, forTask(occasion, identityOf(task))),
  );
  const id = slotId(slot);
  const task = readTask({ ...archived, name: slot, id, folder: `${root}/${id}` });
  noteWorkOn(project(), id);
  const remarks = [
    ...afterMove(`Its handoff is still in ${id}, where no session finds it`, () => restoreHandoffs(project(), task)),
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
    const meant = meantTask(name, !!renamed);
    if (!('notes' in meant)) return fromArchive(meant, renamed || meant.name);
    const project = currentProject();
    // A kill during an earlier reopen may have left them in the task's folder.
    if (meant.format === mrs) restoreHandoffs(project, meant);
    return saveChanges({ project, task: meant }, { status: 'active' }, blockerRemarks(meant));
  },
};
