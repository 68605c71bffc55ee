import { parseDate } from '../base/dates.ts';
import { type Document, type Heading, indexAt, type Span, spanAt } from '../files/document.ts';
import type { Fact, Log } from '../task/task.ts';
import { excerptOf } from './excerpt.ts';
import { fieldOf, findField, type Item, introduces, isNothing, itemsIn, textOf } from './items.ts';
import { factAt, joinSentences, titleOf } from './sections.ts';
import { gathersSuperseded, isDetail, standingIn, TEXT_FIELDS } from './superseded.ts';

/** One record of a log: a heading with all that is under it, or a bullet or paragraph that stands alone. */
export interface Entry extends Span {
  heading?: Heading;
  /** For one that stands alone: the heading above it. */
  under?: Heading;
}

const MAX_PINNED = 120;
/** How much of one entry is read. */
export const MAX_ENTRY_BYTES = 100_000;
const RECORD_TITLE =
  /#+[ \t]*\[?(?:\d{1,4}[-/.\xe5]|[A-Z]{1,3}-?\d|\d{8}|(?:\d\d? )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d)/iy;
const RECORD_FIELD =
  /^[-*+ ]{0,5}(?:decision|finding|signature|reason|rationale|pinned)\*{0,2}:|^(?:[-*+] )?\**status[*: ]+superseded/im;

function isRecord(document: Document, heading: Heading): boolean {
  if (heading.level === 1) return false;
  RECORD_TITLE.lastIndex = heading.start;
  if (RECORD_TITLE.test(document.raw)) return true;
  const body = document.raw.slice(heading.end, heading.bodyEnd);
  const field = body.length < 8000 ? RECORD_FIELD.exec(body) : null;
  return !!field && !document.blockAt(heading.end + field.index);
}

/** The bullets and paragraphs directly under a heading, each as an entry. With no heading, those above `end`. */
export function looseEntries(
  document: Document,
  under: Heading | undefined,
  end = under?.bodyEnd ?? document.end,
): Entry[] {
  const from = under?.end ?? document.start;
  const entries: Entry[] = [];
  const body = document.raw.slice(from, end);
  // An entry opens at a bullet, a table row, or an unindented line after a blank one.
  const opening = /(?:^|\n)(?=[-*+][ [*\xe0-\xef]|\d+[.)] |\|)|(?:^|\n\r?\n|^\r?\n|-->\r?\n)(?=\S)/g;
  for (const match of body.matchAll(opening)) {
    const previous = entries.at(-1);
    const start = from + match.index + match[0].length;
    const block = document.blockAt(start);
    if (block && (block.kind === 'comment' || previous)) continue;
    if (previous) previous.end = start;
    entries.push({ start, end, under });
  }
  return entries;
}

/** The entries, where a record reaches as far as the next heading of its level. */
export function sectionEntries(document: Document, headings = document.headings): Entry[] {
  const entries = looseEntries(document, undefined, headings[0]?.start);
  let record: Entry | undefined;
  for (const heading of headings) {
    if (record?.heading && heading.level > record.heading.level) {
      record.end = heading.bodyEnd;
    } else if (isRecord(document, heading)) {
      record = { start: heading.start, end: heading.bodyEnd, heading };
      entries.push(record);
    } else {
      record = undefined;
      for (const entry of looseEntries(document, heading)) entries.push(entry);
    }
  }
  return entries;
}

const BULLET_AFTER_BLANK = /\n[ \t\r]*\n(?:[-*+]|\d+[.)]) /;
const STATING_FIELDS = [...TEXT_FIELDS, 'reason', 'rationale', 'pinned'];

