import type { Document, Heading } from '../../../files/document.ts';
import { insert, reword } from '../../../markdown/edit.ts';
import { setStatusWord } from '../../../markdown/edit-value.ts';
import { fieldOf, fieldValue, findField, type Item, isNothing, itemsIn, textOf } from '../../../markdown/items.ts';
import { type Entry, entriesOf, withoutLeadingDate } from '../../../markdown/log.ts';
import { titleOf } from '../../../markdown/sections.ts';
import { gathersSuperseded, isDetail, standingIn } from '../../../markdown/superseded.ts';
import { isHeader } from '../../../markdown/tables.ts';
import { changeOfDecisions, type Recorded, unrestricted, worthDecoding } from '../../change-decisions.ts';
import type { Changes, Explained } from '../../writer-contract.ts';
import { appendEntry, fieldLine } from './logs.ts';
import type { PendingFiles } from './pending-files.ts';

/** Either a heading with all that is under it, or one item. */
type Decision = Recorded & ({ heading: Heading; items: Item[] } | { item: Item });

function wordsOf(item: Item): string {
  const field = fieldOf(item);
  return withoutLeadingDate(field?.name === 'decision' ? field.value : textOf(item));
}

const statesPin = (items: Item[]): boolean => /^(?:yes|true)\b/i.test(fieldValue(items, 'pinned'));

/** A heading is one decision, unless several stand under it, as under the date of a meeting. */
function decisionsIn(document: Document, entry: Entry): Decision[] {
  const isGathered = entry.under && gathersSuperseded(document, entry.under);
  const standing = new Set((isGathered ? [] : standingIn(document, entry))?.map(({ start }) => start));
  const ofItem = (item: Item, all: Item[]): Decision => ({
    start: item.start,
    end: item.end,
    item,
    text: wordsOf(item),
    fullText: all.map(textOf).join(' '),
    isStanding: standing.has(item.start),
    isPinned: statesPin(all),
  });
  if (!entry.heading) {
    const items = itemsIn(document, entry);
    const [first] = items;
    const isText = first && first.kind !== 'code' && !isNothing(first.source) && !/^[|:\s-]+$/.test(first.source);
    const isTableHeader = isHeader(itemsIn(document, { start: entry.start, end: document.nextLine(entry.end) }), 0);
    return isText && !isTableHeader ? [ofItem(first, items)] : [];
  }
  return document.headingsIn(entry).flatMap((heading) => {
    const end = Math.min(heading.bodyEnd, entry.end);
    const items = itemsIn(document, { start: heading.end, end });
    const title = withoutLeadingDate(titleOf(document, heading));
    const outer = items.filter((item) => item.indent === items[0]?.indent && !isDetail(item));
    const labelled = outer.filter((item) => fieldOf(item)?.name === 'decision');
    const stated = labelled.length ? labelled : outer.filter(({ kind }) => kind === 'bullet');
    const [only] = stated.length === 1 ? stated : [];
    const text = only && (labelled.length || !title) ? wordsOf(only) : title || outer.map(wordsOf).join(' ');
    const whole: Decision = {
      start: heading.start,
      end,
      heading,
      items,
      text,
      fullText: [title, ...(stated.length > 1 ? [] : items.map(textOf))].join(' '),
      isStanding: items.length ? items.some(({ start }) => standing.has(start)) : !!standingIn(document, entry),
      isPinned: statesPin(items),
    };
    const each = stated.length > 1 ? stated.map((item) => ofItem(item, [item])) : [];
    return title || (text && !each.length) ? [whole, ...each] : each;
  });
}

function recordedIn(log: Document, queries: Explained[]): Decision[] {
  const decisions = worthDecoding(log, entriesOf(log), queries).flatMap((entry) => decisionsIn(log, entry));
  return unrestricted(log, decisions);
}

function markSuperseded(document: Document, decision: Decision, day: string, successor: string): Document {
  if ('item' in decision) {
    const end = decision.item.kind === 'row' ? /(?: ?\|)?$/ : /$/;
    return reword(document, decision.item, (words) => words.replace(end, ` (superseded ${day})$&`));
  }
  const outer = decision.items.filter(({ indent }) => indent === decision.items[0]?.indent);
  const status = findField(outer, 'status');
  const indent = ' '.repeat(decision.items[0]?.indent ?? 0);
  const lines = [
    ...(status ? [] : [fieldLine('Status', `superseded on ${day}`)]),
    ...(successor ? [fieldLine('Superseded by', successor)] : []),
  ];
  const marked = status ? setStatusWord(document, status.item, 'superseded') : document;
  return insert(marked, decision.heading.end, lines.map((line) => `\n${indent}${line}`).join(''));
}

/** A superseded decision stays where it is in the log, with a mark. */
export function changeDecisions(pending: PendingFiles, changes: Changes): void {
  const recorded = changes.superseded.length ? recordedIn(pending.open('decisions'), changes.superseded) : [];
  const { retired, added, log, report } = changeOfDecisions(recorded, changes);
  const successor = added.map(({ text }) => text).join('; ');
  // From the bottom up, so that a mark does not move the decisions that are still to get one.
  for (const decision of retired.sort((a, b) => b.start - a.start))
    pending.change('decisions', (document) => markSuperseded(document, decision, pending.day, successor));
  pending.report.push(...report);
  for (const text of log) appendEntry(pending, 'progress', text);
  for (const { text, reason, pinned } of added)
    appendEntry(pending, 'decisions', text, {
      Pinned: pinned ? 'yes' : undefined,
      Source: pending.author,
      Reason: reason,
    });
}
