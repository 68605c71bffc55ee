import { join } from 'node:path';
import { subagentBrief } from '../digest/brief.ts';
import { FENCE_CLOSE, PROVENANCE } from '../digest/frame.ts';
import { readStatus } from '../git/status.ts';
import type { ToolCall } from '../harness/harness.ts';
import { ownTask } from '../session/context.ts';
import { LONG_SLEEP, sleepThroughTools } from '../session/gate.ts';
import { adoptList, mirrorList } from '../session/native-tasks.ts';
import { lastEvent } from '../session/transcript.ts';
import { projectFile } from '../session/unsaved.ts';
import type { Task } from '../task/task.ts';
import { deliverDigest } from './deliver.ts';
import { type Answer, type HookContext, together } from './hook.ts';
import { failurePatterns, recalledFix } from './known-fix.ts';
import { takeLateWork } from './late-work.ts';
import { takeNote } from './note.ts';
import { measurePressure, takeWarning } from './pressure.ts';
import { sessionDrift } from './reminder.ts';
import { bindToWrittenTask } from './writes.ts';

async function owedText(hook: HookContext, call: ToolCall): Promise<Answer | undefined> {
  const { session } = hook;
  const { owed } = session;
  if (!owed) return undefined;
  session.owed = undefined;
  // The agent fetched the digest itself, as the static rule tells it to.
  if (
    /\b(?:restore|use)\b/.test(call.command ?? '') &&
    call.output.includes(PROVENANCE) &&
    call.output.includes(FENCE_CLOSE)
  )
    return undefined;
  if (!session.isSubagent) return deliverDigest(hook, owed);
  const task = ownTask(hook);
  return task && { toModel: subagentBrief(hook, task) };
}

async function hasUnsavedEdits(hook: HookContext, task: Task, call: ToolCall): Promise<boolean> {
  const { project, session } = hook;
  if (call.editedPaths.some((path) => projectFile(project, path))) return true;
  if (project.worktree) return !!(await sessionDrift(hook, task, await readStatus(project.worktree)));
  return (
    (lastEvent(session, (event) => event.kind === 'edit' && !!projectFile(project, event.path))?.at ?? 0) > task.savedAt
  );
}

/** Learns what a tool call shows, says what is due, and sets the terms on which the launcher wakes us again. */
export async function afterToolCall(hook: HookContext, call: ToolCall): Promise<Answer> {
  const { harness, event, session, payload } = hook;
  const { tools, read } = harness.taskList;
  const isMain = !event.inSubagent;
  if (isMain) bindToWrittenTask(hook, call);
  const digest = isMain ? await owedText(hook, call) : undefined;
  const task = ownTask(hook);
  if (isMain && tools.includes(call.name) && !call.failed) mirrorList(session, task, read(payload));
  if (task) adoptList(session, task);

  const fixes = task?.fixes?.read() ?? [];
  const texts = [isMain && takeNote(hook), task && recalledFix(hook, task, fixes, call)];
  const isWatched = task && task.status !== 'paused' && !session.isSubagent;
  const { nearAt, allowance } = isWatched ? measurePressure(hook) : { allowance: LONG_SLEEP, nearAt: undefined };
  if (isMain && task && nearAt && (await hasUnsavedEdits(hook, task, call)))
    texts.push(takeWarning(hook, task, nearAt));

  const wakingTools = [...tools, ...(nearAt && !session.warned ? harness.editTools : [])];
  const patterns = [...wakingTools.map((name) => `ame":"${name}"`), ...failurePatterns(hook, fixes)];
  sleepThroughTools(
    session.id,
    session.warned ? LONG_SLEEP : allowance,
    patterns,
    task?.fixes && join(task.folder, task.fixes.file),
  );

  const rest = together(...texts).toModel ?? '';
  // Beside a full digest, the harness's size cap leaves no room for more. The rest can wait a call.
  if (digest?.toModel && task && Buffer.byteLength(digest.toModel + rest) > 9990) {
    session.note = { text: rest, savedAt: task.savedAt };
    return digest;
  }
  return together(digest ?? (isMain && takeLateWork(hook)), rest);
}
