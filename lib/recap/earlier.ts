import { existsSync } from 'node:fs';
import { DAY } from '../base/dates.ts';
import { type GitStatus, readStatus } from '../git/status.ts';
import { terminalHistory } from '../session/chain.ts';
import { adoptChoice } from '../session/choice.ts';
import type { SessionContext } from '../session/context.ts';
import { isAtOtherEnd, unlistedArrivals } from '../session/entered-worktree.ts';
import { endedAt, lastActive, livenessOf } from '../session/life.ts';
import { isOnTask, lastOnTask } from '../session/own-task.ts';
import { otherSessions } from '../session/recent.ts';
import type { Session } from '../session/record.ts';
import { workedHere } from '../session/same-project.ts';
import { adoptTakeUp, isAllBeside, openTo } from '../session/take-up.ts';
import { isOpen, type Task } from '../task/task.ts';
import { type WorkBeside, withWorkBeside } from './beside.ts';
import { changesDuring } from './changes.ts';
import { heldElsewhere, lastSaidOver, linksOnOffer, REQUESTS_OF_REAL_WORK } from './held.ts';
import { allEvents, isOneShot, type Recap, readRecap } from './recap.ts';

// Which earlier session a new one may continue.

export interface EarlierWork extends WorkBeside {
  latest: Session;
  /** It may be sent unasked: it is over, it worked on this task, and its words go to the harness they were typed in. */
  isCertain: boolean;
  /** A person's later session, which did too little to count as work. */
  passedOver?: EarlierWork;
}

export interface Search {
  /** The session's open task, if it has one. */
  task?: Task;
  /** The project's tasks, as far as they were read. */
  tasks: Task[];
  /** `restore` was run, which reaches further back and takes lesser work too. */
  isRestore: boolean;
  /** The session that a pointer has named. It is that one or none. */
  promised?: string;
}

/** What a session has to offer, best first. The first candidate of the best kind is taken. */
const KINDS = ['real work', 'unsaved words', 'scripted run', 'any words'] as const;

const REACH = { pointer: DAY, restore: 7 * DAY };
const MAX_READ = 12;

/** After a crash of several terminals, the second to reopen gets a session that the first was not given as its own. */
function spreadAfterCrash(
  { project, session }: SessionContext,
  sessions: Session[],
  task: Task | undefined,
): Session[] {
  const [first] = sessions;
  const hasCrashed = (other: Session): boolean =>
    other.harness === session.harness && !endedAt(other) && livenessOf(other) === 'over';
  const isGiven = ({ id }: Session): boolean =>
    otherSessions(project, session.id).some(
      (later) =>
        later.chain.continues?.includes(id) && !isAllBeside(later.chain.extents?.[id]) && livenessOf(later) === 'open',
    );
  if (!task || !first || !hasCrashed(first) || !isGiven(first)) return sessions;
  // Only one that worked at the same time, and left something unsaved: an older one may be out of date.
  const since = Math.max(first.life.startedAt, task.savedAt);
  const twin = sessions.find((other) => lastOnTask(other, task) > since && hasCrashed(other) && !isGiven(other));
  return twin ? [...new Set([twin, ...sessions])] : sessions;
}

/** The sessions that may hold this one's earlier work: its terminal's own first, and then the last active. */
function candidates(context: SessionContext, { task, tasks, isRestore, promised }: Search, own: Session[]): Session[] {
  const { project, session } = context;
  const isHeld = heldElsewhere(context, task);
  const oldest = Date.now() - (isRestore || promised ? REACH.restore : REACH.pointer);
  const listed = [...otherSessions(project, session.id), ...(task ? [] : unlistedArrivals(project, session.id))];
  const others = listed.filter((other) => !own.some(({ id }) => id === other.id));
  const fits = (other: Session): boolean => {
    const { transcript, hadTranscript } = other.life;
    if (!transcript || !(hadTranscript || existsSync(transcript)) || isHeld(other)) return false;
    adoptChoice(project, other);
    if (task && lastOnTask(other, task)) return true;
    if (task && other.task) return false;
    return lastActive(other) > oldest && !tasks.some((each) => isOpen(each) && isOnTask(other, each));
  };
  const hasLeftTaskHere = (other: Session): boolean =>
    !!task && !!other.life.earlierFolders?.includes(project.workFolder) && lastOnTask(other, task) > 0;
  const isOfHere = (other: Session): boolean =>
    workedHere(other, project) || hasLeftTaskHere(other) || (!task && isAtOtherEnd(other, project));
  const elsewhere = others
    .filter((other) => isOfHere(other) && fits(other))
    .map((other) => ({ other, time: (task && lastOnTask(other, task)) || lastActive(other) }))
    .sort((a, b) => b.time - a.time)
    .map(({ other }) => other);
  return [...own.filter(fits), ...spreadAfterCrash(context, elsewhere, task)];
}

const isCertain = ({ session }: SessionContext, other: Session, task: Task | undefined): boolean =>
  !!task && lastOnTask(other, task) > 0 && other.harness === session.harness && livenessOf(other) === 'over';

function readWork(context: SessionContext, latest: Session, { task, isRestore }: Search): EarlierWork {
  const { project, session } = context;
  adoptTakeUp(project, latest);
  const links = linksOnOffer(context, latest, task);
  const goesUnasked = isCertain(context, latest, task);
  const recap = readRecap(context, goesUnasked && !isRestore ? openTo(session, links, task) : links, task);
  return { latest, recap, isCertain: goesUnasked };
}

