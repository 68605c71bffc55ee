import { resolve } from 'node:path';
import { execaSync } from 'execa';
import fs from 'fs-extra';
import { describe, expect, test, vi } from 'vitest';
import { readCommits } from '../lib/git/commits.ts';
import { parseConfig } from '../lib/git/config.ts';
import { readStatus, statusCommand } from '../lib/git/status.ts';
import { worktreeAt } from '../lib/git/worktree.ts';
import { repository } from './support/repository.ts';

const dirtyIn = async (box, options = {}) =>
  (await readStatus({ ...worktreeAt(box.project), ...options }))?.dirty.map(({ path }) => path);

function script(box, path: string, body = `touch ${box.base}/ran; cat`): string {
  box.write(path, `#!/bin/sh\n${body}\n`);
  fs.chmodSync(box.path(path), 0o755);
  return box.path(path);
}

/** Makes git read the file again to learn whether it has changed. */
const touch = (box, file: string) => fs.utimesSync(box.path(file), 1e9, 1e9);

describe('a repository gets no program run', () => {
  const filter = (box) => `[filter "Mark.1"]\n\tclean = ${script(box, '../mark')}\n\trequired\n`;
  const configure = (box, text: string) => fs.appendFileSync(box.path('.git/config'), text);

  test.each([
    ['a clean filter', (box) => configure(box, filter(box))],
    ['a filter process', (box) => configure(box, `[core][FILTER "Ma\\rk.1"]Process=${script(box, '../mark')}`)],
    ['a monitor', (box) => box.git('config', 'core.fsmonitor', script(box, '../mark'))],
    [
      'an include within an include',
      (box) => {
        configure(box, '[includeIf "onbranch:main"]\r\n\tpath = "../a b" # settings\r\n');
        box.write('a b', '[include]\npath = ~/.git\\\nconfig-second');
        box.write('.git/info/exclude', 'a b');
        box.write('../home/.gitconfig-second', filter(box));
      },
    ],
    [
      "a worktree's own config",
      (box) => {
        box.git('config', 'extensions.worktreeConfig', 'true');
        box.write('.git/config.worktree', filter(box));
      },
    ],
  ])('through %s', async (_, prepare) => {
    const box = repository();
    box.write('.git/info/attributes', '* filter=Mark.1\n');
    prepare(box);
    touch(box, 'README.md');
    expect(await dirtyIn(box)).toEqual([]);
    expect(box.exists('../ran')).toBe(false);
    execaSync('git', ['status'], box.options());
    expect(box.exists('../ran')).toBe(true);
  });

  test('through a filter whose name cannot be overridden: the status is then unknown', async () => {
    const box = repository();
    box.write('.git/info/attributes', '* filter=a=b\n');
    box.git('config', 'filter.a=b.clean', script(box, '../mark'));
    touch(box, 'README.md');
    expect([await dirtyIn(box), box.exists('../ran')]).toEqual([undefined, false]);
  });

  test("through a submodule's config, whose changes are still listed", async () => {
    const box = repository();
    box.git('clone', '-q', '.', '../library');
    box.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', box.path('../library'), 'vendor');
    box.commit();
    fs.appendFileSync(box.path('.git/modules/vendor/config'), filter(box));
    box.write('vendor/.gitattributes', '* filter=Mark.1\n');
    touch(box, 'vendor/README.md');
    expect([await dirtyIn(box), box.exists('../ran')]).toEqual([['vendor/.gitattributes'], false]);
  });

  test.each(['.', '', 'bin', 'PROJECT/node_modules/.bin'])('through "%s" on PATH', async (entry) => {
    const box = repository();
    for (const folder of ['.', 'bin', 'node_modules/.bin']) script(box, `${folder}/git`);
    const env = { PATH: `${entry.replace('PROJECT', box.project)}:${box.env.PATH}` };
    expect([box.json('orient', { env }).branch, box.exists('../ran')]).toEqual(['main', false]);
  });
});

