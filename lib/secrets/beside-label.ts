// The ways in which code, configuration, shells and prose put a value beside its label.

import { endOf, type Found, judge, matchAt, type Tie, type Value, valueAt } from './judge.ts';
import type { Label } from './labels.ts';
import { isPhrase } from './phrases.ts';

/** The end of the line or of a string, a comment, a flag, or the next field of lines that were joined. */
const FIELD_END = /^[ \t]*(?:$|\n|#|\/\/|\||\\\n)|^["`]|^ (?:[\w.-]+:\s|[\w.-]+ ?=|--?\w)/;
const IN_CODE = /\b(?:const|let|var|val|if|return|final) (?:mut |\()?\w+$|\b(?:this|self)\.\S*$/;

export const isInQuery = ({ before }: Label): boolean => before.endsWith('?') || before.endsWith('&');

function tieOfAssignment(label: Label, operator: string, { quote, after }: Value): Tie {
  const { name, before } = label;
  // In a sentence, backticks mark any technical word.
  if (quote) return quote === '`' && operator.endsWith(': ') && !FIELD_END.test(after) ? 'stated' : 'literal';
  if (IN_CODE.test(before + name) || /[=!]=|=>|\|\||\?\?/.test(operator)) return 'stated';
  if (!['=', ':=', ':-'].includes(operator)) return FIELD_END.test(after) ? 'field' : 'stated';
  const isInCall =
    /^(?:\)|,$|,\n)/.test(after) || (after.startsWith(',') && before.lastIndexOf('(') > before.lastIndexOf(')'));
  const isKeywordArgument = isInCall && name !== name.toUpperCase() && !isInQuery(label);
  // A variable for a password is named for it, so another word is the value, as in a printed object.
  return isKeywordArgument ? 'field' : 'literal';
}

/** After the name: its closing quotes, a remark in brackets, a type, and the operator with its spaces. */
const ASSIGNMENT =
  /[\\"'`*\]]{0,5}(?: \([^()\n]{1,32}\)\*{0,2})?(?:(?:\??: ?[\w&'[\]<>|?.]{1,40}(?: \| \w+| str)?| string|\[\d*\])(?= = |=["']))?([ \t\xa0\u3000]{0,64}(?:[=!]==?(?= )|=>|:=|:-(?=\w+\})|\?=|\|\|=?(?= ["'])|\?\?=?|<-|:(?!:|\/\/)|[=：→]|%3D)(?:\*\*(?= ))?[ \t\xa0\u3000]{0,64})/y;

/** `password = x`, `"password": "x"`, `?token=x` */
function assigned(text: string, label: Label): Found | undefined {
  const operator = matchAt(ASSIGNMENT, text, label.end)?.[1];
  // In `a ? password : b` the colon assigns nothing.
  if (!operator || (operator === ' : ' && /\? .?$/.test(label.before))) return undefined;
  const value = valueAt(text, ASSIGNMENT.lastIndex);
  const nextParameter = isInQuery(label) ? value.text.search(/[&#]/) : -1;
  if (nextParameter >= 0) [value.end, value.text] = [value.start + nextParameter, value.text.slice(0, nextParameter)];
  // In a connection string, a value may hold spaces.
  const semicolon = label.before.endsWith(';') && !value.quote && endOf(/ [^\n;="']{1,40}(?=;)/y, text, value.end);
  if (semicolon && /^[a-z]{1,3}$/i.test(value.text)) value.text += text.slice(value.end, semicolon).replaceAll(' ', '');
  if (semicolon) value.end = semicolon;
  // The quote closes the string that the label is in: "password=" + input.
  if (value.quote && /^\s|\s$|^[,)] /.test(value.text)) return undefined;
  return judge(text, label, value, tieOfAssignment(label, operator, value));
}

export const VALUE_NAME = String.raw`<(?:value|string)>|[\\"']{0,2}(?:[\w:]{0,12}value|default)[\\"']{0,2} {0,16}[:=] {0,4}|--(?:body|value)[ =]`;
const VALUE_FIELD = new RegExp(
  String.raw`[\\"']{0,2}(?:<\/\w+>|(?: \w+="\w*"){0,3}>?)[\s,{]{1,64}(?:(?:type|description|sensitive) {1,16}=.{1,200}\n\s{0,16}){0,3}(?:${VALUE_NAME})`,
  'iy',
);

/** A bare word that punctuation follows is a variable. */
export function judgeValueField(text: string, label: Label, at: number): Found | undefined {
  const value = valueAt(text, at);
  return judge(text, label, value, value.quote || !/^[,;)]|^ \}/.test(value.after) ? 'literal' : 'near');
}

/** The label is itself a value, and its own comes next: `name: PASSWORD`, then `value: x`. */
function inValueField(text: string, label: Label): Found | undefined {
  const at = endOf(VALUE_FIELD, text, label.end);
  return at ? judgeValueField(text, label, at) : undefined;
}

const TAG_END_OR_ARGUMENT =
  /"?(?: [^<>\n]{1,80})?>\s{0,64}(?=<!\[|[^<\s]{1,4096}\s{0,64}<\/)|(?:["'], ?|\()(?=[br]?["'])/y;

