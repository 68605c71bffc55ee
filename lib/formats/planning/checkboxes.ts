import { type Document, indexAt, type Span } from '../../files/document.ts';
import { fieldOf, type Item } from '../../markdown/items.ts';
import { factAt, factsOf } from '../../markdown/sections.ts';
import { type Branch, isLeft, ownState, treeOf, withDetails } from '../../markdown/step-lists.ts';
import { isTodo } from '../../markdown/todos.ts';
import { todoStateOf } from '../../task/status.ts';
import type { Todo } from '../../task/task.ts';
import { isAside, isLabel, isWaived } from '../open-work.ts';
import { topicOf } from '../topics.ts';

export interface Checkbox extends Todo, Span {
  /** The label, item or remark that makes it no step to take now. */
  setAsideBy?: string;
  /** The boxes below it, at any depth. */
  parts: Checkbox[];
}

export const plainItems = (branches: Branch[]): Item[] =>
  branches.map(({ item }) => item).filter((item) => item.mark === undefined && !isStatusLine(item));

/** A plain bullet below a checkbox is part of it. A box shares the fate of the item or the label above it. */
export function checkboxesIn(document: Document, items: Item[]): Checkbox[] {
  const boxesOf = ({ item, below }: Branch, above: string | undefined): Checkbox[] => {
    const isBox = item.mark !== undefined && isTodo(item);
    if (!isBox && !below.length) return [];
    const { state = 'open', text } = ownState(item);
    const waived = isLeft({ state }) && isWaived(text);
    const closes = waived || !isLeft({ state }) || (isLabel(item) && isAside(text));
    const inner = below.flatMap((branch) => boxesOf(branch, above ?? (closes ? text : undefined)));
    if (!isBox) return inner;
    const { start, end } = item;
    const fact = factAt(document, start, withDetails(text, factsOf(document, plainItems(below))));
    return [
      { ...fact, state, start, end, setAsideBy: above ?? (waived ? 'Not for now' : undefined), parts: inner },
      ...inner,
    ];
  };
  let label: { text?: string; section: number } | undefined;
  return treeOf(items).flatMap((branch) => {
    const { kind, source, start } = branch.item;
    const section = indexAt(document.headings, start);
    if (kind === 'paragraph') {
      const setsAside = isLabel(branch.item) ? isAside(source) : todoStateOf(source) === 'dropped';
      label = { text: setsAside ? source : undefined, section };
    }
    return boxesOf(branch, label?.section === section ? label.text : undefined);
  });
}

/** The value of the first `Status:` line. Unlike in other fields, `todo` and `N/A` are no placeholders there. */
export function statusAmong(items: Item[]): string | undefined {
  const field = items.map(fieldOf).find((found) => found && topicOf(found.name) === 'status');
  return field && (field.value || (/todo|n\/a/i.exec(field.item.source)?.[0] ?? ''));
}

export const isStatusLine = (item: Item): boolean => statusAmong([item]) !== undefined;
