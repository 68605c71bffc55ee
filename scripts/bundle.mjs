// Bundles the hooks and the command as CommonJS that needs no node_modules, in dist/ or in the folder given as the argument.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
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
  metafile: true,
  logLevel: 'warning',
};

rmSync(outdir, { recursive: true, force: true });
const hooks = readdirSync(join(root, 'hooks'))
  .filter((file) => file !== 'main.ts')
  .map((file) => ({ in: `hooks/${file}`, out: `hooks/${file.replace(/\.ts$/, '')}` }));

/** For lib/home/code-cache.ts. One character outside ASCII would double a bundle in memory, and slow its loading. */
async function buildAsFunctions(more) {
  const wrapper = { banner: { js: '(function(require,__dirname){' }, footer: { js: '})' } };
  const result = await build({ ...options, ...wrapper, ...more, write: false });
  // esbuild leaves them in regular expressions, where an escape means the same.
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  for (const { path, text } of result.outputFiles) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text.replace(/[\x80-\uffff]/g, escaped));
  }
  return result;
}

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

// The command that agents run all day loads faster without the others.
const saveAlone = {
  name: 'save-alone',
  setup: (bundler) =>
    bundler.onLoad({ filter: /cli.commands./ }, ({ path }) =>
      path.endsWith('save.ts') ? undefined : { contents: '' },
    ),
};

const buildCommand = (out, ...plugins) =>
  buildAsFunctions({ entryPoints: { [out]: 'cli/main.ts' }, plugins, supported: { 'dynamic-import': false } });

const builds = await Promise.all([
  build({ ...options, entryPoints: { carryover: 'cli/launch.ts' }, banner: { js: '#!/usr/bin/env node' } }),
  build({ ...options, entryPoints: { hook: 'hooks/main.ts' } }),
  buildCommand('cli/main', librariesApart),
  buildCommand('cli/save', librariesApart, saveAlone),
  build({ ...options, entryPoints: LIBRARIES.map((name) => ({ in: name, out: `cli/${name}` })) }),
  buildAsFunctions({ entryPoints: hooks }),
]);

// The bundles hold other people's code, whose licences ask that their notices go with it.
const packageFolders = builds
  .flatMap(({ metafile }) => Object.keys(metafile.inputs))
  .flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []);
const notices = [...new Set(packageFolders)].map((folder) => {
  const read = (file) => readFileSync(join(root, folder, file), 'utf8');
  const { name, version } = JSON.parse(read('package.json'));
  const files = readdirSync(join(root, folder)).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  if (!files.length) throw new Error(`${name} is bundled, but has no licence file to ship with it`);
  return `${name} ${version}\n\n${files.map((file) => read(file).trim()).join('\n\n')}\n`;
});
const sections = ['carryover bundles these libraries.\n', ...new Set(notices.sort())];
writeFileSync(join(outdir, 'THIRD-PARTY-NOTICES.txt'), sections.join(`\n${'-'.repeat(80)}\n\n`));