/** `<password>x</password>`, `setPassword("x")`, `put("password", "x")` */
function enclosed(text: string, label: Label): Found | undefined {
  const at = endOf(TAG_END_OR_ARGUMENT, text, label.end);
  if (!at) return undefined;
  const isProperty =
    label.strength === 'password' &&
    /(?:\b(?:put|set\w*|option|config)\(|<(?:prop|entry)\w* \w+=)["']$/.test(label.before);
  const isSet = isProperty || /<(?:\w+:)?$/.test(label.before) || /(?:^|\.)(?:set|with)/i.test(label.name);
  return judge(text, label, valueAt(text, at), isSet ? 'literal' : label.strength === 'account' ? 'stated' : 'near');
}

const SPACES = /(?<=identified)(?: with \w+)? by (?:password )?|[`*]{0,2}[ \t]{1,64}/iy;
const DIRECTIVE = /(?:\bENV|[sS]et[eE]nv|setx|#define|\blogin \S+)\s+$/;

/** Only space lies between: `--password x`, `ENV PASSWORD x`, `IDENTIFIED BY 'x'`, "with password x". */
function adjacent(text: string, label: Label): Found | undefined {
  const at = endOf(SPACES, text, label.end);
  if (!at) return undefined;
  const { name, before, strength } = label;
  const value = valueAt(text, at);
  const isArgument = name.startsWith('-') || DIRECTIVE.test(before);
  // In `--slot password "words"` the label is another flag's value.
  const namesPassword = strength === 'password' && !/ --?\w+ $/.test(before);
  if (value.quote && value.quote !== '`' && (isArgument || namesPassword)) return judge(text, label, value, 'literal');
  if (isArgument && FIELD_END.test(value.after)) return judge(text, label, value, 'field');
  return judge(text, label, value, isArgument || name.toLowerCase() === 'bearer' ? 'stated' : 'near');
}

const SENTENCE_LENGTH = 72;
/** How a sentence goes on about the same thing: "the password for staging", "the key I got". */
export const SAME_SUBJECT =
  /^(?:[`*]{0,2}$|'s | \([^()]*\)$| ?[\u4e00-\u9fff]{1,4}$| (?:for|of|on|in|to|from|at|I|we|you|that|is|was|has|[cw]ould|should|might|may|will|must|\w+ed|instead|again|here|\d)\b)/i;
const LEADS_TO_VALUE =
  /(?:'s|\s(?:is|was|are|be|to|ist|est?|é|[-–—=→]|->))(?: now| still| just)?(?::?(?= )|\n(?=\w))|:(?=[ \t])|\s?[是为為成は][:：]?/g;

/** Whether the value is in quotes, or is one word that ends its clause. */
const isAllThatIsSaid = ({ quote, text, after }: Value): boolean =>
  !!quote ||
  ((/^(?:\w{6,}|[a-z]+(?:-(?!(?:to|of|by|per|time|only)\b)[a-z]+){3,})$/.test(text) || isPhrase(text)) &&
    /^(?:[.,]?\s*$|[.,]?\n|[.,] )/.test(after));

/** "The password for staging is x", "I changed the password to x". */
function inSentence(text: string, label: Label): Found | undefined {
  const sentence = text.slice(label.end, label.end + SENTENCE_LENGTH);
  for (let link = matchAt(LEADS_TO_VALUE, sentence, 0); link; link = LEADS_TO_VALUE.exec(sentence)) {
    const [word, between] = [link[0].trim(), sentence.slice(0, link.index)];
    if (!SAME_SUBJECT.test(between) || /[.?!,;] |\n/.test(between)) return undefined;
    // "The password to db01" names what it opens.
    if (word === 'to' && !/set|chang|updat|rotat/i.test(label.before.slice(-40) + between)) continue;
    const value = valueAt(text, endOf(/[ \t]{0,64}/y, text, label.end + LEADS_TO_VALUE.lastIndex));
    const isOfThePassword =
      (/^$|^ for /.test(between) || value.quote === '"') && !/ (?:with|about|of) the $/.test(label.before);
    const isPlain =
      word === 'to' ? value.quote === '"' : /^is\b/.test(word) && isOfThePassword && isAllThatIsSaid(value);
    const isDirect = !between || label.strength === 'account';
    const found = judge(text, label, value, isPlain ? 'field' : isDirect ? 'stated' : 'near');
    if (found) return found;
  }
  return undefined;
}

/** "Use x as the password." */
function inFront(text: string, label: Label): Found | undefined {
  const { before, name, end } = label;
  const verbAt = before.search(/ (?:as|is|for) (?:the|my|y?our) (?:\w+ ){0,2}$/);
  if (verbAt < 0 || /^ (?!for|to|in|on|and|when)\w/.test(text.slice(end, end + 6))) return undefined;
  const upToVerb = before.slice(0, verbAt);
  // "Wrote test42 for the password" gives none.
  if (before.startsWith(' for', verbAt) && !/\b(?:use|try)\w* \S+$/i.test(upToVerb)) return undefined;
  const valueStart = upToVerb.search(/(?:[^\s"`]|["`](?!\w))*$/);
  return judge(text, label, valueAt(text, end - name.length - before.length + valueStart), 'near');
}

const REASON = /([^\n;]{0,40}); [Rr]eason: (?![A-Z]{2,}[-\d])(?=\S{1,96}(?:$|\s*\n|; | \())/y;

/** A decision that only names a secret, and gives it as the reason. */
function asReason(text: string, label: Label): Found | undefined {
  const between = matchAt(REASON, text, label.end)?.[1];
  if (between === undefined || !SAME_SUBJECT.test(between) || / the .{0,16}$/.test(label.before)) return undefined;
  return judge(text, label, valueAt(text, REASON.lastIndex), 'near');
}

const FROM_AND_TO = /(?: for \S{1,64})? from (?=\S{1,96} to )/y;
const ALTERNATIVE = /["'`]?,? or (?:else |maybe )?/y;

/** The old value in "I changed the password from x to y." */
function changed(text: string, label: Label): Found[] {
  const isChanged = /pass/i.test(label.name) && /chang|updat|rotat|reset/i.test(label.before.slice(-40));
  const at = isChanged && endOf(FROM_AND_TO, text, label.end);
  return [(at && judge(text, { ...label, strength: 'password' }, valueAt(text, at), 'near')) || []].flat();
}

/** The secret that the syntax ties to a label, then any other that the sentence gives with it. */
export function secretsBeside(text: string, label: Label): Found[] {
  const found =
    assigned(text, label) ??
    inValueField(text, label) ??
    enclosed(text, label) ??
    adjacent(text, label) ??
    inSentence(text, label) ??
    inFront(text, label) ??
    asReason(text, label);
  const next = found && text.slice(found.end, found.end + 6).includes(' or ') && endOf(ALTERNATIVE, text, found.end);
  return [found ?? [], changed(text, label), (next && judge(text, label, valueAt(text, next), 'near')) || []].flat();
}
