import { findNodeAtLocation, type JSONPath, type Node, parseTree } from 'jsonc-parser';

// Edits of JSON text that leave every other byte alone. jsonc-parser's own modify() reformats, and can corrupt arrays.

export const BOM = '\ufeff';

/** A space stands in for a byte order mark, so that offsets still fit the text. */
export const withoutBom = (text: string): string => (text.startsWith(BOM) ? ` ${text.slice(1)}` : text);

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

/** The text between the brackets of an object or array. */
export const interior = (text: string, container: Node): string =>
  text.slice(container.offset + 1, endOf(container) - 1);

export const setInterior = (text: string, container: Node, inside: string): string =>
  splice(text, container.offset + 1, endOf(container) - 1, inside);

/** Adds a last element to an array, or with `key` a last property to an object. */
export function append(text: string, container: Node, value: unknown, key?: string): string {
  const label = key === undefined ? '' : `${JSON.stringify(key)}: `;
  const last = container.children?.at(-1);
  if (last) {
    const margin = marginBefore(text, last);
    return splice(text, endOf(last), endOf(last), `,${margin || ' '}${label}${render(text, value, margin)}`);
  }
  const outer = lineBreak(text) + indentAt(text, container.offset);
  const margin = outer + indentStep(text);
  return setInterior(text, container, margin + label + render(text, value, margin) + outer);
}

export const replace = (text: string, node: Node, value: unknown): string =>
  splice(text, node.offset, endOf(node), render(text, value, marginBefore(text, memberOf(node))));

/** A value together with its key, if it has one. */
const memberOf = (node: Node): Node => (node.parent?.type === 'property' ? node.parent : node);

/** The inverse of `append`, for a member that has at least one sibling. */
export function remove(text: string, node: Node): string {
  const member = memberOf(node);
  const siblings = member.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  return previous
    ? splice(text, endOf(previous), endOf(member))
    : splice(text, member.offset, (siblings[1] as Node).offset);
}
