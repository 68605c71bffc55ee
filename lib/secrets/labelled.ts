// The rule for a value that has a label: the less the label and the syntax prove, the more the value must.

import type { Label, Strength } from './labels.ts';
import { CHOSEN, GENERATED, type Grade, gradeOf, WORD } from './values.ts';

export interface Found {
  start: number;
  end: number;
  /** Its label is on an earlier line, or in another cell of a table. */
  isApart?: boolean;
}

/**
 * - `literal`: assigned in quotes, or where there are no variables: `PASSWORD=x`, `<password>x</password>`.
 * - `field`: all that follows `password:`.
 * - `stated`: "the password is x", or an assignment in code, where a word is a variable.
 * - `near`: only close to the label.
 */
type Tie = 'literal' | 'field' | 'stated' | 'near';

const NEEDED: Record<Strength, Record<Tie, Grade>> = {
  password: { literal: WORD, field: WORD, stated: CHOSEN, near: CHOSEN },
  secret: { literal: WORD, field: CHOSEN, stated: CHOSEN, near: GENERATED },
  account: { literal: GENERATED, field: GENERATED, stated: GENERATED, near: GENERATED },
  vague: { literal: GENERATED, field: GENERATED, stated: GENERATED, near: GENERATED },
};

interface Value extends Found {
  text: string;
  quote?: string;
  /** The start of what follows it. */
  after: string;
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Where a sticky pattern's match at `at` ends, or 0. */
const endOf = (pattern: RegExp, text: string, at: number): number =>
  matchAt(pattern, text, at) ? pattern.lastIndex : 0;

const QUOTED = /((?:[bruN@]|\*\*)?(\\{0,3}["'`]|“))((?:\\.|[^\n]){0,256}?)(?:\2|”)/y;
// A bare value ends at a space, a closing quote or tag, or the next `name=`.
const BARE =
  /(?:(?![,;&](?:[A-Z]?[a-z_]{2}[\w ]{0,24}|[A-Z_]{3,24})=[^=]|<\/|\\[n"]|["'`](?!\w)|,["'])[!-~\u00c0-\u052f]){1,96}/y;
const OPENING = /\\{0,3}["'`]|\*\*/y;

function valueAt(text: string, at: number): Value {
  const quoted = matchAt(QUOTED, text, at);
  const start = quoted ? at + (quoted[1] as string).length : endOf(OPENING, text, at) || at;
  let end = quoted ? start + (quoted[3] as string).length : endOf(BARE, text, start) || start;
  if (!quoted) {
    const closing = /[([{]/.test(text.slice(start, end)) ? '.,;:|' : '.,;:|)]}?';
    while (end > start && closing.includes(text[end - 1] as string)) end--;
    if (text.startsWith('**', end - 2)) end = Math.max(start, end - 2);
  }
  const next = quoted ? QUOTED.lastIndex : end;
  return { start, end, text: text.slice(start, end), quote: quoted?.[2], after: text.slice(next, next + 40) };
}

function accepted(text: string, value: Value, needed: Grade, isLiteral = false): Found | undefined {
  if (gradeOf(value.text, isLiteral) < needed) return undefined;
  // Only the start of a long value has been read.
  let { end } = value;
  if (!value.quote && value.text.length > 88) while (endOf(BARE, text, end)) end = BARE.lastIndex;
  return { start: value.start, end };
}

const USER_NAME = /\(?["'`]?[\w.@+-]{1,64}["'`]?(?::| ?\/ ?|, ?(?=["']))/y;

function judged(text: string, { strength }: Label, value: Value, tie: Tie): Found | undefined {
  // A number is a count or a limit, unless it is a PIN.
  if (strength !== 'password' && /^[\d,_]{1,12}$/.test(value.text)) return undefined;
  const afterUser = strength === 'account' && tie !== 'near' && endOf(USER_NAME, text, value.start);
  return (
    (afterUser && accepted(text, valueAt(text, afterUser), CHOSEN)) ||
    accepted(text, value, NEEDED[strength][tie], tie === 'literal')
  );
}

const near = (text: string, label: Label, at: number): Found | undefined =>
  at ? judged(text, label, valueAt(text, at), 'near') : undefined;

/** The end of the line, a comment, a flag, or the next field of lines that were joined. */
const FIELD_END = /^[ \t]*(?:$|\n|#|\/\/|\||\\\n)|^ (?:[\w.-]+:\s|[\w.-]+ ?=|--?\w)/;
const DECLARATION = /\b(?:const|let|var|val|if|return|final) (?:mut |\()?$|\b(?:this|self)\.\S*$/;

function tieOfAssignment({ name, before }: Label, operator: string, { quote, after }: Value): Tie {
  if (quote) return quote === '`' && operator.endsWith(': ') && !FIELD_END.test(after) ? 'stated' : 'literal';
  if (DECLARATION.test(before) || DECLARATION.test(name) || /[=!]=|=>|\|\||\?\?/.test(operator)) return 'stated';
  if (/^(?:=|:[-=])$/.test(operator))
    return /^[,)]/.test(after) && name !== name.toUpperCase() && !/[?&]$/.test(before) ? 'stated' : 'literal';
  return FIELD_END.test(after) ? 'field' : 'stated';
}

// After the name: its closing quotes, a remark in brackets, a type, and the operator.
const ASSIGNMENT =
  /[\\"'`*\]]{0,5}(?: \([^()\n]{1,32}\)\*{0,2})?(?:(?:\??: ?[\w&[\]<>|?]{1,24}(?: \| \w+)?| string|\[\d*\])(?= = |=["']))?([ \t]{0,64}(?:[=!]==?(?= )|=>|:=|:-(?=\w+\})|\?=|\|\|=?(?= ["'])|\?\?=?|<-|:(?!:|\/\/)|[=：→])(?:\*\*(?= ))?[ \t]{0,64})/y;
// The name is itself a value, and its own value comes next: `name: PASSWORD`, then `value: …`.
const VALUE_FIELD =
  /[\\"']{0,2}(?:<\/\w+>)?[\s,{]{1,64}(?:<(?:value|string)>|[\\"']{0,2}(?:\w{0,12}value|default)[\\"']{0,2} {0,16}[:=] {0,4}|--(?:body|value)[ =])/iy;
// A string further on in the expression: `Secret("…")`, `env.KEY || "…"`, `getenv("KEY", "…")`.
const CODE_BEFORE_STRING = /(?:[\w.:$-]{1,48}(?:[( ]| (?:\|\||\?\?|or) )|[[{(] ?)(?=[br]?["'])/y;

function assigned(text: string, label: Label): Found | undefined {
  const operator = matchAt(ASSIGNMENT, text, label.end)?.[1];
  if (!operator) return undefined;
  const at = ASSIGNMENT.lastIndex;
  const value = valueAt(text, at);
  const inQuery = /[?&]$/.test(label.before) ? value.text.search(/[&#]/) : -1;
  if (inQuery >= 0) [value.end, value.text] = [value.start + inQuery, value.text.slice(0, inQuery)];
  // The quote closes the string that the label is in: "password=" + input.
  if (value.quote && /^\s|\s$|^[,)]/.test(value.text)) return undefined;
  return (
    near(text, label, endOf(CODE_BEFORE_STRING, text, at)) ??
    judged(text, label, value, tieOfAssignment(label, operator, value))
  );
}

const TAG_END = /"?(?: [^<>\n]{1,80})?>(?=[^<\s]{1,4096}<\/)/y;
const ARGUMENT = /(?:["'], ?|\()(?=[br]?["'])/y;

function inMarkupOrCall(text: string, label: Label): Found | undefined {
  const field = endOf(VALUE_FIELD, text, label.end);
  const at = field || endOf(TAG_END, text, label.end) || endOf(ARGUMENT, text, label.end);
  if (!at) return undefined;
  const value = valueAt(text, at);
  const isSet = field
    ? value.quote || !/^[,;)]| \}/.test(value.after)
    : /<(?:\w+:)?$/.test(label.before) || /(?:^|\.)(?:set|with)/i.test(label.name);
  return judged(text, label, value, isSet ? 'literal' : 'near');
}

const SPACES = /(?<=identified)(?: with \w+)? by (?:password )?|[`*]{0,2}[ \t]{1,64}/iy;
const DIRECTIVE = /(?:\bENV|[sS]et[eE]nv|setx|#define|\blogin \S+)\s+$/;

/** Nothing but space between the two: a flag, SQL, a Dockerfile, or "with password x". */
function adjacent(text: string, label: Label): Found | undefined {
  const at = endOf(SPACES, text, label.end);
  if (!at) return undefined;
  const { name, before, strength } = label;
  const value = valueAt(text, at);
  const isArgument = name.startsWith('-') || DIRECTIVE.test(before);
  if (value.quote && value.quote !== '`' && (isArgument || strength === 'password'))
    return judged(text, label, value, 'literal');
  if (isArgument && FIELD_END.test(value.after)) return judged(text, label, value, 'field');
  return judged(text, label, value, isArgument || /^bearer$/i.test(name) ? 'stated' : 'near');
}

/** What lets a sentence go on about the same thing: "the password for staging", "the key I got". */
const SAME_SUBJECT =
  /^(?:[`*]{0,2}$| (?:for|of|on|in|to|from|at|I|we|you|that|is|was|has|should|will|must|\w+ed|instead|again|here|\d)\b)/i;
const VERB =
  /(?:'s|\s(?:is|was|are|be|to|ist|est?|é|[-–—=]|->))(?: now| still| just)?(?::?[ \t]+|\n(?=\w))|:[ \t]+|\s?[是为為は는][:：]?\s?/g;

function inSentence(text: string, label: Label): Found | undefined {
  const sentence = text.slice(label.end, label.end + 72);
  for (let verb = matchAt(VERB, sentence, 0); verb; verb = VERB.exec(sentence)) {
    const between = sentence.slice(0, verb.index);
    if (!SAME_SUBJECT.test(between) || /[.?!,;] |\n/.test(between)) return undefined;
    // "The password to db01" names what it opens.
    if (verb[0].trim() === 'to' && !/set|chang|updat|rotat/i.test(label.before.slice(-40) + between)) continue;
    const value = valueAt(text, label.end + VERB.lastIndex);
    const isAllThatIsSaid = value.quote
      ? true
      : /^\w{6,}$/.test(value.text) && /^(?:[.,]?\s*$|[.,]?\n|[.,] )/.test(value.after);
    const isPlain = /\bis\b/.test(verb[0]) && /^$|^ for /.test(between) && isAllThatIsSaid;
    const found = judged(text, label, value, isPlain ? 'field' : between ? 'near' : 'stated');
    if (found) return found;
  }
  return undefined;
}

/** "Use x as the password." */
function inFront(text: string, label: Label): Found | undefined {
  const { before, name, end } = label;
  const verbAt = before.search(/ (?:as|is) (?:the|my|your|our) (?:\w+ ){0,2}$/);
  if (verbAt < 0 || /^ (?!for|to|in|on|and|when)\w/.test(text.slice(end, end + 6))) return undefined;
  const wordAt = before.slice(0, verbAt).search(/\S+$/);
  return wordAt < 0 ? undefined : near(text, label, end - name.length - before.length + wordAt);
}

const LINE_END =
  /[\\"'`*\]]{0,5}(?: \([^()\n]{1,32}\))?(?: is| for [\w -]{1,32})? ?([:=：]?)\*{0,2}(?: [|>]-?)?[ \t]{0,64}(?=\n)/y;
// Blank lines and a fence, then perhaps a bullet and a name.
const LINE_BELOW =
  /[^\n]{0,200}\n\s{0,64}(?:```\w{0,16}\n[ \t]{0,64})?([-*+] |\d\. )?(\*{0,2}[\w .-]{1,30}:\*{0,2} )?/y;
const MAX_LINES_BELOW = 12;

/** The values on the lines below a label, each alone on its line. */
function below(text: string, label: Label): Found[] {
  const lineEnd = matchAt(LINE_END, text, label.end);
  // Without a colon, the label must be a heading, not the last word of a sentence.
  if (!lineEnd || (!lineEnd[1] && !/(?:^|\n)[#*\s-]*(?:\w+ ){0,2}$/.test(label.before))) return [];
  const found: Found[] = [];
  for (let [at, count] = [LINE_END.lastIndex, 0]; count < MAX_LINES_BELOW; count++) {
    const line = matchAt(LINE_BELOW, text, at);
    if (!line) break;
    const [, bullet, name] = line;
    if (name && !bullet && !/s$/i.test(label.name)) break;
    at = LINE_BELOW.lastIndex;
    const value = valueAt(text, at);
    const isAlone = /^[,;]?[ \t]*(?:$|\n)|^ [(#—–-]/.test(value.after);
    const secret =
      isAlone && (name ? accepted(text, value, GENERATED) : judged(text, label, value, lineEnd[1] ? 'stated' : 'near'));
    if (secret) found.push({ ...secret, isApart: true });
    else if (!bullet && !name) break;
  }
  return found;
}

const CELL_END = /[`*]{0,2}(?: \([^()\n]{1,32}\))?:? {0,64}\| {0,64}/y;
const RULE_BELOW = /[^\n]{0,400}\n[ \t>]{0,8}\|? ?:?-[-:| ]*(?=\n)/y;
const ROW_BELOW = /\n[ \t>]{0,8}(?=\|(?! ?:?--))/y;
const CELL = /(?:\\.|[^|\n]){0,400}\| {0,64}/y;

/** In a Markdown table: the column below a label in the header, or else the next cell. */
function inTable(text: string, label: Label): Found[] {
  const nextCell = endOf(CELL_END, text, label.end);
  if (!nextCell) return [];
  const lineStart = text
    .slice(Math.max(0, label.end - 400), label.end)
    .split('\n')
    .at(-1) as string;
  const column = lineStart.split('|').length - 1;
  let row = endOf(RULE_BELOW, text, label.end);
  const cells = row || !column ? [] : [nextCell];
  while (row && column && endOf(ROW_BELOW, text, row)) {
    let at = ROW_BELOW.lastIndex;
    row = Math.max(0, text.indexOf('\n', at));
    for (let passed = 0; at && passed < column; passed++) at = endOf(CELL, text, at);
    if (at) cells.push(at);
  }
  return cells.flatMap((at) => {
    const value = valueAt(text, at);
    const secret = /^\s*(?:$|[|(])/.test(value.after) && judged(text, label, value, 'stated');
    return secret ? { ...secret, isApart: true } : [];
  });
}

/** The secrets that a label announces. */
export function secretsFor(text: string, label: Label): Found[] {
  const found =
    assigned(text, label) ??
    inMarkupOrCall(text, label) ??
    adjacent(text, label) ??
    inSentence(text, label) ??
    inFront(text, label);
  return found ? [found] : [...below(text, label), ...inTable(text, label)];
}
