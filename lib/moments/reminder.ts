import { MINUTE } from '../base/dates.ts';
import { clip, count } from '../base/plain.ts';
import { defused, howToSave } from '../digest/frame.ts';
import { fileList } from '../drift/describe.ts';
import { type Drift, type DriftedFile, measureDrift } from '../drift/drift.ts';
import type { GitStatus } from '../git/status.ts';
import { safeClip } from '../secrets/redact.ts';
import { otherSessions } from '../session/recent.ts';
import { isOver } from '../session/succession.ts';
import { LATEST, visitEvents } from '../session/transcript.ts';
import { projectFile } from '../session/unsaved.ts';
import type { Task } from '../task/task.ts';
import type { HookContext } from './hook.ts';

const MUCH_MORE = { files: 10, commits: 3, ms: 45 * MINUTE };
const CLOCK_SLACK_MS = 20;

/** With another terminal in the same worktree, a change is this session's only if it made the edit or was running a command. */
function ownChanges({ project, session }: HookContext, files: DriftedFile[], since: number): DriftedFile[] {
  const hasCompany = otherSessions(project.root, session.id).some(
    (other) =>
      other.workFolder === session.workFolder &&
      (!isOver(other) || (other.answeredBy?.at ?? 0) > session.startedAt + CLOCK_SLACK_MS),
  );
  if (!hasCompany) return files;
  const edited = new Set<string | undefined>();
  const commands: { from: number; to: number }[] = [];
  const isReadable = visitEvents(session, LATEST, (event) => {
    const later = commands.at(-1);
    if (later && event.at < later.to && event.kind !== 'usage') later.from ||= event.at;
    if (event.kind === 'edit') edited.add(projectFile(project, event.path));
    if (event.kind === 'command') commands.push({ from: 0, to: event.at });
    return event.at > since;
  });
  const duringCommand = (time: number): boolean =>
    commands.some(({ from, to }) => time >= from - CLOCK_SLACK_MS && time <= to + CLOCK_SLACK_MS);
  return isReadable ? files.filter(({ path, changedAt }) => edited.has(path) || duringCommand(changedAt)) : files;
}

/** The part of the drift that came about in this session. */
export async function sessionDrift(
  hook: HookContext,
  task: Task,
  status: GitStatus | undefined,
): Promise<Drift | undefined> {
  if (!status) return undefined;
  const { startedAt } = hook.session;
  const drift = await measureDrift(hook.project, task, status, startedAt);
  const files = drift.files.length ? ownChanges(hook, drift.files, Math.max(startedAt, task.savedAt)) : [];
  return files.length ? { ...drift, files } : undefined;
}

/** Once; and again only after a save, or after much further work. */
export function takeReminder(
  hook: HookContext,
  task: Task,
  { files, commits, capped }: Drift,
): { toModel: string; toUser: string } | undefined {
  const { session } = hook;
  const last = session.reminded;
  const isDue =
    last?.savedAt !== task.savedAt ||
    files.length >= last.files + MUCH_MORE.files ||
    commits >= last.commits + MUCH_MORE.commits ||
    files.some(({ changedAt }) => changedAt > last.at + MUCH_MORE.ms);
  if (!isDue) return undefined;
  session.reminded = { savedAt: task.savedAt, at: Date.now(), files: files.length, commits };
  const amount = `${capped ? 'at least ' : ''}${count(files.length, 'file')}`;
  return {
    toModel: `carryover: the task notes are behind the code. Changed since the last save: ${defused(fileList(files, 4))}. At a natural pause, ${howToSave(hook, task)}`,
    toUser: clip(
      `carryover: ${amount} changed since task "${safeClip(task.name, 40)}" was saved: ${fileList(files, 3)}`,
      240,
    ),
  };
}
