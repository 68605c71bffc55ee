import { Refusal } from '../base/errors.ts';
import { comparable, oneLine } from '../base/plain.ts';
import { safeClip, safeLine } from '../secrets/redact.ts';

const MAX_LISTED = 20;
/** Thai, Lao, Tibetan, Burmese, Khmer, Japanese and Chinese have no spaces, and Korean joins particles to its words. */
const UNSPACED = /[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f]/;
const ARTICLES = ['a', 'an', 'the'];

const plain = (text: string): string => comparable(oneLine(text)).normalize('NFC').replaceAll('’', "'");
let wordPart: RegExp | undefined;

/** The pattern for all scripts is slow to compile, so ASCII goes without it. */
function isWordPart(character: string): boolean {
  if (character < '\x80') return /\w/.test(character);
  // biome-ignore lint/complexity/useRegexLiterals: a literal would be parsed whenever this file is loaded
  wordPart ??= new RegExp('[\\p{L}\\p{M}\\p{N}]', 'u');
  return wordPart.test(character);
}

const joinsWord = (character: string): boolean => isWordPart(character) && !UNSPACED.test(character);

/** Whether `part` stands in `text` without cutting a word in two at either end. */
function holds(text: string, part: string): boolean {
  const cutsWordAt = (at: number): boolean => joinsWord(text.charAt(at - 1)) && joinsWord(text.charAt(at));
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1))
    if (!cutsWordAt(at) && !cutsWordAt(at + part.length)) return true;
  return false;
}

function wordsIn(text: string): string[] {
  const words = text
    .split(/[ ，。、：；]/)
    .map((word) => word.replace(/^["'([“]{1,3}|["')\],.:;!?”]{1,3}$/g, ''))
    .filter((word) => [...word].some(isWordPart));
  // At the end, as in "plan A", it is no article.
  return words.filter((word, at) => at === words.length - 1 || !ARTICLES.includes(word));
}

/** Whether `text` has all the words of `query`, in any order. */
export function holdsWords(text: string, query: string): boolean {
  const [searched, words] = [plain(text), wordsIn(plain(query))];
  return words.length > 0 && words.every((word) => holds(searched, word));
}

export const isSameText = (first: string, second: string): boolean => plain(first) === plain(second);

/** The candidates that `query` names: by their whole text, else by a run of their words, else by words in any order. */
export function matching<Item>(candidates: Item[], textOf: (item: Item) => string, query: string): Item[] {
  const wanted = plain(query);
  if (!wanted) return [];
  const texts = candidates.map((item) => plain(textOf(item)));
  const where = (test: (text: string) => boolean): Item[] => candidates.filter((_, at) => test(texts[at] as string));
  const [same, words] = [where((text) => text === wanted), wordsIn(wanted)];
  if (same.length || !words.length) return same.slice(0, 1);
  const inOrder = where((text) => holds(text, wanted));
  return inOrder.length ? inOrder : where((text) => words.every((word) => holds(text, word)));
}

/** Texts to choose from, fit to be printed a line each. */
export function listOfChoices(texts: string[]): string[] {
  const rest = texts.length > MAX_LISTED ? [`and ${texts.length - MAX_LISTED} more`] : [];
  return [...texts.slice(0, MAX_LISTED).map((text) => safeClip(text, 120)), ...rest];
}

/** For a query that names several things or none. It lists what the query could mean. */
export function notOneMatch(query: string, noun: string, found: string[], all: string[]): Refusal {
  const problem = `"${safeLine(query)}" matches ${found.length ? `${found.length} ${noun}s` : `no ${noun}`}`;
  const choices = listOfChoices(found.length ? found : all).join('\n  ');
  return new Refusal(`${problem}. Nothing was written.${choices && ` Name one of:\n  ${choices}`}`);
}

export interface Titled {
  title: string;
  /** The title, unless it is restricted. Only this may be printed or copied. */
  shownTitle: string;
}

export const shownTitles = (items: Titled[]): string[] => items.map(({ shownTitle }) => shownTitle);

/** The one candidate that `query` names, or else a refusal, which lists the candidates by their `shownTitle`. */
export function pickOne<Item extends Titled>(candidates: Item[], query: string, noun: string): Item {
  const found = matching(candidates, ({ title }) => title, query);
  if (found.length === 1) return found[0] as Item;
  throw notOneMatch(query, noun, shownTitles(found), shownTitles(candidates));
}
