import type { SavePoint } from '../../checkpoint/checkpoint.ts';
import type { Document } from '../../files/document.ts';
import { frontMatter, readYaml } from '../../markdown/yaml/read.ts';
import { membersOf, nodeNamed, scalarNamed, valueText } from '../../markdown/yaml/values.ts';
import type { HandoffSource } from '../../task/saved-state.ts';
import { UNKNOWN } from './layout.ts';

/** Stands for the branch on a detached HEAD. No branch can have this name. */
export const DETACHED = '(detached HEAD)';

/** Where a handoff says that the repository stood, in the fields of a stored checkpoint. */
export type Binding = Omit<SavePoint, 'version' | 'time' | 'written'> & HandoffSource & { written?: string };

export function readBinding(document: Document | undefined): Binding {
  const span = document && frontMatter(document);
  if (!span) return { files: {}, complete: false };
  const { nodes } = readYaml(document, span);
  const known = (...names: string[]): string | undefined => {
    const value = scalarNamed(nodes, ...names);
    return value === UNKNOWN ? undefined : value;
  };
  const list = nodeNamed(nodes, 'dirty_paths', 'dirty');
  const files = new Map<string, string>();
  for (const { children } of list?.children ?? []) {
    const path = scalarNamed(children, 'path');
    if (path) files.set(path, scalarNamed(children, 'fingerprint') ?? '');
  }
  const byHand = list && { ...list, children: list.children.filter(({ children }) => !nodeNamed(children, 'path')) };
  for (const { text } of byHand ? membersOf(document, byHand) : []) if (text !== UNKNOWN) files.set(text, '');
  return {
    task: known('task'),
    identity: known('task_identity'),
    checkout: known('checkout'),
    written: known('written'),
    repository: known('repository'),
    remote: known('remote'),
    branch: known('branch') === DETACHED ? undefined : known('branch'),
    revision: known('revision', 'current_revision')?.toLowerCase(),
    files: Object.fromEntries(files),
    complete: !!list && valueText(list) !== UNKNOWN && !Number(known('dirty_paths_omitted')),
  };
}
