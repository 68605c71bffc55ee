import { age, minuteOf } from '../base/dates.ts';
import { clip, count } from '../base/plain.ts';
import { checkedOutAt } from '../git/reflog.ts';
import { currentBranch } from '../git/worktree.ts';
import type { EarlierWork } from '../recap/earlier.ts';
import { allEvents, harnessTitle, ownMessages, type Recap } from '../recap/recap.ts';
import { hasUntiedWords } from '../recap/ties.ts';
import { safeClip } from '../secrets/redact.ts';
import type { SessionContext } from '../session/context.ts';
import { lastActive, livenessOf } from '../session/life.ts';
import type { Session } from '../session/record.ts';
import type { Task } from '../task/task.ts';
import { defused, fenced, fencedInline, PROVENANCE, withinCaps } from './frame.ts';
import type { RecapLines } from './recap-lines.ts';

const POINTER_LENGTH = 300;
const SHORTEST_QUOTE = 20;

export const MAY_BE_OPEN = 'That session may still be open in another terminal.';

export function describeWork({ latest, recap }: EarlierWork): string {
  const amounts = [
    count(recap.messages.length, 'request'),
    ...(recap.edits.size ? [`${count(recap.edits.size, 'file')} edited`] : []),
  ];
  return `${harnessTitle(latest)}, ${age(lastActive(latest))}, ${amounts.join(', ')}`;
}

export const passedOverLines = (work: EarlierWork | undefined): string[] =>
  work?.passedOver
    ? [`A later, shorter session here (${describeWork(work.passedOver)}) is left out, and may be what the user means.`]
    : [];

export const withheldLines = ({ command }: SessionContext, work: EarlierWork | undefined): string[] =>
  work?.withheld
    ? [
        `Unsaved words on this task from another session (${harnessTitle(work.withheld)}, ${age(lastActive(work.withheld))}) are left out. If the user wants them, run: ${command()} restore`,
      ]
    : [];

/** What is left out may overrule what is shown. */
export const laterWordsLines = (recap: Recap | undefined): string[] =>
  recap?.messages.some(({ at }) => at < (recap.doubtedAt ?? 0))
    ? [
        'The user said more in another session, perhaps about other work. It is left out, and may overrule the words below.',
      ]
    : [];

export const untiedLines = ({ session }: SessionContext, recap: Recap | undefined, task: Task): string[] =>
  recap && hasUntiedWords(recap, task, session)
    ? ["Some of the user's words below may be about other work than this task."]
    : [];

/** With a task, its checkpoint tells of another branch. */
export function otherBranchLines({ project }: SessionContext, work: EarlierWork | undefined): string[] {
  const { worktree, workFolder } = project;
  const end = work?.latest.life.workFolder === workFolder && allEvents(work.recap).at(-1)?.at;
  const [then, now] = worktree && end ? [checkedOutAt(worktree, end), currentBranch(worktree)] : [];
  return then && now && then !== now
    ? [defused(`That work was on ${safeClip(then, 80)}, but this worktree is now on branch ${safeClip(now, 80)}.`)]
    : [];
}

/** One line that says there is earlier work, and how to fetch it. `mayQuote` adds the start of its opening request. */
export function pointerLine({ command }: SessionContext, work: EarlierWork, mayQuote: boolean): string {
  const line = (quote: string): string =>
    `carryover: there is earlier work here (${describeWork(work)})${quote}. Only if the user's request continues it, run: ${command()} restore`;
  const quoted = (text: string): string => `, which began ${fencedInline(text)}`;
  const room = Math.min(80, POINTER_LENGTH - line(quoted('')).length);
  const opening = ownMessages(work.recap)[0]?.text.slice(0, 14_000);
  return clip(
    line(mayQuote && opening && room >= SHORTEST_QUOTE ? quoted(safeClip(opening, room)) : ''),
    POINTER_LENGTH,
  );
}

/** For a "continue" that comes too late for the work that was pointed to. `fate` says what became of that. */
export const lostLine = (fate: string, isOtherWork: boolean): string =>
  `carryover: the earlier work that was pointed to ${fate}, so no recap follows.${isOtherWork ? ' The next line is about other work: ask the user whether they mean that.' : ''}`;

/** A recap with no notes beside it. `latest` is its last session, and undefined where it is of the session's own conversation. */
export function recapDigest(
  { command }: SessionContext,
  lines: RecapLines,
  latest: Session | undefined,
  before: string,
  budget: number,
  remarks: string[],
): string {
  const subject = latest
    ? `earlier work here (last active ${minuteOf(lastActive(latest))}), the same that restore prints`
    : 'this conversation';
  const doubts = [...(latest && livenessOf(latest) !== 'over' ? [MAY_BE_OPEN] : []), ...remarks];
  const assemble = (body: string[]): string =>
    `${before && `${before}\n`}carryover: a recap of ${subject}. ${[...doubts, PROVENANCE].join(' ')}\n${fenced(body)}\nTo search all that the user said: ${command()} recall "words"`;
  return withinCaps(budget, (allowed) => {
    const body = lines.fit(allowed - assemble([]).length);
    return body.length ? assemble(body) : before;
  });
}
