import { clip } from '../base/plain.ts';
import type { Source } from '../task/task.ts';
import { cite } from './cite.ts';

export interface Line {
  /** Redacted, and on one line. */
  text: string;
  /** How many of its first characters make sense alone. The rest waits until every essential line is in. */
  gist?: number;
  source?: Source;
}

export interface Part {
  title: string;
  /** Its share, against the other parts'. Below 1, nothing is reserved for it. */
  weight: number;
  /** In order of worth. */
  lines: Line[];
  /** How many there are on disk. */
  total: number;
  /** How many of the first lines a cold agent needs. The rest take only what those of every part leave over. */
  essential: number;
  /** Keeps its reserved share, and its pointer when left out, in the smallest digest too. */
  isUrgent?: boolean;
}

const SHORTEST = 60;
const NOT_WORTH_CUTTING = 10;
const USUAL = 220;
/** A line up to this long is shown whole or not at all, for as long as others compete for the room. */
const WHOLE = 450;
const WIDER = [600, 1800] as const;
/** With less room, a share for every part would buy only fragments. */
const ROOM_FOR_SHARES = 1500;
const LEFT_OUT = 'Left out: ';
const SEPARATOR = ', ';

/** A part as it grows: which lines it shows, and how wide. */
class GrowingPart {
  readonly shown: string[] = [];
  /** Stands for it in the list of what was left out. Empty where it is counted with the other notes. */
  readonly stub: string;
  private readonly heading: string;
  private shownSize = 0;

  constructor(
    readonly part: Part,
    isTight: boolean,
    private readonly namedFile?: string,
  ) {
    const citation = cite(part.lines[0]?.source, namedFile);
    const name = (part.title.split(' (')[0] as string).replace(/^./, (letter) => letter.toLowerCase());
    this.heading = `${part.title}${citation}:`;
    this.stub = isTight && !part.essential ? '' : `${name} ${part.total}${isTight && !part.isUrgent ? '' : citation}`;
  }

  /** The heading points at the first line. Another names its source when it is cut or is from another file. */
  private format(index: number, width: number): string {
    const { text, gist, source } = this.part.lines[index] as Line;
    const citation = index ? cite(source, this.namedFile) : '';
    const ifForeign = source?.file === this.part.lines[0]?.source?.file ? '' : citation;
    if (width === gist) return `- ${text.slice(0, gist)} …${ifForeign}`;
    return text.length <= width + Math.max(citation.length, NOT_WORTH_CUTTING)
      ? `- ${text}${ifForeign}`
      : `- ${clip(text, width)}${citation}`;
  }

  /** The count of what follows `shown` lines. A list that simply goes on needs no second pointer. */
  private rest(shown: number): string[] {
    const { lines, total } = this.part;
    if (total <= shown) return [];
    const [first, last] = [lines[0]?.source, lines.at(-1)?.source];
    const next = lines[shown] ? lines[shown].source : last && { ...last, line: 1 };
    const goesOn = first && next?.file === first.file && next.line - first.line === shown;
    return [`- +${total - shown} more${goesOn ? '' : cite(next, this.namedFile)}`];
  }

  private frameSize(shown: number): number {
    if (shown) return [this.heading, ...this.rest(shown)].join('\n').length + 1;
    return this.stub ? this.stub.length + SEPARATOR.length : 0;
  }

  get size(): number {
    return this.frameSize(this.shown.length) + this.shownSize;
  }

  /** The width at which a line says what it must, if that is within `limit`. */
  neededWidth(index: number, limit: number): number | undefined {
    const { text, gist = text.length } = this.part.lines[index] as Line;
    return gist <= limit ? gist : undefined;
  }

  /** What showing or widening a line would add. */
  cost(index: number, width: number): number {
    const growth = this.format(index, width).length - (this.shown[index]?.length ?? -1);
    if (growth <= 0) return Infinity;
    return growth + this.frameSize(Math.max(index + 1, this.shown.length)) - this.frameSize(this.shown.length);
  }

  show(index: number, width: number): void {
    const line = this.format(index, width);
    this.shownSize += line.length - (this.shown[index]?.length ?? -1);
    this.shown[index] = line;
  }

  render(): string[] {
    return this.shown.length ? [this.heading, ...this.shown, ...this.rest(this.shown.length)] : [];
  }
}

