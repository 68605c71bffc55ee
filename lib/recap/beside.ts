import type { SessionContext } from '../session/context.ts';
import { endedAt, lastActive, livenessOf } from '../session/life.ts';
import { lastOnTask } from '../session/own-task.ts';
import type { Session } from '../session/record.ts';
import { openTo, withLinksBeside } from '../session/take-up.ts';
import type { Task } from '../task/task.ts';
import { linksOnOffer } from './held.ts';
import { isOneShot, type Recap, readRecap } from './recap.ts';

// Terminals that worked side by side on a task may each have left something unsaved.

export interface WorkBeside {
  recap: Recap;
  /** A session with such words that is not in the recap, since they go to another harness only when asked for. */
  withheld?: Session;
}

/** Adds to a recap the words of those `others` that have ended with unsaved or later ones that it lacks. */
export function withWorkBeside(
  context: SessionContext,
  recap: Recap,
  others: Session[],
  task: Task,
  wasAsked: boolean,
): WorkBeside {
  const { session } = context;
  let { links } = recap;
  let withheld: Session | undefined;
  for (const other of others) {
    const known = links.find((link) => link.session.id === other.id);
    // What went on from a session of the chain may correct what the recap has of it, so it counts even once saved.
    // What a fork left behind is no such correction.
    const members = [...recap.events.keys()];
    const isBranch =
      members.some(({ id }) => other.chain.continues?.includes(id)) &&
      !members.some(({ chain }) => chain.forkedFrom === other.life.transcript);
    const from = known ? (known.until ?? Infinity) : isBranch ? 0 : task.savedAt;
    // A harness may still write to the transcript of a session that has ended.
    const mayHaveMore = (endedAt(other) || Infinity) > from && lastActive(other) > from;
    if (!mayHaveMore || lastOnTask(other, task) <= from || livenessOf(other) !== 'over') continue;
    const own = readRecap(context, [{ session: other }], task);
    if (isOneShot(own) || !own.messages.some(({ at }) => at > from)) continue;
    const theirs = linksOnOffer(context, other, task);
    if (wasAsked) links = withLinksBeside(links, theirs);
    else if (other.harness === session.harness) links = withLinksBeside(links, openTo(session, theirs, task));
    else if (own.messages.some(({ at }) => at > task.savedAt)) withheld ??= other;
  }
  return { recap: links === recap.links ? recap : readRecap(context, links, task), withheld };
}
