/** Byte offsets. */
export interface Span {
  start: number;
  end: number;
}

export interface Heading extends Span {
  level: number;
  /** Where the text under it ends: at the next heading of any level. */
  bodyEnd: number;
}

/** A comment or a fenced code block, in which nothing is a heading or a field. */
interface Block extends Span {
  kind: 'comment' | 'code';
}

/** The index of the last span that starts at or before `offset`, or -1. */
export function indexAt(spans: Span[], offset: number): number {
  let [low, high] = [0, spans.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((spans[middle] as Span).start <= offset) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** The one of `spans`, which are in order and do not overlap, that holds `offset`. */
export function spanAt<Found extends Span>(spans: Found[], offset: number): Found | undefined {
  const index = indexAt(spans, offset);
  const span = index < 0 ? undefined : spans[index];
  return span && offset < span.end ? span : undefined;
}

/** Whether `part` starts inside one of `spans`, which may overlap. */
export const startsWithin = (spans: Span[], part: Span): boolean =>
  spans.some(({ start, end }) => start <= part.start && part.start < end);

const LARGE_BYTES = 1024 * 1024;

/**
 * A Markdown file, kept as bytes. Structure is found in `raw`, which has one character a byte, and only the parts
 * that are shown get decoded. That keeps a 10 MB log cheap, and lets an edit leave every other byte as it was.
 */
export class Document implements Span {
  readonly raw: string;
  /** Past the byte-order mark, if there is one. */
  readonly start: number;
  readonly end: number;
  readonly lineEnding: string;
  /** The file as it is on disk, where this is a copy with parts withheld. */
  readonly original: Document;
  /** Asks git for the texts that it merged into this file. None unless the last merge had a conflict there. */
  mergeSides?: () => string[] | undefined;
  /** A large file is not held twice, until somebody asks for its bytes. */
  private heldBytes?: Buffer;
  private foundBlocks?: Block[];
  private foundHeadings?: Heading[];
  private readonly derivations = new Map<unknown, unknown>();
  private counted = { offset: 0, line: 1 };

  constructor(
    readonly file: string,
    bytes: Buffer,
    readonly modifiedAt = 0,
    original?: Document,
  ) {
    this.original = original ?? this;
    const raw = bytes.toString('latin1');
    const firstBreak = raw.indexOf('\n');
    this.lineEnding = raw[firstBreak - 1] === '\r' ? '\r\n' : firstBreak < 0 && raw.includes('\r') ? '\r' : '\n';
    this.raw = this.lineEnding === '\r' ? raw.replaceAll('\r', '\n') : raw;
    this.start = raw.startsWith('\xef\xbb\xbf') ? 3 : 0;
    this.end = raw.length;
    if (raw.length < LARGE_BYTES || this.lineEnding === '\r') this.heldBytes = bytes;
  }

  get bytes(): Buffer {
    this.heldBytes ??= Buffer.from(this.raw, 'latin1');
    return this.heldBytes;
  }

  text(start: number, end: number): string {
    return (
      this.heldBytes?.toString('utf8', start, end) ??
      Buffer.from(this.raw.substring(start, Math.max(start, end)), 'latin1').toString()
    );
  }

  /** What `derive` makes of this document. It runs once, so callers must not change the result. */
  derived<Result>(derive: (document: Document) => Result): Result {
    if (!this.derivations.has(derive)) this.derivations.set(derive, derive(this));
    return this.derivations.get(derive) as Result;
  }

  /** How often `mark` stands in a span. */
  count(mark: string, { start, end }: Span): number {
    const text = this.raw.slice(start, end);
    let found = 0;
    for (let at = text.indexOf(mark); at >= 0; at = text.indexOf(mark, at + 1)) found++;
    return found;
  }

  lineStart(offset: number): number {
    return Math.max(this.start, offset > 0 ? this.raw.lastIndexOf('\n', offset - 1) + 1 : 0);
  }

  /** Just before the line's ending. */
  lineEnd(offset: number): number {
    const lineFeed = this.raw.indexOf('\n', offset);
    if (lineFeed < 0) return this.end;
    return lineFeed > offset && this.raw[lineFeed - 1] === '\r' ? lineFeed - 1 : lineFeed;
  }

  nextLine(offset: number): number {
    return this.raw.indexOf('\n', offset) + 1 || this.end;
  }

  /** Counts on from the last answer, since questions come in runs. */
  lineNumber(offset: number): number {
    const from = this.counted.offset < 2 * offset ? this.counted : { offset: 0, line: 1 };
    const breaks = this.count('\n', { start: Math.min(offset, from.offset), end: Math.max(offset, from.offset) });
    this.counted = { offset, line: from.line + (offset < from.offset ? -breaks : breaks) };
    return this.counted.line;
  }

  get blocks(): Block[] {
    this.foundBlocks ??= this.findBlocks();
    return this.foundBlocks;
  }

  blockAt(offset: number): Block | undefined {
    return spanAt(this.blocks, offset);
  }

  get headings(): Heading[] {
    this.foundHeadings ??= this.headingsIn(this);
    return this.foundHeadings;
  }

  /** Where `mark` stands first on its line, from `from` on; -1 if nowhere. */
  private lineOpeningWith(mark: string, from: number): number {
    for (let at = this.raw.indexOf(mark, from); at >= 0; at = this.raw.indexOf(mark, this.nextLine(at))) {
      let before = at - 1;
      while (this.raw[before] === ' ' || this.raw[before] === '\t') before--;
      if (before < this.start || this.raw[before] === '\n') return at;
    }
    return -1;
  }

  private fenceEnd(at: number): number {
    const [, fence = '', info = ''] = /^(`+|~+)(.*)/s.exec(this.raw.slice(at, this.lineEnd(at))) ?? [];
    if (info.includes('`')) return 0;
    for (let close = at; ; ) {
      close = this.lineOpeningWith(fence, this.nextLine(close));
      if (close < 0) return -1;
      if (/^[`~]+[ \t]*$/.test(this.raw.slice(close, this.lineEnd(close)))) return this.lineEnd(close);
    }
  }

  private findBlocks(): Block[] {
    const blocks: Block[] = [];
    const next = ['<!--', '```', '~~~'].map((mark) => ({ mark, at: this.lineOpeningWith(mark, 0), unclosed: 0 }));
    for (;;) {
      const [first] = next.filter(({ at }) => at >= 0).sort((a, b) => a.at - b.at);
      if (!first) return blocks;
      const kind = first.mark === '<!--' ? 'comment' : 'code';
      const close = kind === 'comment' ? this.raw.indexOf('-->', first.at + 2) : this.fenceEnd(first.at);
      const end = kind === 'comment' && close > 0 ? close + 3 : close;
      // One that never closes is plain text: it must not swallow the notes below it.
      if (end > 0) blocks.push({ kind, start: first.at, end });
      const from = Math.max(end, first.at + 1);
      if (end < 0 && ++first.unclosed > 8) first.at = -1;
      for (const other of next) if (other.at >= 0 && other.at < from) other.at = this.lineOpeningWith(other.mark, from);
    }
  }

  headingsIn(span: Span): Heading[] {
    const { raw } = this;
    const headings: Heading[] = [];
    let previous: Heading | undefined;
    const opening = /#{1,6}(?=[ \t]|\xc2\xa0)|#{2,6}(?=[A-Za-z\xc2-\xf4])/y;
    for (let at = this.lineOpeningWith('#', span.start); at >= 0 && at < span.end; ) {
      const end = this.lineEnd(at);
      const start = raw[at - 1] === '\n' ? at : this.lineStart(at);
      opening.lastIndex = at;
      if (at - start < 4 && opening.test(raw) && !this.blockAt(at)) {
        if (previous) previous.bodyEnd = start;
        previous = { level: opening.lastIndex - at, start, end, bodyEnd: span.end };
        headings.push(previous);
      }
      at = this.lineOpeningWith('#', end);
    }
    return headings;
  }
}

/** Those of `sorted` that start inside the span. */
export const within = <Inner extends Span>(sorted: Inner[], { start, end }: Span): Inner[] =>
  sorted.slice(indexAt(sorted, start - 1) + 1, indexAt(sorted, end - 1) + 1);
