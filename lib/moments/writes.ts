import { join, resolve } from 'node:path';
import { MINUTE } from '../base/dates.ts';
import { lacksCheckpoint } from '../drift/hand-edit.ts';
import { rememberTimes } from '../drift/remember.ts';
import { modifiedAt, pathWithin, throughLinks } from '../files/read.ts';
import { readTask } from '../formats/read-task.ts';
import { readStatus } from '../git/status.ts';
import { statsOf } from '../git/worktree.ts';
import type { ToolCall } from '../harness/harness.ts';
import { bindTask } from '../session/binding.ts';
import { chooseTask } from '../session/choice.ts';
import { isOnTask } from '../session/own-task.ts';
import type { Session } from '../session/record.ts';
import { lastPromptAt } from '../session/transcript.ts';
import type { TaskRef } from '../task/place.ts';
import { identityOf, type Task } from '../task/task.ts';
import type { HookContext } from './hook.ts';

const JUST_WRITTEN_MS = 2 * MINUTE;

/** The words that a command redirects into, or hands to a program that edits in place. */
function shellTargets(command: string): string[] {
  // The body of a here-document is text, and so is a quoted `>`.
  const code = command
    .slice(0, 20_000)
    .replace(/(<<.{0,300})\n[\s\S]*/, '$1')
    .replace(/"[^"]*"|'[^']*'/g, (quoted) => (/[>|;&]/.test(quoted) ? '' : quoted.slice(1, -1)));
  const writes = code.match(/>{1,2}\s*[^\s|;&]+|\b(?:tee|sed\s+-i|perl\s+-\w*i)[^|;&\n]*/g) ?? [];
  return writes.flatMap((write) => write.split(/[\s>]+/)).filter((word) => /\.(?:md|ya?ml)$/.test(word));
}

function holds({ root, folder, owns, files }: TaskRef, path: string): boolean {
  if (files) return files.includes(pathWithin(folder, path) ?? '');
  // A task whose folder is the project itself has only the files that it lists.
  return folder === root ? owns.includes(pathWithin(root, path) ?? '') : pathWithin(folder, path) !== undefined;
}

/** No command tells of a task that is started by hand. An editor may write a file anew, so the steps must show it too. */
function wasJustStarted(session: Session, { id, folder, root, files, mainFile, todos }: Task): boolean {
  if (todos.some(({ state }) => state === 'done')) return false;
  // It has taken the place of the session's last one.
  if (session.task?.id === id) return true;
  const bornAt = statsOf(files || folder === root ? join(folder, mainFile) : folder)?.birthtimeMs ?? 0;
  return bornAt > (lastPromptAt(session) ?? Infinity);
}

/** A session belongs to the task whose files it edits, with an edit tool or plainly from the shell. */
export function bindToWrittenTask(hook: HookContext, { editedPaths, command }: ToolCall): void {
  const { project, visited, session, event } = hook;
  const located = (path: string): string => throughLinks(resolve(event.cwd ?? project.workFolder, path));
  const byShell = shellTargets(command ?? '')
    .map(located)
    .filter((path) => Date.now() - modifiedAt(path) < JUST_WRITTEN_MS);
  for (const absolute of [...byShell, ...editedPaths.map(located)]) {
    // The innermost, as one layout keeps its slots inside another's folder.
    const [ref] = [...project.refs, ...(visited?.refs ?? [])]
      .filter((candidate) => holds(candidate, absolute))
      .sort((a, b) => b.folder.length - a.folder.length);
    const task = ref && readTask(ref);
    if (!task) continue;
    const choice = task.handoff?.task ? { id: task.handoff.task } : { id: task.id, identity: identityOf(task) };
    // The next hook follows a choice to its worktree.
    if (visited?.refs.includes(ref)) chooseTask(visited, choice, session.id);
    else bindTask(session, { ...choice, isNew: !isOnTask(session, task) && wasJustStarted(session, task) });
  }
}

/** Takes the checkpoint for an edit of the notes before the next command can touch or stash the work that it covers. */
export async function rememberHandEdit({ project }: HookContext, task: Task | undefined): Promise<void> {
  if (task && lacksCheckpoint(project, task)) await rememberTimes(project, task, await readStatus(project.worktree));
}
