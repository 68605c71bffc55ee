import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { sandbox } from './support/sandbox.ts';

const DAMAGE = {
  'a block of zeros': (bytes: Buffer) => bytes.fill(0, 8192, 16_384),
  'zeros after the header': (bytes: Buffer) => bytes.fill(0, 64),
  'a lost end': (bytes: Buffer) => bytes.subarray(0, 9000),
};

test('a damaged code cache is passed over and written anew', () => {
  const box = sandbox({ git: false, fixture: 'example-task' });
  const runtime = `${box.home}/.local/share/carryover`;
  box.write(`${runtime}/hook`, '');
  const listing = box.ok('list', '--json');
  const cache = `${runtime}/cache/${fs.readdirSync(`${runtime}/cache`)[0]}`;
  for (const [kind, damage] of Object.entries(DAMAGE)) {
    const damaged = damage(fs.readFileSync(cache));
    fs.writeFileSync(cache, damaged);
    expect(box.ok('list', '--json'), kind).toBe(listing);
    expect(fs.readFileSync(cache).equals(damaged), kind).toBe(false);
  }
});
