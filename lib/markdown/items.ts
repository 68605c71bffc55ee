import type { Document, Heading, Span } from '../files/document.ts';
import { bareStatus } from '../task/status.ts';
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

// These two are apart because a pattern that ignores case is slow to compile, and few lines have a checkbox.
const BULLET = /^(?:[-*+•](?=\s|$|\[|\*\*|[^ -~])|\d{1,4}[.)](?=\s))\s*/;
const CHECKBOX = /^\[ ?([ x~!/>→✓✔✅-]?|->|completed?|done|pending|in[ _-]progress|blocked|dropped) ?\](?!\()/i;
const FIELD = /^(?:\*\*|__)?([^:：*`\n]{1,40}?)(?:\*\*|__)? ?[:：](?:\*\*|__)?(?!\/\/)/;
const NOTHING =
  /^[_*(（\s]*(?:none(?: yet| recorded| currently)?|n\/a|todo|tbd|no (?:recent changes detected|blockers)|无|無|暂无|なし|[-—–]*|\.\.\.)[_*)）.。\s]*$|^\{[\w -]+\}$/i;

const INLINE_COMMENT = /(`[^`]{0,500}`)|<!--(?:(?!<!--).)*?-->/g;
export const withoutComments = (line: string): string =>
  line.includes('<!--') ? line.replace(INLINE_COMMENT, '$1') : line;

/** Text pasted from a web page or a word processor has no-break spaces. */
export const plainSpaces = (text: string): string => text.replaceAll('\u00a0', ' ');

export const textOf = (item: Item): string => (item.kind === 'code' ? item.source : unescapeText(item.source));

/** Placeholders, and the many spellings of "none". */
export const isNothing = (source: string): boolean => source.length < 60 && NOTHING.test(source);

/** "Status: complete" needs no reason, so a sentence on the next line is a paragraph of its own. */
const isWholeStatus = (item: Item, next: string): boolean =>
  item.source.length < 40 &&
  !/^[a-z(—–-]/.test(next) &&
  ['done', 'pending'].includes(bareStatus(fieldOf(item)?.value) ?? '');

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
    const trimmed = plainSpaces(withoutComments(line)).trim();
    const source = trimmed.startsWith('>') ? trimmed.replace(/^(?:> ?){1,8}/, '') : trimmed;
    const bullet = source ? BULLET.exec(source) : null;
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
    } else if (
      !bullet &&
      open &&
      (indent > open.indent || (open.kind === 'paragraph' && !FIELD.test(source) && !isWholeStatus(open, source)))
    ) {
      open.source += ` ${source}`;
      open.end = end;
    } else {
      const text = source.slice(bullet?.[0].length);
      const box = bullet && text.startsWith('[') ? CHECKBOX.exec(text) : null;
      const [kind, mark] = [bullet ? 'bullet' : 'paragraph', box?.[1]?.toLowerCase()] as const;
      open = { kind, source: text.slice(box?.[0].length).trim(), indent, mark, start, end };
      items.push(open);
    }
    start = document.nextLine(end);
  }
  maskLabelledSecrets(document, items);
  return items;
}

const findAll = (document: Document): Item[] => itemsIn(document, document);

export const allItems = (document: Document): Item[] => document.derived(findAll);

/** A heading's items, up to its first subheading. */
export const itemsOfHeading = (document: Document, { end, bodyEnd }: Heading): Item[] =>
  itemsIn(document, { start: end, end: bodyEnd });

/** Whether an item ends in a colon, and so leads on to the next. */
export const introduces = ({ source }: Item): boolean => /[:：][*_]*$/.test(source.slice(-3));

/** Splits `items` into runs. An item joins the run before it if `goesOn` says so. */
export function runsOf(
  items: Item[],
  goesOn: (item: Item, head: Item, previous: Item) => boolean,
): [Item, ...Item[]][] {
  const runs: [Item, ...Item[]][] = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (run && goesOn(item, run[0], run.at(-1) as Item)) run.push(item);
    else runs.push([item]);
  }
  return runs;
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
  const item = items.find((one) => names.includes(fieldOf(one)?.name ?? ''));
  return item && fieldOf(item);
}

/** Empty when the field is missing or a placeholder. */
export const fieldValue = (items: Item[], name: string): string => findField(items, name)?.value ?? '';
