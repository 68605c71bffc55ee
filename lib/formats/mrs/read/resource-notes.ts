import type { Document } from '../../../files/document.ts';
import { type Item, introduces, runsOf } from '../../../markdown/items.ts';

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

  isAtStartOf(text: string): boolean {
    return this.isOneAt(wordsOf(text.slice(0, 200)), 0);
  }
}

/** Each note with what belongs to it: deeper bullets, code, and the lines that go on about the row that it names. */
export function groupsOf(document: Document, items: Item[], ids: Ids): [Item, ...Item[]][] {
  const aboutRows = new Set(items.filter(({ source }) => ids.areNamedIn(source)));
  return runsOf(items, (item, head, previous) => {
    if (item.indent > head.indent || item.kind === 'code') return true;
    if (!aboutRows.has(head) || ids.isAtStartOf(item.source)) return false;
    if (introduces(previous)) return true;
    return item.kind === 'bullet' ? head.kind === 'paragraph' : item.start === document.nextLine(previous.end);
  });
}
