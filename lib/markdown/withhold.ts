import { conflictSpans } from '../files/conflicts.ts';
import { Document, indexAt, type Span } from '../files/document.ts';
import { statedStatus } from '../task/status.ts';
import { restrictedSpans } from './restricted.ts';

interface Withheld extends Span {
  /** Nothing for text that is only in the way. */
  reason?: string;
}

const CONFLICTED = 'merge conflict';
const STEP = String.raw`goal|now|next(?:[ _](?:steps?|actions?))?|current phase|phase \d+`;
/** A field, key or heading whose loss would let another line pass for the goal or the next step. */
const STEP_LABEL = new RegExp(String.raw`^[ \t>#*-]{0,12}(?:${STEP})(?=\*{0,2} *(?:[:(\r]|$))\*{0,2}`, 'im');
const OPEN_BOX = /^[ \t]{0,12}(?:[-*+]|\d{1,4}[.)]) ?\[[ ~!/]?\]/m;

/** Whether the span is the first thing under a heading or key such as `## Next Action`. */
function opensStep(document: Document, { start }: Span): boolean {
  const above = document.raw.slice(Math.max(0, start - 80), start).trimEnd();
  const line = above.slice(above.lastIndexOf('\n') + 1);
  return /^#|:$/.test(line) && STEP_LABEL.test(line);
}

/** A `Status:` line without its remark. */
function statusWordOf(line: string): string {
  const valueAt = line.indexOf(':') + 1;
  return line.slice(0, valueAt + (statedStatus(line.slice(valueAt))?.end ?? 0));
}

/** Empty lines in place of the span's own, but for a sign that a step or an open todo stood there, and a phase's status. */
function standIn(document: Document, span: Withheld): string {
  const lines = document.raw.slice(span.start, span.end).split('\n');
  if (!span.reason) return document.lineEnding.repeat(lines.length - 1);
  const sign = `(withheld: ${span.reason})`;
  const isPhase = span.reason !== CONFLICTED && /^#+ *phase/i.test(lines[0] ?? '');
  let hasBox = false;
  const kept = lines.map((line) => {
    if (isPhase && /^[-* ]{0,6}status\**:/i.test(line)) return statusWordOf(line);
    const box = hasBox ? undefined : OPEN_BOX.exec(line)?.[0];
    hasBox ||= !!box;
    const label = STEP_LABEL.exec(line)?.[0];
    return box ? `${box} ${sign}` : label ? `${label}: ${sign}` : '';
  });
  if (!kept[0] && !hasBox && opensStep(document, span)) kept[0] = (/^ {0,8}- /.exec(lines[0] ?? '')?.[0] ?? '') + sign;
  return kept.join(document.lineEnding);
}

/** A copy without the given spans, in which every other line keeps its number. */
export function without(document: Document, spans: Withheld[]): Document {
  if (!spans.length) return document;
  const merged: Withheld[] = [];
  for (const { start, end, reason } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end, reason });
  }
  const parts = merged.flatMap((span, at) => [
    document.bytes.subarray(merged[at - 1]?.end ?? 0, span.start),
    Buffer.from(standIn(document, span), 'latin1'),
  ]);
  const bytes = Buffer.concat([...parts, document.bytes.subarray(merged.at(-1)?.end)]);
  return new Document(document.file, bytes, document.modifiedAt, document.original);
}

/** What follows a conflict belongs to the last heading inside it. Left in, it would pass to the heading above. */
function toEndOfSection(document: Document, span: Span): Span {
  const heading = document.headings[indexAt(document.headings, span.end - 1)];
  return heading && heading.start >= span.start ? { start: span.start, end: heading.bodyEnd } : span;
}

/** A command with some of its lines left out would be another command. */
function withItsCode(document: Document, span: Span): Span {
  const block = document.blockAt(span.start);
  return block?.kind === 'code' ? { start: block.start, end: Math.max(block.end, span.end) } : span;
}

/** A file as it may be shown: without its restricted entries, and without what a merge has left undecided. */
export const showable = (document: Document): Document =>
  without(document, [
    ...restrictedSpans(document).map(({ start, end }) => ({ start, end, reason: 'restricted' })),
    ...conflictSpans(document).map((span) => ({
      ...toEndOfSection(document, withItsCode(document, span)),
      reason: CONFLICTED,
    })),
  ]);

/** For a file in which one line decides whether others may be shown. */
export const unlessConflicted = (document: Document): Document =>
  without(document, conflictSpans(document).length ? [{ start: 0, end: document.end, reason: CONFLICTED }] : []);
