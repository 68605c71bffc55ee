import { join } from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { temporaryHandoffs } from '../../lib/formats/handoff/layout.ts';
import { repository } from '../support/repository.ts';

type Box = ReturnType<typeof repository>;

const [GAME, BLOG] = ['https://example.invalid/me/game.git', 'https://example.invalid/me/blog.git'];
const namesIn = (box: Box, folder: string): string[] => temporaryHandoffs(box.path(folder)).map(({ name }) => name);

/** Clones the template to ../app. `origin` replaces its remote, and '' removes it. */
function clone(box: Box, origin?: string): void {
  box.git('clone', '-q', '.', '../app');
  if (origin) box.git('remote', 'set-url', 'origin', origin, { cwd: '../app' });
  if (origin === '') box.git('remote', 'remove', 'origin', { cwd: '../app' });
}

async function written(origin?: string): Promise<Box> {
  const box = repository();
  clone(box, origin);
  await box.call('handoff', '--goal', 'Door', { cwd: '../app' });
  return box;
}

test.each<[string, string | undefined, string | undefined, string]>([
  ['has another remote', GAME, BLOG, '../far/game'],
  ['has no remote', GAME, '', '../far/game'],
  ["has the template's remote too", undefined, undefined, '../game'],
  ['has no remote either', '', '', '../game'],
])('a clone of the same template at the old path gets nothing when it %s', async (_, first, second, moved) => {
  const box = await written(first);
  fs.moveSync(box.path('../app'), box.path(moved));
  clone(box, second);
  expect(namesIn(box, '../app')).toEqual([]);
  box.run('handoff', '--discard', { cwd: '../app' });
  expect(namesIn(box, moved)).toEqual(['door']);
});

test('a project that has written from far away is known to live on', async () => {
  const box = await written();
  fs.moveSync(box.path('../app'), box.path('../far/game'));
  await box.call('handoff', '--next', 'Oil it', { cwd: '../far/game' });
  clone(box);
  expect(namesIn(box, '../app')).toEqual([]);
});

test('a fresh clone of a deleted project gets its handoff, by any form of its address', async () => {
  const box = await written(GAME);
  fs.removeSync(box.path('../app'));
  box.commit('later');
  clone(box, 'git@example.invalid:me/game');
  expect(namesIn(box, '../app')).toEqual(['door']);
});

test('so does one whose address has another port and case', async () => {
  const box = await written(GAME);
  fs.removeSync(box.path('../app'));
  clone(box, 'ssh://git@example.invalid:2222/Me/Game.git');
  expect(namesIn(box, '../app')).toEqual(['door']);
});

test('one of the first release outlasts a change of remote, but goes to no later clone or plain folder', () => {
  const box = repository();
  clone(box, BLOG);
  const file = join(box.home, '.local/state/carryover/for', box.path('../app'), '.carryover/handoffs/door.md');
  box.write(file, `---\nremote: '${GAME}'\nrevision: ${box.git('rev-parse', 'HEAD')}\n---\n`);
  expect(namesIn(box, '../app')).toEqual(['door']);
  fs.removeSync(box.path('../app'));
  fs.ensureDirSync(box.path('../app'));
  expect(namesIn(box, '../app')).toEqual([]);
  fs.utimesSync(file, 1e9, 1e9);
  clone(box, BLOG);
  expect(namesIn(box, '../app')).toEqual([]);
});
