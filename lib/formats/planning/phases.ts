import type { Document, Span } from '../../files/document.ts';
import { findField, itemsIn } from '../../markdown/items.ts';
import { factAt, ownItems, type Section, sectionsOf } from '../../markdown/sections.ts';
import { rowsIn } from '../../markdown/tables.ts';
import { isTodo, todoFrom } from '../../markdown/todos.ts';
import type { Fact, Todo } from '../../task/task.ts';

export interface Phase extends Fact {
  /** Nothing where neither a status nor a checkbox says. */
  state?: Todo['state'];
  todos: Todo[];
}

const STATUS_NAMES = ['status', '状态', '狀態'];
const PHASE_TITLE =
  /^[^a-z\d\u3400-\u9fff]{0,8}(?:(?:phase(?!s)|stage(?!s)|阶段|階段) ?(?:\d|[a-z]\b|[ivx]+\b|[一二三四五六七八九十])|第.{1,4}[阶階]段)/i;

const STATES: [Todo['state'], RegExp][] = [
  ['open', /^(?:not |incomplete|pending|planned|todo|to do|未|待|⬜|⏳)/],
  ['doing', /^(?:in.progress|active|started|ongoing|wip|partial|进行|進行|部分|🔄|🚧)/],
  ['blocked', /^(?:blocked|on hold|阻塞|受阻)/],
  ['done', /^(?:complete|done|finished|skipped|cancell?ed|已?完成|✅|✓|✔)/],
];

/** Goes by the first words: `pending (phase 1 complete)` is pending. */
export function stateOfWords(words: string): Todo['state'] | undefined {
  const plain = words
    .slice(0, 100)
    .toLowerCase()
    .replace(/^[\s*_`[(（]+/, '');
  const candidates = [plain.replace(/^[^a-z\u3400-\u9fff]+/, ''), plain];
  return candidates.map((text) => STATES.find(([, pattern]) => pattern.test(text))?.[0]).find(Boolean);
}

/** A status in brackets, after a dash or as an emoji. The name itself may well be "Complete the import". */
function stateOfTitle(title: string): Todo['state'] | undefined {
  const ending = /[[(（]([^[(（]{1,16})[\])）]$| [—–-] \**(\S{1,11}|in progress)$/i.exec(title.slice(-40));
  return stateOfWords(ending?.[1] ?? ending?.[2] ?? '') ?? stateOfWords(/✅|🔄|🚧/.exec(title)?.[0] ?? '');
}

export const checkboxesIn = (document: Document, span: Span): Todo[] =>
  itemsIn(document, span)
    .filter((item) => item.mark !== undefined && isTodo(item))
    .map((item) => todoFrom(document, item));

function phaseOfSection(document: Document, section: Section): Phase {
  const todos = checkboxesIn(document, section.body);
  const stated =
    findField(ownItems(document, section), ...STATUS_NAMES) ??
    findField(itemsIn(document, section.body), ...STATUS_NAMES);
  const counted = todos.every(({ state }) => state === 'done') ? 'done' : 'open';
  const state =
    stateOfWords(stated?.value ?? '') ?? stateOfTitle(section.title) ?? (todos.length ? counted : undefined);
  return { ...factAt(document, section.heading.start, section.title), state, todos };
}

function phasesInTables(document: Document): Phase[] {
  return rowsIn(itemsIn(document, document)).flatMap(({ item, columns, cells }) => {
    const status = columns.findIndex((name) => STATUS_NAMES.includes(name));
    if (status < 0 || !columns.some((name) => /^(?:phase|stage|阶段|階段)/.test(name))) return [];
    const text = cells.filter((cell, index) => cell && index !== status).join(' — ');
    return [{ ...factAt(document, item.start, text), state: stateOfWords(cells[status] ?? ''), todos: [] }];
  });
}

const NUMERALS = '一二三四五六七八九十';

/** 5 for `Phase 5` and for `第五阶段`. */
export function phaseNumber(text: string): number | undefined {
  const [found] = /\d+|[一二三四五六七八九十]+/.exec(text.slice(0, 14)) ?? [];
  return found ? Number(found) || NUMERALS.indexOf(found) + 1 || undefined : undefined;
}

/** Phases under headings of their own, or else in a table. A table beside such headings gives their status. */
export function phasesOf(document: Document): Phase[] {
  const headed: Phase[] = [];
  let end = 0;
  for (const section of sectionsOf(document)) {
    if (section.heading.level === 1 || section.heading.start < end || !PHASE_TITLE.test(section.title)) continue;
    headed.push(phaseOfSection(document, section));
    end = section.body.end;
  }
  const tabled = phasesInTables(document);
  if (!headed.length) return tabled;
  const states = new Map(tabled.map(({ text, state }) => [phaseNumber(text) ?? text, state]));
  const numbers = new Set(headed.map(({ text }) => phaseNumber(text)));
  return [
    ...headed.map((phase) => ({ ...phase, state: states.get(phaseNumber(phase.text) ?? phase.text) ?? phase.state })),
    ...tabled.filter(({ text }) => phaseNumber(text) && !numbers.has(phaseNumber(text))),
  ];
}
