import { shortHash } from '../base/hash.ts';
import { count, someOf } from '../base/plain.ts';
import { describeDrift } from '../drift/describe.ts';
import { measureDrift } from '../drift/drift.ts';
import { type GitStatus, readStatus } from '../git/status.ts';
import { handoffNotices } from '../handoff/notice.ts';
import { harnessNamed } from '../harness/index.ts';
import type { Selection } from '../project/selection.ts';
import { safeLine } from '../secrets/redact.ts';
import type { SessionContext } from '../session/context.ts';
import { unfinishedNativeTasks } from '../session/native-tasks.ts';
import { findUnsavedWork } from '../session/unsaved.ts';
import { isOpen, pointer, type Task } from '../task/task.ts';
import { verifyTask } from '../verify/verify.ts';
import type { Part } from './budget.ts';
import { finishedLine, listDigest } from './choice-digest.ts';
import { slotFlag } from './frame.ts';
import { notesParts } from './parts.ts';
import { nativePart, textPart, unsavedPart } from './session-parts.ts';
import { taskDigest } from './task-digest.ts';

export type Occasion = 'startup' | 'clear' | 'resume' | 'compact';

export interface Digest {
  text: string;
  /** The same for the same notes and repository, whatever the sessions around them did. */
  hash: string;
  /** The text without what it quotes from a transcript. */
  withoutQuotes: string;
}

const MAX_SCANNED_BYTES = 64 * 1024;

const plainDigest = (text: string): Digest => ({ text, hash: shortHash(text), withoutQuotes: text });

function errorLine(context: SessionContext, task: Task): string[] {
  const errors = verifyTask(task, MAX_SCANNED_BYTES).filter(({ severity }) => severity === 'error');
  const [first] = errors;
  if (!first) return [];
  const all = `${context.command()} verify${slotFlag(context, task)}`;
  return [
    `The notes have ${count(errors.length, 'error')} (${all}). ${pointer(first)}: ${first.message}. Fix: ${first.fix}`,
  ];
}

async function repositoryWarnings(
  { project }: SessionContext,
  task: Task,
  status: GitStatus | undefined,
): Promise<string[]> {
  return [
    ...(await handoffNotices(project, task, status)),
    ...(status ? describeDrift(await measureDrift(project, task, status)) : []),
    ...(project.worktree && !status ? ['git gave no answer, so changes since the last save are Unknown.'] : []),
    ...(project.root === project.workFolder
      ? []
      : [`The notes are in another worktree. You work in ${project.workFolder}.`]),
  ];
}

function choiceWarning({ task, tasks, reason }: Selection): string[] {
  const others = tasks.filter((other) => other !== task && isOpen(other)).map(({ name }) => name);
  return reason ? [`Shown as ${reason}. Also open: ${someOf(others, 5)}.`] : [];
}

function sessionParts(context: SessionContext, task: Task, occasion: Occasion): [Part, Part] {
  const { session, config } = context;
  // A resumed session still has its own history.
  if (occasion === 'resume') return [unsavedPart(undefined), nativePart([])];
  const isCompaction = occasion === 'compact';
  const isResent = isCompaction && harnessNamed(session.harness)?.taskList.survivesCompaction;
  return [
    unsavedPart(
      config.unsavedWork ? findUnsavedWork(context, task, (other) => isCompaction || other !== session) : undefined,
    ),
    nativePart(unfinishedNativeTasks(context, task).filter((item) => !isResent || item.session !== session)),
  ];
}

/** What a model with no memory is told about this project. Empty when there is nothing to tell. */
export async function restoreDigest(
  context: SessionContext,
  selection: Selection,
  occasion: Occasion,
  budget = context.config.budget,
): Promise<Digest> {
  const { task, tasks } = selection;
  if (!task && tasks.some(isOpen)) return plainDigest(listDigest(context, tasks, budget));
  if (!task || !isOpen(task)) return plainDigest(finishedLine(context, tasks));

  // git works while the notes are read.
  const status = readStatus(context.project.worktree);
  const details = task.details();
  const { open, known } = notesParts(task, details);
  const [unsaved, native] = sessionParts(context, task, occasion);
  const aboutNotes = [
    ...errorLine(context, task),
    ...(details.warnings ?? []).map((fact) => `${fact.text} (${pointer(fact)})`),
  ];
  const warnings = [...(await repositoryWarnings(context, task, await status)), ...aboutNotes].map(safeLine);

  const warningPart = textPart('Warnings', 4, [...choiceWarning(selection).map(safeLine), ...warnings]);
  const text = taskDigest(context, task, [warningPart, unsaved, ...open, native, ...known], budget);
  const hash = shortHash([task.id, budget, task.notes.versions(), ...warnings].join());
  const quoted = new RegExp(`^${unsaved.title.split(' (')[0]}.*(?:\\n- .*)*`, 'm');
  return {
    text,
    hash,
    withoutQuotes: unsaved.total ? text.replace(quoted, '(Unsaved work was quoted here. It is not kept.)') : text,
  };
}
