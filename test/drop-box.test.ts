import { join } from 'node:path';
import fs from 'fs-extra';
import { expect, test, vi } from 'vitest';
import { drop, dropped } from '../lib/home/drop-box.ts';
import { repository } from './support/repository.ts';

const USER = process.getuid();

/** A home that cannot be written, so that drops go to the temporary folder. */
function sandboxed() {
  const box = repository({ git: false });
  box.write(join(box.home, '.local'), 'a file in the way');
  vi.stubEnv('CLAUDE_CODE_TMPDIR', undefined);
  return { ...box, temporary: join(box.env.TMPDIR, `carryover-${USER}`) };
}

test("a hook finds what Claude Code's sandboxed shell dropped, and the reverse", () => {
  const { env } = sandboxed();
  const fromHook = drop('choices/a', 'hook');
  vi.stubEnv('TMPDIR', join(env.TMPDIR, `claude-${USER}`));
  const fromShell = drop('choices/a', 'shell');
  expect(fromShell).toContain(`/claude-${USER}/`);
  expect(dropped('choices/a')).toEqual([fromHook, fromShell]);
  vi.stubEnv('TMPDIR', env.TMPDIR);
  expect(dropped('choices/a')).toEqual([fromHook, fromShell]);
});

test.each([
  ['that others may enter', ({ temporary }) => fs.chmodSync(temporary, 0o755)],
  [
    'that another user owns',
    () => {
      const owner = vi.spyOn(process, 'getuid').mockReturnValue(USER + 1);
      return () => owner.mockRestore();
    },
  ],
  [
    'that is a link',
    ({ temporary }) => {
      fs.moveSync(temporary, `${temporary}-real`);
      fs.symlinkSync(`${temporary}-real`, temporary);
    },
  ],
])('a temporary folder %s is neither read nor written', (_, spoil) => {
  const box = sandboxed();
  const path = drop('note', 'planted');
  expect(dropped('note')).toEqual([path]);
  const undo = spoil(box);
  try {
    expect(dropped('note')).toEqual([]);
    expect(() => drop('note', 'private')).toThrow();
    expect(box.read(path)).toBe('planted');
  } finally {
    undo?.();
  }
});
