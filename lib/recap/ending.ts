import type { CommandEvent, TranscriptEvent } from '../harness/transcript.ts';
import { allEvents, type Recap } from './recap.ts';

/** How the work stopped. */
export interface Ending {
  /** The agent's last reply, if it came after the user's last message. */
  reply?: string;
  /** The last thing that happened, where that was not the end of a reply. */
  last?: TranscriptEvent;
  /** The user broke the last turn off, during or after `last`. */
  wasInterrupted: boolean;
  /** The last command of the last two turns that really ran and failed, and that has not passed since. */
  failure?: CommandEvent & { at: number };
}

const BOOKKEEPING = ['usage', 'compaction', 'scripted', 'plan'];

/** A retry is seldom spelled the same, but it runs the same program with the same verb. */
function purposeOf({ command }: CommandEvent): string {
  const words = command
    .slice(0, 300)
    .replace(/^(?:\s*cd \S+\s*(?:&&|;)|\s*\w+=\S*)+/, '')
    .trim()
    .split(/\s+/);
  return words.slice(0, /^(?:run|exec|-m|-c)$/.test(words[1] ?? '') ? 3 : 2).join(' ');
}

export function endingOf(recap: Recap): Ending {
  const events = allEvents(recap).filter(({ kind }) => !BOOKKEEPING.includes(kind));
  const reply = events.findLast((event) => event.kind === 'reply');
  const wasInterrupted = events.at(-1)?.kind === 'interrupted';
  const last = events.findLast(({ kind }) => kind !== 'interrupted');
  const turnsBack = recap.messages.filter(({ aside }) => !aside).at(-2)?.at ?? 0;
  const commands = events.filter((event) => event.kind === 'command').filter(({ at }) => at >= turnsBack);
  const lastRuns = new Map(
    commands.filter(({ outcome }) => outcome === 'passed' || outcome === 'failed').map((run) => [purposeOf(run), run]),
  );
  const isDropped = last?.kind === 'said' && last.at !== recap.messages.at(-1)?.at;
  return {
    reply: reply && reply.at >= (recap.messages.at(-1)?.at ?? 0) ? reply.text : undefined,
    last: last?.kind === 'turn-end' || last?.kind === 'reply' || isDropped ? undefined : last,
    wasInterrupted,
    failure: commands.findLast((run) => run.outcome === 'failed' && lastRuns.get(purposeOf(run)) === run),
  };
}
