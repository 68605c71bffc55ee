import { MAX_BYTES } from '../digest/frame.ts';
import { readStatus } from '../git/status.ts';
import type { Reply, ToolCall } from '../harness/harness.ts';
import { projectFile } from '../project/project.ts';
import { leaveNote } from '../session/delivery.ts';
import { LONG_SLEEP, setAllowance, wakeAt } from '../session/gate.ts';
import { adoptList, mirrorList } from '../session/native-tasks.ts';
import { latestOf } from '../session/transcript.ts';
import type { KnownFix, Task } from '../task/task.ts';
import { type HookContext, together } from './hook.ts';
import { failurePatterns } from './known-fix.ts';
import { takeWarning, watchPressure } from './pressure.ts';
import { sessionDrift } from './reminder.ts';
import { restThroughTools } from './rest.ts';
import { isWatched } from './task-of.ts';

// The steps of the hook that follows a tool call.

export function copyTaskList({ harness, session, payload }: HookContext, task: Task | undefined, call: ToolCall): void {
  const { tools, read } = harness.taskList;
  if (tools.includes(call.name) && !call.failed) mirrorList(session, task, read(payload));
  if (task) adoptList(session, task);
}

async function hasUnsavedEdits(hook: HookContext, task: Task, call: ToolCall): Promise<boolean> {
  const { project, session } = hook;
  if (call.editedPaths.some((path) => projectFile(project, path))) return true;
  if (project.worktree) return !!(await sessionDrift(hook, task, await readStatus(project.worktree)));
  return latestOf(session, 'work', 400).some(
    (event) => event.kind === 'edit' && event.at > task.savedAt && projectFile(project, event.path),
  );
}

/** The early warning, if it is due. `isPending` while the context is nearly full but nothing is unsaved yet. */
export async function checkPressure(
  hook: HookContext,
  task: Task | undefined,
  call: ToolCall,
): Promise<{ warning?: string; isPending?: boolean }> {
  if (!isWatched(hook, task)) {
    setAllowance(hook.session.id, LONG_SLEEP);
    return {};
  }
  const nearAt = watchPressure(hook);
  if (!nearAt) return {};
  const isDue = !hook.event.inSubagent && (await hasUnsavedEdits(hook, task, call));
  return isDue ? { warning: takeWarning(hook, task, nearAt) } : { isPending: true };
}

/** Finds a tool's name in a payload, whether the harness calls that field `tool_name` or `toolName`. */
const toolPattern = (name: string): string => `[nN]ame":"${name}"`;

export function restUntilNeeded(
  hook: HookContext,
  task: Task | undefined,
  fixes: KnownFix[],
  wakesAtEdits = false,
): void {
  const { taskList, editTools } = hook.harness;
  const tools = [...taskList.tools, ...(wakesAtEdits ? editTools : [])];
  restThroughTools(hook, task, tools.map(toolPattern), failurePatterns(hook, fixes));
}

/** Beside a full digest, the harness's size cap may leave no room for more. The rest then waits for the next call. */
export function withinSizeCap(
  { session }: HookContext,
  task: Task | undefined,
  digest: Reply | undefined,
  rest: (string | undefined)[],
): Reply {
  const all = together(digest, ...rest);
  if (!digest || !task || Buffer.byteLength(all.toModel ?? '') <= MAX_BYTES) return all;
  leaveNote(session, together(...rest).toModel ?? '', task);
  wakeAt(session.id, 'prompt', 'tool');
  return digest;
}
