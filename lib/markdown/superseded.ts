// How a log says that an entry, or a part of one, no longer holds.

import { type Document, type Heading, type Span, startsWithin } from '../files/document.ts';
import { recordStatusOf } from '../task/status.ts';
import { fieldOf, type Item, itemsIn, itemsOfHeading, runsOf } from './items.ts';
import { titleOf } from './sections.ts';

/** Text without any of these cannot be marked, which spares most entries the patterns below. */
const HINT = /superseded|status|~~/i;
/** `(superseded)`, `[superseded on 2026-03-04]` or `(superseded by D4)`, anywhere in a line. */
const TAG = /[([]superseded(?: (?:on )?\d{4}-[^)\]]{0,200}| by [A-Z]{1,3}-?\d[^)\]]{0,200})?[)\]]/i;
/** `SUPERSEDED: …`, `… — superseded`, `… (superseded by the rule below)`, or a table cell with that word alone. */
const REMARK =
  /^\W{0,4}superseded\**[:：]|[—–-] (?:superseded|\*\*superseded\*\*)\.?$|\(superseded\b[^()]{0,200}\)\.?$|\| *\**superseded\** *\|/i;
/** Struck out whole. `~~Postgres~~ SQLite` is a correction, and stands. */
const STRUCK_OUT = /^(?:[\d\s:.-]{0,20}|\*\*)~~[^~]+~~(?:\W{0,4}$|\**\s?[(—–:]|\W{1,4}superseded)/i;

/** The fields in which commands write the user's text, which may use any word. */
export const TEXT_FIELDS = ['decision', 'finding', 'progress'];
/** The fields that say more about the item above them. */
const DETAIL_FIELDS = ['reason', 'rationale', 'source', 'pinned', 'status', 'superseded by'];

export const isDetail = (item: Item): boolean => DETAIL_FIELDS.includes(fieldOf(item)?.name ?? '');

function statesSuperseded(item: Item): boolean {
  const { name, value } = fieldOf(item) ?? {};
  return name === 'status'
    ? /^\W*superseded/i.test(value ?? '') || recordStatusOf(value) === 'superseded'
    : name === 'superseded by' && !!value;
}

function isMarked(item: Item): boolean {
  if (item.kind === 'code' || !HINT.test(item.source)) return false;
  const field = fieldOf(item);
  if (field && TEXT_FIELDS.includes(field.name)) return TAG.test(field.value) || STRUCK_OUT.test(field.value);
  return (isDetail(item) ? [TAG] : [TAG, REMARK, STRUCK_OUT]).some((mark) => mark.test(item.source));
}

/** Leaves out each item that is marked superseded, in its own line or in a field nested under it, with its details. */
export function standingItems(items: Item[]): Item[] {
  if (!items.some(({ source }) => HINT.test(source))) return items;
  const runs = runsOf(items, (item, head) => item.indent > head.indent || item.kind === 'code' || isDetail(item));
  return runs.flatMap((run) => {
    const [head, ...rest] = run;
    const isRetired = isMarked(head) || rest.some((item) => item.indent > head.indent && statesSuperseded(item));
    return isRetired ? [] : run.filter((item) => !isMarked(item));
  });
}

/** Whether a heading's title, or a field directly under it, marks all that is under it. */
function isSupersededSection(document: Document, heading: Heading): boolean {
  if (!HINT.test(document.raw.slice(heading.start, heading.bodyEnd))) return false;
  const items = itemsOfHeading(document, heading);
  if (items.some((item) => item.indent === items[0]?.indent && statesSuperseded(item))) return true;
  const title = titleOf(document, heading);
  // A command makes the title from the user's text, so in such an entry only a tag counts.
  const isMadeFromText = items.some((item) => {
    const field = fieldOf(item);
    return field && TEXT_FIELDS.includes(field.name) && title.endsWith(`: ${field.value}`);
  });
  return TAG.test(title) || (!isMadeFromText && (REMARK.test(title) || STRUCK_OUT.test(title)));
}

/** Whether a heading such as `## Superseded decisions` gathers entries that no longer hold. */
export const gathersSuperseded = (document: Document, { start, end }: Heading): boolean =>
  /^[ #*]+superseded\b/i.test(document.raw.slice(start, end));

/** The items of an entry that still hold. Nothing, as against an empty list, when all of it is superseded. */
export function standingIn(document: Document, span: Span): Item[] | undefined {
  const items = itemsIn(document, span);
  if (!HINT.test(document.raw.slice(span.start, span.end))) return items;
  const headings = document.headingsIn(span);
  const retired: Span[] = [];
  headings.forEach((heading, at) => {
    if (heading.start < (retired.at(-1)?.end ?? 0) || !isSupersededSection(document, heading)) return;
    const end = headings.slice(at + 1).find(({ level }) => level <= heading.level)?.start ?? span.end;
    retired.push({ start: heading.start, end });
  });
  const standing = standingItems(items.filter((item) => !startsWithin(retired, item)));
  // Without a heading, the span is one entry, and all the rest belongs to its first item.
  if (!headings.length && standing[0] !== items[0]) return undefined;
  const hasLostAll = (retired.length > 0 || standing.length < items.length) && standing.every(isDetail);
  return hasLostAll ? undefined : standing;
}
