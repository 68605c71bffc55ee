import { hasDrifted } from '../drift/drift.ts';
import { pathWithin } from '../files/read.ts';
import { isSameGoal } from '../formats/handoff/continues.ts';
import type { GitStatus } from '../git/status.ts';
import { safeClip, safeLine } from '../secrets/redact.ts';
import type { Project } from '../task/place.ts';
import { notesTime } from '../task/saved-state.ts';
import type { Task } from '../task/task.ts';
import { handoffsOf, pathOfHandoff } from './find.ts';
import { measureStaleness } from './staleness.ts';

/** What a handoff that still holds has to add to its task's notes. */
function addition(task: Task, written: Task): string {
  if (written === task) return '.';
  if (notesTime(written) < notesTime(task)) return ', but these notes are newer.';
  if (task.goal && written.goal && !isSameGoal(task.goal.text, written.goal.text))
    return `, but is for another goal: ${safeClip(written.goal.text, 200)}`;
  const next = written.next?.text;
  return next && safeLine(next) !== safeLine(task.next?.text ?? '')
    ? `, and gives a later next action: ${safeClip(next, 200)}`
    : ', and may hold more than these notes.';
}

async function notice(project: Project, task: Task, written: Task, status: GitStatus | undefined): Promise<string> {
  const path = pathOfHandoff(written);
  const subject = `The handoff at ${safeLine(pathWithin(project.workFolder, path) ?? path)}`;
  if (!status) return `${subject} cannot be checked, since git gave no answer; the working tree outranks it.`;
  const { drift, elsewhere, facts } = await measureStaleness(project, written, status);
  // The digest gives its own task's drift in any case.
  const isToldBelow = written === task && hasDrifted(drift) && !elsewhere;
  if (facts.length)
    return [`${subject} is stale, and the repository outranks it.`, ...(isToldBelow ? [] : facts)].join(' ');
  if (drift.gap) return `${subject} cannot be checked against this history; the working tree outranks it.`;
  if (drift.doubts) return `${subject} cannot be checked against every file; the working tree outranks it.`;
  return `${subject} matches the repository${addition(task, written)}`;
}

/** A line for the digest about each handoff of a task: where it is, and whether it still holds. */
export const handoffNotices = (project: Project, task: Task, status: GitStatus | undefined): Promise<string[]> =>
  Promise.all(handoffsOf(project, task).map((written) => notice(project, task, written, status)));
