import { findNodeAtLocation, type JSONPath, type Node, parseTree } from 'jsonc-parser';

// Edits of JSON text that leave every other byte alone. jsonc-parser's own modify() reformats, and can corrupt arrays.

export const BOM = '\ufeff';

/** A space stands in for a byte order mark, so that offsets still fit the text. */
export const withoutBom = (text: string): string => (text.startsWith(BOM) ? ` ${text.slice(1)}` : text);

const STRING_OR_COMMENT = /"(?:[^"\\]|\\.)*"|\/\/[^\r\n]*|\/\*[\s\S]*?\*\//g;

/** Spaces stand in for the comments, so that offsets still fit the text. */
export const withoutComments = (text: string): string =>
  text.replace(STRING_OR_COMMENT, (token) => (token.startsWith('"') ? token : ' '.repeat(token.length)));

export const hasComments = (text: string): boolean => withoutComments(text) !== text;

export function nodeAt(text: string, path: JSONPath): Node | undefined {
  const root = parseTree(withoutBom(text));
  return root && findNodeAtLocation(root, path);
}

const endOf = ({ offset, length }: Node): number => offset + length;

const splice = (text: string, start: number, end: number, insert = ''): string =>
  text.slice(0, start) + insert + text.slice(end);

const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';

const indentStep = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';

const lineBreak = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');

/** `margin` is the line break and indentation that come before the value, if it has a line of its own. */
const render = (text: string, value: unknown, margin: string): string =>
  margin ? JSON.stringify(value, null, indentStep(text)).replaceAll('\n', margin) : JSON.stringify(value);

function marginBefore(text: string, { offset }: Node): string {
  const indent = indentAt(text, offset);
  return text[offset - indent.length - 1] === '\n' ? lineBreak(text) + indent : '';
}

/** The white space before the closing bracket of an object or array. */
export function closingSpace(text: string, container: Node): string {
  const inside = text.slice(container.offset + 1, endOf(container) - 1);
  return inside.slice(inside.trimEnd().length);
}

/** Adds a last element to an array, or with `key` a last property to an object. It goes after any closing comments. */
export function append(text: string, container: Node, value: unknown, key?: string): string {
  const label = key === undefined ? '' : `${JSON.stringify(key)}: `;
  const last = container.children?.at(-1);
  const bracket = endOf(container) - 1;
  const end = bracket - closingSpace(text, container).length;
  const outer = lineBreak(text) + indentAt(text, container.offset);
  const inner = outer + indentStep(text);
  if (!last) return splice(text, end, bracket, inner + label + render(text, value, inner) + outer);
  const comments = text.slice(endOf(last), end);
  const margin = marginBefore(text, last) || (comments && inner);
  return splice(text, endOf(last), end, `,${comments}${margin || ' '}${label}${render(text, value, margin)}`);
}

export const replace = (text: string, node: Node, value: unknown): string =>
  splice(text, node.offset, endOf(node), render(text, value, marginBefore(text, memberOf(node))));

/** A value together with its key, if it has one. */
const memberOf = (node: Node): Node => (node.parent?.type === 'property' ? node.parent : node);

/** The text on either side of a member, as far as its siblings or the brackets. */
function gapsAround(text: string, member: Node) {
  const container = member.parent as Node;
  const siblings = container.children ?? [];
  const [previous, next] = [-1, 1].map((step) => siblings[siblings.indexOf(member) + step]);
  const start = previous ? endOf(previous) : container.offset + 1;
  const end = next ? next.offset : endOf(container) - 1;
  return {
    previous,
    next,
    start,
    end,
    before: text.slice(start, member.offset),
    after: text.slice(endOf(member), end),
  };
}

export function hasCommentsAround(text: string, node: Node): boolean {
  const { before, after } = gapsAround(text, memberOf(node));
  return hasComments(before) || hasComments(after);
}

function withoutComma(gap: string): string {
  const comma = withoutComments(gap).indexOf(',');
  return splice(gap, comma, comma + 1);
}

/** The inverse of `append`, which keeps the comments around the member. An only member leaves `blank` in its place. */
export function remove(text: string, node: Node, blank = ''): string {
  const { previous, next, start, end, before, after } = gapsAround(text, memberOf(node));
  if (next && !previous) return splice(text, start, end, before + withoutComma(after).trimStart());
  const head = previous ? withoutComma(before) : before;
  const tail = previous || hasComments(after) ? after : blank;
  // A line comment must keep the line break that ends it.
  const swallowsTail = !withoutComments(`${head.trimEnd()}${tail}]`).endsWith(`${withoutComments(tail)}]`);
  return splice(text, start, end, (swallowsTail ? head : head.trimEnd()) + tail);
}
