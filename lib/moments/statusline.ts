import { existsSync } from 'node:fs';
import { type JsonObject, stringAt } from '../base/json.ts';
import { count } from '../base/plain.ts';
import { hasDrifted, measureDrift } from '../drift/drift.ts';
import { readStatus } from '../git/status.ts';
import { findProject } from '../project/project.ts';
import { selectTask } from '../project/selection.ts';
import { safeClip } from '../secrets/redact.ts';
import { adoptChoice, chosenTask } from '../session/choice.ts';
import { loadSession } from '../session/record.ts';
import { isOpen } from '../task/task.ts';

/** Goal, next action and a drift mark, for the session and folder that a status-line payload names. */
export async function statusLine(payload: JsonObject): Promise<string> {
  const cwd = stringAt(payload, 'workspace', 'current_dir') ?? stringAt(payload, 'cwd');
  const project = findProject(cwd && existsSync(cwd) ? cwd : process.cwd());
  if (!project) return '';
  const session = loadSession(project.root, stringAt(payload, 'session_id') ?? '');
  if (session) adoptChoice(project, session);
  const { task, tasks } = selectTask(project, session?.task?.id ?? chosenTask(project));
  if (!task) return tasks.some(isOpen) ? `${count(tasks.filter(isOpen).length, 'open task')}, none chosen` : '';
  if (!isOpen(task)) return '';
  const pending = readStatus(project.worktree);
  const short = (text: string | undefined): string => safeClip(text ?? 'Unknown', 50);
  const line = `${task.status === 'active' ? '' : `[${task.status}] `}${short(task.goal?.text)} → ${short(task.next?.text)}`;
  const status = await pending;
  return status && hasDrifted(await measureDrift(project, task, status)) ? `${line} ● unsaved` : line;
}
