import { existsSync, realpathSync } from 'node:fs';
import { type JsonObject, stringAt } from '../base/json.ts';
import { count } from '../base/plain.ts';
import { hasDrifted, measureDrift } from '../drift/drift.ts';
import { readStatus } from '../git/status.ts';
import { projectFor } from '../project/project.ts';
import { safeClip } from '../secrets/redact.ts';
import { callerSession } from '../session/caller.ts';
import { adoptChoice } from '../session/choice.ts';
import { sessionSelection } from '../session/own-task.ts';
import { loadSession } from '../session/record.ts';
import { projectOfSession } from '../session/whereabouts.ts';
import { isOpen } from '../task/task.ts';

/** Goal, next action and a drift mark, for the session and folder that a status-line payload names. */
export async function statusLine(payload: JsonObject): Promise<string> {
  const cwd = stringAt(payload, 'workspace', 'current_dir') ?? stringAt(payload, 'cwd');
  const folder = realpathSync.native(cwd && existsSync(cwd) ? cwd : '.');
  const here = projectFor(folder);
  const known = loadSession(stringAt(payload, 'session_id') ?? '', here.root);
  const project = known ? projectOfSession(known, folder, here, 'mid-turn') : here;
  if (known) adoptChoice(project, known);
  const { task, tasks } = sessionSelection(project, known ?? callerSession(project));
  if (!task) return tasks.some(isOpen) ? `${count(tasks.filter(isOpen).length, 'open task')}, none chosen` : '';
  if (!isOpen(task)) return '';
  const pending = readStatus(project.worktree);
  const short = (text: string | undefined): string => safeClip(text ?? 'Unknown', 50);
  const line = `${task.status === 'active' ? '' : `[${task.status}] `}${short(task.goal?.text)} → ${short(task.next?.text)}`;
  const status = await pending;
  return status && hasDrifted(await measureDrift(project, task, status)) ? `${line} ● unsaved` : line;
}
