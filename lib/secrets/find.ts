import { secretsApart } from './apart-from-label.ts';
import { isInQuery, secretsBeside } from './beside-label.ts';
import { blockReader, dataLabels } from './in-block.ts';
import type { Found } from './judge.ts';
import { LABEL_CUE, nameAt } from './labels.ts';
import { secretsJoined, secretsNear } from './near-label.ts';
import type { Shape } from './shape.ts';
import { SHAPES } from './shapes.ts';
import { isWrappedNear, searchUnwrapped } from './unwrap.ts';

interface Secret extends Found {
  kind: string;
}

/** The only pattern that most text meets. Each shape's cue has a group, and a label's has none. */
const CUES = new RegExp(`${SHAPES.map(({ cue }) => `(${cue})|`).join('')}${LABEL_CUE}`, 'gi');

export const mayHoldSecret = (text: string): boolean => text.search(CUES) >= 0;

function secretsShaped(text: string, { kind, pattern, accepts }: Shape): Secret[] {
  return [...text.matchAll(pattern)].flatMap(({ 0: whole, 2: secret = '', index }) =>
    !accepts || accepts(secret) ? { kind, start: index + whole.length - secret.length, end: index + whole.length } : [],
  );
}

/** In order, with each that overlaps the one before joined to it. */
export function merged<Kept extends Found>(secrets: Kept[]): Kept[] {
  const kept: Kept[] = [];
  for (const secret of secrets.sort((a, b) => a.start - b.start)) {
    const last = kept.at(-1);
    if (last && secret.start <= last.end) last.end = Math.max(last.end, secret.end);
    else kept.push(secret);
  }
  return kept;
}

/** `isWrapped`: near some label or shape there is wrapping, which may have hidden its value. */
function search(text: string): { secrets: Secret[]; isWrapped: boolean } {
  const shapes = new Set<Shape>();
  const labelled: Secret[] = [];
  const inBlock = blockReader(text);
  let [readTo, isWrapped] = [0, false];
  CUES.lastIndex = 0;
  for (let cue = CUES.exec(text); cue; cue = CUES.exec(text)) {
    const shape = SHAPES[cue.indexOf(cue[0], 1) - 1];
    if (shape) shapes.add(shape);
    isWrapped ||= !!shape && isWrappedNear(text, cue.index);
    if (shape || cue.index < readTo) continue;
    const label = nameAt(text, cue.index, cue[0]);
    readTo = label.end;
    if (!label.strength) continue;
    isWrapped ||= isWrappedNear(text, label.end);
    const kind = isInQuery(label) ? 'token in a URL' : 'password or key';
    const beside = secretsBeside(text, label);
    const tied = beside[0]
      ? beside
      : [
          ...secretsJoined(text, label),
          ...secretsApart(text, label),
          ...[label, ...dataLabels(text, label)].flatMap(inBlock),
        ];
    for (const found of [...tied, ...secretsNear(text, label, !!beside[0])]) labelled.push({ ...found, kind });
    readTo = Math.max(readTo, beside[0]?.end ?? 0);
  }
  // A shape names the kind better, so it goes first.
  const shaped = [...shapes].flatMap((shape) => secretsShaped(text, shape));
  return { secrets: merged([...shaped, ...labelled]), isWrapped };
}

/** Where the credentials are, in order, in text whose lines end in a line feed alone. */
export function secretsIn(text: string): Secret[] {
  const { secrets, isWrapped } = search(text);
  // A backslash or a line's first character may as well belong to the secret, so both readings count.
  return isWrapped ? merged([...secrets, ...searchUnwrapped(text, (unwrapped) => search(unwrapped).secrets)]) : secrets;
}
