import { clip, count, someOf } from '../base/plain.ts';
import type { TranscriptEvent } from '../harness/transcript.ts';
import type { Changes } from '../recap/changes.ts';
import { type Ending, endingOf } from '../recap/ending.ts';
import type { PlanInUse } from '../recap/plan.ts';
import { harnessTitle, ownMessages, type Recap } from '../recap/recap.ts';
import { safeClip, safeLine } from '../secrets/redact.ts';
import type { MirroredTask } from '../session/native-tasks.ts';
import { sizeOf } from './budget.ts';
import { MessageLines } from './message-lines.ts';

/** All that a digest says about earlier work. */
export interface RecapContent {
  recap?: Recap;
  plan?: PlanInUse;
  listItems: MirroredTask[];
  changes?: Changes;
  /** When the task's notes were last saved. */
  savedAt?: number;
  /** The session is still at work, and has only been compacted. */
  isCompaction: boolean;
}

/** A heading and its lines, in order of worth. */
interface Section {
  heading: string;
  lines: string[];
}

/** Where the notes compete for the room, a long message gets this much before they have had theirs. */
export const USUAL_WIDTH = 500;
/** The share of a crowded recap that is kept for all but the user's words. */
const SHARE_OF_THE_REST = 0.2;

/** A reply ends with its question or its options, and a command's output with its error. */
function endOf(text: string, length: number): string {
  const line = safeLine(text.slice(-8000));
  return line.length > length ? `…${line.slice(1 - length).replace(/^[\udc00-\udfff]/, '')}` : line;
}

function stoppingPoint(last: TranscriptEvent | undefined, width: number): string | undefined {
  switch (last?.kind) {
    case undefined:
      return undefined;
    case 'said':
      return 'The agent had not yet answered the last message.';
    case 'service-error':
      return "The last turn broke off with an error from the model's service.";
    case 'edit':
      return `It was cut off in mid-turn, at an edit of ${safeClip(last.path.split(/[\\/]/).at(-1) ?? '', 80)}${last.isUnanswered ? ', which may not have been made' : ''}.`;
    case 'command': {
      const how = {
        unknown: 'at a command that may not have run',
        stopped: 'at a command that was refused or cancelled',
        passed: 'after running',
        failed: 'after running',
      };
      return `It was cut off in mid-turn, ${how[last.outcome]}: ${safeClip(last.command, width)}`;
    }
    default:
      return 'It was cut off in mid-turn.';
  }
}

function interruption(last: TranscriptEvent | undefined, width: number): string {
  const isUnfinished = last?.kind === 'command' && last.outcome !== 'passed' && last.outcome !== 'failed';
  return `The user interrupted this turn${isUnfinished ? `, and stopped: ${safeClip(last.command, width)}` : '.'}`;
}

function endingSection(content: RecapContent, recap: Recap, ending: Ending, width: number): Section {
  const { changes, savedAt = 0, isCompaction } = content;
  const { reply, last, wasInterrupted, failure } = ending;
  const names = (texts: string[], shown: number): string =>
    someOf(
      texts.map((text, position) => (position < shown ? safeClip(text, 80) : '')),
      shown,
    );
  const edited = [...recap.edits].flatMap(([file, at]) => (at > savedAt ? file : [])).reverse();
  const shown = Math.ceil(width / 50);
  const lines = [
    wasInterrupted ? interruption(last, width / 3) : !isCompaction && stoppingPoint(last, width / 3),
    reply && `The agent last said: ${endOf(reply, width)}`,
    edited.length && `Files edited: ${names(edited, shown)}`,
    failure &&
      failure.at > savedAt &&
      `Last failing command: ${safeClip(failure.command, width / 4)} → ${endOf(failure.output, width * 0.4)}`,
    changes?.files.length && `Also changed while it worked: ${names(changes.files, shown)}`,
    changes?.commits.length && `Commits, newest first: ${names(changes.commits, Math.ceil(shown / 3))}`,
  ];
  return {
    heading: 'Where the work stood:',
    lines: lines.filter((line) => typeof line === 'string' && line !== '') as string[],
  };
}

function planSection({ path, isApproved, isDoubtful, open, outline = '' }: PlanInUse, width: number): Section {
  const name = `${isApproved ? 'The plan that the user approved' : isDoubtful ? 'A checklist that came up, perhaps no plan' : 'The plan in use'}${path ? ` (${safeClip(path, 160)})` : ''}`;
  return open
    ? {
        heading: `${name} has ${count(open.length, 'open item')}${isDoubtful ? '' : '. Next'}:`,
        lines: open.slice(0, Math.ceil(width / 80)).map((item) => safeClip(item, width / 2)),
      }
    : { heading: `${name}. Which steps are done is Unknown:`, lines: [safeClip(outline, width * 1.5)] };
}

