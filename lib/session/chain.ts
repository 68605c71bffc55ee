import { isSameProcess } from '../base/process.ts';
import type { Harness } from '../harness/harness.ts';
import { MEGABYTE } from '../harness/read-transcript.ts';
import type { TranscriptEvent } from '../harness/transcript.ts';
import { projectAt } from '../project/project.ts';
import type { Project } from '../task/place.ts';
import { inheritStints, inheritTask } from './binding.ts';
import { adoptChoice } from './choice.ts';
import { oweDigest } from './delivery.ts';
import { end, endedAt, lastActive, markLaunchFolder, markSubagent } from './life.ts';
import { otherSessions, swapInProcess } from './recent.ts';
import { loadSession, newSession, type Session, saveSession } from './record.ts';
import { workedHere } from './same-project.ts';
import { adoptTakeUp } from './take-up.ts';
import { isMidTurn, openingOf, transcriptOf } from './transcript.ts';
import { wasInOtherWorktree, wasInWorktreeBelow } from './whereabouts.ts';

// How a session follows on from others: in the same terminal after a clear, as a fork, or after a pointer.

const MAX_CLEARS_BACK = 4;

/** In a process that holds several sessions, the cleared one is known only when there is one candidate. */
function clearedAmong(siblings: Session[]): Session | undefined {
  const [open, ...alsoOpen] = siblings.filter((other) => !endedAt(other));
  const ended = siblings.find((other) => endedAt(other) > (open?.life.startedAt ?? 0));
  return ended ?? (open && !alsoOpen.length && !isMidTurn(open) ? open : undefined);
}

/** Ends the session whose place a new one takes, and hands on its task where the link between them is certain. */
export function replaceEarlier(project: Project, harness: Harness, session: Session, isClear: boolean): void {
  const isCertain = harness.processServes === 'session';
  if (!isClear && !isCertain) return;
  const listed = otherSessions(project, session.id);
  const before = isCertain ? swapInProcess(session) : undefined;
  const others = before ? [listed.find(({ id }) => id === before.id) ?? before, ...listed] : listed;
  const siblings = others.filter(
    (other) =>
      other.harness === session.harness &&
      isSameProcess(other.life.process, session.life.process) &&
      !others.some(({ chain }) => chain.replaced === other.id && other.life.endedAt),
  );
  const replaced = isCertain ? siblings[0] : clearedAmong(siblings);
  if (!replaced) return;
  // In one terminal, a session that reported its end just before this one began was cleared.
  const isLinked = isCertain || (harness.processServes === 'terminal' && !!endedAt(replaced));
  adoptChoice(project, replaced);
  adoptTakeUp(project, replaced);
  end(replaced);
  saveSession(replaced);
  if (isClear) session.chain.replaced = replaced.id;
  if (isClear && isLinked) inheritTask(session, replaced);
  // A clear does not leave a worktree that the agent has entered.
  const { launchFolder } = replaced.life;
  if (isClear && isLinked && launchFolder && wasInWorktreeBelow(session, projectAt(launchFolder)))
    markLaunchFolder(session, launchFolder);
}

/** For a harness whose subagent is a session of its own, and is briefed with its first tool result. */
export function recordSubagent(project: Project, parent: Session, id: string): void {
  const child = newSession(project, parent.harness, id, parent.life.startFolder);
  markSubagent(child);
  inheritTask(child, parent);
  oweDigest(child, 'startup');
  saveSession(child);
}

/** The sessions that stood in this one's terminal before it, in any worktree of its repository, the latest first. */
export function terminalHistory(project: Project, session: Session): Session[] {
  const history: Session[] = [];
  for (let id = session.chain.replaced; id && history.length < MAX_CLEARS_BACK; id = history.at(-1)?.chain.replaced) {
    const earlier = loadSession(id, project.root);
    if (!earlier) break;
    history.push(earlier);
  }
  return history.filter((earlier) => workedHere(earlier, project) || wasInOtherWorktree(earlier, project));
}

export function offer(session: Session, earlierId: string | undefined): void {
  session.chain.offered = earlierId;
}

export function suspectFork(session: Session): void {
  session.chain.mayBeFork = true;
}

const wordsOf = (session: Session): TranscriptEvent[] =>
  transcriptOf(session, { effort: MEGABYTE, workRows: 0 }).events;

const forkRank = ({ chain }: Session): number => Number(!!(chain.forkedFrom || chain.mayBeFork));

/** No payload names a fork's parent, but the fork opens with a copy of the parent's first message or last compaction. */
export function followFork(project: Project, session: Session): void {
  const words = session.chain.mayBeFork ? wordsOf(session) : [];
  const opening = openingOf(words);
  if (!opening) return;
  session.chain.mayBeFork = undefined;
  const copied = new Set(words.map(({ at }) => at));
  // Its siblings open in the same way. The parent has the most of what was copied, and if in doubt is no fork itself.
  const [closest] = otherSessions(project, session.id)
    .filter(({ harness }) => harness === session.harness)
    .map((other) => ({ other, said: wordsOf(other).filter(({ kind }) => kind === 'said' || kind === 'compaction') }))
    .filter(({ said }) => said.some(({ kind, at }) => kind === opening.kind && at === opening.at))
    .map(({ other, said }) => {
      const last = said.findLastIndex(({ at }) => copied.has(at));
      return { other, sharedTo: said[last]?.at ?? 0, partedAt: said[last + 1]?.at ?? Infinity };
    })
    .sort(
      (a, b) =>
        b.sharedTo - a.sharedTo || forkRank(a.other) - forkRank(b.other) || lastActive(b.other) - lastActive(a.other),
    );
  if (!closest) return;
  const parent = closest.other;
  adoptChoice(project, parent);
  adoptTakeUp(project, parent);
  inheritStints(session, parent, closest.partedAt);
  const { continues, extents } = parent.chain;
  if (!session.chain.continues) Object.assign(session.chain, { continues, extents });
  session.chain.forkedFrom = parent.life.transcript;
}
