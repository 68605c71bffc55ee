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

/** A titled list in a digest, such as the open todos. */
export interface Part {
  title: string;
  /** Parts share the room in proportion to their weights. */
  weight: number;
  /** The most valuable first. */
  lines: Line[];
  /** How many lines the notes have, which may be more than were read. */
  total: number;
  /** How many of the first lines an agent needs to carry on. The rest come after the essential lines of every part. */
  essential: number;
  /** How many of the first lines are of equal worth. Where essential lines must go, the longest of these go first. */
  unranked?: number;
  /** Its first line comes before any other part's, and its file is named even when there is no room for a line. */
  isUrgent?: boolean;
}

/** While lines compete for room, one up to this long is shown whole, and a longer one is cut to `CUT_WIDTH`. */
const LONGEST_WHOLE = 450;
const CUT_WIDTH = 220;
/** A cut line grows to this before the lines that are not essential get any room. */
const SECOND_WIDTH = 600;
const SHORTEST_CUT = 60;
const NOT_WORTH_CUTTING = 10;
/** About what it takes to name and count everything that is not shown. */
const ROOM_FOR_COUNTS = 150;
const LEFT_OUT = 'Left out: ';
const SEPARATOR = ', ';

/** In characters, each line counted with its line break. */
export const sizeOf = (lines: string[]): number => lines.reduce((size, { length }) => size + length + 1, 0);

function firstWidth({ text, gist = text.length }: Line): number {
  return gist <= LONGEST_WHOLE ? gist : CUT_WIDTH;
}

function shortestFirst(part: Part): Part {
  const { lines, unranked = 0 } = part;
  const sorted = lines.slice(0, unranked).sort((a, b) => firstWidth(a) - firstWidth(b));
  return { ...part, lines: [...sorted, ...lines.slice(unranked)] };
}

/** A part, and the lines that it has been given room for. */
class Listing {
  readonly shown: string[] = [];
  /** How many characters of its text each shown line has. */
  readonly widths: number[] = [];
  /** The characters that it takes so far: as a list, or else as its `mention`. */
  size: number;
  /** What stands for it after "Left out:". Empty when it is only counted there, among the other notes. */
  readonly mention: string;
  private readonly heading: string;

