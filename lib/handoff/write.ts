import { rmdirSync, rmSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { Refusal } from '../base/errors.ts';
import { comparable } from '../base/plain.ts';
import { inside } from '../files/boundary.ts';
import { entriesOf } from '../files/read.ts';
import { replaceFiles } from '../files/replace.ts';
import { dropFolder, handoff, KEPT_FOLDER } from '../formats/handoff/layout.ts';
import { unusedName } from '../formats/mrs/layout.ts';
import type { HandoffRequest, Writer } from '../formats/writer-contract.ts';
import { ancestors } from '../git/worktree.ts';
import { drop, dropped } from '../home/drop-box.ts';
import type { Project } from '../task/place.ts';
import type { Task } from '../task/task.ts';
import { renderHandoff } from './render.ts';
import { allHandoffs, handoffsOf, pathOfHandoff } from './staleness.ts';
import { refuseFlags, requireGoal, slugOf, summarise } from './summary.ts';

const isKept = ({ id }: Task): boolean => id.startsWith(`${KEPT_FOLDER}/`);

/** Deletes a handoff, and returns where it was. */
export function discardHandoff(project: Project, written: Task): string[] {
  const paths = isKept(written)
    ? [inside(project.root, pathOfHandoff(written))]
    : dropped(join(dropFolder(project.root), written.mainFile));
  for (const path of paths) {
    rmSync(path);
    // An empty folder would still wake the hooks here.
    const above = ancestors(dirname(path));
    const ours = isKept(written) ? 1 : dropFolder(project.root).split(sep).length;
    for (const folder of above.slice(0, ours)) if (!entriesOf(folder).length) rmdirSync(folder);
  }
  return paths;
}

/** The handoff to write over. A new goal, given to a handoff that is a task of its own, starts another. */
function previousHandoff({ project, task, flags }: HandoffRequest): Task | undefined {
  const goal = flags.goal?.[0];
  if (task && (task.format !== handoff || !goal || flags.slot)) return handoffsOf(project, task)[0];
  return allHandoffs(project).find(
    (other) => !other.handoff?.task && comparable(other.goal?.text ?? '') === comparable(goal ?? ''),
  );
}

async function write(request: HandoffRequest): Promise<{ path: string; report: string[] }> {
  refuseFlags(request, handoff.name, ['stream', 'outcome']);
  const { project, flags } = request;
  const task = request.task?.format === handoff ? undefined : request.task;
  const previous = previousHandoff(request);
  const goal = task || previous ? '' : requireGoal(summarise(request, undefined));
  // One that is in the repository already stays there: a second copy would leave it stale for good.
  const inRepository = 'repo' in flags || (!!previous && isKept(previous));
  if (!inRepository && !task && project.worktree?.top !== project.root)
    throw new Refusal('outside the top of a git repository, no session would find a temporary handoff. Add --repo');
  const others = allHandoffs(project).filter(({ id }) => id !== previous?.id);
  const isTaken = (name: string): boolean => others.some(({ mainFile }) => mainFile.toLowerCase() === `${name}.md`);
  const name = previous?.mainFile.slice(0, -3) ?? slugOf(task?.name ?? goal, 'task').replace(/^readme$/, 'readme-task');
  const file = `${unusedName(name, isTaken)}.md`;
  const { text, unknown } = await renderHandoff(request, task, previous);
  let path = join(project.root, KEPT_FOLDER, file);
  if (inRepository) replaceFiles([{ path: inside(project.root, path), content: text }]);
  else path = drop(join(dropFolder(project.root), file), text);
  if (previous && inRepository && !isKept(previous)) discardHandoff(project, previous);
  return { path, report: unknown.length ? [`Unknown, to fill in by flag or by hand: ${unknown.join(', ')}.`] : [] };
}

export const handoffWriter: Writer = { format: handoff.name, handoff: write };
