// One part of a handoff: today's statements, with what was typed on and below their earlier lines.

import { count } from '../base/plain.ts';
import { type Part, UNKNOWN } from '../formats/handoff/layout.ts';
import { escapeText } from '../markdown/escape.ts';
import { safeClip } from '../secrets/redact.ts';
import { sameStepAs } from '../task/steps.ts';
import { type Copy, copyOf, keyOf, type TracedLine } from './copies.ts';
import { type Statement, shortlist } from './summary.ts';

const MAX_COPIED = 20;
const MARKS: Partial<Record<Part, string>> = { done: 'x', todos: '' };

export const EARLIER = 'Before this handoff: ';
/** Parts that hold one value. */
export const SINGLE: Part[] = ['goal', 'next', 'test', 'staleness'];

export const copiedWords = ({ text }: Statement): string => safeClip(text, 500);

interface RenderedPart {
  body: string;
  copies: Copy[];
  /** The earlier lines that are gone, but have something typed in or below them. */
  orphans: TracedLine[];
  /** Those that are gone, and may have had. */
  doubtful: TracedLine[];
}

export function renderPart(part: Part, statements: Statement[], earlier: TracedLine[]): RenderedPart {
  const isSingle = SINGLE.includes(part);
  // Copies whose task is gone are all that is left of it.
  const most = statements.some(({ key }) => key) ? Infinity : MAX_COPIED;
  const { kept, left } = isSingle ? { kept: statements.slice(0, 1), left: [] } : shortlist(statements, most);
  const unplaced = new Set(earlier);
  const take = (...keys: string[]): TracedLine[] =>
    earlier.filter((line) => keys.includes(line.key) && unplaced.delete(line));
  const below = (lines: TracedLine[]): string => lines.map((line) => line.below).join('');
  const copies: Copy[] = [];
  const render = (statement: Statement, bullet = '- '): string => {
    const { text, source } = statement;
    if (isSingle) return escapeText(text) + below(take(keyOf(text)));
    const words = source && !statement.key ? copiedWords(statement) : text;
    const key = statement.key ?? keyOf(words);
    const before = take(key, keyOf(words.replace(EARLIER, '')));
    const shown = before.find(({ isEdited }) => isEdited)?.text ?? words;
    // A step keeps its tick though it has been claimed or released since.
    const isSame = (line: TracedLine): boolean =>
      part === 'todos' && !!source && !!line.mark && sameStepAs(words)(line.text);
    const mark = (before.find((line) => line.mark !== undefined) ?? earlier.find(isSame))?.mark;
    const box = (statement.isNew ? undefined : mark) ?? MARKS[part];
    if (source) copies.push(copyOf(part, source, key));
    const line = escapeText(source ? `${shown} (source: ${source})` : shown);
    return `${bullet}${box === undefined || bullet === '\n' ? '' : `[${box || ' '}] `}${line}${below(before)}`;
  };
  const lines = kept.map((statement) => render(statement));
  if (left[0]) lines.push(render({ text: `And ${count(left.length, 'more item')}`, source: left[0].source }, '\n'));
  const body = (lines.join('\n') + below(take(keyOf('')))).trim() || UNKNOWN;
  const orphans = [...unplaced].filter((line) => line.below || line.isEdited);
  return { body, copies, orphans, doubtful: [...unplaced].filter((line) => line.isGuessed && !line.below) };
}
