const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', _: '\u00a0', '"': '"', '\\': '\\', '/': '/' };
const ESCAPE = /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|.)/g;

const unescaped = (whole: string, code: string): string =>
  code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? whole);

/** Removes quotes only where they enclose the whole text. Anything else is what its author typed. */
export function unquote(raw: string): string {
  const quote = raw[0];
  if (raw.length < 2 || raw.at(-1) !== quote) return raw;
  const inner = raw.slice(1, -1);
  if (quote === "'" && !inner.replaceAll("''", '').includes("'")) return inner.replaceAll("''", "'");
  if (quote === '"' && !inner.replace(ESCAPE, '').includes('"')) return inner.replace(ESCAPE, unescaped);
  return raw;
}

/** The members of `[a, b]`, which may hold brackets of their own. Nothing for text such as `[draft] a plan`. */
export function flowMembers(raw: string): string[] | undefined {
  if (raw[0] !== '[') return undefined;
  const members: string[] = [];
  let [depth, start, quote, isFresh] = [0, 1, '', true];
  for (let at = 1; at < raw.length; at++) {
    const character = raw[at] as string;
    if (quote) {
      if ((quote === '"' && character === '\\') || (quote === "'" && raw.startsWith("''", at))) at++;
      else if (character === quote) quote = '';
    } else if (isFresh && `"'`.includes(character)) quote = character;
    else if ('[({'.includes(character)) depth++;
    else if (depth && '])}'.includes(character)) depth--;
    else if (!depth && ',]'.includes(character)) {
      members.push(unquote(raw.slice(start, at).trim()));
      start = at + 1;
      if (character === ']') return /^(?:\s+#|$)/.test(raw.slice(start)) ? members.filter(Boolean) : undefined;
    }
    isFresh = start === at + 1 || (isFresh && character === ' ');
  }
  return undefined;
}
