import { shortHash } from '../base/hash.ts';
import { count } from '../base/plain.ts';
import { rememberTimes } from '../drift/remember.ts';
import { type GitStatus, readStatus } from '../git/status.ts';
import { harnessNamed } from '../harness/index.ts';
import type { Selection } from '../project/selection.ts';
import { changesDuring } from '../recap/changes.ts';
import { addLaterWords, addWorkBeside, type EarlierWork, findEarlierWork } from '../recap/earlier.ts';
import { heldElsewhere } from '../recap/held.ts';
import { planInUse } from '../recap/plan.ts';
import { type Recap, readRecap } from '../recap/recap.ts';
import { unfinishedListItems } from '../recap/task-list.ts';
import { safeClip, safeLine } from '../secrets/redact.ts';
import type { SessionContext } from '../session/context.ts';
import type { Occasion } from '../session/delivery.ts';
import { livenessOf } from '../session/life.ts';
import { lastOnTask } from '../session/own-task.ts';
import { loadSession } from '../session/record.ts';
import { askedOn, type Link, linksBefore, openTo } from '../session/take-up.ts';
import { isOpen, type Task } from '../task/task.ts';
import { withoutTaskDigest } from './choice-digest.ts';
import { nextLabel } from './frame.ts';
import { leftTaskLine, leftTaskWarning } from './left-task.ts';
import { notesParts } from './parts.ts';
import {
  describeWork,
  laterWordsLines,
  lostLine,
  MAY_BE_OPEN,
  otherBranchLines,
  passedOverLines,
  pointerLine,
  recapDigest,
  untiedLines,
  withheldLines,
} from './recap-digest.ts';
import { RecapLines } from './recap-lines.ts';
import { taskDigest, textPart } from './task-digest.ts';
import { choiceWarning, notesWarnings, repositoryWarnings } from './warnings.ts';

export interface DigestRequest {
  occasion: Occasion;
  /** How earlier work was asked for. Unasked, it is only pointed to unless it is certainly this session's. */
  askedBy?: 'prompt' | 'restore';
  /** The notes have been sent already. */
  recapOnly?: boolean;
  budget?: number;
}

export interface Digest {
  /** Empty when there is nothing to tell. */
  text: string;
  /** One line that shows the user what was restored. */
  toUser?: string;
  /** The same for the same notes and repository, whatever the sessions around them did. */
  hash: string;
  /** The earlier sessions that it holds, or the work that it only points to. */
  takesUp?: Link[];
  pointsTo?: EarlierWork;
  status?: GitStatus;
}

interface Sources extends Pick<Digest, 'takesUp' | 'pointsTo'> {
  recap?: Recap;
  /** Where the recap is from, if the session did not continue it already. */
  found?: EarlierWork;
  /** What became of the work that a pointer promised, if it cannot be had. */
  lost?: string;
}

async function sourcesFor(
  context: SessionContext,
  { tasks }: Selection,
  task: Task | undefined,
  { occasion, askedBy }: DigestRequest,
): Promise<Sources> {
  const { project, config, session } = context;
  const isSilenced = !config.unsavedWork || (!task && !config.withoutTask && askedBy !== 'restore');
  // A resumed session still has its own history, though perhaps not the recap that it began with.
  const hasLostRecap = !!harnessNamed(session.harness)?.forgetsOnResume && !session.delivery.digest;
  if (isSilenced || (occasion === 'resume' && !(hasLostRecap && session.chain.continues?.length))) return {};
  const isRestore = askedBy === 'restore';
  const before = linksBefore(project, session);
  const links = [
    ...(isRestore ? before : openTo(session, before, task)),
    ...(occasion === 'compact' ? [{ session }] : []),
  ];
  const own = links.length ? readRecap(context, links, task) : undefined;
  if (own && !task) return { recap: own };
  if (own && task && !isRestore) return { recap: addLaterWords(context, own, task) };
  // What the session continues may have been for another task, and more sessions may have ended since.
  if (own && task && (own.messages.length || occasion === 'compact')) {
    const recap = addWorkBeside(context, own, { task, tasks, isRestore });
    return { recap, takesUp: recap.links };
  }
  const promised = isRestore ? undefined : session.chain.offered;
  const work = await findEarlierWork(context, { task, tasks, isRestore, promised });
  if (!work && promised && askedBy) {
    const gone = loadSession(promised, project.root);
    const lost =
      gone && heldElsewhere(context, task)(gone) ? 'is now open in another terminal' : 'is no longer on offer';
    return { lost, pointsTo: await findEarlierWork(context, { task, tasks, isRestore }) };
  }
  if (!work) return { recap: own };
  // Among several tasks, words that were for none of them are not passed off as the work of one.
  const isWanted =
    work.isCertain ||
    askedBy === 'prompt' ||
    (isRestore && (!task || lastOnTask(work.latest, task) > 0 || project.refs.length < 2));
  if (isWanted) return { found: work, recap: work.recap, takesUp: work.recap.links };
  return askedBy ? { recap: own } : { pointsTo: work };
}

