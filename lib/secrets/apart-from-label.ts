// Values that stand away from their label: on the lines below it, or in its column.

import { inRecord } from './in-record.ts';
import { endOf, type Found, judge, judgeVague, matchAt, valueAt } from './judge.ts';
import { type Label, lineBefore, MAX_BEFORE } from './labels.ts';

/** The rest of a label's line: closing marks, a remark, the end of a sentence, a colon, and YAML's sign for a block of text. */
const LINE_END =
  /[\\"'`*\]]{0,5}(?: \([^()\n]{1,32}\))?( [\w (),'-]{1,64}(?=[:：])| is)? ?([:=：]?)\*{0,2}( [|>]-?)?[ \t]{0,64}(?=\n)/y;
/** Up to the next value: blank lines and a fence, then perhaps a bullet and a name. */
const LINE_BELOW =
  /[^\n]{0,4096}\n\s{0,64}(?:```\w{0,16}\n[ \t]{0,64})?([-*+] |\d\. )?(\*{0,2}[\w .-]{1,30}:\*{0,2} )?/y;
const MAX_LINES_BELOW = 12;

/** A value that shares its line with a name or a sentence has to prove more than one that stands alone. */
function below(text: string, label: Label): Found[] {
  const [rest, sentence, colon, block] = matchAt(LINE_END, text, label.end) ?? [];
  // Without a colon, the label must be a heading, not the last word of a long sentence.
  if (rest === undefined || (!colon && !/(?:^|\n)[#*\s-]{0,16}(?:\w+ ){0,4}$/.test(label.before))) return [];
  const found: Found[] = [];
  for (let [at, count] = [LINE_END.lastIndex, 0]; count < MAX_LINES_BELOW; count++) {
    const [lead, bullet, name] = matchAt(LINE_BELOW, text, at) ?? [];
    // Below a label in the singular, `name: value` is another setting.
    if (!lead || (name && !bullet && !label.name.toLowerCase().endsWith('s'))) break;
    at = LINE_BELOW.lastIndex;
    const value = valueAt(text, at);
    const isField = block || (colon && lead.endsWith('  '));
    const isAlone = /^[,;]?[ \t]*(?:$|\n|["`])|^ [(#—–-]/.test(value.after);
    const secret =
      isAlone && !name && (!sentence || /^ (?:is|for) ?/.test(sentence))
        ? judge(text, label, value, isField ? 'field' : colon ? 'stated' : 'near')
        : (isAlone || colon) && judgeVague(text, label, value);
    if (secret) found.push(secret);
    else if (!bullet && !name) break;
  }
  return found;
}

