import { join } from 'node:path';
import { count, someOf } from '../base/plain.ts';
import { fingerprint } from '../checkpoint/fingerprint.ts';
import { type Binding, DETACHED, readBinding } from '../formats/handoff/binding.ts';
import { droppedHandoffs, handoff } from '../formats/handoff/layout.ts';
import { readTask } from '../formats/read-task.ts';
import { isRevision, readCommits } from '../git/commits.ts';
import { addressOf, readRemotes } from '../git/remotes.ts';
import type { GitStatus } from '../git/status.ts';
import { isStatePath } from '../project/project.ts';
import { safeClip } from '../secrets/redact.ts';
import type { Project } from '../task/place.ts';
import type { Task } from '../task/task.ts';

/** One way in which the repository is no longer as a handoff describes it. */
export interface StaleFact {
  kind: 'repository' | 'branch' | 'revision' | 'dirty';
  text: string;
}

export const pathOfHandoff = ({ folder, mainFile }: Task): string => join(folder, mainFile);

/** Discovery looks for dropped handoffs only at a repository's top, but a project may lie below it or have none. */
export function allHandoffs({ refs, root, worktree }: Project): Task[] {
  const unseen = worktree?.top === root ? [] : droppedHandoffs(root);
  return [
    ...refs.filter(({ format }) => format === handoff),
    ...unseen
      .filter((place) => !refs.some(({ id }) => id === place.id))
      .map((place) => ({ ...place, root, format: handoff })),
  ].map(readTask);
}

/** The handoffs that continue a task, or the task if it is one itself. */
export const handoffsOf = (project: Project, task: Task): Task[] =>
  task.format === handoff ? [task] : allHandoffs(project).filter((other) => other.handoff?.task === task.id);

const shown = (text: string): string => safeClip(text, 120);

async function otherRepository({ repository, remote }: Binding, { worktree }: GitStatus): Promise<string | undefined> {
  if (!repository || repository === worktree.top) return undefined;
  // A clone is the same repository at another path.
  const addresses = readRemotes(worktree).map(({ url }) => addressOf(url));
  if ([repository, remote].some((place) => place && addresses.includes(addressOf(place)))) return undefined;
  return `it was written in ${shown(repository)}, but this is ${shown(worktree.top)}`;
}

function otherBranch({ branch }: Binding, status: GitStatus): string | undefined {
  const now = status.branch ?? DETACHED;
  return branch && branch !== now
    ? `it names branch ${shown(branch)}, but this worktree is on ${shown(now)}`
    : undefined;
}

async function otherRevision(project: Project, binding: Binding, status: GitStatus): Promise<string | undefined> {
  const saved = isRevision(binding.revision) ? binding.revision : undefined;
  if (saved ? status.revision?.startsWith(saved) : !status.revision) return undefined;
  const moved = `it names ${saved ? `revision ${saved.slice(0, 8)}` : 'no revision'}, but HEAD is ${status.revision?.slice(0, 8) ?? 'unborn'}`;
  const commits = saved ? await readCommits(status.worktree, saved) : undefined;
  if (commits?.some(({ isLeftBehind }) => isLeftBehind)) return `${moved}, which does not descend from it`;
  if (!commits?.length) return moved;
  // Committing the handoff, or the notes, must not be what makes it stale.
  const onlyState = commits.every(({ paths }) => paths.length && paths.every((path) => isStatePath(project, path)));
  return onlyState ? undefined : `${moved}, ${count(commits.length, 'commit')} later`;
}

function otherDirt(project: Project, { dirty, omitted }: Binding, status: GitStatus): string[] {
  const now = new Set(status.dirty.map(({ path }) => path).filter((path) => !isStatePath(project, path)));
  const listed = [...dirty.keys()].filter((path) => !isStatePath(project, path));
  const unlisted = [...now].filter((path) => !dirty.has(path));
  const hasChanged = (path: string): boolean =>
    now.has(path) && !!dirty.get(path) && dirty.get(path) !== fingerprint(join(status.worktree.top, path));
  const groups: [string, string[]][] = [
    ['dirty now but not in the handoff', unlisted.length === omitted ? [] : unlisted],
    ['changed again since', listed.filter(hasChanged)],
    ['no longer dirty', listed.filter((path) => !now.has(path))],
  ];
  return groups
    .filter(([, paths]) => paths.length)
    .map(
      ([label, paths]) =>
        `${label}: ${someOf(
          paths.map((path, index) => (index < 4 ? shown(path) : '')),
          4,
        )}`,
    );
}

/** Empty while the handoff matches the repository. */
export async function staleFacts(project: Project, written: Task, status: GitStatus): Promise<StaleFact[]> {
  const binding = readBinding(written.notes.open(written.mainFile));
  const facts: [StaleFact['kind'], string | undefined][] = [
    ['repository', await otherRepository(binding, status)],
    ['branch', otherBranch(binding, status)],
    ['revision', await otherRevision(project, binding, status)],
    ...otherDirt(project, binding, status).map((text): ['dirty', string] => ['dirty', text]),
  ];
  return facts.flatMap(([kind, text]) => (text ? [{ kind, text }] : []));
}
