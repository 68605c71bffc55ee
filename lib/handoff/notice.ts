import { clip } from '../base/plain.ts';
import { pathWithin } from '../files/read.ts';
import type { GitStatus } from '../git/status.ts';
import { safeLine } from '../secrets/redact.ts';
import type { Project } from '../task/place.ts';
import type { Task } from '../task/task.ts';
import { handoffsOf, pathOfHandoff, staleFacts } from './staleness.ts';

async function notice(project: Project, task: Task, written: Task, status: GitStatus | undefined): Promise<string> {
  const path = pathOfHandoff(written);
  const subject = `The handoff at ${safeLine(pathWithin(project.workFolder, path) ?? path)}`;
  if (!status) return `${subject} cannot be checked, since git gave no answer; the working tree outranks it.`;
  const facts = (await staleFacts(project, written, status)).map(({ text }) => text);
  if (facts.length) return `${subject} is stale, and the repository outranks it: ${facts.join('; ')}.`;
  if (written === task) return `${subject} matches the repository.`;
  if (written.savedAt < task.savedAt) return `${subject} matches the repository, but these notes are newer.`;
  const next = safeLine(written.next?.text ?? '');
  const isNews = next && next !== safeLine(task.next?.text ?? '');
  const more = isNews ? `, and gives a later next action: ${clip(next, 200)}` : ', and may hold more than these notes.';
  return `${subject} matches the repository${more}`;
}

/** One sentence, fit to show, for each handoff of a task: where it is, and whether it still holds. */
export const handoffNotices = (project: Project, task: Task, status: GitStatus | undefined): Promise<string[]> =>
  Promise.all(handoffsOf(project, task).map((written) => notice(project, task, written, status)));
