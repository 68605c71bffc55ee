// The rule for a value that has a label: the less the label and the syntax prove, the more the value must.

import { type Label, lineBefore, type Strength } from './labels.ts';
import { isPhrase } from './phrases.ts';
import { type Grade, isAtLeast, isPasswordAfterAll, isPronounceable } from './values.ts';

export const MASK = '[redacted]';

export interface Found {
  start: number;
  end: number;
  /** Its label is on an earlier line, or in another cell of a table. */
  isApart?: boolean;
}

/**
 * How firmly the syntax ties a value to its label.
 * - `literal`: assigned in quotes, or where there are no variables: `PASSWORD=x`, `<password>x</password>`.
 * - `field`: all that follows `password:`.
 * - `stated`: "the password is x and…", or an assignment in code, where a word is a variable.
 * - `string`: in quotes, further along the line.
 * - `near`: only close to the label.
 */
export type Tie = 'literal' | 'field' | 'stated' | 'string' | 'near';

const NEEDED: Record<Strength, Record<Tie, Grade>> = {
  password: { literal: 'word', field: 'word', stated: 'chosen', string: 'chosen', near: 'chosen' },
  secret: { literal: 'word', field: 'chosen', stated: 'chosen', string: 'generated', near: 'generated' },
  related: { literal: 'chosen', field: 'generated', stated: 'generated', string: 'chosen', near: 'generated' },
  account: { literal: 'generated', field: 'generated', stated: 'generated', string: 'generated', near: 'generated' },
  vague: { literal: 'generated', field: 'generated', stated: 'generated', string: 'generated', near: 'generated' },
};

export interface Value extends Found {
  text: string;
  quote?: string;
  /** The start of what follows it. */
  after: string;
}

export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Where a sticky pattern's match at `at` ends, or 0. */
export const endOf = (pattern: RegExp, text: string, at: number): number =>
  matchAt(pattern, text, at) ? pattern.lastIndex : 0;

