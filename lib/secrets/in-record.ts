// A record may hold a label in one field and its value in another: `value: x`, `type: text`, `name: PASSWORD`.

import { judgeValueField, VALUE_NAME } from './beside-label.ts';
import { endOf, type Found } from './judge.ts';
import type { Label } from './labels.ts';

const ANY_FIELD = new RegExp(String.raw`(?<![\w"'-])(?:${VALUE_NAME})`, 'gi');
const NAME_FIELD = /(?<!<\/)(?:name|key|variable)[\\"']{0,2}(?: {0,16}[:=>] {0,4}| (?=["'])|(?<=--\w+) )[\\"']{0,2}/gi;
const ENDS_IN_NAME_FIELD = new RegExp(String.raw`${NAME_FIELD.source}[\w/.:-]*$`, 'i');
/** A bracket, the next item of a list, a line that holds no field, another tag or command. */
const BORDER =
  /[{}]|\n(?![ \t]*(?:[\\"']{0,2}[\w.-]+[\\"']{0,2} *[:=]|--\w|<\w+>[^\n<]*<\/|#|[\\"'<]{0,2}\w*$))|\/>|>\s*<(?=\w+ )|&&|; /;
const REACH = 400;

/** What a remark says is neither a field nor a border. */
const withoutRemarks = (text: string): string =>
  text.replace(/(?<=description["']? {0,16}[:=]).*(?=\n)/gi, (remark) => ' '.repeat(remark.length));

/** Where the value starts, however many fields lie between and whichever comes first. */
function valueInRecord(text: string, label: Label): number | undefined {
  const ownField = ENDS_IN_NAME_FIELD.exec(label.before);
  if (!ownField) return undefined;
  // Terraform names a record in front of its bracket.
  const from = endOf(/" \{/y, text, label.end) || label.end;
  const [later = ''] = withoutRemarks(text.slice(from, from + REACH)).split(BORDER, 1);
  const next = later.split(NAME_FIELD, 1)[0]?.matchAll(ANY_FIELD).next().value;
  if (next) return from + next.index + next[0].length;
  if (from > label.end) return undefined;
  const to = label.end - label.name.length - ownField[0].length;
  const earlier =
    withoutRemarks(text.slice(Math.max(0, to - REACH), to))
      .split(BORDER)
      .at(-1) ?? '';
  // A value after another name is that one's.
  const previous = earlier.search(NAME_FIELD) < 0 && [...earlier.matchAll(ANY_FIELD)].at(-1);
  return previous ? to - earlier.length + previous.index + previous[0].length : undefined;
}

export function inRecord(text: string, label: Label): Found[] {
  const at = valueInRecord(text, label);
  return [(at && judgeValueField(text, label, at)) || []].flat();
}
