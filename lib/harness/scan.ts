import { type JsonObject, parseObject } from '../base/json.ts';
import { decoded, visitBlocks } from '../files/backwards.ts';
import type { TranscriptFile, TranscriptReader } from './transcript.ts';

/** What to look for, until this many rows have been found in all. */
export interface Stage {
  marks: string;
  untilRows: number;
}

/** Passing over an image costs about this share of what searching text does. */
const COST_OF_READING = 0.2;
/** A row that is asked for may not exist, and each one that is outstanding costs a search of every block. */
const MAX_NEEDED = 4;

/** A search of a transcript from its end, which parses only the rows that hold a mark, and those that these need. */
export class Scan {
  /** Newest first. */
  readonly rows: JsonObject[] = [];
  /** How many marked rows were not JSON. */
  damaged = 0;
  hasText = false;
  isFamiliar = false;
  private needed: string[] = [];
  private readonly patterns = new Map<string, RegExp>();

  constructor(
    private readonly reader: TranscriptReader,
    private readonly stages: Stage[],
    /** How many more bytes it may search. */
    public effort: number,
  ) {}

  /** Returns the offset down to which it got: 0 when it has read the whole file. */
  read({ path, end = Infinity }: TranscriptFile): number {
    let reached: number | undefined;
    visitBlocks(path, end, ({ lines, readTo }) => {
      this.effort -= lines.length + ((reached ?? readTo) - readTo) * COST_OF_READING;
      reached = readTo;
      this.hasText ||= lines.trim() !== '';
      this.isFamiliar ||= lines.includes(this.reader.signature);
      return this.search(lines) && this.effort > 0;
    });
    return reached ?? 0;
  }

  private markedLines(lines: string, marks: string): number[] {
    if (!this.patterns.has(marks)) this.patterns.set(marks, new RegExp(marks, 'g'));
    const pattern = this.patterns.get(marks) as RegExp;
    const starts: number[] = [];
    for (
      pattern.lastIndex = 0;
      pattern.test(lines);
      pattern.lastIndex = lines.indexOf('\n', pattern.lastIndex) + 1 || lines.length
    )
      starts.push(lines.lastIndexOf('\n', pattern.lastIndex - 1) + 1);
    return starts;
  }

  /** False once the last stage has all its rows. */
  private search(lines: string): boolean {
    const lineWith = (text: string): number => {
      const at = lines.indexOf(text);
      return at < 0 ? -1 : lines.lastIndexOf('\n', at) + 1;
    };
    const places = new Map(this.needed.map((text) => [text, lineWith(text)]));
    let [searchedFor, marked]: [Stage | undefined, number[]] = [undefined, []];
    for (let before = lines.length; ; ) {
      const stage = this.stages.find(({ untilRows }) => this.rows.length < untilRows);
      if (!stage) return false;
      if (stage !== searchedFor) [searchedFor, marked] = [stage, this.markedLines(lines, stage.marks)];
      while ((marked.at(-1) ?? -1) >= before) marked.pop();
      const neededAt = Math.max(-1, ...[...places.values()].filter((start) => start < before));
      const start = Math.max(marked.at(-1) ?? -1, neededAt);
      if (start < 0) return true;
      before = start;
      const line = lines.slice(start, lines.indexOf('\n', start) + 1 || lines.length);
      if (start === neededAt) this.needed = this.needed.filter((text) => places.get(text) !== start);
      else if (this.reader.copies?.test(line.slice(0, 400))) continue;
      const need = this.take(line);
      if (!need) continue;
      this.needed = [...this.needed.slice(1 - MAX_NEEDED), need];
      places.set(need, lineWith(need));
    }
  }

  /** Returns what the row needs. */
  private take(line: string): string | undefined {
    const row = parseObject(decoded(line).trim());
    if (row) this.rows.push(row);
    else this.damaged++;
    return row && this.reader.needs?.(row);
  }
}
