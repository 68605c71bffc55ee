import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execaSync } from 'execa';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { copySources, installPacked, npm, packTarball, registryAccess } from '../support/packed.ts';
import { sandbox } from '../support/sandbox.ts';
import { type Box, fire, GOAL, inHome } from './support.ts';

const INSTALL = ['install', '--claude'];
const run = (box: Box, command: string, args: string[]) => execaSync(command, args, box.options({ reject: true }));

function gitUrl(box: Box): string {
  const cwd = copySources(box);
  for (const args of ['init -q', 'add -A', 'commit -qm sources']) box.git(...args.split(' '), { cwd });
  return `git+${pathToFileURL(cwd)}`;
}

test.each<[string, (box: Box) => unknown]>([
  ['npm install -g TARBALL', (box) => run(box, installPacked(box), INSTALL)],
  ['npx TARBALL', (box) => npm(box, ['npx', '--yes', '--offline', `file:${packTarball(box)}`, ...INSTALL])],
  ['npx GIT_URL', (box) => npm(box, ['npx', '--yes', gitUrl(box), ...INSTALL], { env: registryAccess() })],
  [
    'npm install -g GIT_URL',
    (box) => {
      const prefix = join(box.base, 'prefix');
      const command = ['npm', 'install', '--global', '--prefix', prefix, gitUrl(box)];
      for (const _ of ['first', 'again']) npm(box, command, { env: registryAccess() });
      run(box, join(prefix, 'bin/carryover'), INSTALL);
    },
  ],
])('%s gives hooks that work after the package is gone', { timeout: 400_000 }, (_, install) => {
  const box = sandbox();
  install(box);
  for (const folder of ['prefix', 'sources', 'home/.npm']) fs.removeSync(join(box.base, folder));
  run(box, inHome(box, '.local/bin/carryover'), ['init', '--goal', GOAL]);
  expect(fire(box).stdout).toContain(GOAL);
});
