import { existsSync, statSync } from 'node:fs';
import { summariserBrief } from '../digest/brief.ts';
import { entriesOf } from '../files/read.ts';
import { FORMATS } from '../formats/index.ts';
import type { GitStatus } from '../git/status.ts';
import type { Moment } from '../harness/harness.ts';
import { dropBoxes } from '../home/drop-box.ts';
import { configFile } from '../home/folders.ts';
import { isStatePath } from '../project/project.ts';
import { SURELY_MORE } from '../recap/go-on.ts';
import { leaveNote, takeNote } from '../session/delivery.ts';
import { STATUS_END } from '../session/early-status.ts';
import {
  askForAttention,
  claimCompaction,
  type Lookout,
  type Prepared,
  type QuietChanges,
  setAllowance,
  sleepFromFirstPrompt,
  sleepThroughCompactions,
  sleepThroughPrompts,
  sleepThroughStops,
  sleepThroughTools,
  wakeAt,
} from '../session/gate.ts';
import type { Project } from '../task/place.ts';
import type { Task } from '../task/task.ts';
import { type HookContext, isUnawaited } from './hook.ts';
import type { Reminder } from './reminder.ts';
import { isWatched } from './task-of.ts';

// Each hook that starts Node ends by saying which later ones can do without it.

/** How much more work makes the next reminder due. */
export interface Slack {
  files: number;
  /** These have been counted already. */
  counted: string[];
  until?: number;
  /** What the end of the turn says until then. */
  output?: string;
}

const NO_SLACK: Slack = { files: 1, counted: [] };
const UNTIL_FIRST_MEASURE = { calls: 4, bytes: 100_000 };
const mentions = (): string[] => FORMATS.flatMap((format) => format.mentions);

/** An edit in place does not change the time of the task's folder. That folder may be the project's own. */
const notesFiles = ({ folder, root, owns }: Task): string[] =>
  (folder === root
    ? owns
    : entriesOf(folder)
        .map(({ name }) => name)
        .filter((name) => !name.startsWith('.'))
        .slice(-40)
  ).map((name) => `${folder}/${name}`);

const choiceFolders = (): string[] => dropBoxes().map((box) => `${box}/choices`);

/** The paths whose change may mean another task, a save, or other settings. */
function watchedPaths({ project }: HookContext, task: Task | undefined): string[] {
  const state = task
    ? [...(task.folder === task.root ? [] : [task.folder]), ...notesFiles(task)]
    : [...mentions().map((name) => `${project.root}/${name}`), ...project.refs.map(({ folder }) => folder)];
  return [...new Set([...state, ...choiceFolders(), configFile()])];
}

/** Where no hook tells of a compaction, the launcher looks for one in what the transcript has gained. */
function lookout({ harness: { compactionSignal }, session: { life } }: HookContext): Lookout | undefined {
  if (typeof compactionSignal === 'string' || !life.transcript) return undefined;
  const offset = statSync(life.transcript, { throwIfNoEntry: false })?.size ?? 0;
  return { file: life.transcript, offset, text: compactionSignal.transcriptText };
}

/** Both lists are shell patterns, for the payloads that must wake the hook beside those that mention notes. */
export function restThroughTools(
  hook: HookContext,
  task: Task | undefined,
  tools: string[],
  fixPatterns: string[],
): void {
  const fixes = task?.fixes ? [`${task.folder}/${task.fixes.file}`] : [];
  // Only a hook that nobody waits for gains from waking at a save.
  const watched = task && !isUnawaited(hook) ? fixes : [...fixes, ...watchedPaths(hook, task)];
  // With no notes and no fixes, no payload matters, and the launcher need not read it.
  const wakers = hook.project.refs.length || fixPatterns.length ? [...mentions(), ...tools, ...fixPatterns] : [];
  sleepThroughTools(hook.session.id, wakers, watched, lookout(hook));
}

