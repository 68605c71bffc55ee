import { existsSync, mkdirSync, mkdtempSync, rmdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { shortHash } from '../base/hash.ts';
import { worktreeKey } from '../checkpoint/checkpoint.ts';
import { CONTAINER, DEFAULT_SLOT, FILES } from '../formats/mrs/layout.ts';
import { tasksAt } from '../formats/mrs/write/archive.ts';
import { readTask } from '../formats/read-task.ts';
import { git } from '../git/run.ts';
import { currentBranch } from '../git/worktree.ts';
import { projectAt } from '../project/project.ts';
import type { Project } from '../task/place.ts';
import { slotNameFrom } from '../task/slot-name.ts';
import type { Task } from '../task/task.ts';
import { inMainWorktree } from './state-roots.ts';

/** Branches that outlive any one task, and so do not name it. */
const LONG_LIVED = /^(?:main|master|trunk|dev|develop|development|default|staging|production|next)$/;
const BRANCHES_ASKED = 50;

/** Only trying tells: a sandbox may forbid what the permissions allow. */
function canKeepNotes(root: string): boolean {
  try {
    if (!existsSync(root)) return false;
    mkdirSync(join(root, CONTAINER), { recursive: true });
    rmdirSync(mkdtempSync(join(root, CONTAINER, '.probe-')));
    return true;
  } catch {
    return false;
  }
}

/** `git worktree remove` deletes ignored files, so private notes begun in a linked worktree go to the main one. */
export function projectForPrivateTask(here: Project, slot?: string): { project: Project; warning?: string } {
  if (here.worktree?.kind !== 'linked') return { project: here };
  const main = inMainWorktree(here);
  const replacesOne = slot ? tasksAt(here.root).some(({ name }) => name === slot) : hasOwnDefaultTask(here);
  if (main && !replacesOne && canKeepNotes(main)) return { project: projectAt(main, tasksAt(main), here.workFolder) };
  const cause = replacesOne ? 'the task before them was' : main ? `${main} cannot be written` : 'there is no main one';
  return {
    project: here,
    warning: `The notes are in this linked worktree, as ${cause}. Copy them out before \`git worktree remove\`, which deletes them.`,
  };
}

const hasOwnDefaultTask = (project: Project): boolean =>
  tasksAt(project.workFolder).some((ref) => ref.name === DEFAULT_SLOT && !isAnothers(project, readTask(ref)));

/** In a linked worktree, only a task that was last saved there is its own. */
export function isAnothers({ worktree }: Project, { checkpoint }: Task): boolean {
  return worktree?.kind === 'linked' && checkpoint?.worktree !== worktreeKey(worktree);
}

/** Tasks that may meet in one folder, through a merge or from several worktrees, must not all be called `main`. */
export function defaultSlot(project: Project, goal: string, shared: boolean): string {
  const { worktree } = project;
  if (shared) {
    const branch = worktree && currentBranch(worktree);
    const source = branch && !LONG_LIVED.test(branch) ? branch : goal;
    return slotNameFrom(source) || `task-${shortHash(source)}`;
  }
  if (worktree?.kind !== 'linked' || hasOwnDefaultTask(project)) return DEFAULT_SLOT;
  const name = slotNameFrom(basename(worktree.top));
  return name && name !== DEFAULT_SLOT ? name : 'worktree';
}

/** The slots that git tracks, in the index or on a recent branch. */
export async function committedSlots({ worktree, prefix }: Project): Promise<Set<string>> {
  if (!worktree) return new Set();
  const stateFiles = `:(glob)${prefix.replace(/[*?[\\]/g, '\\$&')}${CONTAINER}/*/${FILES.state}`;
  const newest = ['--sort=-committerdate', `--count=${BRANCHES_ASKED}`, 'refs/heads', 'refs/remotes'];
  const [inIndex = '', tips = ''] = await Promise.all([
    git(worktree, ['ls-files', '-z', '--', stateFiles]),
    git(worktree, ['for-each-ref', '--format=%(tree)', ...newest]),
  ]);
  const trees = [...new Set(tips.split('\n').filter(Boolean))];
  // No other command lists the files of several trees at once.
  const search = ['grep', '--no-textconv', '--no-color', '-lz', '-e', '', ...trees, '--', stateFiles];
  const onBranches = (trees.length && (await git(worktree, search))) || '';
  return new Set((inIndex + onBranches).split('\0').flatMap((path) => path.split('/').at(-2) ?? []));
}

/** Whether one of the user's own rules keeps a task out of commits. */
export async function isIgnored({ worktree, prefix }: Project, id: string): Promise<boolean> {
  const path = `./${prefix}${id}/${FILES.state}`;
  return !!worktree && !!(await git(worktree, ['check-ignore', '--', path]));
}
