import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { install, quickInstall } from '../support/quick-install.ts';
import { sandbox } from '../support/sandbox.ts';
import { inHome, tree } from './support.ts';

test('the copied install that other tests use is what the installer writes', () => {
  quickInstall(sandbox({ git: false }));
  const box = sandbox({ git: false });
  const [copied, real] = [quickInstall, install].map((setUp) => {
    fs.emptyDirSync(box.home);
    setUp(box);
    return Object.entries(tree(box.home)).map(([name, text]) => [name, fs.lstatSync(inHome(box, name)).mode, text]);
  });
  expect(copied).toEqual(real);
});
