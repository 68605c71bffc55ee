import { parseDate } from '../base/dates.ts';
import { type Document, type Heading, indexAt, type Span } from '../files/document.ts';
import type { Fact, Log } from '../task/task.ts';
import { excerptOf } from './excerpt.ts';
import { fieldOf, findField, type Item, isNothing, itemsIn, textOf } from './items.ts';
import { factAt, titleOf } from './sections.ts';

/** One record of a log: a heading with all that is under it, or a bullet or paragraph that stands alone. */
export interface Entry extends Span {
  heading?: Heading;
  /** For one that stands alone: the heading above it. */
  under?: Heading;
}

const MAX_SHOWN = 120;
/** How much of one entry is read. */
export const MAX_ENTRY_BYTES = 100_000;
const RECORD_TITLE =
  /#+[ \t]*\[?(?:\d{1,4}[-/.\xe5]|[A-Z]{1,3}-?\d|\d{8}|(?:\d\d? )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d)/iy;
const RECORD_FIELD = /^[-*+ ]{0,5}(?:decision|finding|signature|reason|rationale|pinned|sensitivity)\*{0,2}:/im;

function isRecord(document: Document, heading: Heading): boolean {
  if (heading.level === 1) return false;
  RECORD_TITLE.lastIndex = heading.start;
  if (RECORD_TITLE.test(document.raw)) return true;
  const body = document.raw.slice(heading.end, heading.bodyEnd);
  const field = body.length < 8000 ? RECORD_FIELD.exec(body) : null;
  return !!field && !document.blockAt(heading.end + field.index);
}

export function addLooseEntries(document: Document, span: Span, under: Heading | undefined, entries: Entry[]): void {
  const body = document.raw.slice(span.start, span.end);
  // A bullet, a row, or an unindented line after a gap.
  const opening = /(?:^|\n)(?=[-*+][ [*\xe0-\xef]|\d+[.)] |\|)|(?:^|\n\r?\n|^\r?\n|-->\r?\n)(?=\S)/g;
  let previous: Entry | undefined;
  for (const match of body.matchAll(opening)) {
    const start = span.start + match.index + match[0].length;
    const block = document.blockAt(start);
    if (block && (block.kind === 'comment' || previous)) continue;
    if (previous) previous.end = start;
    previous = { start, end: span.end, under };
    entries.push(previous);
  }
}

/** The bullets and paragraphs directly under a heading, each as an entry. */
export function looseEntries(document: Document, heading: Heading): Entry[] {
  const entries: Entry[] = [];
  addLooseEntries(document, { start: heading.end, end: heading.bodyEnd }, heading, entries);
  return entries;
}

export function entriesOf(document: Document, headings = document.headings): Entry[] {
  const entries: Entry[] = [];
  addLooseEntries(document, { start: document.start, end: headings[0]?.start ?? document.end }, undefined, entries);
  let record: Entry | undefined;
  for (const heading of headings) {
    if (record?.heading && heading.level > record.heading.level) {
      record.end = heading.bodyEnd;
    } else if (isRecord(document, heading)) {
      record = { start: heading.start, end: heading.bodyEnd, heading };
      entries.push(record);
    } else {
      record = undefined;
      addLooseEntries(document, { start: heading.end, end: heading.bodyEnd }, heading, entries);
    }
  }
  return entries;
}

const BOOKKEEPING = ['pinned', 'source', 'date', 'sensitivity'];
const RESTATES_TITLE = ['decision', 'finding', 'progress'];

function sentence(item: Item): string {
  const field = fieldOf(item);
  if (!field) return isNothing(item.source) || /^\|[|:\s-]+$/.test(item.source) ? '' : textOf(item);
  if (BOOKKEEPING.includes(field.name) || !field.value) return '';
  return RESTATES_TITLE.includes(field.name) ? field.value : textOf(item).replace(/^\*\*([^*]{1,42})\*\*/, '$1');
}

/** An entry as one run of text; empty for a placeholder. */
export function entryText(document: Document, entry: Entry): string {
  const items = itemsIn(document, { start: entry.start, end: Math.min(entry.end, entry.start + MAX_ENTRY_BYTES) });
  const body = items.map(sentence).filter(Boolean);
  const text = body
    .map((part, at) => (at === body.length - 1 || /[.:;!?。：]$/.test(part.slice(-1)) ? part : `${part};`))
    .join(' ');
  if (!entry.heading) return text;
  const title = titleOf(document, entry.heading);
  const [, date, rest = title] = /^(\d{4}-\d\d-\d\d)(?: \d\d:\d\d)?: (.*)/s.exec(title) ?? [];
  // A title that is only the start of the text would be said twice.
  if (date && text.startsWith(rest.replace(/…$/, ''))) return `${date}: ${text}`;
  return text ? `${title} — ${text}` : title;
}

