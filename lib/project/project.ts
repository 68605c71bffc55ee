import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { pathWithin, throughLinks } from '../files/read.ts';
import { archivedTasks } from '../formats/archived.ts';
import { FORMATS } from '../formats/index.ts';
import { ancestors, otherWorktrees, worktreeAround, worktreeAt } from '../git/worktree.ts';
import { homeFolder } from '../home/folders.ts';
import type { Project, TaskRef } from '../task/place.ts';

function tasksIn(root: string): TaskRef[] {
  let names: string[];
  try {
    names = readdirSync(root).sort();
  } catch {
    return [];
  }
  const taken = new Set<string>();
  return FORMATS.flatMap((format) =>
    format.find(root, names).map((place) => {
      const name = taken.has(place.name) ? place.id : place.name;
      taken.add(name);
      return { ...place, name, root, format };
    }),
  );
}

let realHome: string | undefined;

function isHomeAbove(folder: string, below: string): boolean {
  realHome ??= existsSync(homeFolder()) ? realpathSync.native(homeFolder()) : '';
  return folder === realHome && below !== folder;
}

export function projectAt(root: string, refs: TaskRef[] = [], workFolder = root): Project {
  const around = worktreeAround(workFolder);
  // A repository of dotfiles in the home folder is not that of the folders below it.
  const worktree = around && isHomeAbove(around.top, workFolder) ? undefined : around;
  const below = worktree && pathWithin(worktree.top, workFolder);
  return { root, workFolder, worktree, prefix: below ? `${below}/` : '', refs };
}

/** A task begun in a linked worktree is kept in the main one, out of git. It stays in sight beside the worktree's own. */
function withPrivateTasksOfMain(project: Project): Project {
  const { worktree, prefix, refs } = project;
  const [main] = worktree?.kind === 'linked' ? otherWorktrees(worktree) : [];
  const kept = (main ? tasksIn(resolve(main, prefix)) : []).filter(
    ({ id, name, folder, root }) =>
      folder !== root && existsSync(`${folder}/.gitignore`) && !refs.some((own) => own.id === id || own.name === name),
  );
  return kept.length ? { ...project, refs: [...refs, ...kept] } : project;
}

/** The nearest folder with state, at or above `cwd`. Nothing is inherited from the home folder, nor by a repository, unless it is a submodule. */
export function findProject(cwd: string): Project | undefined {
  const visited: string[] = [];
  const start = realpathSync.native(cwd);
  for (const folder of ancestors(start)) {
    if (isHomeAbove(folder, start)) break;
    const refs = tasksIn(folder);
    if (refs.length) return withPrivateTasksOfMain(projectAt(folder, refs));
    visited.push(folder);
    const worktree = worktreeAt(folder);
    if (!worktree || worktree.kind === 'submodule') continue;
    for (const top of worktree.kind === 'linked' ? otherWorktrees(worktree) : []) {
      for (const workFolder of visited) {
        const root = join(top, relative(folder, workFolder));
        const borrowed = tasksIn(root);
        if (borrowed.length) return projectAt(root, borrowed, workFolder);
      }
    }
    break;
  }
  return undefined;
}

/** With no state to go by, the project is the worktree, or without git the folder itself. */
function bareProject(cwd: string): Project {
  const project = projectAt(realpathSync.native(cwd));
  const top = project.worktree?.top;
  return top ? { ...project, root: top, workFolder: top, prefix: '' } : project;
}

export const projectFor = (cwd: string): Project => findProject(cwd) ?? bareProject(cwd);

/** Where new state belongs: beside the existing state of this worktree, else at its top. */
export function projectForNewState(cwd: string): Project {
  const found = projectFor(cwd);
  return found.root === found.workFolder ? found : projectAt(found.workFolder);
}

/** A path as git names it. Undefined for state, and for a file outside the project. */
export function projectFile(project: Project, path: string): string | undefined {
  const top = project.worktree?.top ?? project.workFolder;
  const absolute = resolve(project.workFolder, path);
  const file = pathWithin(top, absolute) ?? pathWithin(top, throughLinks(absolute));
  return file && !isStatePath(project, file) ? file : undefined;
}

const ownedPaths = new WeakMap<Project, string[]>();

/** Whether a path, as git names it, is state: this project's, or any format's hidden folder at any depth. */
export function isStatePath(project: Project, path: string): boolean {
  if (!ownedPaths.has(project))
    ownedPaths.set(project, [
      ...new Set([
        ...project.refs.flatMap(({ owns }) => owns),
        ...FORMATS.flatMap(({ mentions }) => mentions.filter((name) => name.startsWith('.'))),
      ]),
    ]);
  const bounded = `/${path}/`;
  return (ownedPaths.get(project) as string[]).some((owned) =>
    owned.startsWith('.') ? bounded.includes(`/${owned}/`) : bounded.startsWith(`/${project.prefix}${owned}/`),
  );
}

/** A project whose every task is archived has no state to be found by, so its archive is looked for on its own. */
export function archiveRoot({ root, refs, worktree }: Project, cwd = root): string {
  if (refs.length) return root;
  const folders = ancestors(realpathSync.native(cwd));
  const above = worktree
    ? folders.slice(0, folders.indexOf(worktree.top) + 1)
    : folders.filter((folder, index) => !index || !ancestors(homeFolder()).includes(folder));
  const siblings = worktree?.kind === 'linked' ? otherWorktrees(worktree) : [];
  return [...above, ...siblings].find((folder) => archivedTasks(folder, 1).length) ?? root;
}
