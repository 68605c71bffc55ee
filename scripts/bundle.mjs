// Makes one self-contained CommonJS bundle for each entry, in dist/ or in the folder given as the argument.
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
await Promise.all([
  build({ ...options, entryPoints: { carryover: 'cli/main.ts' }, banner: { js: '#!/usr/bin/env node' } }),
  build({ ...options, entryPoints: hooks }),
]);
