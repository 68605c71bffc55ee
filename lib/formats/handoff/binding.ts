import type { Document } from '../../files/document.ts';
import { frontMatter, readYaml } from '../../markdown/yaml/read.ts';
import { membersOf, nodeNamed, scalarNamed, valueText } from '../../markdown/yaml/values.ts';
import { UNKNOWN } from './layout.ts';

/** Stands for the branch on a detached HEAD. No branch can have this name. */
export const DETACHED = '(detached HEAD)';

/** Where a handoff says that the repository stood. */
export interface Binding {
  /** The id and the identity of the task that it continues. */
  task?: string;
  identity?: string;
  written?: string;
  repository?: string;
  /** The repository's `checkoutId`. */
  checkout?: string;
  remote?: string;
  branch?: string;
  revision?: string;
  /** Each uncommitted path with its fingerprint, which is empty if it was listed by hand. */
  dirty: Map<string, string>;
  /** Whether `dirty` is all of them. */
  complete: boolean;
}

export function readBinding(document: Document | undefined): Binding {
  const span = document && frontMatter(document);
  if (!span) return { dirty: new Map(), complete: false };
  const { nodes } = readYaml(document, span);
  const known = (...names: string[]): string | undefined => {
    const value = scalarNamed(nodes, ...names);
    return value === UNKNOWN ? undefined : value;
  };
  const list = nodeNamed(nodes, 'dirty_paths', 'dirty');
  const dirty: Binding['dirty'] = new Map();
  for (const { children } of list?.children ?? []) {
    const path = scalarNamed(children, 'path');
    if (path) dirty.set(path, scalarNamed(children, 'fingerprint') ?? '');
  }
  const byHand = list && { ...list, children: list.children.filter(({ children }) => !nodeNamed(children, 'path')) };
  for (const { text } of byHand ? membersOf(document, byHand) : []) if (text !== UNKNOWN) dirty.set(text, '');
  return {
    task: known('task'),
    identity: known('task_identity'),
    checkout: known('checkout'),
    written: known('written'),
    repository: known('repository'),
    remote: known('remote'),
    branch: known('branch'),
    revision: known('revision', 'current_revision')?.toLowerCase(),
    dirty,
    complete: !!list && valueText(list) !== UNKNOWN && !Number(known('dirty_paths_omitted')),
  };
}