/** Where a blank line and an unlabelled bullet follow a record's labelled fields, the record has ended. */
function splitAfterFields(document: Document, record: Entry): Entry | Entry[] {
  const { heading, end } = record;
  if (!heading || heading.bodyEnd !== end || end - heading.end > MAX_ENTRY_BYTES) return record;
  if (!BULLET_AFTER_BLANK.test(document.raw.slice(heading.end, end))) return record;
  const outer = itemsIn(document, { start: heading.end, end }).filter(({ indent }) => !indent);
  const nameOf = (item: Item): string => fieldOf(item)?.name ?? '';
  const opensEntry = (item: Item): boolean => item.kind === 'bullet' && !isDetail(item);
  const followsBlank = ({ start }: Item): boolean => !document.raw.slice(document.lineStart(start - 1), start).trim();
  const at = outer.findIndex((item) => opensEntry(item) && !nameOf(item) && followsBlank(item));
  const [fields, rest] = [outer.slice(0, Math.max(at, 0)), outer.slice(at)];
  if (!fields.some((item) => STATING_FIELDS.includes(nameOf(item)))) return record;
  // A colon announces the bullets, and a status below them speaks for the whole record.
  const announces = (item: Item): boolean =>
    introduces(item) && (item === fields.at(-1) || TEXT_FIELDS.includes(nameOf(item)));
  if (fields.some(announces) || rest.some((item) => ['status', 'superseded by'].includes(nameOf(item)))) return record;
  const starts = rest.filter(opensEntry).map(({ start }) => start);
  const added = starts.map((start, index) => ({ start, end: starts[index + 1] ?? end, under: heading }));
  return [{ ...record, end: starts[0] as number }, ...added];
}

export const entriesOf = (document: Document, headings = document.headings): Entry[] =>
  sectionEntries(document, headings).flatMap((entry) => splitAfterFields(document, entry));

const BOOKKEEPING = ['pinned', 'source', 'date', 'sensitivity'];
const LEADING_DATE =
  /^[[*]{0,2}(\d{4}[-/.]\d\d?[-/.]\d\d?)(?:[ T]\d\d?:\d\d(?::\d\d)?)?[\]*]{0,2}(?:$|\s?[:：]\**\s?|\s[—–|-]\s)/;

function sentence(item: Item): string {
  const field = fieldOf(item);
  if (!field) return isNothing(item.source) || /^\|[|:\s-]+$/.test(item.source) ? '' : textOf(item);
  if (BOOKKEEPING.includes(field.name) || !field.value) return '';
  if (TEXT_FIELDS.includes(field.name)) return field.value;
  const [, bold] = /^\*\*([^*]{1,42})\*\*/.exec(item.source) ?? [];
  return bold?.endsWith(':') ? `${bold} ${field.value}` : textOf(item).replace(/^\*\*([^*]{1,42})\*\*/, '$1');
}

/** The title of a subheading goes before the first sentence under it, which may make no sense alone. */
function sentencesOf(document: Document, items: Item[], subheadings: Heading[]): string[] {
  let previous: Heading | undefined;
  return items.flatMap((item) => {
    const text = sentence(item);
    const heading = subheadings[indexAt(subheadings, item.start)];
    if (!text || !heading || heading === previous) return text || [];
    previous = heading;
    return `${titleOf(document, heading).replace(/[:：]$/, '')}: ${text}`;
  });
}

/** Commands write an entry's text below its reason, and it reads better above. */
function textFirst(items: Item[]): Item[] {
  const text = items.find((item) => !isDetail(item));
  if (!text || !TEXT_FIELDS.includes(fieldOf(text)?.name ?? '')) return items;
  return [text, ...items.filter((item) => item !== text)];
}

export const withoutLeadingDate = (text: string): string => text.replace(LEADING_DATE, '');

/** An entry's date, title and text. A title that is only the start of the text is left out. */
function partsOf(document: Document, entry: Entry): { date?: string; title: string; text: string } | undefined {
  if (entry.under && gathersSuperseded(document, entry.under)) return undefined;
  const span = { start: entry.start, end: Math.min(entry.end, entry.start + MAX_ENTRY_BYTES) };
  const items = standingIn(document, span);
  if (!items) return undefined;
  const subheadings = entry.heading ? document.headingsIn(span).slice(1) : [];
  const body = sentencesOf(document, subheadings.length ? items : textFirst(items), subheadings);
  const text = joinSentences(body);
  const opening = entry.heading ? titleOf(document, entry.heading) : text;
  const [dated = '', date] = LEADING_DATE.exec(opening) ?? [];
  const rest = opening.slice(dated.length);
  if (!entry.heading) return { date, title: '', text: rest };
  return { date, title: text.startsWith(rest.replace(/…$/, '')) ? '' : rest, text };
}

/** An entry as one run of text, with its date. Empty for a placeholder and for one that is superseded. */
export function entryText(document: Document, entry: Entry): string {
  const { date, title, text } = partsOf(document, entry) ?? {};
  return [date, [title, text].filter(Boolean).join(' — ')].filter(Boolean).join(': ');
}

