// Tells the lines that the command copied into a handoff from those that a person wrote or changed. The front matter
// lists each copy by two hashes: of its part and source, which an edit leaves alone, and of its words.

import { shortHash } from '../base/hash.ts';
import { comparable } from '../base/plain.ts';
import type { Document } from '../files/document.ts';
import type { Part } from '../formats/handoff/layout.ts';
import { frontMatter, readYaml } from '../markdown/yaml/read.ts';
import { scalarNamed } from '../markdown/yaml/values.ts';
import { safeLine } from '../secrets/redact.ts';
import { holdsWords } from '../task/matching.ts';
import type { Line } from './typed.ts';

/** The hashes of a copy's origin and words. */
export type Copy = `${string}.${string}`;

/** A line of an earlier handoff. A copy has a `source`, which its `text` is without. */
export interface TracedLine extends Line {
  /** The hash of its words. For a copy, of those that were copied. */
  key: string;
  source?: string;
  isEdited?: boolean;
  /** It only looks like a copy, and may have been edited. */
  isGuessed?: boolean;
}

const SOURCES = / ?\(source: ((?:[^()]|\([^()]{0,200}\)){1,400})\)/g;
/** The sources that the command writes. A person who cites the notes or git words it less exactly. */
const NAMED_SOURCE = /^(?:git, \w+ and uncommitted|git, committed since the base|the task's notes|the project)$/;
const FILE_SOURCE = /\.(?:md|ya?ml)(?::\d+)?$/;

/** A Markdown formatter's changes leave it the same. */
export const keyOf = (text: string): string => shortHash(comparable(text.replaceAll('\\', '')));

const originOf = (part: string, source: string): string => keyOf(`${part} ${source}`);

export const copyOf = (part: string, source: string, key: string): Copy => `${originOf(part, source)}.${key}`;

function stated(document: Document, key: string): string | undefined {
  const span = frontMatter(document);
  return span && scalarNamed(readYaml(document, span).nodes, key);
}

/** Nothing for a handoff that was written by hand, or by a release that kept no list. */
export const copiesIn = (document: Document): string[] | undefined => stated(document, 'copied')?.split(/\s+/);

export const authorCopy = (author: string): Copy => copyOf('author', '', keyOf(author));

/** The author that a person has put in place of the one that the command wrote. */
export function typedAuthor(document: Document): string | undefined {
  const author = stated(document, 'author')?.replace(/ #.*/, '');
  return author && copiesIn(document)?.includes(authorCopy(author)) === false ? safeLine(author) : undefined;
}

/** Each way to read a line as words and a source. The last source comes first. */
const readings = (text: string): { text: string; source: string }[] =>
  Array.from(text.matchAll(SOURCES), ({ 0: whole, 1: source = '', index }) => ({
    text: (text.slice(0, index) + text.slice(index + whole.length)).trim(),
    source,
  })).reverse();

/** `current` has the words that the part would copy now. They decide between copies with one source, such as git. */
export function trace(lines: Line[], part: Part, copies: string[], current: string[]): TracedLine[] {
  const unclaimed = new Set(copies);
  const asCopied = (line: Line): TracedLine | undefined => {
    const found = readings(line.text).find(({ text, source }) => copies.includes(copyOf(part, source, keyOf(text))));
    if (found) unclaimed.delete(copyOf(part, found.source, keyOf(found.text)));
    return found && { ...line, ...found, key: keyOf(found.text) };
  };
  const asEdited = (line: Line): TracedLine | undefined => {
    for (const { text, source } of readings(line.text)) {
      const origin = `${originOf(part, source)}.`;
      const keys = [...unclaimed].filter((copy) => copy.startsWith(origin)).map((copy) => copy.slice(origin.length));
      const held = current.filter((words) => keys.includes(keyOf(words)) && holdsWords(text, words));
      const [longest] = held.sort((a, b) => b.length - a.length);
      const key = longest ? keyOf(longest) : keys.length > 1 ? keyOf(text) : keys[0];
      if (!key) continue;
      unclaimed.delete(origin + key);
      return { ...line, text, source, key, isEdited: true };
    }
    return undefined;
  };
  const untouched = lines.map(asCopied);
  return lines.map((line, at) => untouched[at] ?? asEdited(line) ?? { ...line, key: keyOf(line.text) });
}

/** A merge, a move to another part or an older release leaves copies unlisted. They still end by citing the notes or git. */
export function byItsLooks(line: TracedLine, isOwnFile: (source: string) => boolean): TracedLine {
  const found = line.source ? undefined : readings(line.text)[0];
  if (!found || !line.text.endsWith(`${found.source})`)) return line;
  const isCopy = NAMED_SOURCE.test(found.source) || (FILE_SOURCE.test(found.source) && isOwnFile(found.source));
  return isCopy ? { ...line, ...found, key: keyOf(found.text), isGuessed: true } : line;
}
