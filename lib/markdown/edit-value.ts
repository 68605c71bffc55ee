import type { Document, Span } from '../files/document.ts';
import { statedStatus, withStatus } from '../task/status.ts';
import { commentsOn, FIELD_LABEL, insert, NONE, removeLines, setField, splice, withSection } from './edit.ts';
import { escapeText } from './escape.ts';
import { findField, isNothing } from './items.ts';
import { inlineValue, ownItems, preamble, sectionsNamed, splitValue } from './sections.ts';

/** Where a value stands: after the label of a field or heading, or in the leading items of a section. */
interface Place {
  spans: Span[];
  isLabelled: boolean;
}

function placeOf(document: Document, title: string, withRemarks = false): Place {
  // Of several, the first is the one that is read.
  const [section] = sectionsNamed(document, title.toLowerCase());
  const field = section ? undefined : findField(preamble(document), title.toLowerCase());
  if (!section) return { spans: field ? [field.item] : [], isLabelled: true };
  if (inlineValue(section)) return { spans: [section.heading], isLabelled: true };
  const items = ownItems(document, section);
  return { spans: withRemarks ? items : splitValue(items).value, isLabelled: false };
}

const firstLine = (document: Document, { start }: Span): Span => ({ start, end: document.lineEnd(start) });

/** Replaces the value that `leadingValue` reads, adding its section if need be. With `keepRest`, only the value's first line changes. */
export const setValue = (document: Document, title: string, value: string, keepRest = false): Document =>
  replaceValue(document, title, placeOf(document, title), value, keepRest);

/** Replaces the value that `valueNamed` reads, which is all the text of its section. */
export const setWholeValue = (document: Document, title: string, value: string): Document =>
  replaceValue(document, title, placeOf(document, title, true), value, false);

/** An empty value is written as a placeholder. */
function replaceValue(
  original: Document,
  title: string,
  { spans, isLabelled }: Place,
  value: string,
  keepRest: boolean,
): Document {
  const text = escapeText(value) || NONE;
  const [first, ...rest] = spans;
  if (!first) {
    const [complete, added] = withSection(original, title);
    const [section = added] = sectionsNamed(complete, title.toLowerCase());
    return insert(complete, section.heading.end, `\n${text}`);
  }
  const replaced = keepRest ? firstLine(original, first) : first;
  if (isLabelled) return setField(original, replaced, value);
  let document = original;
  for (const item of keepRest ? [] : rest.reverse()) {
    const comments = commentsOn(document, item).trim();
    document = comments ? splice(document, item, comments) : removeLines(document, item);
  }
  return splice(document, replaced, text + commentsOn(document, replaced));
}

/** The text of `spans` if it has several lines. Commands write only one, so a person wrote it, and it must not be lost. */
export function writtenByHand(document: Document, spans: Span[]): string | undefined {
  const [first, last] = [spans[0], spans.at(-1)];
  return first && last && last.end > document.lineEnd(first.start) ? document.text(first.start, last.end) : undefined;
}

/** A value as it is written, to be kept in a log. A heading loses its `#`, or it would start an entry there. */
export function writtenValue(document: Document, title: string, withRemarks = false): string | undefined {
  const { spans } = placeOf(document, title, withRemarks);
  const [first, last] = [spans[0], spans.at(-1)];
  return first && last && document.text(first.start, last.end).replace(/^ *#+ */, '');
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
  // In "waiting on Bob", the word is part of a sentence, which stays whole.
  const isSentence = /^ [a-z]/i.test(old.slice(statedStatus(old)?.end)) && !statedStatus(old)?.isSign;
  const changed = isSentence || old.trimStart().startsWith('<!--') ? undefined : withStatus(old, status);
  if (changed) return splice(document, line, label + changed);
  const rest = isNothing(old.replace(comments, '')) ? comments : ` — ${old.trimStart()}`;
  return splice(document, line, label + gap + status + rest);
}

export function setStatus(document: Document, status: string): Document {
  const { spans, isLabelled } = placeOf(document, 'Status');
  const [first] = spans;
  if (!first) return setValue(document, 'Status', status);
  // A word in front of a fence or a table would break it, so the status gets a paragraph of its own.
  const isBlock = /^\s*(?:```|~~~|\|)/.test(document.text(first.start, first.end));
  return isBlock ? insert(document, first.start, `${status}\n\n`) : setStatusWord(document, first, status, isLabelled);
}
