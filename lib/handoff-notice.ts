import { pathWithin } from './files/read.ts';
import { handoffsOf, pathOfHandoff, staleFacts } from './formats/handoff/staleness.ts';
import type { GitStatus } from './git/status.ts';
import type { Project } from './project.ts';
import type { Task } from './task.ts';
import { safeLine } from './text/redact.ts';

async function notice(project: Project, written: Task, status: GitStatus | undefined): Promise<string> {
  const path = pathOfHandoff(written);
  const subject = `The handoff at ${safeLine(pathWithin(project.workFolder, path) ?? path)}`;
  if (!status) return `${subject} cannot be checked, since git gave no answer; the working tree outranks it.`;
  const facts = (await staleFacts(project, written, status)).map(({ text }) => text);
  return facts.length
    ? `${subject} is stale, and the repository outranks it: ${facts.join('; ')}.`
    : `${subject} matches the repository.`;
}

/** One sentence, fit to show, for each handoff of a task: where it is, and whether it still holds. */
export const handoffNotices = (project: Project, task: Task, status: GitStatus | undefined): Promise<string[]> =>
  Promise.all(handoffsOf(project, task).map((written) => notice(project, written, status)));
