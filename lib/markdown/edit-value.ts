import type { Document, Span } from '../files/document.ts';
import { statedStatus, withStatus } from '../task/status.ts';
import { commentsOn, FIELD_LABEL, insert, NONE, removeLines, setField, splice, withSection } from './edit.ts';
import { escapeText } from './escape.ts';
import { isNothing } from './items.ts';
import { inlineValue, labelOf, ownItems, sectionsNamed, splitValue } from './sections.ts';

/** Where a value stands: after the label of a field or heading, or in the leading items of a section. */
interface Place {
  spans: Span[];
  isLabelled: boolean;
}

/** How much of a section a value is: its first line, what `leadingValue` reads, or what `valueNamed` reads. */
type Extent = 'line' | 'leading' | 'whole';

function placeOf(document: Document, title: string, extent: Extent = 'leading'): Place {
  // Of several, the first is the one that is read.
  const [section] = sectionsNamed(document, title.toLowerCase());
  const label = labelOf(document, title.toLowerCase());
  if (!section || inlineValue(section)) return { spans: label ? [label] : [], isLabelled: true };
  const items = ownItems(document, section);
  return { spans: extent === 'whole' ? items : splitValue(items).value, isLabelled: false };
}

const firstLine = (document: Document, { start }: Span): Span => ({ start, end: document.lineEnd(start) });

/** Replaces a value, adding its section if need be. An empty one is written as a placeholder. */
export function setValue(original: Document, title: string, value: string, extent?: Extent): Document {
  const { spans, isLabelled } = placeOf(original, title, extent);
  const text = escapeText(value) || NONE;
  const [first, ...rest] = spans;
  if (!first) {
    const [complete, added] = withSection(original, title);
    const [section = added] = sectionsNamed(complete, title.toLowerCase());
    return insert(complete, section.heading.end, `\n${text}`);
  }
  const replaced = extent === 'line' ? firstLine(original, first) : first;
  if (isLabelled) return setField(original, replaced, value);
  let document = original;
  for (const item of extent === 'line' ? [] : rest.reverse()) {
    const comments = commentsOn(document, item).trim();
    document = comments ? splice(document, item, comments) : removeLines(document, item);
  }
  return splice(document, replaced, text + commentsOn(document, replaced));
}

/** Commands write a value on one line, so a person wrote a longer one, and it must not be lost. */
export const hasSeveralLines = (written: string): boolean => /[\r\n]/.test(written);

/** A value as it is written, to be kept in a log. A heading loses its `#`, or it would start an entry there. */
export function writtenValue(document: Document, title: string, extent?: Extent): string {
  const { spans, isLabelled } = placeOf(document, title, extent);
  const written = document.text(spans[0]?.start ?? 0, spans.at(-1)?.end ?? 0);
  return isLabelled ? written.replace(/^ *#+ */, '') : written;
}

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
