import type { Document } from '../../../files/document.ts';
import type { Item } from '../../../markdown/items.ts';

const MAX_ID_WORDS = 8;

/** Outside ASCII each letter is a word, since Chinese has no spaces. */
const wordsOf = (text: string): string[] => text.toLowerCase().match(/[a-z\d]+|\p{L}/gu) ?? [];

/** The ids of resource rows, whatever their form. They match as whole words, in any case and punctuation. */
export class Ids {
  private readonly ids = new Set<string>();
  private longest = 0;

  add(cell: string): void {
    // "R1 (old)" is called R1.
    for (const id of [cell, ...(cell.match(/\bR\d+\b/gi) ?? [])]) {
      const words = wordsOf(id).slice(0, MAX_ID_WORDS);
      this.ids.add(words.join(' '));
      this.longest = Math.max(this.longest, words.length);
    }
  }

  private isOneAt(words: string[], at: number): boolean {
    for (let end = at + 1; end <= Math.min(at + this.longest, words.length); end++)
      if (this.ids.has(words.slice(at, end).join(' '))) return true;
    return false;
  }

  areNamedIn(text: string): boolean {
    return this.longest > 0 && wordsOf(text).some((_, at, words) => this.isOneAt(words, at));
  }

  /** Whether `text` begins with one of them. */
  start(text: string): boolean {
    return this.isOneAt(wordsOf(text.slice(0, 200)), 0);
  }
}

/** Each note with what belongs to it: deeper bullets, code, and the lines that go on about the row that it names. */
export function groupsOf(document: Document, items: Item[], ids: Ids): Item[][] {
  const groups: Item[][] = [];
  let namesRow = false;
  const goesOn = (head: Item, previous: Item, item: Item): boolean => {
    if (item.indent > head.indent || item.kind === 'code') return true;
    if (!namesRow || ids.start(item.source)) return false;
    const isIntroduced = /[:：][*_]*$/.test(previous.source.slice(-3));
    if (item.kind === 'bullet') return head.kind === 'paragraph' || isIntroduced;
    return isIntroduced || item.start === document.nextLine(previous.end);
  };
  for (const item of items) {
    const group = groups.at(-1);
    if (group && goesOn(group[0] as Item, group.at(-1) as Item, item)) group.push(item);
    else {
      groups.push([item]);
      namesRow = ids.areNamedIn(item.source);
    }
  }
  return groups;
}
