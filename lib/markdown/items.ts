import type { Document, Span } from '../files/document.ts';
import { unescapeText } from './escape.ts';
import { maskLabelledSecrets } from './labelled-secrets.ts';

/** A bullet, paragraph, table row or code block, without its comments. Its span covers whole lines. */
export interface Item extends Span {
  kind: 'bullet' | 'paragraph' | 'row' | 'code';
  /** Still escaped: `textOf` gives what the writer meant. */
  source: string;
  /** What was written, where `source` hides a secret whose label is on another line. */
  unmasked?: string;
  indent: number;
  /** What stands in a bullet's checkbox, in lower case. */
  mark?: string;
}

const BULLET =
  /^(?:[-*+•](?=\s|$|\[|\*\*|[^ -~])|\d{1,4}[.)](?=\s))\s*(?:\[ ?([ x~!/>→✓✔✅-]?|->|completed?|done|pending|in[ _-]progress|blocked|dropped) ?\](?!\())?/i;
const FIELD = /^(?:\*\*|__)?([^:：*`\n]{1,40}?)(?:\*\*|__)? ?[:：](?:\*\*|__)?(?!\/\/)/;
const NOTHING =
  /^[_*(（\s]*(?:none(?: yet| recorded| currently)?|n\/a|todo|tbd|no (?:recent changes detected|blockers)|无|無|暂无|なし|[-—–]*|\.\.\.)[_*)）.。\s]*$|^\{[\w -]+\}$/i;

export const INLINE_COMMENT = /(`[^`]{0,500}`)|<!--(?:(?!<!--).)*?-->/g;
const withoutComments = (line: string): string => (line.includes('<!--') ? line.replace(INLINE_COMMENT, '$1') : line);

/** Text pasted from a web page or a word processor has no-break spaces. */
export const plainSpaces = (text: string): string => text.replaceAll('\u00a0', ' ');

export const textOf = (item: Item): string => (item.kind === 'code' ? item.source : unescapeText(item.source));

/** Placeholders, and the many spellings of "none". */
export const isNothing = (source: string): boolean => source.length < 60 && NOTHING.test(source);

/** Everything in a span but its headings, blank lines and comments. */
export function itemsIn(document: Document, span: Span): Item[] {
  const items: Item[] = [];
  let open: Item | undefined;
  for (let start = span.start; start < span.end; ) {
    let end = document.lineEnd(start);
    const line = document.text(start, end);
    const indent = line.length - line.trimStart().length;
    const block = document.blockAt(start + indent);
    if (block?.kind === 'comment') {
      start = block.end;
      open = undefined;
      continue;
    }
    const source = plainSpaces(withoutComments(line))
      .trim()
      .replace(/^(?:> ?){1,8}/, '');
    const bullet = BULLET.exec(source);
    if (block) {
      const code = document.text(document.nextLine(start), document.lineStart(block.end)).trim();
      end = block.end;
      items.push({ kind: 'code', source: code.replace(/\r\n?/g, '\n'), indent, start, end });
      open = undefined;
    } else if (!source || /^(?:#{1,6}\s|##|[-*_=]{3,}$)/.test(source)) {
      open = undefined;
    } else if (source.startsWith('|')) {
      items.push({ kind: 'row', source, indent, start, end });
      open = undefined;
    } else if (!bullet && open && (indent > open.indent || (open.kind === 'paragraph' && !FIELD.test(source)))) {
      open.source += ` ${source}`;
      open.end = end;
    } else {
      const mark = bullet?.[1]?.toLowerCase();
      open = {
        kind: bullet ? 'bullet' : 'paragraph',
        source: source.slice(bullet?.[0].length).trim(),
        indent,
        mark,
        start,
        end,
      };
      items.push(open);
    }
    start = document.nextLine(end);
  }
  maskLabelledSecrets(document, items);
  return items;
}

export interface Field {
  /** In lower case. */
  name: string;
  /** Empty for a placeholder. */
  value: string;
  item: Item;
}

/** Reads `Name: value`, bold or not, bulleted or not. */
export function fieldOf(item: Item): Field | undefined {
  const match = item.kind === 'bullet' || item.kind === 'paragraph' ? FIELD.exec(item.source) : null;
  if (!match) return undefined;
  const value = item.source.slice(match[0].length).trim();
  return { name: (match[1] as string).trim().toLowerCase(), value: isNothing(value) ? '' : unescapeText(value), item };
}

export function findField(items: Item[], ...names: string[]): Field | undefined {
  for (const item of items) {
    const field = fieldOf(item);
    if (field && names.includes(field.name)) return field;
  }
  return undefined;
}
