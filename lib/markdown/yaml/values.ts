import type { Document } from '../../files/document.ts';
import type { Fact } from '../../task/task.ts';
import { isNothing } from '../items.ts';
import { factAt } from '../sections.ts';
import type { YamlNode } from './read.ts';
import { flowMembers, unquote } from './scalars.ts';

/** The same for `Next Steps`, `next-steps` and `next_steps`. */
export const keyName = (key = ''): string => unquote(key).toLowerCase().replace(/[ -]/g, '_');

export const nodeNamed = (nodes: YamlNode[] | undefined, ...names: string[]): YamlNode | undefined =>
  nodes?.find(({ key }) => names.includes(keyName(key)));

const isEmpty = (text: string): boolean => /^(?:~|null|\{\}|\[\])$/.test(text) || isNothing(text);

/** A node's value as one text, with all that is nested in it. */
export function valueText({ raw, block, children }: YamlNode): string {
  const members = flowMembers(raw);
  // A single member keeps its brackets, which may be part of a sentence or a path.
  const own = block?.join('\n') ?? (members && members.length !== 1 ? members.join(', ') : unquote(raw));
  return [isEmpty(own) ? '' : own, ...children.map(nodeText)].filter(Boolean).join('; ');
}

/** A node with its key. A key with an empty list says nothing; one with no value may be a sentence's start. */
export function nodeText(node: YamlNode): string {
  const value = valueText(node);
  if (node.key === undefined) return value;
  if (/^(?:\[\]|\{\})$/.test(node.raw)) return '';
  return `${unquote(node.key)}: ${value || unquote(node.raw)}`.trim();
}

export function scalarNamed(nodes: YamlNode[] | undefined, ...names: string[]): string | undefined {
  const node = nodeNamed(nodes, ...names);
  return (node && valueText(node)) || undefined;
}

/** One fact for each member, whether the value is a list, a map or a lone text. */
export function membersOf(document: Document, node: YamlNode): Fact[] {
  const inline = flowMembers(node.raw) ?? [valueText({ ...node, children: [] })];
  return [
    ...inline.map((text) => factAt(document, node.start, text)),
    ...node.children.map((child) => factAt(document, child.start, nodeText(child))),
  ].filter(({ text }) => !isEmpty(text));
}
