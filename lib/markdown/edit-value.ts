import type { Document, Span } from '../files/document.ts';
import { withStatus } from '../task/status.ts';
import { commentsOn, FIELD_LABEL, insert, removeLines, setField, splice, withSection } from './edit.ts';
import { escapeText } from './escape.ts';
import { findField, isNothing } from './items.ts';
import { inlineValue, ownItems, preamble, sectionsNamed, splitValue } from './sections.ts';

/** Where a value stands: after the label of a field or heading, or in the leading items of a section. */
function placeOf(document: Document, title: string): { spans: Span[]; isLabelled: boolean } {
  const sections = sectionsNamed(document, title.toLowerCase());
  const field = sections.length ? undefined : findField(preamble(document), title.toLowerCase());
  if (!sections.length) return { spans: field ? [field.item] : [], isLabelled: true };
  const [, section] = withSection(document, title);
  return inlineValue(section)
    ? { spans: [section.heading], isLabelled: true }
    : { spans: splitValue(ownItems(document, section)).value, isLabelled: false };
}

const firstLine = (document: Document, { start }: Span): Span => ({ start, end: document.lineEnd(start) });

/** Replaces the value that `leadingValue` reads, adding its section if need be. With `keepRest`, only the value's first line changes. */
export function setValue(original: Document, title: string, value: string, keepRest = false): Document {
  const { spans, isLabelled } = placeOf(original, title);
  const [first, ...rest] = spans;
  if (!first) {
    const [complete, section] = withSection(original, title);
    return insert(complete, section.heading.end, `\n${escapeText(value)}`);
  }
  const replaced = keepRest ? firstLine(original, first) : first;
  if (isLabelled) return setField(original, replaced, value);
  let document = original;
  for (const item of keepRest ? [] : rest.reverse()) {
    const comments = commentsOn(document, item).trim();
    document = comments ? splice(document, item, comments) : removeLines(document, item);
  }
  return splice(document, replaced, escapeText(value) + commentsOn(document, replaced));
}

/** The text of `spans` if it has several lines. Commands write only one, so a person wrote it, and it must not be lost. */
export function writtenByHand(document: Document, spans: Span[]): string | undefined {
  const [first, last] = [spans[0], spans.at(-1)];
  return first && last && last.end > document.lineEnd(first.start) ? document.text(first.start, last.end) : undefined;
}

/** The hand-written text that `setValue` would remove. */
export const displacedBy = (document: Document, title: string): string | undefined =>
  writtenByHand(document, placeOf(document, title).spans);

/** Changes the word that a status starts with. Any other text stays, as a remark after it. */
export function setStatusWord(document: Document, span: Span, status: string, isLabelled = true): Document {
  const line = firstLine(document, span);
  const text = document.text(line.start, line.end);
  const [label = ''] = (isLabelled ? FIELD_LABEL : /^\s*(?:[-*+] )?/).exec(text) ?? [];
  const old = text.slice(label.length);
  const comments = commentsOn(document, line);
  const gap = isLabelled ? ' ' : '';
  const changed = old.trimStart().startsWith('<!--') ? undefined : withStatus(old, status);
  if (changed) return splice(document, line, label + changed);
  const rest = isNothing(old.replace(comments, '')) ? comments : ` — ${old.trimStart()}`;
  return splice(document, line, label + gap + status + rest);
}

export function setStatus(document: Document, status: string): Document {
  const { spans, isLabelled } = placeOf(document, 'Status');
  const [first] = spans;
  if (!first) return setValue(document, 'Status', status);
  // A fence or a table cannot take a word in front of it.
  const isBlock = /^\s*(?:```|~~~|\|)/.test(document.text(first.start, first.end));
  return isBlock ? insert(document, first.start, `${status}\n\n`) : setStatusWord(document, first, status, isLabelled);
}
