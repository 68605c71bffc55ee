import { dirname, join, relative } from 'node:path';
import fs from 'fs-extra';
import { expect, inject, test } from 'vitest';
import { REPOSITORY } from './support/sandbox.ts';

/** The folders in the order of the architecture page's table. Each may import only from those before it. */
const LAYERS = [
  ...fs
    .readFileSync(join(REPOSITORY, 'docs/architecture.md'), 'utf8')
    .split('## Layers')[1]
    .split('\n## ')[0]
    .matchAll(/^\| `([\w/]+\/)` \|/gm),
].map(([, folder]) => folder);

const SOURCES = ['lib', 'installers', 'hooks', 'cli'].flatMap((top) =>
  fs
    .readdirSync(join(REPOSITORY, top), { recursive: true })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => `${top}/${name}`),
);

const layerOf = (file) => LAYERS.findIndex((folder) => file.startsWith(folder));

const importsOf = (file) =>
  [...fs.readFileSync(join(REPOSITORY, file), 'utf8').matchAll(/(?:from |import\()'(\.[^']+\.ts)'/g)].map(([, path]) =>
    relative(REPOSITORY, join(REPOSITORY, dirname(file), path)),
  );

test('every source file lies in a layer', () => {
  expect(SOURCES.filter((file) => layerOf(file) < 0)).toEqual([]);
});

test('no import goes against the order of the layers', () => {
  const upward = SOURCES.flatMap((file) =>
    importsOf(file)
      .filter((target) => layerOf(target) > layerOf(file))
      .map((target) => `${file} imports ${target}`),
  );
  expect(upward).toEqual([]);
});

test('a hook that only finds the project carries no reader of a format', () => {
  const holdsReader = (hook) =>
    fs.readFileSync(join(inject('dist'), `hooks/${hook}.cjs`), 'utf8').includes('completed items');
  expect(['session-end', 'post-compact', 'session-start'].map(holdsReader)).toEqual([false, false, true]);
});
