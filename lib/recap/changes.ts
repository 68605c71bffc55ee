import { MINUTE } from '../base/dates.ts';
import { modifiedAt } from '../files/read.ts';
import { commitsInReflog } from '../git/reflog.ts';
import type { GitStatus } from '../git/status.ts';
import { isPrompt } from '../harness/transcript.ts';
import { isStatePath } from '../project/project.ts';
import type { SessionContext } from '../session/context.ts';
import { lastActive } from '../session/life.ts';
import { otherSessions } from '../session/recent.ts';
import type { Recap } from './recap.ts';

// A transcript names no file that a shell command or a subagent changed. git does, and the times tell whose it was.

/** What changed in the repository while the sessions were at work, newest first. */
export interface Changes {
  /** Uncommitted files that no edit tool touched. */
  files: string[];
  /** The subjects of the commits. */
  commits: string[];
}

const CLOCK_SLACK_MS = 1000;
const MAX_FILES = 500;

/** Each turn, from its prompt to its last event. One that stops at a call ran on for a while. */
function turnsOf({ events }: Recap): { from: number; to: number }[] {
  return [...events.values()].flatMap((own) => {
    const turns: { from: number; to: number }[] = [];
    for (const event of own) {
      if (isPrompt(event)) turns.push({ from: event.at, to: event.at });
      const turn = turns.at(-1);
      const isCall = event.kind === 'call' || event.kind === 'command';
      if (turn && event.kind !== 'usage' && event.kind !== 'compaction') turn.to = event.at + (isCall ? 2 * MINUTE : 0);
    }
    return turns;
  });
}

export function changesDuring(
  { project, session }: SessionContext,
  recap: Recap,
  status: GitStatus,
  after: number,
): Changes {
  const turns = turnsOf(recap).filter(({ to }) => to > after);
  if (!turns.length) return { files: [], commits: [] };
  const company = otherSessions(project, session.id)
    .filter(({ id, life }) => life.workFolder === project.workFolder && !recap.sessions.some((own) => own.id === id))
    .map((other) => ({ from: other.life.startedAt, to: lastActive(other) }))
    .concat(recap.away);
  const isOwn = (time: number, slack: number): boolean => {
    const covers = ({ from, to }: (typeof turns)[number]): boolean =>
      time >= from - slack && time <= to + CLOCK_SLACK_MS;
    return time + slack > after && turns.some(covers) && !company.some(covers);
  };

  const files = status.dirty
    .slice(0, MAX_FILES)
    .filter(({ path }) => !recap.edits.has(path) && !isStatePath(project, path))
    .map(({ path }) => ({ path, time: modifiedAt(`${status.worktree.top}/${path}`) }))
    .filter(({ time }) => isOwn(time, 10))
    .sort((a, b) => b.time - a.time);
  const commits = commitsInReflog(status.worktree, turns[0]?.from ?? 0)
    // The reflog keeps whole seconds.
    .filter(({ time }) => isOwn(time, 999))
    .map(({ subject }) => subject);
  return { files: files.map(({ path }) => path), commits };
}
