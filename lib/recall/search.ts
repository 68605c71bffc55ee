import { MAX_ENTRY_BYTES } from '../markdown/log.ts';
import type { History, Passage, Source } from '../task.ts';
import { clip } from '../text/plain.ts';
import { safeLine } from '../text/redact.ts';
import { type Applicability, applicability, type Scope } from './search-scope.ts';
import { fold, type Term, termsOf } from './search-terms.ts';

export interface Match extends Source {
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

const isWordByte = (code: number): boolean => (code >= 97 && code <= 122) || (code >= 48 && code <= 57);

/** The indexes of the passages that hold `term` outside a comment. Skips to the next passage after each hit. */
function passagesWith(term: Term, folded: string, { document, passages }: History): number[] {
  const found: number[] = [];
  for (const spelling of term.spellings) {
    // Most Chinese characters share a few first bytes, which would stop the search at every one of them.
    const skipped = Number(spelling.charCodeAt(0) > 127);
    const needle = spelling.slice(skipped);
    let index = 0;
    for (let hit = folded.indexOf(needle), from = 0; hit >= 0; hit = folded.indexOf(needle, from)) {
      const start = hit - skipped;
      from = hit + 1;
      if (folded.charCodeAt(start) !== spelling.charCodeAt(0)) continue;
      if (
        term.isWholeWord &&
        (isWordByte(folded.charCodeAt(start - 1)) || isWordByte(folded.charCodeAt(hit + needle.length)))
      )
        continue;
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

interface Candidate {
  history: History;
  index: number;
  score: number;
}

/** Scores by the rarity of the words that a passage holds, and returns the terms rarest first. */
function rank(histories: History[], terms: Term[]): { candidates: Candidate[]; byRarity: Term[] } {
  const hits = histories.map((history) => {
    const folded = fold(history.document.raw);
    return terms.map((term) => passagesWith(term, folded, history));
  });
  const total = histories.reduce((sum, { passages }) => sum + passages.length, 0);
  const rarity = terms.map((_, at) =>
    Math.log(1 + total / (1 + hits.reduce((sum, file) => sum + (file[at]?.length ?? 0), 0))),
  );
  const candidates: Candidate[] = [];
  for (const [file, history] of histories.entries()) {
    const scores = new Float64Array(history.passages.length);
    const evidence = new Uint8Array(history.passages.length);
    for (const [at, { text }] of terms.entries()) {
      // Of a long query, one common word in common is chance. One long word, such as an error's code, is not.
      const strength = terms.length <= 4 || text.length >= 8 ? 2 : 1;
      for (const index of hits[file]?.[at] ?? []) {
        scores[index] = (scores[index] as number) + (rarity[at] as number);
        evidence[index] = (evidence[index] as number) + strength;
      }
    }
    // Newest first, which the sort keeps among equals.
    for (let index = scores.length - 1; index >= 0; index--) {
      if ((evidence[index] as number) < 2) continue;
      const { start, end } = history.passages[index] as Passage;
      const dilution = Math.max(1, (end - start) / USUAL_PASSAGE_BYTES) ** 0.15;
      candidates.push({ history, index, score: ((scores[index] as number) * history.weight) / dilution });
    }
  }
  const byRarity = terms.toSorted(
    (a, b) => (rarity[terms.indexOf(b)] as number) - (rarity[terms.indexOf(a)] as number),
  );
  return { candidates: candidates.sort((a, b) => b.score - a.score), byRarity };
}

/** Searches the files' bytes, with no index, and decodes only the passages that win. */
export function search(histories: History[], query: string, scope: Scope, limit: number): Match[] {
  const { candidates, byRarity } = rank(histories, termsOf(query));
  const matches: Match[] = [];
  let floor = 0;
  for (const { history, index, score } of candidates.slice(0, MAX_DECODED)) {
    if (matches.length === limit || score < floor) break;
    const passage = history.passages[index] as Passage;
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
    const { file } = history.document;
    const line = history.document.lineNumber(passage.start);
    matches.push({
      file,
      line,
      status: clip(view.status || 'note', 20),
      applicability: applies,
      text,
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
