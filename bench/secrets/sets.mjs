// Made-up secrets in context, and ordinary lines about them.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const HERE = fileURLToPath(new URL('.', import.meta.url));
const VALUES_A_CONTEXT = 4;

// Read at the lockfile's versions, so that none of their text is copied into this repository.
const PACKAGES = ['@types/node', 'undici-types', 'vite', 'esprima', 'js-yaml', 'postcss', 'jsonc-parser', 'execa'];
const FRESH_PACKAGES = ['@vitest', 'rolldown', 'typescript', 'picomatch', 'lightningcss'];
const MENTION = /token|key|passw|passphrase|secret|credential|authoriz/i;

const bytesOf = (seed) => createHash('sha512').update(seed).digest();

const linesOf = (file) =>
  readFileSync(join(HERE, file), 'utf8')
    .split('\n')
    .filter((line) => line && !line.startsWith('# '))
    .map((line) => line.replaceAll('⏎', '\n').replaceAll('⇥', '\t'));

const [DIGITS, LOWER] = ['0123456789', 'abcdefghijklmnopqrstuvwxyz'];
const BASE62 = DIGITS + LOWER + LOWER.toUpperCase();
const WORDS = 'marmalade tangerine blackbird moonlight porcupine hazelnut snowdrop waterfall dragonfly'.split(' ');

const drawn = (alphabet, length) => (bytes) =>
  Array.from(bytes.subarray(2, 2 + length), (byte) => alphabet[byte % alphabet.length]).join('');
const word = (bytes) => WORDS[bytes[1] % WORDS.length];
const capitalWord = (bytes) => word(bytes).replace(/^./, (letter) => letter.toUpperCase());
const respelled = (bytes) => capitalWord(bytes).replace(/[aeo]/g, (vowel) => ({ a: '4', e: '3', o: '0' })[vowel]);

const ALPHANUMERIC = [
  drawn(BASE62, 12),
  drawn(BASE62, 20),
  (bytes) => word(bytes) + drawn(DIGITS, 2)(bytes),
  (bytes) => `${capitalWord(bytes)}2026`,
  respelled,
];

/** For each mark in a context, the ways to make its value. */
const MAKERS = {
  k: [
    drawn(BASE62, 16),
    drawn(BASE62, 32),
    drawn(`${BASE62}-_`, 43),
    drawn(DIGITS + LOWER, 24),
    drawn(DIGITS + LOWER.toUpperCase(), 20),
    (bytes) => bytes.toString('hex', 2, 18),
    (bytes) => bytes.toString('hex', 2, 22),
    (bytes) => bytes.toString('base64', 2, 34),
    (bytes) => bytes.toString('hex', 2, 18).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-'),
  ],
  a: ALPHANUMERIC,
  p: [
    drawn(`${BASE62}!#$%&()*+,-.:;<=>?@[]^_{}~`, 16),
    drawn(`${BASE62}!@#$%^&*`, 12),
    (bytes) => `${capitalWord(bytes)}${drawn(DIGITS, 2)(bytes)}!`,
    (bytes) => `${capitalWord(bytes)}@${drawn(DIGITS, 3)(bytes)}`,
    (bytes) => `${respelled(bytes)}#`,
  ],
  w: [word],
};

function secretsFor(context) {
  const [mark, kind] = /§(.)/.exec(context);
  return Array.from({ length: VALUES_A_CONTEXT }, (_, copy) => {
    const bytes = bytesOf(`${copy} ${context}`);
    const secret = MAKERS[kind][bytes[0] % MAKERS[kind].length](bytes);
    return { secret, text: context.replace(mark, () => secret) };
  });
}

function packageLines(name) {
  const folder = join(HERE, '../../node_modules', name);
  return readdirSync(folder, { recursive: true })
    .filter((file) => /\.(?:[cm]?js|ts|md)$/.test(file) && !file.includes('node_modules'))
    .flatMap((file) => readFileSync(join(folder, file), 'utf8').split('\n'))
    .filter((line) => line.length < 240 && MENTION.test(line))
    .map((line) => line.trim().replaceAll('\t', ' '));
}

const setsOf = (contexts, prose, packages) => ({
  secrets: contexts.flatMap(secretsFor),
  prose: prose.map((text) => ({ text })),
  packages: packages.map((text) => ({ text })),
});

/** "tuning" and "held-out" are the halves that a hash of each line makes. "fresh" was written after all tuning. */
export function loadParts() {
  const packages = new Set(PACKAGES.flatMap(packageLines));
  const [contexts, prose] = [linesOf('contexts.txt'), linesOf('prose.txt')];
  const half = (bit, lines) => [...lines].filter((line) => bytesOf(line)[0] % 2 === bit);
  const freshPackages = [...new Set(FRESH_PACKAGES.flatMap(packageLines))].filter((line) => !packages.has(line));
  return {
    tuning: setsOf(
      [...half(0, contexts), ...linesOf('more-contexts.txt')],
      [...half(0, prose), ...linesOf('more-prose.txt')],
      half(0, packages),
    ),
    'held-out': setsOf(half(1, contexts), half(1, prose), half(1, packages)),
    fresh: setsOf(linesOf('fresh-contexts.txt'), linesOf('fresh-prose.txt'), freshPackages),
  };
}
