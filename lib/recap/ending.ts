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
  /** The last command that really ran and failed, and that has not passed since. */
  failure?: CommandEvent & { at: number };
}

const BOOKKEEPING = ['usage', 'compaction', 'scripted', 'plan'];

export function endingOf(recap: Recap): Ending {
  const events = allEvents(recap).filter(({ kind }) => !BOOKKEEPING.includes(kind));
  const reply = events.findLast((event) => event.kind === 'reply');
  const wasInterrupted = events.at(-1)?.kind === 'interrupted';
  const last = events.findLast(({ kind }) => kind !== 'interrupted');
  const commands = events.filter((event) => event.kind === 'command');
  const lastRuns = new Map(
    commands.filter(({ outcome }) => outcome === 'passed' || outcome === 'failed').map((run) => [run.command, run]),
  );
  return {
    reply: reply && reply.at >= (recap.messages.at(-1)?.at ?? 0) ? reply.text : undefined,
    last: last?.kind === 'turn-end' || last?.kind === 'reply' ? undefined : last,
    wasInterrupted,
    failure: commands.findLast((run) => run.outcome === 'failed' && lastRuns.get(run.command) === run),
  };
}