/** However many runs a script has made, they keep no person's session from being read. */
function worthReading(sessions: Session[]): Session[] {
  const chosen = [false, true].flatMap((isScripted) =>
    sessions.filter(({ life }) => !!life.isScripted === isScripted).slice(0, MAX_READ),
  );
  return sessions.filter((each) => chosen.includes(each));
}

/** For a session that has a recap already, and asks again. */
export function addWorkBeside(context: SessionContext, recap: Recap, search: Search & { task: Task }): Recap {
  return withWorkBeside(context, recap, worthReading(candidates(context, search, [])), search.task, true).recap;
}

/** For a session that gets its recap again unasked: adds what the sessions in it have said since they were taken up. */
export function addLaterWords(context: SessionContext, recap: Recap, task: Task): Recap {
  const resumed = recap.links.flatMap(({ session, until = Infinity }) =>
    session.life.startedAt > until ? session : [],
  );
  if (!resumed.length) return recap;
  const isHeld = heldElsewhere(context, task);
  return withWorkBeside(
    context,
    recap,
    resumed.filter((other) => !isHeld(other)),
    task,
    false,
  ).recap;
}

/** Real work is an edit, or three requests. Only git knows of an edit that a shell command or a subagent made. */
async function isRealWork(
  context: SessionContext,
  { latest, recap }: EarlierWork,
  task: Task | undefined,
  status: () => Promise<GitStatus | undefined>,
): Promise<boolean> {
  // What a session did for a task that has been finished since is no work to continue.
  const after = task ? 0 : (latest.task?.at ?? 0);
  const requests = recap.messages.filter(({ at }) => at > after).length;
  if (requests >= REQUESTS_OF_REAL_WORK || [...recap.edits.values()].some((at) => at > after)) return true;
  const known =
    requests && allEvents(recap).some(({ kind }) => kind === 'command' || kind === 'call') && (await status());
  const changes = known && changesDuring(context, recap, known, after);
  return !!changes && changes.files.length + changes.commits.length > 0;
}

/** The first of these sessions that has words of the user's, but too few for real work, and no edit. */
function lesserWork(context: SessionContext, sessions: Session[], search: Search): EarlierWork | undefined {
  return sessions
    .slice(0, MAX_READ)
    .map((other) => readWork(context, other, search))
    .find(
      ({ recap: { messages, edits } }) => messages.length && messages.length < REQUESTS_OF_REAL_WORK && !edits.size,
    );
}

export async function findEarlierWork(context: SessionContext, search: Search): Promise<EarlierWork | undefined> {
  const { project, session } = context;
  const { task, promised, isRestore } = search;
  const own = terminalHistory(project, session);
  const all = candidates(context, search, own);
  const others = worthReading(promised ? all.filter(({ id }) => id === promised) : all);
  // A session that is passed over may have said something later about this work.
  let doubtedAt = 0;
  const completed = (work: EarlierWork): EarlierWork => {
    const isOfTask = task && (work.isCertain || (isRestore && lastOnTask(work.latest, task)));
    const { recap, withheld } = isOfTask ? withWorkBeside(context, work.recap, others, task, isRestore) : work;
    const times = [doubtedAt, recap.doubtedAt ?? 0, lastSaidOver(context, recap.sessions, task)];
    return { ...work, withheld, recap: { ...recap, doubtedAt: Math.max(...times) } };
  };
  const firstOfKind = new Map<(typeof KINDS)[number], EarlierWork>();
  let pendingStatus: Promise<GitStatus | undefined> | undefined;
  const status = (): Promise<GitStatus | undefined> => {
    pendingStatus ??= readStatus(project.worktree);
    return pendingStatus;
  };
  const isScriptedRun = ({ recap, latest }: EarlierWork): boolean => isOneShot(recap) && !own.includes(latest);
  for (const other of others) {
    const work = readWork(context, other, search);
    if (task && !isOnTask(other, task)) doubtedAt = Math.max(doubtedAt, work.recap.doubtedAt ?? 0);
    if (!work.recap.messages.length && !(other.task && work.recap.edits.size)) continue;
    const isOnThisTask = !!task && lastOnTask(other, task) > 0;
    // It left the task with nothing done for it, and those that it continues are candidates themselves.
    if (isOnThisTask && !isOnTask(other, task) && !work.recap.events.has(other)) continue;
    if (own.includes(other) && isOnThisTask) return completed(work);
    const isUnsaved = isOnThisTask && work.recap.messages.some(({ at }) => at > task.savedAt);
    const isReal = (isUnsaved && work.isCertain) || (await isRealWork(context, work, task, status));
    const kind =
      !isReal && !isUnsaved
        ? 'any words'
        : isScriptedRun(work)
          ? 'scripted run'
          : isReal
            ? 'real work'
            : 'unsaved words';
    if (kind !== 'real work') firstOfKind.set(kind, firstOfKind.get(kind) ?? work);
    // Older work that the notes cover does not outrank newer words that they lack.
    else if (firstOfKind.has('unsaved words') && !isUnsaved) break;
    else {
      const lesser = promised
        ? lesserWork(context, all.slice(0, all.indexOf(other)), search)
        : firstOfKind.get('any words');
      const isPassedOver = lesser && !isScriptedRun(lesser) && lastActive(lesser.latest) > lastActive(other);
      return { ...completed(work), passedOver: isPassedOver ? lesser : undefined };
    }
  }
  const kind = KINDS.find((each) => firstOfKind.has(each));
  const work = kind && firstOfKind.get(kind);
  return work && (kind !== 'any words' || isRestore || work.isCertain) ? completed(work) : undefined;
}
