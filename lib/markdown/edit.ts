import { Refusal } from '../base/errors.ts';
import { Document, type Span } from '../files/document.ts';
import { escapeText } from './escape.ts';
import { type Item, isNothing, itemsOfHeading } from './items.ts';
import { ownItems, type Section, sectionsNamed } from './sections.ts';

export const NONE = '_(none)_';

/** The number for a new record, given those in use. */
export const numberAfter = (used: number[]): number => used.reduce((most, number) => Math.max(most, number), 0) + 1;

/** Replaces a span. New text takes the file's line endings. */
export function splice(document: Document, { start, end }: Span, text: string): Document {
  const { bytes, file, lineEnding, modifiedAt } = document;
  const added = Buffer.from(text.replace(/\r?\n/g, lineEnding));
  return new Document(file, Buffer.concat([bytes.subarray(0, start), added, bytes.subarray(end)]), modifiedAt);
}

export const insert = (document: Document, at: number, text: string): Document =>
  splice(document, { start: at, end: at }, text);

export const removeLines = (document: Document, { start, end }: Span): Document =>
  splice(document, { start, end: document.nextLine(end) }, '');

/** The comments on an item's lines, which outlive a change of its text. */
export const commentsOn = (document: Document, { start, end }: Span): string =>
  (document.text(start, end).match(/ ?<!--(?:(?!<!--).)*?-->/g) ?? []).join('');

/** Changes an item's own words. The comments at its end stay at its end. */
export function reword(document: Document, item: Span, change: (words: string) => string): Document {
  const written = document.text(item.start, item.end).trimEnd();
  let words = written;
  while (words.endsWith('-->') && words.includes('<!--')) words = words.slice(0, words.lastIndexOf('<!--')).trimEnd();
  return splice(document, item, change(words) + written.slice(words.length));
}

/** Adds a block at the end, after a blank line. */
export function appendBlock(document: Document, block: string): Document {
  const tail = document.raw.slice(Math.max(document.start, document.end - 4)).replaceAll('\r', '');
  const gap = !tail || tail.endsWith('\n\n') ? '' : tail.endsWith('\n') ? '\n' : '\n\n';
  return insert(document, document.end, `${gap}${block}\n`);
}

/** Refuses if the comment's `-->` would close an earlier `<!--`, and so hide all the text between them. */
export function appendComment(document: Document, comment: string): Document {
  const appended = appendBlock(document, comment);
  const start = appended.blockAt(appended.raw.lastIndexOf('<!--'))?.start ?? document.end;
  if (start >= document.end) return appended;
  const place = `${document.file}:${document.lineNumber(start)}`;
  throw new Refusal(`${place} opens a comment that never ends. Close it with -->. Nothing was written.`);
}

/** Adds `## title` at the end unless a section has that name. */
export function withSection(document: Document, title: string): [Document, Section] {
  const name = title.toLowerCase();
  const complete = sectionsNamed(document, name).length ? document : appendBlock(document, `## ${title}`);
  const sections = sectionsNamed(complete, name);
  return [complete, sections.find((section) => section.title.toLowerCase() === name) ?? (sections[0] as Section)];
}

/** The end of a heading, or of the comment directly below it. */
function endOfIntroduction(document: Document, { heading }: Section): number {
  const block = document.blockAt(document.nextLine(heading.end));
  return block ? document.lineEnd(block.end) : heading.end;
}

/** Adds lines after a section's last item, or in place of its placeholder. */
export function appendLines(original: Document, title: string, lines: string[]): Document {
  if (!lines.length) return original;
  const [document, section] = withSection(original, title);
  const items = ownItems(document, section);
  const [only] = items;
  if (only && items.length === 1 && isNothing(only.source))
    return splice(document, only, lines.join('\n') + commentsOn(document, only));
  return insert(document, items.at(-1)?.end ?? endOfIntroduction(document, section), `\n${lines.join('\n')}`);
}

/** Removes an item, and leaves a placeholder where it was its section's last. */
export function removeItem(document: Document, item: Item): Document {
  const heading = document.headings.findLast(({ start }) => start < item.start);
  const isLast = heading && itemsOfHeading(document, heading).length === 1;
  return isLast ? splice(document, item, NONE) : removeLines(document, item);
}

export const FIELD_LABEL = /^[^:：]*[:：](?:\*\*|__)?/;

/** Replaces what follows the colon of a field or heading. */
export function setField(document: Document, line: Span, value: string): Document {
  const [label = ''] = FIELD_LABEL.exec(document.text(line.start, line.end)) ?? [];
  return splice(document, line, `${label} ${escapeText(value) || NONE}${commentsOn(document, line)}`);
}
