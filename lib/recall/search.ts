import { clip } from '../base/plain.ts';
import type { Span } from '../files/document.ts';
import { MAX_ENTRY_BYTES } from '../markdown/log.ts';
import { factAt } from '../markdown/sections.ts';
import { safeLine } from '../secrets/redact.ts';
import type { History, Source } from '../task/task.ts';
import { type Applicability, applicability, type Scope } from './search-scope.ts';
import { fold, type Term, termsOf } from './search-terms.ts';

/** Something to search: a task's notes, or any texts. */
export interface SearchSource {
  /** Where a match came from, in words for the reader. */
  label: string;
  histories: History[];
}

export interface Match extends Source {
  /** The label of the source that holds it. */
  source: string;
  status: string;
  applicability: Applicability;
  /** Redacted, and not yet cut. */
  text: string;
  /** Where the rarest of the query's words stands in `text`. */
  focus: number;
}

const USUAL_PASSAGE_BYTES = 600;
/** A match must score this share of the best one's. */
const CUT_OFF = 0.3;
const MAX_DECODED = 2000;

const isLetterOrDigit = (code: number): boolean => (code >= 97 && code <= 122) || (code >= 48 && code <= 57);

/** The indexes of the passages that hold `term` outside a comment. Skips to the next passage after each hit. */
function passagesWith(term: Term, folded: string, { document, passages }: History): number[] {
  const found: number[] = [];
  const isWordByte = (at: number): boolean => isLetterOrDigit(folded.charCodeAt(at));
  for (const spelling of term.spellings) {
    // Most Chinese characters start with one of a few bytes, so searching from the second byte is much faster.
    const skipped = Number(spelling.charCodeAt(0) > 127);
    const needle = spelling.slice(skipped);
    let index = 0;
    for (let hit = folded.indexOf(needle), from = 0; hit >= 0; hit = folded.indexOf(needle, from)) {
      const start = hit - skipped;
      from = hit + 1;
      if (folded.charCodeAt(start) !== spelling.charCodeAt(0)) continue;
      if (term.isWholeWord && (isWordByte(start - 1) || isWordByte(hit + needle.length))) continue;
      while ((passages[index]?.end ?? Infinity) <= start) index++;
      const passage = passages[index];
      if (!passage) break;
      if (start < passage.start || document.blockAt(start)?.kind === 'comment') continue;
      found.push(index);
      from = passage.end;
    }
  }
  return term.spellings.length > 1 ? [...new Set(found)] : found;
}

/** Each passage's score, or 0 for no match. `hits` and `rarity` have one item for each of `terms`. */
function scoresOf({ passages, weight }: History, terms: Term[], hits: number[][], rarity: number[]): Float64Array {
  const scores = new Float64Array(passages.length);
  const evidence = new Uint8Array(passages.length);
  terms.forEach(({ text }, at) => {
    // A passage needs 2 points of evidence. Sharing one short word with a long query is chance, and gives only 1.
    const strength = terms.length <= 4 || text.length >= 8 ? 2 : 1;
    const worth = (rarity[at] as number) * weight;
    hits[at]?.forEach((index) => {
      scores[index] = (scores[index] as number) + worth;
      evidence[index] = (evidence[index] as number) + strength;
    });
  });
  passages.forEach(({ start, end }, index) => {
    if ((evidence[index] as number) < 2) scores[index] = 0;
    else if (end - start > USUAL_PASSAGE_BYTES)
      scores[index] = (scores[index] as number) / ((end - start) / USUAL_PASSAGE_BYTES) ** 0.15;
  });
  return scores;
}

/** Among equals, the last in its file, which is the newest. */
function indexOfBest(scores: Float64Array): number {
  let best = 0;
  for (let index = 1; index < scores.length; index++)
    if ((scores[index] as number) >= (scores[best] as number)) best = index;
  return best;
}

/** The best passages one at a time: a search needs only a few, and sorting them all would cost more than finding them. */
function* bestFirst(histories: History[], scores: Float64Array[]) {
  const files = scores.map((own, at) => ({ history: histories[at] as History, own, best: indexOfBest(own) }));
  for (let taken = 0; taken < MAX_DECODED; taken++) {
    const [file] = files.toSorted((a, b) => (b.own[b.best] ?? 0) - (a.own[a.best] ?? 0));
    const score = file?.own[file.best];
    if (!file || !score) return;
    yield { history: file.history, passage: file.history.passages[file.best] as Span, score };
    file.own[file.best] = 0;
    file.best = indexOfBest(file.own);
  }
}

function rank(histories: History[], terms: Term[]) {
  const hits = histories.map((history) => {
    const folded = fold(history.document.raw);
    return terms.map((term) => passagesWith(term, folded, history));
  });
  const total = histories.reduce((sum, { passages }) => sum + passages.length, 0);
  const holdersOf = (term: number): number => hits.reduce((sum, file) => sum + (file[term]?.length ?? 0), 0);
  // The fewer passages hold a word, the more it says.
  const rarity = terms.map((_, at) => Math.log(1 + total / (1 + holdersOf(at))));
  const scores = histories.map((history, at) => scoresOf(history, terms, hits[at] ?? [], rarity));
  const rarityFor = (term: Term): number => rarity[terms.indexOf(term)] ?? 0;
  return { candidates: bestFirst(histories, scores), byRarity: terms.toSorted((a, b) => rarityFor(b) - rarityFor(a)) };
}

/**
 * Searches the files' bytes, with no index, and decodes only the passages that win. Among equal matches, the earlier
 * source comes first.
 */
export function searchSources(sources: SearchSource[], query: string, scope: Scope, limit: number): Match[] {
  const labels = new Map(sources.flatMap(({ label, histories }) => histories.map((history) => [history, label])));
  const { candidates, byRarity } = rank([...labels.keys()], termsOf(query));
  const matches: Match[] = [];
  let floor = 0;
  for (const { history, passage, score } of candidates) {
    if (matches.length === limit || score < floor) break;
    const view = history.view(passage);
    const applies = view.text && applicability(view, scope);
    if (!applies) continue;
    const text = safeLine(view.text);
    const lowered = text.toLowerCase();
    // A word found only in a field's name or a credential is no match.
    const focus = byRarity.map((term) => lowered.indexOf(term.text)).find((at) => at >= 0);
    const isWhole = passage.end - passage.start <= MAX_ENTRY_BYTES;
    if ((focus === undefined && isWhole) || matches.some((match) => match.text === text)) continue;
    floor ||= score * CUT_OFF;
    matches.push({
      source: labels.get(history) ?? '',
      ...factAt(history.document, passage.start, text),
      status: clip(view.status || 'note', 20),
      applicability: applies,
      focus: focus ?? 0,
    });
  }
  return matches;
}

/** At most `length` characters of a match: its start, and what surrounds its rarest word if that lies further on. */
export function excerpt({ text, focus }: Match, length: number): string {
  if (focus < length * 0.7) return clip(text, length);
  const head = clip(text, Math.floor(length * 0.3));
  const rest = text.slice(focus - Math.floor(length * 0.2)).replace(/^[\udc00-\udfff]/, '');
  return clip(text.length <= length ? text : `${head} ${rest}`, length);
}
