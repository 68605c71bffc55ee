// Bundles the hooks and the command as CommonJS that needs no node_modules, in dist/ or in the folder given as the argument.
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const outdir = process.argv[2] ?? join(root, 'dist');
const options = {
  absWorkingDir: root,
  outdir,
  outExtension: { '.js': '.cjs' },
  bundle: true,
  minify: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  // jsonc-parser's default entry loads its parts at run time, which no bundler can follow.
  mainFields: ['module', 'main'],
  loader: { '.md': 'text' },
  logLevel: 'warning',
};

rmSync(outdir, { recursive: true, force: true });
const hooks = readdirSync(join(root, 'hooks')).map((file) => ({
  in: `hooks/${file}`,
  out: file === 'main.ts' ? 'hook' : `hooks/${file.replace(/\.ts$/, '')}`,
}));

// Few commands need these, so each is a file of its own that the others never read.
const LIBRARIES = ['diff', 'execa', 'fs-extra', 'gray-matter', 'jsonc-parser', 'smol-toml'];
const librariesApart = {
  name: 'libraries-apart',
  setup: (bundler) =>
    bundler.onResolve({ filter: new RegExp(`^(${LIBRARIES.join('|')})$`) }, ({ path }) => ({
      path: `./cli/${path}.cjs`,
      external: true,
    })),
};

await Promise.all([
  build({ ...options, entryPoints: { carryover: 'cli/launch.ts' }, banner: { js: '#!/usr/bin/env node' } }),
  build({
    ...options,
    entryPoints: { 'cli/main': 'cli/main.ts' },
    plugins: [librariesApart],
    supported: { 'dynamic-import': false },
  }),
  build({ ...options, entryPoints: LIBRARIES.map((name) => ({ in: name, out: `cli/${name}` })) }),
  build({ ...options, entryPoints: hooks }),
]);
