import { MINUTE } from '../base/dates.ts';
import { clip, count } from '../base/plain.ts';
import { defused, howToSave } from '../digest/frame.ts';
import { fileList } from '../drift/describe.ts';
import { type Drift, measureDrift } from '../drift/drift.ts';
import type { DriftedFile } from '../drift/files.ts';
import type { GitStatus } from '../git/status.ts';
import { projectFile } from '../project/project.ts';
import { safeClip } from '../secrets/redact.ts';
import { lastActive, livenessOf } from '../session/life.ts';
import { otherSessions } from '../session/recent.ts';
import type { Reminded } from '../session/record.ts';
import { latestOf } from '../session/transcript.ts';
import type { Task } from '../task/task.ts';
import type { HookContext } from './hook.ts';
import type { Slack } from './rest.ts';

export interface Reminder {
  reminded: Reminded;
  toModel: string;
  toUser: string;
}

const MUCH_MORE = { files: 10, commits: 3, ms: 45 * MINUTE };
const CLOCK_SLACK_MS = 20;

/** With another terminal in the same worktree, a change is this session's only if it made the edit or was running a command. */
function ownChanges({ project, session }: HookContext, files: DriftedFile[], since: number): DriftedFile[] {
  const hasCompany = otherSessions(project, session.id).some(
    (other) =>
      other.life.workFolder === session.life.workFolder &&
      (lastActive(other) > session.life.startedAt + CLOCK_SLACK_MS || livenessOf(other) === 'open'),
  );
  const events = hasCompany ? latestOf(session, 'work', 1000).filter(({ kind }) => kind !== 'usage') : [];
  if (!events.length) return files;
  const edited = new Set(
    events.flatMap((event) => (event.kind === 'edit' && event.at > since ? projectFile(project, event.path) : [])),
  );
  // The harnesses differ in whether a command's time is that of its start or of its end.
  const commands = events.flatMap(({ kind, at }, position) =>
    kind === 'command' ? { from: events[position + 1]?.at ?? at, to: events[position - 1]?.at ?? at } : [],
  );
  const duringCommand = (time: number): boolean =>
    commands.some(({ from, to }) => time >= from - CLOCK_SLACK_MS && time <= to + CLOCK_SLACK_MS);
  return files.filter(({ path, changedAt }) => edited.has(path) || duringCommand(changedAt));
}

/** The part of the drift that came about in this session. */
export async function sessionDrift(
  hook: HookContext,
  task: Task,
  status: GitStatus | undefined,
): Promise<Drift | undefined> {
  if (!status) return undefined;
  const { startedAt } = hook.session.life;
  const drift = await measureDrift(hook.project, task, status, startedAt);
  const files = drift.files.length ? ownChanges(hook, drift.files, Math.max(startedAt, task.savedAt)) : [];
  return files.length ? { ...drift, files } : undefined;
}

/** Once; and again only after a save, or after much further work. */
function isReminderDue({ session }: HookContext, task: Task, { files, commits }: Drift): boolean {
  const { reminded } = session.delivery;
  return (
    reminded?.savedAt !== task.savedAt ||
    files.length >= reminded.files + MUCH_MORE.files ||
    commits >= reminded.commits + MUCH_MORE.commits ||
    files.some(({ changedAt }) => changedAt > reminded.at + MUCH_MORE.ms)
  );
}

/** How much may change before a reminder is due again. Undefined when the next change makes it so. */
export function slackOfReminder({ session }: HookContext, task: Task, drift: Drift | undefined): Slack | undefined {
  const { reminded } = session.delivery;
  const until = (reminded?.at ?? 0) + MUCH_MORE.ms;
  if (reminded?.savedAt !== task.savedAt || until < Date.now() || !drift) return undefined;
  const counted = drift.files.map(({ path }) => path);
  return { files: reminded.files + MUCH_MORE.files - counted.length, counted, until };
}

export function dueReminder(hook: HookContext, task: Task, drift: Drift | undefined): Reminder | undefined {
  if (!drift || !isReminderDue(hook, task, drift)) return undefined;
  const { files, commits, capped } = drift;
  const amount = `${capped ? 'at least ' : ''}${count(files.length, 'file')}`;
  return {
    reminded: { savedAt: task.savedAt, at: Date.now(), files: files.length, commits },
    toModel: `carryover: the task notes are behind the code. Changed since the last save: ${defused(fileList(files, 4))}. At a natural pause, ${howToSave(hook, task)}`,
    toUser: clip(
      `carryover: ${amount} changed since task "${safeClip(task.name, 40)}" was saved: ${fileList(files, 3)}`,
      240,
    ),
  };
}
