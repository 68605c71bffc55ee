// Guards that no ordinary session reaches, so that only a test of their own notices when one is gone.

import { join } from 'node:path';
import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { printable } from '../lib/base/plain.ts';
import { checkpointFrom, formatCheckpoint, storedCheckpoint, takeSavePoint } from '../lib/checkpoint/checkpoint.ts';
import { measureDrift } from '../lib/drift/drift.ts';
import { writeAgentsBlock } from '../lib/edit/agents-block.ts';
import { Document } from '../lib/files/document.ts';
import { takeLock } from '../lib/files/lock.ts';
import { replaceFiles } from '../lib/files/replace.ts';
import { readTask } from '../lib/formats/read-task.ts';
import { readRemotes } from '../lib/git/remotes.ts';
import { readStatus } from '../lib/git/status.ts';
import { worktreeAt } from '../lib/git/worktree.ts';
import { runRecordedTest } from '../lib/handoff/run-test.ts';
import { loadConfig } from '../lib/home/config.ts';
import { configFile } from '../lib/home/folders.ts';
import { sessionKey } from '../lib/home/records.ts';
import { findProject } from '../lib/project/project.ts';
import { selectTask } from '../lib/project/selection.ts';
import { repository } from './support/repository.ts';

const SECRET = 'Zq8vK2mXp9Lw4Rt7';
const folder = () => repository({ git: false });

describe('writing', () => {
  test("a sandboxed writer's lock holds while it is fresh, and no longer", () => {
    const box = folder();
    const theirs = '.carryover-lock.notes.elsewhere.1.abc';
    box.write(theirs, '');
    expect(() => takeLock(box.project, 'notes', 0)).toThrow('still writing');
    const longAgo = new Date(Date.now() - 30_000);
    fs.utimesSync(box.path(theirs), longAgo, longAgo);
    takeLock(box.project, 'notes', 0)();
    expect(fs.readdirSync(box.project)).toEqual([]);
  });

  test('a file keeps permissions that the umask would take away', () => {
    const box = folder();
    box.write('shared.md', 'old');
    fs.chmodSync(box.path('shared.md'), 0o666);
    replaceFiles([{ path: box.path('shared.md'), content: 'new' }]);
    expect([box.read('shared.md'), fs.statSync(box.path('shared.md')).mode & 0o777]).toEqual(['new', 0o666]);
  });

  test('AGENTS.md is left alone when its markers are in the wrong order', () => {
    const box = folder();
    const text = '<!-- carryover:end -->\nOur own rules.\n<!-- carryover:begin -->\n';
    box.write('AGENTS.md', text);
    expect(() => writeAgentsBlock(box.project)).toThrow('Nothing was written');
    expect(box.read('AGENTS.md')).toBe(text);
  });

  test('no session id names a file outside the folder of records, or the file of another', () => {
    const keys = ['../../.bashrc', '/etc/a', 'a/b', 'a_b', '', 'x'.repeat(300)].map(sessionKey);
    for (const key of keys) expect(key).toMatch(/^[\w-]{1,80}$/);
    expect(new Set(keys).size).toBe(keys.length);
  });
});

describe('a checkpoint', () => {
  test("from a stranger's clone names no file outside the worktree", () => {
    const paths = ['../a', 'b/../../a', '..\\a', '/a', 'C:a', 'kept/..a'];
    const { exact } = checkpointFrom({ files: Object.fromEntries(paths.map((path) => [path, '1:a'])) }, 1);
    expect([...exact.files.keys()]).toEqual(['kept/..a']);
  });

  test("from a stranger's clone passes git nothing but a revision", () => {
    const revisions = ['--output=a', 'HEAD~3', 'a'.repeat(40)].map((revision) => checkpointFrom({ revision }).revision);
    expect(revisions).toEqual([undefined, undefined, 'a'.repeat(40)]);
  });

  test('stays one comment, whatever the files are called', () => {
    const stored = { version: 1, files: { 'a --> <!-- b': '1:a' } };
    const line = formatCheckpoint(stored);
    expect(line.match(/<!--|-->/g)).toEqual(['<!--', '-->']);
    expect(storedCheckpoint(new Document('snapshot.md', Buffer.from(line)))).toEqual(stored);
  });

  test('leaves out a file whose name holds a credential, and says that its list is not whole', async () => {
    const box = repository();
    for (const name of ['a.js', `page?token=${SECRET}`]) box.write(name, '');
    const { files, complete } = takeSavePoint(await readStatus(worktreeAt(box.project)), () => false);
    expect([Object.keys(files), complete]).toEqual([['a.js'], false]);
  });
});

describe('with two worktrees', () => {
  test('work that was uncommitted in one has not been deleted in the other', async () => {
    const box = repository({ fixture: 'example-task' });
    box.commit();
    box.git('worktree', 'add', '-q', '--detach', '../linked');
    box.write('draft.js', 'unfinished');
    box.ok('save');
    fs.copySync(box.path('.task-state'), box.path('../linked/.task-state'), { preserveTimestamps: true });
    const project = findProject(box.path('../linked'));
    const { files } = await measureDrift(project, readTask(project.refs[0]), await readStatus(project.worktree));
    expect(files).toEqual([]);
  });

  test('having been saved in the main one does not single a task out', () => {
    const box = repository({ fixture: 'example-task' });
    box.ok('save');
    box.git('checkout', '-q', '-b', 'later');
    box.write('task_plan.md', '# Plan\n\n## Goal\nAnother job\n\n- [ ] A step\n');
    const { task, tasks } = selectTask(findProject(box.project), undefined);
    expect([task?.name, tasks.length]).toEqual([undefined, 2]);
  });
});

describe('what is shown', () => {
  test('has no characters that reorder or hide text', () =>
    expect(printable('a\u202eb\u202ac\u2066d\u200be\u{e0041}f')).toBe('abcdef'));

  test('of a remote is its address without the user, password or query', () => {
    const box = repository();
    box.git('remote', 'add', 'origin', `https://amy:${SECRET}@git.example.invalid/a.git?t=${SECRET}`);
    expect(readRemotes(worktreeAt(box.project))).toEqual([
      { name: 'origin', url: 'https://git.example.invalid/a.git' },
    ]);
  });

  test("of a test's output is redacted before its first lines are dropped", async () => {
    const box = folder();
    const header = ['-----BEGIN', 'PRIVATE KEY-----'].join(' ');
    box.write('key.txt', `${header}\n${`${SECRET}\n`.repeat(30)}${header.replace('BEGIN', 'END')}\ndone`);
    expect((await runRecordedTest('cat key.txt', box.project)).output).toBe('[redacted]\ndone');
  });

  test.each(['{"unsavedWork": false,}', '{"unsavedWrok": false}'])(
    'quotes no transcript while the settings are %s',
    (text) => {
      const box = folder();
      expect([loadConfig().config.unsavedWork, configFile().startsWith(join(box.home, '/'))]).toEqual([true, true]);
      fs.outputFileSync(configFile(), text);
      expect(loadConfig().config.unsavedWork).toBe(false);
    },
  );
});
