import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { entriesOf } from '../../../files/read.ts';
import { worktreeAround } from '../../../git/worktree.ts';
import { type DeletedTask, deletedTasks, lacking, PASSED_OVER, placeOf } from './deleted.ts';
import { allSpares, mirror, sparesOf } from './keep.ts';

/** The spare copies that are all there is of notes which went from a project, unless a task was begun without them. */
const onlyCopies = (): DeletedTask[] =>
  entriesOf(allSpares()).flatMap(({ name: repository }) => {
    const folder = `${allSpares()}/${repository}`;
    const tops = entriesOf(folder).flatMap(({ name }) => placeOf(`${folder}/${name}`).top || []);
    const worktree = tops.map(worktreeAround).find((each) => each && sparesOf(each) === folder);
    return lacking(deletedTasks(worktree), PASSED_OVER);
  });

/** For `uninstall`, which removes the spare copies: those whose notes are gone go to the temporary folder first. */
export const setAsideOnlyCopies = (): string[] =>
  onlyCopies().map(({ spare, root, id }) => {
    const folder = mkdtempSync(join(tmpdir(), 'carryover-notes-'));
    mirror(spare, folder);
    return `${join(root, id)} was deleted earlier. Its only copy is now in ${folder}`;
  });
