// How many made-up secrets are masked, and how many ordinary lines are altered or refused.
//   --wrong PART    also print the texts of "tuning", "held-out" or "fresh" that came out wrong
//   --module FILE   measure another version's redact.ts
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import minimist from 'minimist';
import { score } from './secrets/score.mjs';
import { loadParts } from './secrets/sets.mjs';

const flags = minimist(process.argv.slice(2), {
  default: { module: fileURLToPath(new URL('../lib/secrets/redact.ts', import.meta.url)) },
});
const { outputFiles } = await build({ entryPoints: [flags.module], bundle: true, format: 'esm', write: false });
const masking = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);

const share = (part, total) => `${part} of ${total} (${((100 * part) / total).toFixed(1)}%)`;

for (const [name, sets] of Object.entries(loadParts())) {
  const { secrets, prose, packages } = score(masking, sets);
  console.log(`${name}
  secrets masked: ${share(secrets.total - secrets.wrong.length, secrets.total)}
  ordinary lines altered or refused: ${share(prose.wrong.length + packages.wrong.length, prose.total + packages.total)}
    model-written: ${share(prose.wrong.length, prose.total)}
    from packages: ${share(packages.wrong.length, packages.total)}`);
  if (flags.wrong === name)
    for (const text of [...secrets.wrong, ...prose.wrong, ...packages.wrong])
      console.log(`${JSON.stringify(text)}\n  → ${JSON.stringify(masking.redact(text))}`);
}
