// In any syntax and any language: a value on a label's line whose own shape gives it away.

import { SAME_SUBJECT } from './beside-label.ts';
import { endOf, type Found, judge, judgeVague, MASK, type Value, valueAt } from './judge.ts';
import { type Label, lineBefore } from './labels.ts';
import { isTypicalPassword } from './values.ts';

/** How far from the label a value may start. */
const REACH = 100;
const MAX_CANDIDATES = 6;
/** The start of a string, or of a word that is long or has a digit, and is not `name=value`. */
const CANDIDATE =
  /(?<=^|[\s(>{[=:,\u3000-\uffff]|\.{3})(?:[br@]?["'`](?=[^\s"'`]{6})|(?=[\w+/-]{12}|[A-Za-z][!-~]{0,16}\d)(?![\w-]+[=:][^\s=]).)/g;
const LEADS_TO_ID =
  /\b(?:in|at|by|on|of|for|from|since|after|before|see|named|user|request|session|branch|test|app|tenant|customer|pod|volume) $|(?:id|name|class|commit|revision|sha\d*|hash|digest|integrity|etag)["']? ?[=:]? ?$/i;
const LEADS_TO_NAME =
  /(?:\b(?:in|at|by|on|of|for|as|named|called|user|account|login|customer|under|host|server|branch|role|database|db)|-[uUhH]|user=?|name[>="]?)[ :]{0,2}["'`]?$/i;

/** Once another field of an object has begun, only one called `value` can still be the label's. */
const isInOtherField = (leadIn: string): boolean =>
  /\w["']?: ?[\w"'[{]|\w["']?: ?$/.test(leadIn) &&
  !/(?:value|default)["']? ?[:=] ?$|^,?(?: [^\s"',:=]+){2,6}: $/i.test(leadIn);

/** Commits, UUIDs and the names that tools generate are all in small letters. */
const mayBeId = (word: string): boolean => /^[\da-f-]+$|^[a-z]+[-_]/.test(word);

const SPEAKS_OF_IDS = /commit|merge|revert|fix|bug|hash|sha|trace|request|correlation|\bids?\b/i;
const HANDS_OVER = /^(?: (?:I|we|you|they|s?he) \w+(?: me| us)?|,? (?:the )?new one) is:? $|[:?] $/;

/** Sentences are full of commits and ids, so a word outside quotes has to follow from the label, or look like neither. */
function mayBelongTo({ strength, before }: Label, leadIn: string, { text: word, after }: Value): boolean {
  if (strength === 'account' || leadIn.includes(';')) return false;
  const endsClause = /^(?:[.,"]|\s*$|\n)/.test(after);
  if (word.length >= 32 && endsClause && HANDS_OVER.test(leadIn) && !SPEAKS_OF_IDS.test(before.slice(-40) + leadIn))
    return true;
  if (/^[\da-f]{40}$/.test(word)) return false;
  const followsFromLabel = /^ ?[^\w ]| is $/.test(leadIn) || SAME_SUBJECT.test(leadIn);
  if (strength !== 'password' && strength !== 'secret')
    return followsFromLabel ? !/^[\da-f-]+$/.test(word) : word.length >= 16 && endsClause && !mayBeId(word);
  return followsFromLabel || /-[\w-]+ $/.test(leadIn) || !mayBeId(word);
}

/** After its label, a generated value is enough, and after "password" also a chosen one in quotes. */
function judgeAfter(text: string, label: Label, leadIn: string, value: Value): Found | undefined {
  const isString = value.quote && value.quote !== '`';
  // In `login(user, "x")` the string is a password.
  const owner: Label =
    label.strength === 'account' && /^\([\w.]+, $/.test(leadIn) ? { ...label, strength: 'password' } : label;
  const secret = isString ? judge(text, owner, value, 'string') : judgeVague(text, label, value);
  if (!secret || LEADS_TO_ID.test(leadIn) || isInOtherField(leadIn)) return undefined;
  return isString || mayBelongTo(label, leadIn, value) ? secret : undefined;
}

/** In front of it, the value must be long, and no commit or id. */
function judgeBefore(text: string, label: Label, leadIn: string, value: Value): Found | undefined {
  if (!/^[\w+/=-]{16,}$/.test(value.text) || label.strength === 'account') return undefined;
  const isValue =
    label.strength !== 'vague' &&
    (/value["']? ?[:=(] ?$/i.test(leadIn) || /^[^,;]* as (?:the|my|our) /.test(value.after));
  const isOther = mayBeId(value.text) || LEADS_TO_ID.test(leadIn) || /[:=] ?$/.test(leadIn);
  return isValue || !isOther ? judgeVague(text, label, value) : undefined;
}

/** In another clause, a plain word with a year is rather a tag. */
const isPassword = (leadIn: string, { text }: Value): boolean =>
  isTypicalPassword(text) &&
  !LEADS_TO_NAME.test(leadIn.slice(-20)) &&
  !(/^[a-z]+20\d\d$/.test(text) && /[;.] /.test(leadIn));

const NEXT_LINE = /[^\n]{0,100}\n[ \t]{0,16}(?:(?:new )?(?:value:|return|it is|it's) )?(?=\S{8,99}(?![^\n]))/iy;

/** A line that speaks of a secret may be followed by one that only gives it. */
function onNextLine(text: string, label: Label): Found[] {
  const at = (label.strength === 'password' || label.strength === 'secret') && endOf(NEXT_LINE, text, label.end);
  if (!at) return [];
  const value = valueAt(text, at);
  const isKey = value.text.length >= 16 && !/^[a-z]+[-_]/.test(value.text) && judgeVague(text, label, value);
  const isSecret = isKey || (label.strength === 'password' && isTypicalPassword(value.text));
  return isSecret && !/^[^\n;"]/.test(value.after) ? [{ start: value.start, end: value.end, isApart: true }] : [];
}

/** Chinese, Japanese and Korean need nothing between a label and its value: `密码x`. */
export function secretsJoined(text: string, label: Label): Found[] {
  if (!/[\u3040-\ud7af]$/.test(label.name)) return [];
  const value = valueAt(text, label.end);
  // A number that the sentence goes on after counts something.
  const isNumber = /^\d{6,}$/.test(value.text) && !/^[\u3040-\ud7af]/.test(value.after);
  return [judge(text, label, value, isNumber ? 'field' : 'near') ?? []].flat();
}

/** `hasValue`: the label has its value beside it, so only another password is looked for, as in "x, or maybe y". */
export function secretsNear(text: string, label: Label, hasValue: boolean): Found[] {
  const { name, end } = label;
  const isOfPassword = !['vague', 'secret'].includes(label.strength) || /pass|pw|secret$|clave/i.test(name);
  const isList = name.toLowerCase().endsWith('s');
  if (hasValue && !isOfPassword && !isList) return [];
  const found: Found[] = [];
  const search = (from: number, stretch: string, judgeKey: typeof judgeAfter): void => {
    CANDIDATE.lastIndex = from === end ? 1 : 0;
    for (let count = 0; count < MAX_CANDIDATES; count++) {
      const at = CANDIDATE.exec(stretch)?.index;
      if (at === undefined) break;
      const [leadIn, value] = [stretch.slice(0, at), valueAt(text, from + at)];
      if (value.quote) CANDIDATE.lastIndex = value.end + 1 - from;
      if (isOfPassword && isPassword(leadIn, value)) found.push({ start: value.start, end: value.end });
      else if (!hasValue || isList) found.push(...[judgeKey(text, label, leadIn, value) ?? []].flat());
    }
  };
  const [rest = ''] = text.slice(end, end + REACH).split('\n', 1);
  search(end, rest, judgeAfter);
  // A value that is masked counts too, or a second pass would mask more than the first.
  const line = lineBefore(label);
  if (hasValue || (line + rest).includes(MASK)) return found;
  // The reach may end in the middle of a word.
  const whole = line.length < REACH ? line : line.replace(/^\S*/, '');
  search(end - name.length - whole.length, whole, judgeBefore);
  return found.length ? found : onNextLine(text, label);
}