function quietChanges(project: Project, { worktree, dirty, output }: GitStatus, slack: Slack): QuietChanges {
  const counted = new Set(slack.counted);
  const files = dirty
    // A file that is gone has no time to compare. One that a merge deleted on one side is still there.
    .filter(({ kind, conflicted }) => kind !== 'deleted' || conflicted)
    .filter(({ path }) => !counted.has(path) && !isStatePath(project, path))
    .map(({ path }) => `${worktree.top}/${path}`);
  return {
    status: `${worktree.top}\n${output}${STATUS_END}`,
    files,
    room: slack.files,
    until: slack.until,
    output: slack.output,
  };
}

/** The end of a turn can sleep until the project's files have changed by more than `slack`. */
export function restThroughStops(
  hook: HookContext,
  task: Task | undefined,
  status?: GitStatus,
  slack = NO_SLACK,
): void {
  const { project, session } = hook;
  const watched = watchedPaths(hook, task);
  if (!project.worktree || !isWatched(hook, task)) sleepThroughStops(session.id, watched);
  // The launcher's status does not look into submodules.
  else if (!status || existsSync(`${status.worktree.top}/.gitmodules`)) wakeAt(session.id, 'stop');
  else sleepThroughStops(session.id, watched, quietChanges(project, status, slack));
}

/** For a session that has only just started, and so has changed nothing. */
export function restUntilWork(hook: HookContext, task: Task | undefined, status: GitStatus | undefined): void {
  if (!hook.project.refs.length) return;
  setAllowance(hook.session.id, UNTIL_FIRST_MEASURE);
  restThroughStops(hook, task, status);
}

const preparedFor = (moment: Moment, hook: HookContext, task: Task, toModel: string): Prepared => ({
  output: hook.harness.format(moment, {}, { toModel }),
  watched: watchedPaths(hook, task),
  source: `${task.folder}/${task.mainFile}`,
});

/** Lets the launcher brief the summariser at the next compaction, unless the notes change first. */
export function restThroughCompactions(hook: HookContext, task: Task | undefined): void {
  const { harness, session, event, moment, scope } = hook;
  if (!harness.compactionMarks) return;
  if (moment === 'pre-compact') claimCompaction(session.id, scope);
  const marks = { ...harness.compactionMarks, place: JSON.stringify(event.cwd ?? '') };
  if (task) sleepThroughCompactions(session.id, marks, preparedFor('pre-compact', hook, task, summariserBrief(task)));
  else wakeAt(session.id, 'pre-compact');
}

/** Lets the launcher print the session's note at the next prompt, unless the task is saved first. */
export function restWithNote(hook: HookContext, task: Task): void {
  const { harness, session } = hook;
  const text = takeNote(session, task);
  if (!text) return;
  leaveNote(session, text, task);
  if (!harness.reachesModel.includes('prompt')) wakeAt(session.id, 'tool');
  else if (harness.promptOutputNeedsPayload) wakeAt(session.id, 'prompt');
  else sleepThroughPrompts(session.id, lookout(hook), preparedFor('prompt', hook, task, text));
}

/** Lets the launcher show this reminder at the end of the turn, if nothing more changes, and tell the model afterwards. */
export function restWithReminder(
  hook: HookContext,
  task: Task,
  status: GitStatus | undefined,
  { toUser, toModel }: Reminder,
): void {
  sleepThroughPrompts(hook.session.id, lookout(hook), {
    ...preparedFor('prompt', hook, task, toModel),
    followsStop: true,
  });
  restThroughStops(hook, task, status, { ...NO_SLACK, output: hook.harness.format('stop', {}, { toUser }) });
}

/** For the end of any hook. */
export function restUnlessOwed(hook: HookContext): void {
  const { project, harness, session } = hook;
  const { owed, note, prepared } = session.delivery;
  const awaitsPrompt = !!session.chain.offered && harness.reachesModel.includes('prompt');
  // The end of the turn decides whether the session has moved there.
  if (hook.visited) wakeAt(session.id, 'stop');
  if (owed) wakeAt(session.id, 'prompt', 'tool');
  else if (awaitsPrompt && (note || prepared)) wakeAt(session.id, 'prompt');
  else if (awaitsPrompt) sleepFromFirstPrompt(session.id, SURELY_MORE, lookout(hook));
  else if (!note && !prepared) sleepThroughPrompts(session.id, lookout(hook));
  askForAttention(session.id, !session.life.endedAt && (project.refs.length > 0 || !!owed || awaitsPrompt));
}
