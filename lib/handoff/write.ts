import { Refusal } from '../base/errors.ts';
import { comparable } from '../base/plain.ts';
import { shellWord } from '../base/shell.ts';
import { isSameGoal } from '../formats/handoff/continues.ts';
import { handoff } from '../formats/handoff/layout.ts';
import type { HandoffRequest } from '../formats/writer-contract.ts';
import type { Task } from '../task/task.ts';
import { allHandoffs, handoffsOf, isKept } from './find.ts';
import { type Lineage, readLineage, renderHandoff } from './render.ts';
import { copiesOf, freeFileName, removeCopy, storeHandoff, type Written, withHandoffLock } from './store.ts';
import { given, refuseFlags, requireGoal, slugOf } from './summary.ts';

/** The task that a handoff continues. One with an unrelated `--goal` continues none, unless `--slot` says so. */
function continuedTask({ task, flags }: HandoffRequest): Task | undefined {
  const goal = flags.goal?.[0];
  const isOtherWork = goal && !flags.slot && task?.goal && !isSameGoal(goal, task.goal.text);
  return isOtherWork || task?.format === handoff ? undefined : task;
}

/** The handoff to write over. A new goal, given to a handoff that is a task of its own, starts another. */
function previousHandoff({ project, task: meant, flags }: HandoffRequest, task: Task | undefined): Task | undefined {
  if (task) return handoffsOf(project, task)[0];
  const goal = flags.goal?.[0];
  return allHandoffs(project).find((other) =>
    meant && (!goal || flags.slot)
      ? other.id === meant.id || (other.mainFile === meant.mainFile && isKept(other) && !isKept(meant))
      : !other.handoff?.task && comparable(other.goal?.text ?? '') === comparable(goal ?? ''),
  );
}

function writeLocked(request: HandoffRequest, lineage: Lineage): Written {
  const { project, flags } = request;
  const task = continuedTask(request);
  const previous = previousHandoff(request, task);
  const goal = task || previous ? '' : requireGoal(given(request, 'goal'));
  // One that is in the repository already stays there: a second copy would leave it stale for good.
  const inRepository = 'repo' in flags || (!!previous && isKept(previous));
  if (!inRepository && !task && project.worktree?.top !== project.root)
    throw new Refusal('outside the top of a git repository, no session would find a temporary handoff. Add --repo');
  const file = freeFileName(project, previous?.mainFile.slice(0, -3) ?? slugOf(task?.name ?? goal, 'task'), previous);
  const { text, unknown, replaced } = renderHandoff(request, lineage, task, previous);
  const owner = { remote: lineage.remote, revision: request.status?.revision };
  const path = storeHandoff(project, file, text, inRepository ? undefined : owner);
  // Of several temporary copies the newest counts, but a temporary one would stand beside one in the repository.
  if (previous && inRepository && !isKept(previous)) copiesOf(project, previous).forEach(removeCopy);
  const report = unknown.length ? [`Unknown, to fill in by flag or by hand: ${unknown.join(', ')}.`] : [];
  const passedOver = !task && request.task?.format !== handoff && request.task?.name;
  if (passedOver)
    report.unshift(
      `Its goal is not that of task "${passedOver}", so it is a task of its own. To hand over that task instead, add --slot ${shellWord(passedOver)}`,
    );
  return { path, report: [...report, ...replaced] };
}

export async function writeHandoff(request: HandoffRequest): Promise<Written> {
  refuseFlags(request, handoff.name, ['stream', 'outcome']);
  // git runs first, so that no writer waits for another's.
  const lineage = await readLineage(request);
  return withHandoffLock(request.project, () => writeLocked(request, lineage), 'repo' in request.flags);
}