/** The item in progress and the next unblocked one carry their descriptions. */
function listSection(items: MirroredTask[], width: number): Section {
  const upNext = items.find(({ status, waitsFor }) => status === 'pending' && !waitsFor.length);
  const shown = Math.ceil(width / 25);
  const lines = items.slice(0, shown).map((item) => {
    const { status, title, description, waitsFor } = item;
    const mark = status === 'in_progress' ? '[in progress] ' : item === upNext ? '[next] ' : '';
    const after = waitsFor.length ? ` (after: ${waitsFor.join('; ')})` : '';
    return clip(safeLine(`${mark}${title}${after}${mark && description ? ` — ${description}` : ''}`), width);
  });
  return {
    heading: "Unfinished in the agent's own task list:",
    lines: items.length > shown ? [...lines, `+${items.length - shown} more`] : lines,
  };
}

/** Takes the next line from each section in turn, for as long as there is room. */
function fitSections(sections: Section[], room: number): string[] {
  const taken = sections.map((): string[] => []);
  let left = room;
  for (let round = 0; sections.some(({ lines }) => lines.length > round); round++) {
    for (const [index, { heading, lines }] of sections.entries()) {
      const own = taken[index] as string[];
      const added = [...(round ? [] : [heading]), `- ${lines[round]}`];
      if (round >= lines.length || own.length < round + Math.sign(round) || sizeOf(added) > left) continue;
      own.push(...added);
      left -= sizeOf(added);
    }
  }
  return taken.flat();
}

/** A harness's summary quotes the messages since the compaction before it, and few that are older. */
function startOfSummary(recap: Recap): number | undefined {
  const events = [...recap.events.values()].at(-1) ?? [];
  const lastMessage = ownMessages(recap).at(-1)?.at ?? 0;
  return events.findLast(({ kind, at }) => kind === 'compaction' && at < lastMessage)?.at ?? events[0]?.at;
}

/** Lays out a recap for any amount of room. */
export class RecapLines {
  private readonly messages?: MessageLines;
  private readonly heading: string[] = [];
  private readonly ending?: Ending;
  private readonly sectionsByWidth = new Map<number, Section[]>();

  constructor(private readonly content: RecapContent) {
    const { recap, savedAt, isCompaction } = content;
    if (!recap) return;
    const { messages, isPartial } = recap;
    this.ending = recap.events.size ? endingOf(recap) : undefined;
    if (!messages.length) return;
    const heard = recap.links.filter(
      ({ session, besideFrom }) => recap.events.has(session) || besideFrom !== undefined,
    );
    const sources = [...new Set(heard.map(({ session }) => harnessTitle(session)))].join(' and ');
    const isAllUnsaved = savedAt && (messages[0]?.at ?? 0) > savedAt;
    this.heading = [`What the user said in ${sources}${isAllUnsaved ? ' since the last save' : ''}, oldest first:`];
    this.messages = new MessageLines({
      messages,
      savedAt,
      isPartial,
      summarisedFrom: isCompaction ? startOfSummary(recap) : undefined,
    });
  }

  private sections(width: number): Section[] {
    const { recap, plan, listItems } = this.content;
    if (!this.sectionsByWidth.has(width))
      this.sectionsByWidth.set(width, [
        ...(recap && this.ending ? [endingSection(this.content, recap, this.ending, width)] : []),
        ...(plan ? [planSection(plan, width)] : []),
        listSection(listItems, width),
      ]);
    return this.sectionsByWidth.get(width) as Section[];
  }

  /** The room for all that the notes cannot know. */
  get essentialSize(): number {
    return (
      sizeOf([...this.heading, ...fitSections(this.sections(400), Infinity)]) +
      (this.messages?.essentialSize(USUAL_WIDTH) ?? 0)
    );
  }

  /** The user's words, and one line if the last turn did not end normally. */
  fitWords(room: number): string[] {
    const { ending, content } = this;
    const isUnfinished = ending && (ending.wasInterrupted || (ending.last && !content.isCompaction));
    const stop = isUnfinished ? fitSections(this.sections(200).slice(0, 1), Infinity).slice(0, 2) : [];
    const lines = this.messages?.fit(room - sizeOf([...this.heading, ...stop]), USUAL_WIDTH) ?? [];
    return lines.length ? [...this.heading, ...lines, ...stop] : this.fit(room, USUAL_WIDTH);
  }

  /** The user's words come first, but leave the rest a share. What they do not need goes to wider lines of the rest. */
  fit(room: number, widest = room): string[] {
    const said = (space: number, width: number): string[] => {
      const lines = this.messages?.fit(space - sizeOf(this.heading), width) ?? [];
      return lines.length ? [...this.heading, ...lines] : [];
    };
    const space = Math.max(room * SHARE_OF_THE_REST, room - sizeOf(said(room, Math.min(widest, USUAL_WIDTH))));
    const widths = widest > USUAL_WIDTH && sizeOf(said(room, widest)) < room / 2 ? [1200, 400] : [400];
    const width = widths.find((each) => sizeOf(fitSections(this.sections(each), Infinity)) <= space) ?? 200;
    const rest = fitSections(this.sections(width), space);
    return [...said(room - sizeOf(rest), widest), ...rest];
  }
}