describe("a repository's config gets no outside file opened", () => {
  // git would wait for ever for a writer to this pipe, so an answer shows that it was not opened.
  test.each(['core.excludesFile', 'core.attributesFile', 'diff.orderFile', 'mailmap.file'])('by %s', async (key) => {
    const box = repository();
    box.write('staged.js', '');
    box.git('add', '-A');
    box.write('new.js', '');
    touch(box, 'README.md');
    execaSync('mkfifo', [box.path('../pipe')]);
    box.git('config', key, box.path('../pipe'));
    expect(await dirtyIn(box, { patienceMs: 5000 })).toEqual(['staged.js', 'new.js']);
    expect(await readCommits({ ...worktreeAt(box.project), patienceMs: 5000 }, 1000)).toHaveLength(1);
  });

  test('by an include: git is not run, unless the file is in the repository or is git configuration of the user', async () => {
    const box = repository();
    box.git('worktree', 'add', '-q', '../linked');
    const allowed = ['../.gitconfig', 'extra', '~/.gitconfig-work', '~/.config/git/work', '~/dotfiles/included'];
    const refused = ['../../outside', box.path('../far.gitconfig'), '~/.netrc', '~/.config/git/credentials'];
    for (const path of [...allowed, ...refused]) box.write(resolve(box.path('.git'), path.replace('~', box.home)), '');
    box.write('../home/.gitconfig', '[includeIf "gitdir:/elsewhere/"]\npath = dotfiles/included');
    fs.symlinkSync('../outside', box.path('link.gitconfig'));
    fs.symlinkSync('../outside', box.path('../home/.gitconfig-linked'));
    const runsWith = (path: string, key = 'include.path') => {
      box.git('config', key, path);
      const runs = ['.', '../linked'].map((top) => !!statusCommand(worktreeAt(box.path(top))));
      box.git('config', '--unset', key);
      return runs;
    };
    for (const path of [...allowed, '~/missing', '~/.gitconfig-linked'])
      expect(runsWith(path), path).toEqual([true, true]);
    for (const path of [...refused, '../link.gitconfig']) expect(runsWith(path), path).toEqual([false, false]);
    box.write('.gitconfig', '[include]\npath = ../outside');
    expect(runsWith('../.gitconfig', 'includeIf.onbranch:main.path')).toEqual([false, false]);
  });

  test("and the user's own ignore file stays in force, unless the repository has one inside it", async () => {
    const box = repository();
    for (const name of ['by-default', 'by-outsider', 'by-project', 'by-user']) box.write(name, '');
    const ignored = async () => {
      const dirty = await dirtyIn(box);
      return fs.readdirSync(box.project).filter((name) => name.startsWith('by-') && !dirty.includes(name));
    };
    box.write('../outside', 'by-outsider');
    box.write('../home/.config/git/ignore', 'by-default');
    fs.symlinkSync('../outside', box.path('link'));
    for (const path of [box.path('../outside'), '../outside', '~/../outside', 'link']) {
      box.git('config', 'core.excludesFile', path);
      expect(await ignored()).toEqual(['by-default']);
    }
    box.write('../home/.gitconfig', '[include]\npath = more\n[includeIf "gitdir:/elsewhere/"]\npath = other');
    box.write('../home/more', '[core]\nexcludesFile = ~/mine');
    box.write('../home/other', '[core]\nexcludesFile = ~/../outside');
    box.write('../home/mine', 'by-user');
    expect(await ignored()).toEqual(['by-user']);
    box.write('.git/local-ignore', 'by-project');
    box.git('config', 'core.excludesFile', '.git/local-ignore');
    expect(await ignored()).toEqual(['by-project']);
  });
});

test('a repository cannot point git at another working tree', async () => {
  const box = repository();
  box.write('../outside/private.txt', 'x');
  box.git('config', 'core.worktree', box.path('../outside'));
  expect(await dirtyIn(box)).toEqual([]);
});

test('a config is read as git reads it', () => {
  const box = repository();
  const text = '\ufeff; note\n[A "b\\"C"] One = " x#" y\\t\\\n z ; why\n[old.Style]\nflag=\r\n[d]\n\te-f = a\\\\ \n';
  box.write('../sample', text);
  const listed = parseConfig(text).map(({ key, value }) => `${key}\n${value}\0`);
  expect(listed.join('')).toBe(box.git('config', '--file', '../sample', '--list', '--null'));
  expect(() => parseConfig('[core\n')).toThrow();
});

test('odd names are listed as they are, in the status and in the log, whatever the settings', async () => {
  const box = repository();
  const names = [' lead', '\x01', '"quoted"', 'a\nb', 'back\\slash', 'tab\t', 'é 한'].sort();
  for (const name of names) box.write(name, 'x');
  for (const setting of ['i18n.logOutputEncoding UTF-16', 'color.ui always', 'log.showRoot false'])
    box.git('config', ...setting.split(' '));
  expect(await dirtyIn(box)).toEqual(names);
  box.commit();
  box.commit('empty');
  const commits = await readCommits(worktreeAt(box.project), 1000);
  expect(commits.map(({ paths }) => paths)).toEqual([[], names, ['README.md']]);
});

test("a sandbox's placeholders are no files of the project", async () => {
  const box = repository();
  fs.writeFileSync(box.path('.bash_profile'), '', { mode: 0o444 });
  box.write('__init__.py', '');
  expect(await dirtyIn(box)).toEqual(['__init__.py']);
});

test('a status that another process ran is used in place of a new one, unless it failed', async () => {
  const box = repository();
  box.write('early.ts', 'x');
  const { program, args, environment, dependsOn } = statusCommand(worktreeAt(box.project));
  const { stdout } = execaSync(program, args, { env: environment, cwd: '/' });
  box.write('late.ts', 'x');
  expect(await dirtyIn(box, { statusOutput: () => stdout })).toEqual(['early.ts']);
  expect(await dirtyIn(box, { statusOutput: () => undefined })).toEqual(['early.ts', 'late.ts']);
  expect(dependsOn).toContain(box.path('.git/config'));
});

test('a git that hangs is waited for once', async () => {
  const box = repository();
  script(box, '../bin/git', `echo >>${box.base}/started; exec sleep 60`);
  vi.stubEnv('PATH', `${box.path('../bin')}:${box.env.PATH}`);
  const worktree = { ...worktreeAt(box.project), patienceMs: 300 };
  expect([await readStatus(worktree), await readCommits(worktree, 0)]).toEqual([undefined, undefined]);
  expect(box.read('../started')).toBe('\n');
});