function recapLines(
  context: SessionContext,
  recap: Recap | undefined,
  task: Task | undefined,
  { occasion }: DigestRequest,
  status: GitStatus | undefined,
): RecapLines {
  const { project, session } = context;
  const isCompaction = occasion === 'compact';
  const keepsOwnList = isCompaction && harnessNamed(session.harness)?.taskList.survivesCompaction;
  const listItems = occasion === 'resume' || !(task || recap) ? [] : unfinishedListItems(context, recap, task);
  return new RecapLines({
    recap,
    isCompaction,
    savedAt: task?.savedAt,
    plan: recap && planInUse(project, recap),
    changes: recap && status && changesDuring(context, recap, status, task?.savedAt ?? 0),
    listItems: listItems.filter((item) => !keepsOwnList || item.session.id !== session.id),
  });
}

function lineForUser(task: Task | undefined, { recap, pointsTo, lost }: Sources): string | undefined {
  const short = (text: string, length: number): string => safeClip(text, length).replace(/[.。]$/, '');
  const restored = [
    task &&
      `"${short(task.goal?.text ?? task.name, 50)}"${task.next ? `, ${nextLabel(task)}: ${short(task.next.text, 50)}` : ''}`,
    recap?.messages.length && `${task ? 'with ' : ''}a recap of ${count(recap.messages.length, 'message')} of yours`,
  ].filter(Boolean);
  const sentences = [
    restored.length && `restored ${restored.join('; ')}`,
    lost && `that work ${lost}`,
    pointsTo &&
      `${task || lost ? 'There' : 'there'} is ${lost ? 'other' : 'earlier'} work here (${describeWork(pointsTo)}). Type "continue" to pick it up`,
  ].filter(Boolean);
  return sentences.length ? `carryover: ${sentences.join('. ')}.` : undefined;
}

/** What a model with no memory is told about this project. */
export async function restoreDigest(
  context: SessionContext,
  selection: Selection,
  request: DigestRequest,
): Promise<Digest> {
  const { project, session } = context;
  const task = selection.task && isOpen(selection.task) ? selection.task : undefined;
  const hasNotes = task && !request.recapOnly;
  // git works while the transcripts are read.
  const isSureOfRecap = request.occasion === 'compact' && context.config.withoutTask;
  const early = hasNotes || isSureOfRecap ? readStatus(project.worktree) : undefined;
  const sources = await sourcesFor(context, selection, task, request);
  const { recap, found, takesUp, pointsTo, lost } = sources;
  const mayQuote = !task && pointsTo?.recap.sessions.every(({ harness }) => harness === session.harness);
  const isFresh = !request.recapOnly && (request.occasion === 'clear' || request.occasion === 'startup');
  const mayPointAway =
    isFresh && !task && !selection.tasks.some(isOpen) && (context.config.withoutTask || request.askedBy === 'restore');
  const pointer = [
    lost && lostLine(lost, !!pointsTo),
    pointsTo && pointerLine(context, pointsTo, !!mayQuote),
    mayPointAway && leftTaskLine(context),
  ]
    .filter(Boolean)
    .join('\n');
  const budget = (request.budget ?? context.config.budget) - (pointer ? pointer.length + 1 : 0);
  const digest = (text: string, version: string, status?: GitStatus): Digest => ({
    text: [text, pointer].filter(Boolean).join('\n'),
    toUser: lineForUser(hasNotes ? task : undefined, sources),
    hash: shortHash(version),
    takesUp: takesUp && request.askedBy ? askedOn(takesUp, task) : takesUp,
    pointsTo,
    status,
  });

  if (!hasNotes) {
    const hasRecap = !!recap?.events.size;
    const line = request.recapOnly
      ? ''
      : withoutTaskDigest(context, selection, hasRecap ? Math.max(700, budget / 3) : budget);
    if (!hasRecap) return digest(line, line);
    const lines = recapLines(context, recap, task, request, await (early ?? readStatus(project.worktree)));
    const latest = request.occasion === 'compact' ? undefined : recap?.sessions.at(-1);
    const remarks = [...otherBranchLines(context, found), ...passedOverLines(found), ...laterWordsLines(recap)];
    return digest(recapDigest(context, lines, latest, line, budget, remarks), line);
  }

  // The logs come after git has ended, since both can be large.
  const status = await early;
  const details = task.details();
  const { open, known } = notesParts(task, details);
  const aboutNotes = notesWarnings(context, task, details);
  await rememberTimes(project, task, status);
  const warnings = [...(await repositoryWarnings(context, task, status)), ...aboutNotes].map(safeLine);
  const doubts =
    found && livenessOf(found.latest) !== 'over'
      ? [`The user's words below are from another session. ${MAY_BE_OPEN}`]
      : [];
  const warningPart = textPart('Warnings', 4, [
    ...(isFresh ? leftTaskWarning(context, task).map(safeLine) : []),
    ...choiceWarning(context, selection).map(safeLine),
    ...warnings,
    ...doubts,
    ...passedOverLines(found),
    ...withheldLines(context, found),
    ...laterWordsLines(recap),
    ...untiedLines(context, recap, task),
  ]);
  const text = taskDigest(
    context,
    task,
    [warningPart, ...open, ...known],
    recapLines(context, recap, task, request, status),
    budget,
  );
  return digest(text, [task.id, task.notes.versions(), ...warnings].join(), status);
}
