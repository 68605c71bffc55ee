// Ending a claim on a todo. Only what the command wrote goes: words typed after it become a note under the todo.

import type { Document } from '../files/document.ts';
import { insert, reword } from '../markdown/edit.ts';
import { escapeText, unescapeText } from '../markdown/escape.ts';
import type { Item } from '../markdown/items.ts';
import { claimOn } from '../task/steps.ts';

const STAMP = /^ \S+ OWNED(?:,? started \d{4}-\d\d-\d\d(?: \d\d:\d\d)?)?/;
const BY = /^,? by /;
const AFTER_NAME = / [(—–-]|[;:,.] |[（；，。]|\.?$/;
/** One word, `Amy Lee`, or a session such as `Claude Code 1a2b3c4d`. In anything else, a remark may have begun. */
const SURELY_A_NAME = /^(?:\S+|[A-Z][a-z]+ [A-Z][a-z]+|(?:[A-Z]\w* ){1,3}(?=\S*\d|[a-f]{8})[\w-]{8})$/;

/** All that follows "by" in a todo's claim: a name, and perhaps a remark. */
export const holderOf = (text: string): string | undefined => /, by (.+)/.exec(claimOn(text) ?? '')?.[1];

const startsWithName = (text: string, name: string): boolean =>
  text.startsWith(name) && text.slice(name.length).search(AFTER_NAME) === 0;

export const isHeldBy = (text: string, name: string): boolean => startsWithName(holderOf(text) ?? '', name);

function remarkIn(claim: string, holder?: string): string {
  const rest = claim.replace(STAMP, '');
  if (!BY.test(rest)) return rest;
  const named = rest.replace(BY, '');
  if (holder && startsWithName(named, holder)) return named.slice(holder.length);
  const end = named.search(AFTER_NAME);
  return SURELY_A_NAME.test(named.slice(0, end)) ? named.slice(end) : `Was claimed by ${named}`;
}

/** The line that keeps what was typed after a todo's claim, if anything was. On the todo's own, it would change its title. */
export function remarkOnClaim(todo: Item, indent: string, holder?: string): string[] {
  const remark = remarkIn(claimOn(todo.unmasked ?? todo.source) ?? '', holder)
    .replace(/^\s*(?:[;:,.；，。]|[—–-]+(?= ))?\s*/, '')
    .replace(/^\(([^()]*)\)$/, '$1');
  return remark ? [`${indent}- ${escapeText(unescapeText(remark))}`] : [];
}

/** Takes the claim off a todo, and lets `change` alter the rest of its line. */
export function withClaimEnded(
  document: Document,
  todo: Item,
  change: (words: string) => string,
  holder?: string,
): Document {
  const [margin = ''] = /^[\s>]*(?:\d+[.)] )?/.exec(document.text(todo.start, todo.end)) ?? [];
  const indent = /\d/.test(margin) ? margin.replace(/[\d.)]/g, ' ') : `${margin}  `;
  const [remark] = remarkOnClaim(todo, indent, holder);
  return reword(remark ? insert(document, todo.end, `\n${remark}`) : document, todo, (words) => {
    const claim = (claimOn(todo.source) && claimOn(words)) ?? '';
    const comments = claim.match(/ ?<!--.*?-->/g) ?? [];
    return change(words.slice(0, words.length - claim.length)) + comments.join('');
  });
}