/** For a digest, in which the order of the entries says enough about their age. */
export function undatedText(document: Document, entry: Entry): string {
  const { title, text } = partsOf(document, entry) ?? {};
  return [title, text].filter(Boolean).join(': ');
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
    const entry = spanAt(entries, match.index);
    if (entry && accepts(match) && !document.blockAt(match.index)) matching.add(entry);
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
      for (const entry of entries.slice(Math.max(at, 0), indexAt(entries, heading.bodyEnd - 1) + 1))
        if (entry.start >= heading.start) pinned.add(entry);
    } else if (entries[at] && !pinned.has(entries[at])) {
      const line = { start: document.lineStart(index), end: index + 1 };
      if (index - line.start < 12 && findField(itemsIn(document, line), 'pinned')) pinned.add(entries[at]);
    }
  }
  return [...pinned];
}

/** The date in an entry's heading, or 0. */
export const dateOfEntry = (document: Document, entry?: Pick<Entry, 'heading'>): number =>
  (entry?.heading && parseDate(titleOf(document, entry.heading))) || 0;

/**
 * Most logs grow at the bottom. For one that grows at the top, this is its newest entry. A merge, or a writer in another
 * time zone, can put dates out of order, so a log that says "oldest first" is believed unless all its dates fall.
 */
export function topOfFallingLog(document: Document, entries: Entry[]): Entry | undefined {
  const headed = entries.filter(({ heading }) => heading);
  const [first, last] = [headed[0], headed.at(-1)];
  const dateOf = (entry?: Entry): number => dateOfEntry(document, entry) || Number.NaN;
  if (!first || first === last || !(dateOf(first) > dateOf(last))) return undefined;
  if (!document.raw.slice(0, Math.min(first.start, 1000)).includes('oldest first')) return first;
  const dates = headed.slice(0, 20).map(dateOf);
  const allFall = new Set(dates).size > 2 && dates.every((date, at) => date <= (dates[at - 1] ?? date));
  return allFall ? first : undefined;
}

/** The `leading` entries and then the newest `recent` others. Only those are decoded, however long the log is. */
export function logOf(
  document: Document,
  entries: Entry[],
  leading: Entry[],
  recent: number,
  describe: (entry: Entry) => string,
  isLeftOut?: (text: string) => boolean,
): Log {
  const facts: Fact[] = [];
  let total = entries.length;
  const take = (candidates: Entry[], limit: number, skipped?: Set<Entry>): void => {
    for (const entry of candidates) {
      if (facts.length >= limit) return;
      if (skipped?.has(entry)) continue;
      const text = describe(entry);
      if (text && !isLeftOut?.(text)) facts.push(factAt(document, entry.start, text));
      else total--;
    }
  };
  take(leading.toReversed(), MAX_PINNED);
  const pinned = facts.length;
  if (recent)
    take(topOfFallingLog(document, entries) ? entries : entries.toReversed(), pinned + recent, new Set(leading));
  return { facts, pinned, total };
}

/** How many of a log's newest entries to read: about as many as a digest with little else has room for. */
export const RECENT = { decisions: 24, findings: 16, progress: 6 };

/** The pinned entries of a log and its `recent` newest, without their dates, but for those that `isLeftOut` names. */
export function readLog(document: Document | undefined, recent: number, isLeftOut?: (text: string) => boolean): Log {
  if (!document) return logFrom([]);
  const mentions = Array.from(document.raw.matchAll(PIN), ({ index }) => index);
  const { headings, skipped } = excerptOf(document, mentions);
  const [title] = headings;
  // What stands above the file's title is a preface.
  const start = title?.level === 1 && title.start < 500 ? title.start : 0;
  const entries = entriesOf(document, headings).filter((entry) => entry.start >= start);
  const pinned = pinnedEntries(document, headings, entries, mentions);
  const log = logOf(document, entries, pinned, recent, (entry) => undatedText(document, entry), isLeftOut);
  return { ...log, total: log.total + skipped };
}

/** A log from facts that are already in the order in which to show them. */
export const logFrom = (facts: Fact[], pinned = 0): Log => ({ facts, pinned, total: facts.length });
