import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Document } from '../../files/document.ts';
import { pathWithin } from '../../files/read.ts';
import { factAt } from '../../markdown/sections.ts';
import type { YamlNode } from '../../markdown/yaml/read.ts';
import { keyName, membersOf } from '../../markdown/yaml/values.ts';
import type { Fact } from '../../task/task.ts';
import { HANDOFFS } from './layout.ts';
import { PRIOR_KEY } from './meanings.ts';

const MAX_REFERENCES = 50;

const GAP = 'Gap: the earlier ledger';

/** The earlier ledgers that this one names, under a key such as `prior_ledger` or by their path, and that are gone. */
export function gapsIn(document: Document, nodes: YamlNode[], root: string, folder: string): Fact[] {
  const byKey = nodes
    .filter(({ key }) => PRIOR_KEY.test(keyName(key)))
    .flatMap((node) => membersOf(document, node))
    .flatMap((fact) => {
      const text = /[^\s`"'(]+\.(?:ya?ml|md)\b/.exec(fact.text.slice(0, 400))?.[0];
      return text ? [{ ...fact, text }] : [];
    });
  const paths = new RegExp(`${HANDOFFS}/[^\\s*{<\`"',]{1,300}?\\.ya?ml\\b`, 'g');
  const byPath = [...document.raw.matchAll(paths)]
    .slice(0, MAX_REFERENCES)
    // A gap that a ledger reports in its own findings is already known.
    .filter(({ index }) => !document.raw.slice(Math.max(0, index - GAP.length - 1), index).startsWith(GAP))
    .map(({ index, 0: path }) => factAt(document, index, document.text(index, index + path.length)));
  const isHere = (path: string): boolean =>
    [folder, root, resolve(root, HANDOFFS)]
      .map((base) => resolve(base, path.slice(Math.max(0, path.indexOf(HANDOFFS)))))
      .some((place) => pathWithin(root, place) !== undefined && existsSync(place));
  const missing = [...byKey.slice(0, MAX_REFERENCES), ...byPath].filter(({ text }) => !isHere(text));
  return missing
    .filter(({ text }, index) => missing.findIndex((earlier) => earlier.text.endsWith(text)) === index)
    .map((fact) => ({ ...fact, text: `${GAP} ${fact.text} is missing. Rebuild what it held from git log.` }));
}
