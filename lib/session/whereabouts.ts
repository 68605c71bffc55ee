import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { onlyReads } from '../base/shell.ts';
import { pathWithin, throughLinks } from '../files/read.ts';
import { identityIn } from '../formats/mrs/layout.ts';
import { otherWorktrees } from '../git/worktree.ts';
import { isPrompt } from '../harness/transcript.ts';
import { projectAt, projectFor } from '../project/project.ts';
import type { Project } from '../task/place.ts';
import { hasLapsed, readChoice } from './choice.ts';
import type { Session } from './record.ts';
import { lastPromptAt, latestOf, ROWS_OF_A_TURN } from './transcript.ts';

export function areWorktreesOfOneRepository({ worktree: one }: Project, { worktree: other }: Project): boolean {
  if (!one || !other || one.top === other.top) return false;
  const [linked, sibling] = one.kind === 'linked' ? [one, other] : [other, one];
  return linked.kind === 'linked' && otherWorktrees(linked).includes(sibling.top);
}

/** Whether `folder` is this project's, or lies in another worktree of its repository. */
export const isFolderOf = (folder: string, here: Project): boolean =>
  folder === here.workFolder || (existsSync(folder) && areWorktreesOfOneRepository(projectAt(folder), here));

export const wasInOtherWorktree = ({ life: { workFolder } }: Session, here: Project): boolean =>
  workFolder !== here.workFolder && isFolderOf(workFolder, here);

/** Its worktree lies below this one, where an agent that is launched here makes them. */
export const wasInWorktreeBelow = (session: Session, here: Project): boolean =>
  pathWithin(here.workFolder, session.life.workFolder) !== undefined && wasInOtherWorktree(session, here);

/** Only the hook that starts a session hands this in, since it takes the readers of every format. */
export type TaskCheck = (project: Project, session: Session) => boolean;

/** Whether a resume `here` only puts the shell back where the agent is launched, while its work is in another folder. */
export function isPutBackIn(session: Session, here: Project, hasOpenTask?: TaskCheck): boolean {
  const { launchFolder, workFolder } = session.life;
  if (launchFolder !== here.workFolder) return wasInWorktreeBelow(session, here);
  if (wasInOtherWorktree(session, here)) return true;
  if (workFolder === here.workFolder || !existsSync(workFolder)) return false;
  const own = projectFor(workFolder);
  return !!hasOpenTask?.(own, session) && !lookFrom(session, own);
}

/** Two folders may each have a task at one path. Only a native one's identity is known without reading it. */
const holdsTaskOf = ({ task }: Session, { refs }: Project): boolean =>
  refs.some(
    ({ id, folder }) => id === task?.id && (!task.identity || (identityIn(folder) ?? task.identity) === task.identity),
  );

/** Whether a session that moves `here` leaves its task. If that is in neither folder, another has only taken its slot. */
export function leavesTask(session: Session, here: Project): boolean {
  const { workFolder } = session.life;
  if (!here.refs.some(({ id }) => id === session.task?.id)) return true;
  const own = existsSync(workFolder) && projectFor(workFolder);
  if (!own || !holdsTaskOf(session, own)) return false;
  // Two projects may each have a `task_plan.md`. The session's earlier choice shows that this one is another.
  const chosen = areWorktreesOfOneRepository(own, here) ? undefined : readChoice(here, session.id)?.identity;
  return !holdsTaskOf(session, here) || (!!chosen && chosen !== session.task?.identity);
}

interface EditingTurn {
  promptAt?: number;
  isInterrupted?: boolean;
  /** It ran some that may have changed files. */
  hasCommands?: boolean;
  /** The project of each edit, newest first. */
  edited: Project[];
}

/** The session's turns since it turned to its task, newest first, with their edits in either project. */
function turnsOf(session: Session, here: Project, own: Project, since = session.task?.since ?? 0): EditingTurn[] {
  // One may lie inside the other.
  const innermostFirst = [here, own].sort((a, b) => b.workFolder.length - a.workFolder.length);
  let turn: EditingTurn = { edited: [] };
  const turns = [turn];
  for (const event of latestOf(session, 'work', ROWS_OF_A_TURN)) {
    if (event.at < since) break;
    const path = event.kind === 'edit' && throughLinks(resolve(here.workFolder, event.path));
    const project = path && innermostFirst.find(({ workFolder }) => pathWithin(workFolder, path));
    if (project) turn.edited.push(project);
    if (event.kind === 'interrupted') turn.isInterrupted = true;
    if (event.kind === 'command' && !onlyReads(event.command)) turn.hasCommands = true;
    if (!isPrompt(event)) continue;
    turn.promptAt = event.at;
    turn = { edited: [] };
    turns.push(turn);
  }
  return turns;
}

