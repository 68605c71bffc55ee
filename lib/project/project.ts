import { readdirSync, realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { pathWithin } from '../files/read.ts';
import { FORMATS } from '../formats/index.ts';
import { ancestors, otherWorktrees, worktreeAround, worktreeAt } from '../git/worktree.ts';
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

export function projectAt(root: string, refs: TaskRef[] = [], workFolder = root): Project {
  const worktree = worktreeAround(workFolder);
  const below = worktree && pathWithin(worktree.top, workFolder);
  return { root, workFolder, worktree, prefix: below ? `${below}/` : '', refs };
}

/** The nearest folder with state, at or above `cwd`. A repository inherits nothing from outside, unless it is a submodule. */
export function findProject(cwd: string): Project | undefined {
  const visited: string[] = [];
  for (const folder of ancestors(realpathSync.native(cwd))) {
    const refs = tasksIn(folder);
    if (refs.length) return projectAt(folder, refs);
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

/** Where new state belongs: beside the existing state of this worktree, else at its top. */
export function projectForNewState(cwd: string): Project {
  const found = findProject(cwd);
  if (found && found.root === found.workFolder) return found;
  const folder = realpathSync.native(cwd);
  return projectAt(found?.workFolder ?? worktreeAround(folder)?.top ?? folder);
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
