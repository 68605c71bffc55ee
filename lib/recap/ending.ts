import type { CommandEvent, TranscriptEvent } from '../harness/transcript.ts';
import type { Session } from '../session/record.ts';
import { allEvents, ownMessages, type Recap } from './recap.ts';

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
    .split(/\s+/)
    .filter((word) => /^(?:-[mc]$|[^-])/.test(word));
  return words.slice(0, /^(?:run|exec|-m|-c)$/.test(words[1] ?? '') ? 3 : 2).join(' ');
}

/** A search with no match fails too, but prints nothing. It must not hide a real failure. */
const printsNothing = ({ output }: CommandEvent): boolean => /^\W*(?:exit code:? 1)?\W*$/i.test(output.slice(0, 100));

const folderOf = ({ command }: CommandEvent): string | undefined =>
  /^\s*cd \S*?([\w.-]+)\/?["']?\s*[&;]/.exec(command.slice(0, 300))?.[1];

/** A run of all the tests covers a run of one, but not one in another folder. */
const hasPassedIn = (later: CommandEvent[], failed: CommandEvent): boolean =>
  later.some(
    (run) =>
      `${purposeOf(failed)} `.startsWith(purposeOf(run).replace(/[^/]$/, '$& ')) &&
      run.outcome === 'passed' &&
      new Set([run, failed].flatMap((each) => folderOf(each) ?? [])).size < 2,
  );

export function endingOf(recap: Recap): Ending {
  const events = allEvents(recap).filter(({ kind }) => !BOOKKEEPING.includes(kind));
  const messages = ownMessages(recap);
  const reply = events.findLast((event) => event.kind === 'reply');
  const wasInterrupted = events.at(-1)?.kind === 'interrupted';
  const last = events.findLast(({ kind }) => kind !== 'interrupted');
  const turnsBack = messages.filter(({ aside }) => !aside).at(-2)?.at ?? 0;
  const commands = events.filter((event) => event.kind === 'command').filter(({ at }) => at >= turnsBack);
  const failures = commands.filter((run, at) => run.outcome === 'failed' && !hasPassedIn(commands.slice(at + 1), run));
  // A turn in which the session went on to other work was not cut off.
  const hasMovedOn = recap.movedOn.has([...recap.events.keys()].at(-1) as Session);
  const isDropped = hasMovedOn || (last?.kind === 'said' && last.at !== messages.at(-1)?.at);
  return {
    reply: reply && reply.at >= (messages.at(-1)?.at ?? 0) ? reply.text : undefined,
    last: last?.kind === 'turn-end' || last?.kind === 'reply' || isDropped ? undefined : last,
    wasInterrupted,
    failure: failures.findLast((run) => !printsNothing(run)) ?? failures.at(-1),
  };
}
