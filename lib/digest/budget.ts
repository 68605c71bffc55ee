import { pointer, type Source } from '../task.ts';
import { clip } from '../text/plain.ts';

export interface Line {
  /** Redacted, and on one line. */
  text: string;
  source?: Source;
}

export interface Part {
  title: string;
  /** Its reserved share, against the other parts'. */
  weight: number;
  /** In order of worth. */
  lines: Line[];
  /** How many there are on disk. */
  total: number;
  /** How many of the first lines a cold agent needs. The rest take only what those of every part leave over. */
  essential: number;
}

const SHORTEST = 60;
const USUAL = 220;
const WIDER = [600, 1800];

export const cite = (source: Source | undefined): string => (source ? ` (${pointer(source)})` : '');

/** A part as it grows: which lines it shows, and how wide. */
class Draft {
  readonly shown: string[] = [];
  private shownSize = 0;

  constructor(readonly part: Part) {}

  /** A line names its own source only when it is cut, or is from another file than the first. */
  private format(index: number, width: number): string {
    const { text, source } = this.part.lines[index] as Line;
    const isForeign = source?.file !== this.part.lines[0]?.source?.file;
    const citation = cite(source);
    if (text.length <= width + citation.length) return `- ${text}${isForeign ? citation : ''}`;
    return `- ${clip(text, width)}${citation}`;
  }

  private frame(shown: number): string[] {
    const { title, lines, total } = this.part;
    if (!shown) return [`${title}: ${total} left out${cite(lines[0]?.source)}`];
    const last = lines.at(-1)?.source;
    const rest =
      total > shown
        ? [`- +${total - shown} more${cite(lines[shown] ? lines[shown].source : last && { ...last, line: 1 })}`]
        : [];
    return [`${title}${cite(lines[0]?.source)}:`, ...rest];
  }

  private frameSize(shown: number): number {
    return this.frame(shown).join('\n').length + 1;
  }

  get size(): number {
    return this.frameSize(this.shown.length) + this.shownSize;
  }

  /** Shows or widens a line if that fits in `room`, and returns what it cost. */
  show(index: number, width: number, room: number): number | undefined {
    const line = this.format(index, width);
    const growth = line.length - (this.shown[index]?.length ?? -1);
    const cost = growth + this.frameSize(Math.max(index + 1, this.shown.length)) - this.frameSize(this.shown.length);
    if (cost > room || growth <= 0) return undefined;
    this.shown[index] = line;
    this.shownSize += growth;
    return cost;
  }

  render(): string[] {
    const [heading, ...rest] = this.frame(this.shown.length);
    return [heading as string, ...this.shown, ...rest];
  }
}

/** Fits parts into `budget` characters, each line counted with its line break. Parts come in order of worth. */
export function fitParts(parts: Part[], budget: number): string[] {
  const drafts = parts.filter(({ lines }) => lines.length).map((part) => new Draft(part));
  let room = drafts.reduce((left, draft) => left - draft.size, budget);
  while (room < 0 && drafts.length) room += (drafts.pop() as Draft).size;
  const show = (draft: Draft, index: number, width: number): boolean => {
    const cost = draft.show(index, width, room);
    room -= cost ?? 0;
    return cost !== undefined;
  };

  // Each part first gets one line within its reserved share, so that none can crowd another out.
  const perWeight = room / drafts.reduce((sum, { part }) => sum + part.weight, 0);
  for (const draft of drafts)
    show(draft, 0, Math.min(USUAL, Math.max(SHORTEST, Math.floor(perWeight * draft.part.weight) - 40)));

  // Then the part that has had least of its share takes the next line, until none can.
  const fill = (limit: (part: Part) => number): void => {
    const waiting = new Map(drafts.map((draft) => [draft, draft.size / draft.part.weight]));
    while (waiting.size) {
      const [draft] = [...waiting].reduce((least, next) => (next[1] < least[1] ? next : least));
      const index = draft.shown.length;
      const hasMore = index < Math.min(limit(draft.part), draft.part.lines.length);
      if (hasMore && show(draft, index, USUAL)) waiting.set(draft, draft.size / draft.part.weight);
      else waiting.delete(draft);
    }
  };
  const widen = (width: number): void => {
    for (const draft of drafts) {
      for (const [index, line] of draft.shown.entries()) {
        const { text, source } = draft.part.lines[index] as Line;
        if (line.length < text.length)
          show(draft, index, Math.min(width, line.length + room - 2 - cite(source).length * 2));
      }
    }
  };

  fill(({ essential }) => essential);
  widen(WIDER[0] as number);
  fill(() => Infinity);
  widen(WIDER[1] as number);
  return drafts.flatMap((draft) => draft.render());
}
