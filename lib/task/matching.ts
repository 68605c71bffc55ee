import { Refusal } from '../base/errors.ts';
import { comparable } from '../base/plain.ts';
import { safeClip, safeLine } from '../secrets/redact.ts';

/** The candidates that `query` names: by their whole text, else by a part of it, else by all of its words. */
export function matching<Item>(candidates: Item[], textOf: (item: Item) => string, query: string): Item[] {
  const wanted = comparable(query);
  if (!wanted) return [];
  const where = (test: (text: string) => boolean): Item[] =>
    candidates.filter((item) => test(comparable(textOf(item))));
  const tiers = [
    where((text) => text === wanted).slice(0, 1),
    where((text) => text.includes(wanted)),
    where((text) => wanted.split(' ').every((word) => text.includes(word))),
  ];
  return tiers.find((found) => found.length) ?? [];
}

/** The one candidate that `query` names. Otherwise a refusal that lists what it could mean. */
export function pickOne<Item>(candidates: Item[], textOf: (item: Item) => string, query: string, noun: string): Item {
  const found = matching(candidates, textOf, query);
  if (found.length === 1) return found[0] as Item;
  const listed = (found.length ? found : candidates).slice(0, 20).map((item) => safeClip(textOf(item), 120));
  const problem = `"${safeLine(query)}" matches ${found.length ? `${found.length} ${noun}s` : `no ${noun}`}`;
  const choices = listed.length ? ` Name one of:\n  ${listed.join('\n  ')}` : '';
  throw new Refusal(`${problem}. Nothing was written.${choices}`);
}
