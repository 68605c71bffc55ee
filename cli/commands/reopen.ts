import { realpathSync } from 'node:fs';
import { Misuse, Refusal } from '../../lib/base/errors.ts';
import { count } from '../../lib/base/plain.ts';
import { WRITERS } from '../../lib/edit/writer-table.ts';
import { ancestors } from '../../lib/git/worktree.ts';
import { ownCommand } from '../../lib/home/folders.ts';
import { findProject, projectForNewState } from '../../lib/project/project.ts';
import { allTasks } from '../../lib/project/selection.ts';
import { chosenTask } from '../../lib/session/choice.ts';
import type { Project } from '../../lib/task/place.ts';
import { checkSlotName } from '../../lib/task/slot-name.ts';
import type { Task } from '../../lib/task/task.ts';
import { type Command, SLOT } from '../support/command.ts';
import { currentProject, namedTask } from '../support/current.ts';
import { saveChanges } from '../support/saving.ts';
import { columns } from '../support/table.ts';

/** A project whose every task is archived has no state to be found by, so the archive is looked for on its own. */
function archivedTasks(found: Project | undefined) {
  const folders = ancestors(realpathSync.native('.'));
  const top = projectForNewState('.').root;
  const roots = [...folders.slice(0, folders.indexOf(top) + 1), ...(found ? [found.root] : [])];
  const inEach = roots.map((root) =>
    WRITERS.flatMap(({ archive }) =>
      (archive?.list(root) ?? []).map((entry) => ({
        ...entry,
        take: (slot: string) => archive?.take(root, entry, slot) as string,
      })),
    ),
  );
  return inEach.find((entries) => entries.length) ?? [];
}

type Shelved = ReturnType<typeof archivedTasks>[number];

function meantTask(name: string | undefined, fromArchive: boolean): Task | Shelved {
  const project = findProject('.');
  const live = project && !fromArchive ? allTasks(project) : [];
  const archived = archivedTasks(project);
  const idle = live.filter(({ status }) => ['paused', 'blocked', 'completed'].includes(status));
  const only = <Item>(items: Item[]): Item | undefined => (items.length === 1 ? items[0] : undefined);
  const meant = name
    ? (live.find((task) => task.name === name || task.id === name) ??
      archived.find((entry) => entry.label === name || entry.name === name))
    : (idle.find(({ id }) => project && id === chosenTask(project)) ??
      only<Task | Shelved>(idle.length ? idle : archived));
  if (meant) return meant;
  const rows = [
    ...idle.map((task) => [`  ${task.name}`, task.status]),
    ...archived.map(({ label }) => [`  ${label}`, 'archived']),
  ];
  if (!rows.length) throw new Refusal('no task here is paused, blocked, completed or archived');
  throw new Refusal(`${name ? `no task is named "${name}". ` : ''}Name the task to reopen:\n${columns(rows)}`);
}

export const command: Command = {
  words: '[NAME]',
  flags: { as: { value: 'NAME', help: 'a new name for an archived task whose own is in use' }, ...SLOT },
  examples: ['carryover reopen uploads'],
  run(args) {
    const [name, ...others] = [...args.words, ...args.all('slot')];
    if (others.length) throw new Misuse('name one task');
    const renamed = args.one('as') && checkSlotName(args.one('as') as string);
    const meant = meantTask(name, !!renamed);
    const id = 'take' in meant ? meant.take(renamed || meant.name) : meant.id;
    const project = currentProject();
    const task = namedTask(project, id);
    const blockers = task.details().blockers?.length;
    const remark = `Still listed: ${count(blockers ?? 0, 'blocker')}. Clear one with: ${ownCommand()} save --unblock WORDS`;
    return saveChanges({ project, task }, { status: 'active' }, blockers ? [remark] : []);
  },
};