const MAX_ROW_LENGTH = 400;
const CELL_END = /[`*]{0,2}(?: \([^()\n]{1,32}\))?:? {0,64}\| {0,64}/y;
const RULE_BELOW = /[^\n]{0,400}\n[ \t>]{0,8}\|? ?:?-[-:| ]*(?=\n)/y;
const ROW_BELOW = /\n[ \t>]{0,8}(?=\|(?! ?:?--?[-:| ]{0,400}\n))/y;
const CELL = /(?:\\[^\n]|[^\\|\n]){0,400}\| {0,64}/y;

/** In a Markdown table: the column below a label in the header, or else the next cell. */
function inTable(text: string, label: Label): Found[] {
  const nextCell = endOf(CELL_END, text, label.end);
  if (!nextCell) return [];
  const upToLabel = text.slice(Math.max(0, label.end - MAX_ROW_LENGTH), label.end);
  const column = upToLabel.slice(upToLabel.lastIndexOf('\n') + 1).split('|').length - 1;
  if (!column) return [];
  let rowEnd = endOf(RULE_BELOW, text, label.end);
  const cells = rowEnd ? [] : [nextCell];
  while (rowEnd > 0 && endOf(ROW_BELOW, text, rowEnd)) {
    let at = ROW_BELOW.lastIndex;
    rowEnd = text.indexOf('\n', at);
    for (let passed = 0; at && passed < column; passed++) at = endOf(CELL, text, at);
    if (at) cells.push(at);
  }
  return cells.flatMap((at) => {
    const value = valueAt(text, at);
    return (/^\s*(?:$|[|(])/.test(value.after) && judge(text, label, value, 'stated')) || [];
  });
}

const NEXT_LINE = /\n[^\n]{1,1000}(?![^\n])/y;
/** A row of plain words may be a header too, and reading on from each would take quadratic time. */
const NO_HEADER = /[^\w "#(),;\t|\n-]|\d\w/;
const MAX_PLAIN_ROWS = 40;

/** In CSV, TSV or what a database's shell prints: the column below a label in the header. */
function inColumn(text: string, label: Label): Found[] {
  const rest = matchAt(/"? {0,64}(?:[,;\t|][^\n]{0,400})?(?=\n(?!\|))/y, text, label.end)?.[0];
  if (rest === undefined) return [];
  const start = lineBefore(label);
  const header = `\n${start}${label.name}${rest}`;
  const delimiter = /[\t|]|[,;](?=\S)/.exec(header)?.[0];
  if (!delimiter || start.length === MAX_BEFORE || NO_HEADER.test(header)) return [];
  const cell = new RegExp(`(?<=^\n|[${delimiter}])( *)(?:"[^"]*"|[^${delimiter}]*)`, 'g');
  const cellsOf = (row: string): RegExpExecArray[] => [...row.matchAll(cell)];
  const [column, width] = [cellsOf(`\n${start}`).length - 1, cellsOf(header).length];
  const found: Found[] = [];
  for (let [at, plainRows] = [label.end + rest.length, 0]; plainRows < MAX_PLAIN_ROWS; ) {
    const row = matchAt(NEXT_LINE, text, at)?.[0] ?? '';
    const cells = cellsOf(row);
    const own = cells.length === width && cells[column];
    if (own ? own[0] === label.name : !/^\n[-+]{3}/.test(row)) break;
    if (own) {
      const value = valueAt(text.slice(0, at + own.index + own[0].length), at + own.index + (own[1] as string).length);
      const secret = judge(text, label, value, value.after.trim() ? 'near' : 'field');
      if (secret) found.push(secret);
    }
    if (!NO_HEADER.test(row)) plainRows++;
    at += row.length;
  }
  return found;
}

const FIRST_ROW = /[^()]{0,400}\)\s{1,64}values\s{0,64}\(/iy;
const NEXT_ROW = /\s{0,64},(?:[ \t]{0,64}--[^\n]{0,100}\n)?\s{0,64}\(/y;
/** A string, a comment, a run of other characters, or any one. A backslash before the quote that ends a value escapes nothing. */
const SQL_TOKEN =
  /(['"])(?:\\\1(?![,)])|(?!\1|\\\1[^,)])[^\n]){0,1000}\1|\/\*.{0,200}?\*\/|-- [^\n]{0,200}\n|[^,'"()[\]/-]{1,128}|./sy;
const MAX_SQL_TOKENS = 200;

/** Past the comma or bracket that ends a value, or 0. */
function endOfValue(text: string, start: number): number {
  for (let [at, depth, count] = [start, 0, 0]; at < text.length && count < MAX_SQL_TOKENS; count++) {
    const token = matchAt(SQL_TOKEN, text, at)?.[0] as string;
    at += token.length;
    if (!depth && (token === ',' || token === ')')) return at;
    if (token === '(' || token === '[') depth++;
    else if (depth && (token === ')' || token === ']')) depth--;
  }
  return 0;
}

/** `INSERT INTO users (name, password) VALUES ('amy', 'x'), ('bob', 'y')` */
function inserted(text: string, label: Label): Found[] {
  let at = endOf(FIRST_ROW, text, label.end);
  const column = at && label.before.slice(label.before.lastIndexOf('(')).split(',').length - 1;
  const found: Found[] = [];
  for (let passed = 0; at; ) {
    const start = endOf(/\s{0,64}/y, text, at);
    const secret =
      passed++ === column &&
      /^N?['"]/.test(text.slice(start, start + 2)) &&
      judge(text, label, valueAt(text, start), 'literal');
    if (secret) found.push(secret);
    at = endOfValue(text, start);
    // A statement inside a value would be read again from its own label.
    if (!at || /\)\s+values/i.test(text.slice(start, at))) break;
    if (text[at - 1] === ')') [at, passed] = [endOf(NEXT_ROW, text, at), 0];
  }
  return found;
}

export const secretsApart = (text: string, label: Label): Found[] =>
  [
    ...below(text, label),
    ...inTable(text, label),
    ...inColumn(text, label),
    ...inserted(text, label),
    ...inRecord(text, label),
  ].map((found) => ({ ...found, isApart: true }));