// Every pattern reads a bounded stretch, which keeps the time linear however many labels a line has.
const QUOTED = /((?:[bruN@]|\*\*)?("{3}|\\{0,3}["'`]|[“‘„«]))((?:\\[^\n]|[^\\\n]){0,256}?)(?:\2|[”’“»])/y;
const OPENING = /[bruN@]?\\{0,3}["'`]|\*\*|<!\[CDATA\[/y;
/** A bare value ends at a space, a closing quote or tag, a string in brackets, an escaped line break, or the next `name=`. */
const BARE =
  /(?:(?![,;&](?:[A-Z]?[a-z_]{2}[\w ]{0,24}|[A-Z_]{3,24})=[^=]|<\/|\]\]>|\\[n"]|["'`](?!\w)|(?<=[([{][bN@]?)["']|,["'])[!-~\u00c0-\u052f]){1,96}/y;
const NEARLY_ALL_OF_BARE = 80;

export function valueAt(text: string, at: number): Value {
  const quoted = matchAt(QUOTED, text, at);
  const start = quoted ? at + (quoted[1] as string).length : endOf(OPENING, text, at) || at;
  let end = quoted ? start + (quoted[3] as string).length : endOf(BARE, text, start) || start;
  if (!quoted) {
    const punctuation = /[([{]/.test(text.slice(start, end)) ? '.,;:|' : '.,;:|)]}?';
    while (end > start && punctuation.includes(text[end - 1] as string)) end--;
    if (text.startsWith('**', end - 2)) end = Math.max(start, end - 2);
  }
  const next = quoted ? QUOTED.lastIndex : end;
  return { start, end, text: text.slice(start, end), quote: quoted?.[2], after: text.slice(next, next + 40) };
}

/** Four or more groups of four, as app passwords are shown: `abcd efgh ijkl mnop`. */
const GROUPS = /[A-Za-z\d]{4}(?: [A-Za-z\d]{4}(?![\w=/-])){3,15}/y;

const IN_A_SENTENCE = /\b(?:with|from|over|into|only|that|this|then|when|must|have|does|sent|use[ds]|xxxx)\b/;

/** Whether a password's value begins groups that are neither a placeholder nor a sentence of short words. */
function isGroupedPassword(text: string, { name, strength }: Label, value: Value): boolean {
  if (value.text.length !== 4 || strength === 'vague' || (strength !== 'password' && !/pass$/i.test(name)))
    return false;
  const groups = matchAt(GROUPS, text, value.start)?.[0].toLowerCase();
  if (!groups || IN_A_SENTENCE.test(groups)) return false;
  return groups.split(' ').some((group) => /[a-z]/.test(group) && !isPronounceable(group));
}

/** The whole of a value, of which only the start may have been read. */
export function extentOf(text: string, { start, end, quote }: Value): Found {
  if (!quote && end - start > NEARLY_ALL_OF_BARE) while (endOf(BARE, text, end)) end = BARE.lastIndex;
  return { start, end: (!quote && end - start === 4 && endOf(GROUPS, text, start)) || end };
}

/** Words up to the end of the line, or up to a comment. */
const WORDS = /[A-Za-z]{3,16}(?: [A-Za-z\d]{1,16}){1,11}!?(?=\.?[ \t]{0,64}(?:$|\n)| {1,64}#)/y;

/** A remark capitalises its first word or a name, and after "is" it tends to open with a participle. */
const EVENLY_WRITTEN = /^(?![A-Za-z]+ing )(?:[a-z\d !]+|(?:[A-Z\d][a-z\d]*(?:[ !]|$))+)$/;

/** Without quotes, only the line's end shows where a password with spaces ends. Within a command, a space ends it. */
function spacedPhraseAt(text: string, label: Label, { start, quote }: Value): Found | undefined {
  const isAssigned = text[label.end] === '=';
  if (quote || (isAssigned && !/^\s*(?:export |set )?$/.test(lineBefore(label)))) return undefined;
  const words = matchAt(WORDS, text, start)?.[0];
  if (!words || !isPhrase(words)) return undefined;
  const isPlain = isAssigned || (/passphrase$/i.test(label.name) && words.split(' ').length > 3);
  return isPlain || EVENLY_WRITTEN.test(words) ? { start, end: start + words.length } : undefined;
}

/** What could be a password, but is no key or token: a short word, a count, a record's id in a store, a commit. */
const isSomethingElse = (value: string, before: string): boolean =>
  /^[a-z]{1,5}$|^[\d,_]{1,12}$|^[a-z]{3,}:[\da-f]{8}-/.test(value) ||
  (/^[\da-f]{40}$/.test(value) && /\b(?:commit|merged?|revert)\b.*$/i.test(before));

const USER_NAME = /\(?["'`]?[\w.@+-]{1,64}["'`]?(?::| ?\/ ?|(?<=admin|root) and |, ?(?=["']))/y;

/** Where the secret is, if the value is or holds one. */
export function judge(text: string, label: Label, value: Value, tie: Tie): Found | undefined {
  const { strength, before } = label;
  if (tie !== 'near' && isGroupedPassword(text, label, value)) return extentOf(text, value);
  // Base64 has slashes too.
  const mayHaveUser =
    strength === 'account' && tie !== 'near' && tie !== 'string' && !/^\w*[A-Z\d]\w*[A-Z\d]\w*\//.test(value.text);
  const afterUser = mayHaveUser && endOf(USER_NAME, text, value.start);
  const password = afterUser && valueAt(text, afterUser);
  if (password && password.text.length > 5 && isAtLeast('chosen', password.text)) return extentOf(text, password);
  // After `password = `, or where more follows it, a word with dots may be code.
  const isSet =
    strength === 'password' &&
    (tie === 'literal' ||
      (tie === 'field' && !text.startsWith(' = ', label.end)) ||
      (tie === 'stated' && /^(?:[A-Z][a-z]+){2,}\d+$/.test(value.text)));
  const isEnvironment = tie === 'literal' && text[label.end] === '=' && !/[a-z]/.test(label.name);
  if (strength === 'password' && tie !== 'near' && tie !== 'string') {
    const isWords = (isSet || !value.text.includes('.')) && isPhrase(value.text);
    const phrase = isWords ? extentOf(text, value) : spacedPhraseAt(text, label, value);
    if (phrase) return phrase;
  }
  if (isSet && isPasswordAfterAll(value.text, isEnvironment)) return extentOf(text, value);
  if (!isAtLeast(NEEDED[strength][tie], value.text, tie === 'literal')) return undefined;
  return strength !== 'password' && isSomethingElse(value.text, before) ? undefined : extentOf(text, value);
}

/** For a value that may not belong to the label at all, however strong that is. */
export const judgeVague = (text: string, label: Label, value: Value): Found | undefined =>
  judge(text, { ...label, strength: 'vague' }, value, 'near');