function otherNotes(growingParts: GrowingPart[]): string {
  const total = growingParts.reduce((sum, { stub, shown, part }) => sum + (stub || shown.length ? 0 : part.total), 0);
  return total ? `other notes ${total}` : '';
}

/** Fits parts into `budget` characters, each line counted with its line break. Parts come in order of worth. */
export function fitParts(parts: Part[], budget: number, namedFile?: string): string[] {
  const isTight = budget < ROOM_FOR_SHARES;
  const growingParts = parts
    .filter(({ lines }) => lines.length)
    .map((part) => new GrowingPart(part, isTight, namedFile));
  let room = growingParts.reduce(
    (left, growing) => left - growing.size,
    budget - LEFT_OUT.length - otherNotes(growingParts).length - 1,
  );
  while (room < 0 && growingParts.length) room += (growingParts.pop() as GrowingPart).size;

  const show = (growing: GrowingPart, index: number, width: number): boolean => {
    const cost = growing.cost(index, width);
    if (cost > room) return false;
    growing.show(index, width);
    room -= cost;
    return true;
  };
  /** As much of a line as there is room for, up to `width`. */
  const squeeze = (growing: GrowingPart, index: number, width: number): void => {
    if (show(growing, index, width)) return;
    const { text, source, gist = 0 } = growing.part.lines[index] as Line;
    const cut = Math.min(width, text.length - cite(source, namedFile).length - NOT_WORTH_CUTTING - 1);
    const narrower = cut - Math.max(0, growing.cost(index, cut) - room);
    if (narrower >= Math.max(SHORTEST, growing.shown[index] && gist <= WHOLE ? gist : 0))
      show(growing, index, narrower);
  };
  const hasMore = ({ shown, part }: GrowingPart, limit: number): boolean =>
    shown.length < Math.min(limit, part.lines.length);
  /** The part that has had least of its share takes the next line, until none can. */
  const fill = (limit: (part: Part) => number): void => {
    const waiting = new Map(growingParts.map((growing) => [growing, growing.size / growing.part.weight]));
    while (waiting.size) {
      const [growing] = [...waiting].reduce((least, next) => (next[1] < least[1] ? next : least));
      const index = growing.shown.length;
      if (hasMore(growing, limit(growing.part)) && show(growing, index, growing.neededWidth(index, WHOLE) ?? USUAL))
        waiting.set(growing, growing.size / growing.part.weight);
      else waiting.delete(growing);
    }
  };
  const widen = (width: number): void => {
    for (const growing of growingParts) {
      for (const [index, line] of growing.shown.entries()) {
        if (line.includes('…')) squeeze(growing, index, width);
      }
    }
  };

  // Some parts first get one line within a reserved share, so that none can crowd another out.
  const reserved = growingParts.filter(({ part }) => (isTight ? part.isUrgent : part.weight >= 1));
  const perWeight = room / reserved.reduce((sum, { part }) => sum + part.weight, 0);
  for (const growing of reserved) {
    const share = Math.max(SHORTEST, Math.floor(perWeight * growing.part.weight) - 40);
    show(growing, 0, growing.neededWidth(0, Math.min(WHOLE, share)) ?? Math.min(USUAL, share));
  }
  for (const growing of reserved) {
    const width = growing.part.essential && growing.neededWidth(0, WHOLE);
    if (width) show(growing, 0, width);
  }
  fill(({ essential }) => essential);
  for (const growing of growingParts)
    if (hasMore(growing, growing.part.essential)) squeeze(growing, growing.shown.length, USUAL);
  widen(WIDER[0]);
  fill(() => Infinity);
  widen(WIDER[1]);

  const stubs = [...growingParts.map(({ shown, stub }) => (shown.length ? '' : stub)), otherNotes(growingParts)].filter(
    Boolean,
  );
  return [
    ...growingParts.flatMap((growing) => growing.render()),
    ...(stubs.length ? [LEFT_OUT + stubs.join(SEPARATOR)] : []),
  ];
}

/** About how many characters the essential lines of these parts need, with their headings. */
export function essentialSize(parts: Part[]): number {
  let size = 0;
  for (const { title, lines, essential } of parts) {
    const needed = lines.slice(0, essential);
    if (needed.length) size += title.length + cite(needed[0]?.source).length + ':\n'.length;
    for (const { text, gist = text.length } of needed) size += Math.min(gist, WHOLE) + '- \n'.length;
  }
  return size;
}