  constructor(
    readonly part: Part,
    private readonly namedFile: string | undefined,
    isTight = false,
  ) {
    const { title, lines, total, essential, isUrgent } = part;
    const citation = cite(lines[0]?.source, namedFile);
    const name = title.charAt(0).toLowerCase() + title.slice(1).split(/,| \(/)[0];
    this.heading = `${title}${citation}:`;
    this.mention = isTight && !essential ? '' : `${name} ${total}${isTight && !isUrgent ? '' : citation}`;
    this.size = this.frameSize(0);
  }

  /** The heading cites the first line. A later one is cited where the list moves to another file. */
  private citeIfMoved(index: number): string {
    const [previous, line] = [this.part.lines[index - 1], this.part.lines[index]];
    return previous && previous.source?.file !== line?.source?.file ? cite(line?.source, this.namedFile) : '';
  }

  format(index: number, width: number): string {
    const { text, gist, source } = this.part.lines[index] as Line;
    if (width === gist) return `- ${text.slice(0, gist)} …${this.citeIfMoved(index)}`;
    // A line that is cut in mid-sentence says where the rest is.
    const citation = index ? cite(source, this.namedFile) : '';
    return text.length <= width + Math.max(citation.length, NOT_WORTH_CUTTING)
      ? `- ${text}${this.citeIfMoved(index)}`
      : `- ${clip(text, width)}${citation}`;
  }

  /** `lines` under the heading, and the count of those that follow them. */
  framed(lines: string[], count = lines.length): string[] {
    const more = this.part.total - count;
    return [this.heading, ...lines, ...(more > 0 ? [`- +${more} more${this.citeIfMoved(count)}`] : [])];
  }

  private frameSize(count: number): number {
    if (count) return sizeOf(this.framed([], count));
    return this.mention ? this.mention.length + SEPARATOR.length : 0;
  }

  /** The characters that showing a line at `width` would add. */
  cost(index: number, width: number): number {
    const { length } = this.format(index, width);
    const before = this.shown[index];
    return before ? length - before.length : length + 1 + this.frameSize(index + 1) - this.frameSize(index);
  }

  show(index: number, width: number): void {
    this.size += this.cost(index, width);
    this.shown[index] = this.format(index, width);
    this.widths[index] = width;
  }
}

/** Every line whole, unless that takes more than `budget`. */
function uncut(parts: Part[], budget: number, namedFile?: string): string[] | undefined {
  const result: string[] = [];
  let size = 0;
  for (const part of parts) {
    const listing = new Listing(part, namedFile);
    const lines: string[] = [];
    for (const index of part.lines.keys()) {
      lines.push(listing.format(index, Infinity));
      size += sizeOf(lines.slice(-1));
      if (size > budget) return undefined;
    }
    result.push(...listing.framed(lines));
  }
  return sizeOf(result) <= budget ? result : undefined;
}

function leftOutLine(listings: Listing[]): string[] {
  const unshown = listings.filter(({ shown }) => !shown.length);
  const others = unshown.reduce((sum, { mention, part }) => sum + (mention ? 0 : part.total), 0);
  const mentions = [...unshown.map(({ mention }) => mention), others ? `other notes ${others}` : ''].filter(Boolean);
  return mentions.length ? [LEFT_OUT + mentions.join(SEPARATOR)] : [];
}

/** Hands out `room` characters: to the essential lines, then to the rest of those that were cut, then to the others. */
function shareOut(listings: Listing[], room: number): void {
  const show = (listing: Listing, index: number, width: number): boolean => {
    const cost = listing.cost(index, width);
    if (cost > room) return false;
    listing.show(index, width);
    room -= cost;
    return true;
  };
  /** As much of a line as there is room for, between `least` and `most` characters. */
  const showCut = (listing: Listing, index: number, least: number, most: number): void => {
    for (let width = most; width >= least && !show(listing, index, width); ) width -= listing.cost(index, width) - room;
  };
  /** Adds lines up to `limit`, each to the part that would then have the fewest characters for its weight. */
  const addLines = (limit: (part: Part) => number): void => {
    const offer = (listing: Listing) => {
      const { part, shown, size } = listing;
      const line = shown.length < limit(part) && part.lines[shown.length];
      if (!line) return [];
      const width = firstWidth(line);
      const rank = part.isUrgent && !shown.length ? 0 : (size + listing.cost(shown.length, width)) / part.weight;
      return [{ listing, width, rank }];
    };
    const offers = listings.flatMap(offer);
    while (offers.length) {
      const { listing, width } = offers.sort((a, b) => a.rank - b.rank).shift() as (typeof offers)[number];
      if (show(listing, listing.shown.length, width)) offers.push(...offer(listing));
    }
  };
  const widenLines = (most: number): void => {
    for (const listing of listings) {
      for (const [index, width] of listing.widths.entries()) {
        const { length } = (listing.part.lines[index] as Line).text;
        if (width < length) showCut(listing, index, Math.min(length, width + SHORTEST_CUT), Math.min(length, most));
      }
    }
  };

  addLines(({ essential }) => essential);
  for (const listing of listings) {
    const { part, shown } = listing;
    const line = shown.length < part.essential && part.lines[shown.length];
    if (line) showCut(listing, shown.length, SHORTEST_CUT, firstWidth(line));
  }
  widenLines(SECOND_WIDTH);
  addLines(() => Infinity);
  widenLines(Infinity);
}

/** About how many characters the essential lines of these parts need. Counting stops once it is past `limit`. */
export function essentialSize(parts: Part[], limit = 10_000): number {
  let size = 0;
  for (const { title, lines, essential } of parts) {
    for (const [index, line] of lines.slice(0, essential).entries()) {
      size += firstWidth(line) + '- \n'.length + (index ? 0 : `${title}${cite(line.source)}:\n`.length);
      if (size > limit) return size;
    }
  }
  return size;
}

/**
 * Fits parts, the most valuable first, into `budget` characters, each line counted with its line break. Lines of
 * `namedFile` are cited by number alone.
 */
export function fitParts(allParts: Part[], budget: number, namedFile?: string): string[] {
  const parts = allParts.filter(({ lines }) => lines.length);
  const whole = uncut(parts, budget, namedFile);
  if (whole) return whole;

  const isTight = essentialSize(parts, budget) + ROOM_FOR_COUNTS > budget;
  const listings = parts.map((part) => new Listing(isTight ? shortestFirst(part) : part, namedFile, isTight));
  const roomLeft = (): number => budget - sizeOf(leftOutLine(listings));
  while (listings.length && roomLeft() < 0) listings.pop();
  shareOut(listings, roomLeft());
  return [
    ...listings.flatMap((listing) => (listing.shown.length ? listing.framed(listing.shown) : [])),
    ...leftOutLine(listings),
  ];
}