/** The entries with a match of `pattern` that `accepts` agrees to, outside comments and code. */
export function entriesMatching(
  document: Document,
  entries: Entry[],
  pattern: RegExp,
  accepts: (match: RegExpExecArray) => boolean,
): Entry[] {
  const matching = new Set<Entry>();
  for (const match of document.raw.matchAll(pattern)) {
    const { index } = match;
    const entry = entries[indexAt(entries, index)];
    if (entry && index < entry.end && accepts(match) && !document.blockAt(index)) matching.add(entry);
  }
  return [...matching];
}

const PIN = /pinned(?:\)|\*{0,2}:\*{0,2} *(?:yes|true)\b)/gi;

function pinnedEntries(document: Document, headings: Heading[], entries: Entry[], mentions: number[]): Entry[] {
  const pinned = new Set<Entry>();
  let lineEnd = 0;
  for (const index of mentions) {
    if (index < lineEnd || document.blockAt(index)) continue;
    lineEnd = document.lineEnd(index);
    const heading = headings[indexAt(headings, index)];
    const at = indexAt(entries, index);
    if (heading && index < heading.end) {
      for (let next = Math.max(at, 0); (entries[next]?.start ?? Infinity) < heading.bodyEnd; next++) {
        if ((entries[next] as Entry).start >= heading.start) pinned.add(entries[next] as Entry);
      }
    } else if (entries[at] && !pinned.has(entries[at])) {
      const line = { start: document.lineStart(index), end: index + 1 };
      if (index - line.start < 12 && findField(itemsIn(document, line), 'pinned')) pinned.add(entries[at]);
    }
  }
  return [...pinned];
}

/** Most logs grow at the bottom. For one whose dates fall, this is its newest entry. */
export function topOfFallingLog(document: Document, entries: Entry[]): Entry | undefined {
  const [first, last] = [entries.find((entry) => entry.heading), entries.findLast((entry) => entry.heading)];
  const dateOf = (entry?: Entry): number =>
    (entry?.heading && parseDate(titleOf(document, entry.heading))) || Number.NaN;
  return first !== last && dateOf(first) > dateOf(last) ? first : undefined;
}

/** The `leading` entries and then the newest `recent` others. Only those are decoded, however long the log is. */
export function logOf(
  document: Document,
  entries: Entry[],
  leading: Entry[],
  recent: number,
  describe: (entry: Entry) => string,
): Log {
  const facts: Fact[] = [];
  let total = entries.length;
  const take = (candidates: Entry[], limit: number, skipped?: Set<Entry>): void => {
    for (const entry of candidates) {
      if (facts.length >= limit) return;
      if (skipped?.has(entry)) continue;
      const text = describe(entry);
      if (text) facts.push(factAt(document, entry.start, text));
      else total--;
    }
  };
  take(leading.toReversed(), MAX_SHOWN);
  const pinned = facts.length;
  if (recent)
    take(topOfFallingLog(document, entries) ? entries : entries.toReversed(), pinned + recent, new Set(leading));
  return { facts, pinned, total };
}

export const EMPTY_LOG: Log = { facts: [], pinned: 0, total: 0 };

export function readLog(document: Document | undefined, recent: number): Log {
  if (!document) return EMPTY_LOG;
  const mentions = Array.from(document.raw.matchAll(PIN), ({ index }) => index);
  const { headings, skipped } = excerptOf(document, mentions);
  const [title] = headings;
  // What stands above the file's title is a preface.
  const start = title?.level === 1 && title.start < 500 ? title.start : 0;
  const entries = entriesOf(document, headings).filter((entry) => entry.start >= start);
  const pinned = pinnedEntries(document, headings, entries, mentions);
  const log = logOf(document, entries, pinned, recent, (entry) => entryText(document, entry));
  return { ...log, total: log.total + skipped };
}

/** A log from facts that are already in the order in which to show them. */
export const logFrom = (facts: Fact[], pinned = 0): Log => ({ facts, pinned, total: facts.length });
