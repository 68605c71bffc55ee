// A key that was pasted with no label, and whose vendor we do not know.

import type { Found } from './judge.ts';
import { isAtLeast, isPronounceable, snakeCase } from './values.ts';

/** A word on its own. Ids are mostly shorter, or hexadecimal, or part of a path or URL. */
const LONG_WORD = /(?<![\w+/\\.@%?&#~$-])(?!\/|[a-z]{3,}\/)[\w+/-]{32,256}={0,2}(?![\w+/=@\\-]|\.\w)/g;
/** Its name, and at most one more word: "folder id is", "public key:". */
const NAMED_OTHERWISE =
  /(?:\b|_)(?:ids?|hash|sha\d*|(?:check)?sum|digest|integrity|fingerprint|nonce|etag|cursor|address|public|pub|ssh|base64)(?:[-_ ]\w{1,8})?\W{0,6}$/;

/** Digits and initials jumble a name such as `parseUtf8ToUtf16OnS3Bucket`, but its small letters still spell words. */
function isName(word: string): boolean {
  const pieces = (word.match(/[A-Z]?[a-z]+/g) ?? []).map((piece) => piece.toLowerCase());
  const words = pieces.filter((piece) => (piece.length === 2 ? /[aeiouy]/.test(piece) : isPronounceable(piece)));
  return words.filter(({ length }) => length > 3).length >= 3 && words.join('').length >= 0.75 * pieces.join('').length;
}

function isRandom(word: string): boolean {
  const body = word.replace(/^(?:[a-z]{2,10}[-_]){1,2}/, '');
  const separators = body.replace(/[A-Za-z\d=]/g, '').length;
  const hasEveryKind = [/[a-z]/, /[A-Z]/, /\d/].every((kind) => kind.test(body));
  return (
    body.length >= 32 && separators * 10 < body.length && hasEveryKind && isAtLeast('generated', body) && !isName(body)
  );
}

/** Long random words. One may as well be an id, so they are masked in what is shown, but notes may hold them. */
export const bareKeysIn = (text: string): Found[] =>
  [...text.matchAll(LONG_WORD)].flatMap(({ 0: word, index: start }) =>
    isRandom(word) &&
    !/^sha\d+-/.test(word) &&
    !NAMED_OTHERWISE.test(snakeCase(text.slice(Math.max(0, start - 40), start)))
      ? { start, end: start + word.length }
      : [],
  );
