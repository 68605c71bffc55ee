import { clip, count } from '../base/plain.ts';
import type { Message } from '../recap/messages.ts';
import { safeClip, safeLine } from '../secrets/redact.ts';
import { sizeOf } from './budget.ts';

// The user's messages as lines of a digest: as many as fit, and then each as whole as the room allows.

/** Narrower than this, a message no longer says what it is about. */
const NARROWEST = 140;
const ASIDE_WIDTH = { narrow: 60, wide: 160 };
/** More of a paste than any budget shows is kept on both sides of a cut, so that a secret there is still seen whole. */
const REDACTED_ENDS = 14_000;
const PASTE_LENGTH = 1000;
const CUT = ' […] ';
const BESIDE = '[in another session]';

export interface MessageRequest {
  /** Oldest first. */
  messages: Message[];
  /** When the notes were last saved. */
  savedAt?: number;
  /** Messages before this time come first when not all fit, since a summary holds the later ones. */
  summarisedFrom?: number;
  /** The count of what is left out is a lower bound. */
  isPartial: boolean;
}

function cutInMiddle(text: string, width: number): string {
  if (text.length <= width) return text;
  const tail = Math.floor(Math.min(width / 4, 35) + Math.max(0, width - NARROWEST) * 0.45);
  return (
    clip(text, width - tail - CUT.length + 1).slice(0, -1) + CUT + text.slice(-tail).replace(/^[\udc00-\udfff]/, '')
  );
}

export class MessageLines {
  private readonly safeTexts = new Map<number, [text: string, aside: string]>();
  /** Positions of the messages, in order of worth. */
  private readonly byWorth: number[];
  /** Positions of the opening request and the newest, of the work that is continued. */
  private readonly ends: number[];

  constructor(private readonly request: MessageRequest) {
    const { messages, savedAt = Infinity, summarisedFrom = Infinity } = request;
    const isOwn = ({ isBeside }: Message): boolean => !isBeside;
    this.ends = [messages.findIndex(isOwn), messages.findLastIndex(isOwn)];
    const worth = (position: number): number => {
      const { at, text, isBeside, opensSitting } = messages[position] as Message;
      if (this.ends.includes(position)) return 3 + this.ends.lastIndexOf(position);
      // Words from a session beside come after the like of this one's own.
      if (isBeside) return at > savedAt ? 1.25 : -1;
      const rank = at > savedAt ? 2 : Number(at < summarisedFrom);
      if (opensSitting) return rank + 0.1;
      // A few words from the middle of a paste say less than a whole short message.
      return rank - (text.length > PASTE_LENGTH ? 0.5 : 0);
    };
    this.byWorth = [...messages.keys()].sort((a, b) => worth(b) - worth(a) || b - a);
  }

  private line(position: number, width: number): string {
    const { messages } = this.request;
    if (!this.safeTexts.has(position)) {
      const { text, aside = '' } = messages[position] as Message;
      const ends =
        text.length > 2 * REDACTED_ENDS ? `${text.slice(0, REDACTED_ENDS)}\n${text.slice(-REDACTED_ENDS)}` : text;
      this.safeTexts.set(position, [safeLine(ends), aside && safeClip(aside, ASIDE_WIDTH.wide)]);
    }
    const [text, aside] = this.safeTexts.get(position) as [string, string];
    const isEnd = this.ends.includes(position);
    const shownAside = aside && `[${clip(aside, width > NARROWEST || !text ? ASIDE_WIDTH.wide : ASIDE_WIDTH.narrow)}]`;
    const shownText = cutInMiddle(text, isEnd ? Math.floor(width * 1.7) : width);
    return ['>', messages[position]?.isBeside && BESIDE, shownText, shownAside].filter(Boolean).join(' ');
  }

  private render(shown: number, width: number): string[] {
    const { messages, savedAt, isPartial } = this.request;
    const chosen = new Set(this.byWorth.slice(0, shown));
    const lines: string[] = [];
    let [skipped, hasGap] = [0, false];
    let isBeforeSave = false;
    for (const [position, { at, followsGap }] of messages.entries()) {
      hasGap ||= !!followsGap && isPartial;
      if (!chosen.has(position)) {
        skipped++;
        continue;
      }
      if (skipped) lines.push(`(${hasGap ? 'at least ' : ''}${count(skipped, 'message')} not shown)`);
      else if (hasGap) lines.push('(a long stretch of the transcript was not read)');
      if (savedAt && isBeforeSave && at > savedAt) lines.push('(the notes were last saved here)');
      [skipped, hasGap, isBeforeSave] = [0, false, !!savedAt && at <= savedAt];
      lines.push(this.line(position, width));
    }
    return skipped ? [...lines, `(${count(skipped, 'message')} from another session not shown)`] : lines;
  }

  /** The room that the opening request, the newest and all since the last save need, at this width. */
  essentialSize(width: number): number {
    const { messages, savedAt = Infinity } = this.request;
    const unsaved = messages.filter(({ at }, position) => at > savedAt && !this.ends.includes(position)).length;
    return sizeOf(this.render(Math.min(2 + unsaved, 60), width));
  }

  /** The lines that fit in `room` characters, none much wider than `widest`. */
  fit(room: number, widest: number): string[] {
    const fits = (shown: number, width: number): boolean => sizeOf(this.render(shown, width)) <= room;
    const all = Math.min(this.byWorth.length, Math.floor(room / 8));
    if (fits(all, widest)) return this.render(all, widest);
    const shown = largest(Math.min(2, all), all, (amount) => fits(amount, NARROWEST));
    const width = largest(40, widest, (amount) => fits(shown, amount));
    return fits(shown, width) ? this.render(shown, width) : [];
  }
}

/** The largest amount from `least` to `most` that passes, or `least`. */
function largest(least: number, most: number, passes: (amount: number) => boolean): number {
  let [low, high] = [least, most];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (passes(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}