const lastEdits = (session: Session, here: Project, own: Project): Project[] =>
  turnsOf(session, here, own).find(({ edited }) => edited.length)?.edited ?? [];

/**
 * When this turn began, if it has made edits `here` and none in the folder that the session is leaving. Such turns just
 * before it count if they were interrupted, since no hook saw them end.
 */
export function workBeganAt(session: Session, here: Project): number | undefined {
  let began: number | undefined;
  for (const { promptAt, edited, isInterrupted } of turnsOf(session, here, projectAt(session.life.workFolder))) {
    if (!edited.length || edited.some((project) => project !== here) || (began && !isInterrupted)) break;
    began = promptAt ?? began;
  }
  return began;
}

/** Whether a session has gone back `here`, to a project where it had a task, by the end of a turn. */
function hasGoneBack(session: Session, here: Project, own: Project): boolean {
  const { isMove, isNew, isWorkedOn, since = 0 } = session.task ?? {};
  const edited = lastEdits(session, here, own);
  if (edited.includes(own)) return false;
  // A turn that has started and edited nothing there, and ends where it began, was only a visit.
  if (isMove && since > (lastPromptAt(session) ?? Infinity)) return !isNew && !isWorkedOn;
  return edited.length > 0;
}

/**
 * Whether a session's work is in `own`, though it has had a task `here`. This turn's edits decide. With none, it is if a
 * resume has put it here, or if it began elsewhere and has only read here.
 */
export function worksElsewhere(session: Session, here: Project, own: Project): boolean {
  const [inThisTurn = [], ...earlier] = turnsOf(session, here, own, 0).map(({ edited }) => edited);
  if (inThisTurn.length) return !inThisTurn.includes(here);
  if (session.life.launchFolder === here.workFolder) return !!session.life.isPutBack;
  return earlier.flat().length > 0 && !earlier.flat().includes(here);
}

interface Look {
  /** The project whose task the session came from. */
  home: Project;
  /** It has gone back to editing there. */
  isOver: boolean;
}

/** For a session that has fetched the task of another project, `own`, and has done no work in that one since. */
export function lookFrom(session: Session, own: Project): Look | undefined {
  const { isMove, isNew, isWorkedOn, isWritten } = session.task ?? {};
  const [folder] = session.life.earlierFolders ?? [];
  if (!isMove || isNew || isWorkedOn || isWritten || !folder || !existsSync(folder)) return undefined;
  const home = projectFor(folder);
  if (home.workFolder === own.workFolder || areWorktreesOfOneRepository(own, home)) return undefined;
  if (!readChoice(home, session.id)) return undefined;
  const turns = turnsOf(session, home, own);
  const edited = turns.flatMap((turn) => turn.edited);
  // What a command changes is not in the transcript.
  const hasUsedShell = turns.some((turn) => turn.promptAt && turn.hasCommands && !turn.edited.length);
  return edited.includes(own) || hasUsedShell ? undefined : { home, isOver: edited.length > 0 };
}

/** Whether the session may turn out to have moved from `own` to `here`, with no command that says so. */
export const mayMoveTo = (session: Session, own: Project, here: Project): boolean =>
  areWorktreesOfOneRepository(own, here) || !!readChoice(here, session.id);

/**
 * A session keeps the project that it began in, wherever the agent changes directory to. It is `here`, the project of
 * `cwd`, only in another worktree of the same repository, or where it has had a task. The agent may only have stepped into
 * a folder that lacks its open task. So hooks follow it there only after the turn, and not while its work shows that it
 * is still on that task.
 */
export function projectOfSession(
  session: Session,
  cwd: string,
  here: Project,
  when: 'command' | 'mid-turn' | 'between turns',
): Project {
  const { startFolder } = session.life;
  if (startFolder === cwd || !existsSync(startFolder)) return here;
  const own = projectFor(startFolder);
  if (own.workFolder === here.workFolder) return here;
  const choice = readChoice(here, session.id);
  const isLastChoice = choice && choice.at > Math.max(session.task?.at ?? 0, readChoice(own, session.id)?.at ?? 0);
  if (isLastChoice && (when === 'command' || !hasLapsed(session, here, choice))) return here;
  const hasComeBack = !!choice;
  if (!areWorktreesOfOneRepository(own, here))
    return when === 'between turns' && hasComeBack && hasGoneBack(session, here, own) ? here : own;
  if (when === 'command' || session.task?.isOver || !holdsTaskOf(session, own) || holdsTaskOf(session, here))
    return here;
  if (when === 'mid-turn') return own;
  return hasComeBack ? here : (lastEdits(session, here, own)[0] ?? (session.task?.isShown ? here : own));
}
