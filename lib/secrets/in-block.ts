// One label may head many entries: a list, a map, a section of an INI file.

import { SAME_SUBJECT } from './beside-label.ts';
import { extentOf, type Found, judgeVague, matchAt, type Value, valueAt } from './judge.ts';
import { isPlural, type Label, lineBefore } from './labels.ts';
import { isFreelyChosen, isPhrase } from './phrases.ts';
import { isAtLeast, isNumberedThing, isTypicalPassword, snakeCase } from './values.ts';

/** The rest of a line that heads a block: closing marks, a remark, more words, a colon, an opening bracket, a comment. */
const HEAD_END =
  /[\\"'`*\]>]{0,5}(?: \([^()\n]{1,32}\))?( [\w (),'-]{1,64}(?=[:：])| is)? ?([:=：]?)\*{0,2}(?: [|>]-?|((?:[\w ,.<>[\]=]{0,64}[ =])?(?:(?<=[ =])[\w.[\]<>]{1,32}(?=[({])|@)?[{[(]{1,2}))?(?:[ \t]{1,64}(?:(?:#|\/\/)[^\n]{0,100})?)?(?=\n)/y;
/** A block on the label's own line. */
const INLINE_MAP = /["']? ?[:=] ?\{ ?(["'\w][^}\n]{1,200})(?=[},])/y;
/** Without a colon or a bracket, the label must be a title, not the last word of a long sentence. */
const TITLE_START = /^[#*\s[<-]{0,16}(?:\w+ ){0,4}$/;
/** What such a line heads is code. */
const STATEMENT =
  /^[\s}]*(?:(?:if|elif|else|for|foreach|while|with|switch|case|match|except|def|class) |.*\b(?:function|interface|import) )/;
const LINE = /\n([ \t]*)([^\n]*)/y;
const BULLET = /^(?:[-*+•]|\d{1,3}[.)]) /;
const NEXT_TITLE = /^(?:\[[^\]]{1,64}\]+\s*$|##|---|<\/|[}\])])/;

/** Where each line of the block below `at` starts and ends, without its indentation. */
function linesBelow(text: string, at: number, head: string, takesAnyLine: boolean): Found[] {
  const headIndent = head.search(/[^ \t]|$/);
  const isSection = head.startsWith('[');
  const lines: Found[] = [];
  // The first line shows what holds the block together.
  let form: 'indented' | 'list' | 'plain' | undefined;
  let followsGap = false;
  for (let line = matchAt(LINE, text, at); line; line = LINE.exec(text)) {
    const [, indent = '', content = ''] = line;
    if (content.startsWith('```') && form) break;
    if (!content || content.startsWith('```')) {
      followsGap = !!form;
      continue;
    }
    const own =
      BULLET.test(content) && indent.length === headIndent ? 'list' : indent.length > headIndent ? 'indented' : 'plain';
    form ??= own;
    const continuesPlain = takesAnyLine && (isSection || !followsGap) && !NEXT_TITLE.test(content);
    const isInside = own === 'indented' || (form === 'plain' ? continuesPlain : form === own);
    if (!isInside || indent.length < headIndent) break;
    lines.push({ start: LINE.lastIndex - content.length, end: LINE.lastIndex });
  }
  return lines;
}

const MAX_ENTRY_LENGTH = 200;
/** What a value follows: a bullet, a sign, another string or cell, a tag, or a name of one or two words. */
const LEAD =
  /^(?:(?:[-*+•]|\d{1,3}[.)]) |[[(]|(?!<))|(?:=>|:(?!\/\/)|[=：→|]|\s[-–—/]\s|->|["'],|<\w{1,32}>)(?:\*\*(?= ))?[ \t]*\[?|(?<=^(?:\S{1,3} )?(?:\S{1,40} )?[^\s:=]{1,40})[ \t]+(?=\w)/g;
const ENDS_ENTRY = /^[,;.]?[ \t]*(?:$|\n|["`|)\]}]|<\/)|^,? [(#—–/"'-]|^, ?[\w-]+ ?[:=]/;
/** An entry that says which secret is meant, or where it is. */
const DESCRIBES =
  /(?<![a-z])(?:k?ids?|u?uid|name|ref|arn|version|hash|sha\d*|(?:check|sha)?sum|digest|integrity|fingerprint|commit|revision|etag|public|pub|class|type|in|at|by|on|of|see|since)\W*$/;
const NAMES_ACCOUNT =
  /(?:user(?:name)?|login|account|owner|host|source|target|key|namespace|project|profile|role|branch|tag|region|package|lib(?:rary)?)\W*$/i;
/** Among keys these are settings. Among passwords, any name may say what one is for. */
const NAMES_SETTING = /(?:model|bucket|分支|模型)[\s"':=：]*$/i;

const IN_ADDRESS = /[:/][^\s"'*]*[:=]$/;
const SIGN = /[:=：]\W{0,8}$/;
const PLAIN_KEY = /^(?=.*\d)[\w+/-]+={0,2}$/;
const CODE = /^[$@&*]?[A-Za-z_][\w:]*(?:\.[A-Za-z_]\w*)*(?:$(?<=\.\w+)|->|[([<]\W*$|[([].*[)\]]$|\()/;

/** What is said of passwords as a whole, or of the form that asks for one. Any other name is that of an account. */
const NAMES_ASPECT =
  /(?:policy|mode|level|algo(?:rithm)?|strategy|provider|driver|backend|engine|storage|store|manager|encod\w+|hash\w+|format|method|scheme|complexity|strength|expir\w+|rotat\w+|table|broker|status|state|charset|locale|language|title|label|button|submit|action|controller|layout|template|author|reviewer|contact)s?\W*$/i;

const isPlainPassword = (word: string, lead: string): boolean =>
  /^[a-z]+$/.test(word) && isFreelyChosen(word) && isAtLeast('word', word) && !NAMES_ASPECT.test(lead.slice(-24));

/** Entries also describe and configure, so a value has to have a secret's own shape. */
function isSecret(text: string, label: Label, lead: string, value: Value): boolean {
  const word = value.text;
  if (word.length < 6 || IN_ADDRESS.test(lead)) return false;
  // Only people put symbols in a secret, and only in quotes is a call or a member no code.
  const mayHaveSymbols = label.strength !== 'vague' && (value.quote || !CODE.test(word));
  const isNamed = SIGN.test(lead);
  if (!(mayHaveSymbols || PLAIN_KEY.test(word)) || (!isNamed && /^[\w.-]+[:=][^=]/.test(word))) return false;
  const endsEntry = ENDS_ENTRY.test(value.after);
  if ((!endsEntry && !isNamed) || DESCRIBES.test(snakeCase(lead.slice(-24)))) return false;
  const mayBeId = !isNamed && !value.quote && /^(?:[\da-f]{40}|[\da-f-]{36})$/.test(word);
  if (!mayBeId && judgeVague(text, { ...label, before: label.before + lead }, value)) return true;
  if (label.strength === 'vague' || !endsEntry) return false;
  // In small letters it may be a name, unless the entry gives it outright.
  const isAmongKeys = label.strength !== 'password';
  if (/^[a-z\d_.-]+$/.test(word) && (NAMES_ACCOUNT.test(lead.slice(-24)) || (!isNamed && isAmongKeys))) return false;
  if (isAmongKeys && /^[\w.-]+$/.test(word) && NAMES_SETTING.test(lead.slice(-24))) return false;
  if (isTypicalPassword(word)) return true;
  // Among passwords, what is given for a name needs less.
  if (isAmongKeys || !isPlural(label) || !isNamed) return false;
  const isMadeUp = /^[A-Za-z]{5,}\d+$|\w[!@#$%]/.test(word) && isAtLeast('chosen', word) && !isNumberedThing(word);
  return isMadeUp || isPhrase(word) || isPlainPassword(word, lead);
}

function inEntry(text: string, label: Label, { start, end }: Found): Found[] {
  const entry = text.slice(start, Math.min(end, start + MAX_ENTRY_LENGTH));
  return [...entry.matchAll(LEAD)].flatMap(({ 0: sign, index }) => {
    const value = valueAt(text, start + index + sign.length);
    const lead = entry.slice(0, index + sign.length);
    return isSecret(text, label, lead, value) ? { ...extentOf(text, value), isApart: true } : [];
  });
}

const MANIFEST_REACH = 2000;
const MANIFEST_BORDER = /\n(?=---|```|[ -]{0,16}"?apiVersion)/;
const DATA_FIELD = /\n[ \t]{0,16}"?(?:data|stringData)(?="?:)/g;

/** In Kubernetes, `kind: Secret` makes labels of the manifest's `data` and `stringData`, above it or below. */
export function dataLabels(text: string, { name, before, end }: Label): Label[] {
  if (name !== 'Secret' || !/kind"?: "?$/.test(before)) return [];
  const above = text
    .slice(Math.max(0, end - MANIFEST_REACH), end)
    .split(MANIFEST_BORDER)
    .at(-1) as string;
  const below = text.slice(end, end + MANIFEST_REACH).split(MANIFEST_BORDER, 1)[0] as string;
  // Another `kind` begins another manifest.
  const own = [
    above.split(/kind"?: "?\w+\W*\n/).at(-1) as string,
    below.split(/\n\W*kind"?:/, 1)[0] as string,
  ] as const;
  return [...own.join('').matchAll(DATA_FIELD)].map(({ 0: field, index }) => ({
    name: 'secrets',
    strength: 'secret',
    end: end - own[0].length + index + field.length,
    before: field.replace(/\w+$/, ''),
  }));
}

/** What finds the secrets in the block that a label heads. Give it the labels of `text` in order. */
export function blockReader(text: string): (label: Label) => Found[] {
  // A block is not read again for a like label inside it, which keeps the time linear.
  const readTo = new Map<string, number>();
  return (label) => {
    const inline = matchAt(INLINE_MAP, text, label.end)?.[1];
    if (inline && isPlural(label) && label.strength !== 'related')
      return inEntry(text, label, { start: INLINE_MAP.lastIndex - inline.length, end: INLINE_MAP.lastIndex });
    const [rest, sentence, colon, bracket] = matchAt(HEAD_END, text, label.end) ?? [];
    const head = lineBefore(label);
    if (rest === undefined || !(colon || bracket || TITLE_START.test(head))) return [];
    if (STATEMENT.test(head)) return [];
    const isMany = isPlural(label);
    // "Password reset emails:" heads something else, and so does a function or a class with such a name.
    const isOfLabel =
      (!sentence || sentence.startsWith(' are') || SAME_SUBJECT.test(sentence)) &&
      label.strength !== 'related' &&
      (isMany || !bracket || !!colon);
    const owner: Label = isOfLabel ? label : { ...label, strength: 'vague' };
    const kind = `${owner.strength} ${isMany}`;
    const start = label.end + rest.length;
    if (start < (readTo.get(kind) ?? 0)) return [];
    // Below a label in the singular, `name: value` is another setting.
    const lines = linesBelow(text, start, head, isMany);
    readTo.set(kind, lines.at(-1)?.end ?? 0);
    return lines.flatMap((line) => inEntry(text, owner, line));
  };
}
