// The entries of a log, or those that were added to a plan or a ledger.

import { DAY, parseDate } from '../base/dates.ts';
import { type Document, type Heading, indexAt, type Span } from '../files/document.ts';
import { type Item, itemsIn } from '../markdown/items.ts';
import { factsOf, findSections, noteOf, preamble, type Section } from '../markdown/sections.ts';
import { ownState } from '../markdown/step-lists.ts';
import { isOpenBox } from '../markdown/todos.ts';
import { type Fact, isFinished } from '../task/task.ts';
import { hasCue } from './cues.ts';
import { dayIn, isSoonAfter, YEAR } from './days.ts';
import { isAside, isIdea, stepsAndIdeas } from './open-work.ts';
import { topicOf } from './topics.ts';

export interface Update {
  /** Orders the days of one year. A log without dates has none. */
  day?: number;
  /** Its heading, if it has one of its own. */
  title?: string;
  facts: Fact[];
  /** Whether it has an unticked box that is meant as work. */
  listsWork?: () => boolean;
}

const MOST_SECTIONS = 20;
const BYTES_OF_A_SECTION = 3000;
const BEFORE_DATE = /^\W{0,2}(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6}|[Uu]pdate|UPDATE|date|更新)[,:： (]+/;
/** Looks like a date: "3/4 tests pass". */
const FRACTION = /^\W*\d+\/\d+ (?:\w+s|done|pass\w*)\b/;

/** A section of a plan that has no meaning of its own. */
const isLoose = (title: string): boolean => (topicOf(title) ?? 'notes') === 'notes' && !hasCue(title, 'schedule');

/** A title under which any dated line is an entry. Elsewhere a table or a YAML list of dates is as likely a schedule. */
export const isLogTitle = (title: string): boolean => isLoose(title) && (hasCue(title, 'update') || !!topicOf(title));

/** The last sections, or the first where the days go back from the top. */
function recentSections(document: Document): Section[] {
  const { headings } = document;
  const top = headings.length > MOST_SECTIONS ? findSections(document, headings.slice(0, MOST_SECTIONS + 1)) : [];
  const days = top.flatMap(({ title, heading }) => (heading.level > 1 && dayIn(title, 40)) || []);
  return goesBack(days) ? top.slice(0, -1) : findSections(document, headings.slice(-MOST_SECTIONS));
}

/** A far earlier day at the end is one of the next year. */
function goesBack([first = 0, ...rest]: (number | undefined)[]): boolean {
  const span = first - (rest.at(-1) ?? first);
  return span > 0 && span < YEAR / 2;
}

const itemsAtEnd = (document: Document, { start, end }: Span): Item[] =>
  itemsIn(document, { start: Math.max(start, document.lineStart(Math.max(0, end - BYTES_OF_A_SECTION))), end });

export const linesAtEnd = (document: Document, span: Span, withRows = false): Fact[] =>
  factsOf(
    document,
    itemsAtEnd(document, span).filter(({ mark, kind }) => mark === undefined && (withRows || kind !== 'row')),
  );

function listsWork(document: Document, span: Span): boolean {
  const [items] = stepsAndIdeas(itemsAtEnd(document, span));
  const isUnderAside = ({ start }: Item): boolean => {
    const heading = document.headings[indexAt(document.headings, start)] as Heading;
    return heading.start >= span.start && findSections(document, [heading]).some(({ title }) => isAside(title));
  };
  return items.some(
    (item) =>
      isOpenBox(item) && !isFinished(ownState(item).state ?? 'open') && !isIdea(item.source) && !isUnderAside(item),
  );
}

/** Each line that opens with a date, with the undated lines below it. */
export function datedAmong(lines: Fact[]): Update[] {
  const updates: Update[] = [];
  for (const fact of lines) {
    const day = !FRACTION.test(fact.text) && dayIn(fact.text.replace(BEFORE_DATE, ''), 2);
    if (day) updates.push({ day, facts: [fact] });
    else updates.at(-1)?.facts.push(fact);
  }
  return updates;
}

const oldestFirst = (updates: Update[]): Update[] =>
  goesBack(updates.map(({ day }) => day)) ? updates.toReversed() : updates;

/** Oldest first, and without the deadlines, which lie ahead of the file's own time. */
export function inOrder(document: Document, updates: Update[]): Update[] {
  const limit = document.modifiedAt + DAY;
  // A clone gives an old file a new time.
  const isOld = updates.length > 0 && (parseDate(document.text(0, 200)) ?? limit) < limit - 90 * DAY;
  const past = updates.filter(({ day = 0, title, facts }) => {
    const time = parseDate(title ?? facts[0]?.text.slice(0, 40) ?? '');
    return time ? time < limit : isOld || !isSoonAfter(day, limit);
  });
  return oldestFirst(past);
}

/** From the end at which the span grows. */
function datedLinesIn(document: Document, { start, end }: Span, withRows: boolean): Update[] {
  const upTo = (limit: number): Update[] => datedAmong(linesAtEnd(document, { start, end: limit }, withRows));
  const last = upTo(end);
  const isCut = end - start > BYTES_OF_A_SECTION && goesBack(last.map(({ day }) => day));
  return isCut ? upTo(document.lineStart(start + BYTES_OF_A_SECTION)) : last;
}

function datedBelow(document: Document, after: number): Update[] {
  const updates: Update[] = [];
  let readTo = 0;
  for (const { heading, title, body } of document.derived(recentSections)) {
    const isLog = hasCue(title, 'update') && !/\d/.test(title) && heading.level > 1;
    const isRead = heading.start < readTo || (document.lineNumber(heading.start) <= after && !isLog);
    // "Progress" may head the steps or a log.
    const mayBeLog = !after || isLoose(title) || (isLog && topicOf(title) === 'phases');
    // Hooks write those called "Auto-compact" and "Agent Reports", and they tell nothing of the steps.
    const isByHook = /^(?:auto-|agent reports$)/i.test(title);
    if (isByHook && heading.level > 1) readTo = Math.max(readTo, body.end);
    if (isRead || !mayBeLog || isByHook) continue;
    const day = heading.level > 1 ? dayIn(title, 40) : undefined;
    readTo = day ? body.end : heading.bodyEnd;
    const span = { start: body.start, end: readTo };
    if (day)
      updates.push({
        day,
        title,
        facts: linesAtEnd(document, span),
        listsWork: () => !after && listsWork(document, span),
      });
    else updates.push(...datedLinesIn(document, span, heading.level === 1 ? !after : isLogTitle(title)));
  }
  return updates;
}

const numberIn = ({ title = '' }: Update): number => Number(/\d+/.exec(title)?.[0]);

/** Each section is an entry, or each line of the only one. In a plan, a section needs a title such as "Second session". */
function undatedBelow(document: Document, after: number): Update[] {
  const entries = document.derived(recentSections).flatMap(({ heading, title }): Update[] => {
    const isEntry = heading.level > 1 ? isLoose(title) && (!after || hasCue(title, 'update')) : !after;
    const isBelow = isEntry && document.lineNumber(heading.start) > after;
    const facts = isBelow ? linesAtEnd(document, { start: heading.end, end: heading.bodyEnd }) : [];
    return facts.length ? [{ title, facts }] : [];
  });
  const [first, second] = entries;
  if (first && second) return numberIn(first) > numberIn(second) ? entries.reverse() : entries;
  return first?.facts.map((fact) => ({ facts: [fact] })) ?? [];
}

/** A log with no heading at all: its dated lines, or else each line. */
function withoutTitles(document: Document): Update[] {
  const dated = datedLinesIn(document, document, true);
  return dated.length ? oldestFirst(dated) : linesAtEnd(document, document).map((fact) => ({ facts: [fact] }));
}

/** Oldest first. In a plan, `after` is the line of its last step: what stands above needs to be called an update. */
export function updatesIn(document: Document, after: number): Update[] {
  if (!after && !document.headings.length) return withoutTitles(document);
  const dated = datedBelow(document, after);
  const below = inOrder(document, dated);
  if (below.length) return below;
  // A log does not consist of deadlines, so days that all seem to lie ahead are those of last year.
  const isLog = (): boolean => !after || document.derived(recentSections).some(({ title }) => hasCue(title, 'update'));
  if (dated.length > 1 && isLog()) return oldestFirst(dated);
  const notices = after
    ? factsOf(document, preamble(document)).filter(({ text }) => /^\W*(?:update\b|更新).{30}/i.test(text))
    : [];
  const atTop = inOrder(document, datedAmong(notices));
  return atTop.length ? atTop : undatedBelow(document, after);
}

/** An entry as one line. */
export const quoted = (update: Update | undefined): Fact[] => noteOf(update?.title ?? '', update?.facts ?? []);

/** The newest entry may be about a side matter, so a digest shows a few. */
export const LATEST = 3;

/** The newest entries, one line each and newest first. */
export const newestOf = (updates: Update[]): Fact[] => updates.slice(-LATEST).reverse().flatMap(quoted);
