import { existsSync } from 'node:fs';
import { DAY } from '../base/dates.ts';
import { chainThrough, loadChain, terminalHistory } from '../session/chain.ts';
import { adoptChoice } from '../session/choice.ts';
import type { SessionContext } from '../session/context.ts';
import { lastActive, livenessOf } from '../session/life.ts';
import { isOnTask } from '../session/own-task.ts';
import { otherSessions } from '../session/recent.ts';
import type { Session } from '../session/record.ts';
import { isOpen, type Task } from '../task/task.ts';
import { isOneShot, isRealWork, type Recap, readRecap } from './recap.ts';

// Which earlier session a new one may continue.

export interface EarlierWork {
  latest: Session;
  recap: Recap;
  /** It may be sent unasked: it is over, it worked on this task, and its words go to the harness they were typed in. */
  isCertain: boolean;
}

export interface Search {
  /** The session's open task, if it has one. */
  task?: Task;
  /** The project's tasks, as far as they were read. */
  tasks: Task[];
  /** `restore` was run, which reaches further back and takes lesser work too. */
  isRestore: boolean;
}

const REACH = { pointer: DAY, restore: 7 * DAY };
const MAX_READ = 8;
const MAX_SIDE_BY_SIDE = 2;

/** The sessions that may hold this one's earlier work: its terminal's own first, and then the last active. */
function candidates(
  { project, session }: SessionContext,
  { task, tasks, isRestore }: Search,
  own: Session[],
): Session[] {
  const oldest = Date.now() - (isRestore ? REACH.restore : REACH.pointer);
  const fits = (other: Session): boolean => {
    const { workFolder, transcript, hadTranscript } = other.life;
    if (workFolder !== project.workFolder || !transcript || !(hadTranscript || existsSync(transcript))) return false;
    adoptChoice(project, other);
    if (task && other.task) return isOnTask(other, task);
    return lastActive(other) > oldest && !tasks.some((each) => isOpen(each) && isOnTask(other, each));
  };
  const rank = (other: Session): number => (other.id === session.chain.offered ? 2 : Number(own.includes(other)));
  return otherSessions(project, session.id)
    .filter(fits)
    .map((other) => ({ other, time: lastActive(other) }))
    .sort((a, b) => rank(b.other) - rank(a.other) || b.time - a.time)
    .map(({ other }) => other);
}

const isCertain = ({ session }: SessionContext, other: Session, task: Task | undefined): boolean =>
  !!task && isOnTask(other, task) && other.harness === session.harness && livenessOf(other) === 'over';

function readWork(context: SessionContext, sessions: Session[], task: Task | undefined): EarlierWork {
  const { project, session } = context;
  const latest = sessions.at(-1) as Session;
  const chain = chainThrough(sessions)
    .filter((id) => id !== session.id)
    .flatMap((id) => sessions.find((known) => known.id === id) ?? loadChain(project, [id]));
  return { latest, recap: readRecap(context, chain, task), isCertain: isCertain(context, latest, task) };
}

/** Terminals that worked side by side on a task may each have left something unsaved. */
function withWorkBeside(context: SessionContext, work: EarlierWork, older: Session[], task: Task): EarlierWork {
  const beside = older
    .filter((other) => lastActive(other) > task.savedAt && isCertain(context, other, task))
    .filter((other) => !work.recap.sessions.some(({ id }) => id === other.id))
    .slice(0, MAX_SIDE_BY_SIDE)
    .filter((other) => !isOneShot(readRecap(context, [other], task)));
  return beside.length ? readWork(context, [...beside.reverse(), work.latest], task) : work;
}

/** The first candidate that did real work. Failing that: a few unsaved words, then a scripted run, then any words. */
export function findEarlierWork(context: SessionContext, search: Search): EarlierWork | undefined {
  const { project, session } = context;
  const { task } = search;
  const own = terminalHistory(session, otherSessions(project, session.id));
  const others = candidates(context, search, own);
  const lesser: { unsaved?: EarlierWork; scripted?: EarlierWork; slight?: EarlierWork } = {};
  let readsLeft = MAX_READ;
  for (const [position, other] of others.entries()) {
    if (livenessOf(other) === 'open') continue;
    if (!readsLeft--) break;
    const work = readWork(context, [other], task);
    const { recap } = work;
    if (!recap.messages.length && !(other.task && recap.edits.size)) continue;
    const isOnThisTask = !!task && !!other.task;
    const isUnsaved = isOnThisTask && recap.messages.some(({ at }) => at > task.savedAt);
    if (own.includes(other) && (isOnThisTask || isRealWork(recap))) return work;
    if (!isRealWork(recap) && !isUnsaved) lesser.slight ??= work;
    else if (isOneShot(recap)) lesser.scripted ??= work;
    else if (lesser.unsaved && !isUnsaved) break;
    else if (task && work.isCertain) return withWorkBeside(context, work, others.slice(position + 1), task);
    else if (isRealWork(recap)) return work;
    else lesser.unsaved ??= work;
  }
  return (
    lesser.unsaved ?? lesser.scripted ?? (search.isRestore || lesser.slight?.isCertain ? lesser.slight : undefined)
  );
}
