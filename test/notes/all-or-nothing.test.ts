import { basename, join } from 'node:path';
import { execaSync } from 'execa';
import fs from 'fs-extra';
import { describe, expect, inject, test } from 'vitest';
import { finishInterruptedMoves } from '../../lib/edit/state-roots.ts';
import { archivedTasks } from '../../lib/formats/archived.ts';
import { FORMATS } from '../../lib/formats/index.ts';
import { projectFor } from '../../lib/project/project.ts';
import { allTasks } from '../../lib/project/selection.ts';
import { isOpen } from '../../lib/task/task.ts';
import { repository } from '../support/repository.ts';
import { REPOSITORY } from '../support/sandbox.ts';
import { sharedCacheVariable } from '../support/warm-cache.ts';
import { filesIn } from './support.ts';

const FERRY = join(REPOSITORY, 'fixtures/mrs-by-hand/.task-state-ferry');
const ARCHIVED = '.task-state/archive/ferry_20260304_1200';

/** The folders that hold a task beforehand, and the command. `ID` stands for a migration that is applied first. */
const MOVES = [
  ['init --force', ['.task-state/main'], 'init --force --goal New --decision Cents'],
  ['init --force on files in the container', ['.task-state'], 'init --force --goal New'],
  ['init --force on an amnesia task', ['.'], 'init --force --goal New --format amnesia'],
  ['archive of files in the container', ['.task-state'], 'archive'],
  ['reopen', [ARCHIVED], 'reopen'],
  ['migrate', ['.task-state', '.task-state-ferry'], 'migrate --apply'],
  ['a rollback', ['.task-state', '.task-state-ferry'], 'migrate --rollback ID'],
] as const;

function prepared(folders: readonly string[], command: string) {
  const box = repository({ git: false, fixture: folders[0] === '.' ? 'amnesia-basic' : '' });
  for (const folder of folders) if (folder !== '.') fs.copySync(FERRY, box.path(folder));
  return { box, args: command.replace('ID', () => box.json('migrate', '--apply').id).split(' ') };
}

/** Each task that a hook would find in `root`, with the text of its notes. */
const tasksSeenIn = (root: string) =>
  FORMATS.flatMap((format) => format.find(root, fs.readdirSync(root)))
    .map(({ name, folder }) => {
      const notes = fs.readdirSync(folder).filter((file) => file.endsWith('.md'));
      return [name, ...notes.map((file) => `${file}: ${fs.readFileSync(join(folder, file), 'utf8')}`)].join('\n');
    })
    .sort();

const withoutWorkingFiles = (files: Record<string, string>) =>
  Object.fromEntries(Object.entries(files).filter(([path]) => !/\.staging\/|\.carryover-lock/.test(path)));

// Copies the project before each change to its folders, which is what a kill at that moment would leave.
const RECORDER = `const fs = require('node:fs'), { cpSync } = fs; let count = 0, isCopying = false;
  for (const name of ['renameSync', 'unlinkSync', 'rmSync', 'copyFileSync']) {
    const real = fs[name];
    fs[name] = (...args) => {
      const path = String(args[name === 'copyFileSync' ? 1 : 0]);
      if (!isCopying && path.startsWith(process.cwd()) && !/\\.staging\\/|carryover-lock/.test(path)) {
        isCopying = true;
        cpSync('.', '../killed/' + count++, { recursive: true });
        isCopying = false;
      }
      return real(...args);
    };
  }`;

test.each(MOVES)('a kill at any moment of %s leaves the old tasks or the new, whole', (_, folders, command) => {
  const { box, args } = prepared(folders, command);
  const state = (folder: string) => ({
    tasks: tasksSeenIn(box.path(folder)),
    files: withoutWorkingFiles(filesIn(box, folder)),
  });
  const before = state('.');
  box.write('../recorder.cjs', RECORDER);
  box.ok(...args, { env: { NODE_OPTIONS: `--require ${box.path('../recorder.cjs')}` } });
  const after = state('.');
  expect(after.tasks).not.toEqual(before.tasks);

  const outcomes = fs.readdirSync(box.path('../killed')).map((moment) => {
    const folder = `../killed/${moment}`;
    const seen = tasksSeenIn(box.path(folder));
    expect([before.tasks, after.tasks]).toContainEqual(seen);
    finishInterruptedMoves(box.path(folder));
    const outcome = seen.join() === before.tasks.join() ? before : after;
    expect(state(folder)).toEqual(outcome);
    return outcome;
  });
  expect(new Set(outcomes).size).toBe(2);
});

// Kills the process as it is about to make a given change to the project or to the temporary handoffs.
const KILLER = `const fs = require('node:fs'); let left = Number(process.env.CHANGES);
  for (const name of ['renameSync', 'rmSync']) {
    const real = fs[name];
    fs[name] = (...args) => {
      const counts = name === 'renameSync' ? !/\\.staging\\//.test(args[0]) : /handoffs\\/|\\.projects\\//.test(args[0]);
      if (counts && left-- === 0) process.kill(process.pid, 'SIGKILL');
      return real(...args);
    };
  }`;

test.each([
  ['archive', []],
  ['archive', ['--repo']],
  ['init --force --goal Next', []],
])('a kill at any moment of %s leaves no open handoff of an archived task (%j)', async (command, flags) => {
  const box = repository({ fixture: 'example-task' });
  await box.call('save');
  const { path } = (await box.call('handoff', ...flags)).json;
  box.write('../killer.cjs', KILLER);
  const kept = ['.task-state', path].map((from) => [box.path(from), box.path(`../kept/${basename(from)}`)]);
  for (const [from, copy] of kept) fs.copySync(from, copy);
  const seen = new Set<string>();
  for (let changes = 0; ; changes++) {
    fs.removeSync(box.path('.task-state'));
    for (const [from, copy] of kept) fs.copySync(copy, from);
    const env = { CHANGES: `${changes}`, NODE_OPTIONS: `--require ${box.path('../killer.cjs')}` };
    if (box.run(...command.split(' '), { env }).signal !== 'SIGKILL') break;
    const isArchived = archivedTasks(box.project).length > 0;
    const open = allTasks(projectFor(box.project)).filter(isOpen);
    expect(open.filter(({ goal }) => goal.text !== 'Next')).toHaveLength(isArchived ? 0 : 1);
    if (box.exists(path)) seen.add(isArchived ? 'after the move' : 'before it');
  }
  expect([[...seen], box.exists(path)]).toEqual([['before it', 'after the move'], false]);
});

test('a save made after a kill is kept when the next command finishes the move', async () => {
  const { box } = prepared(['.task-state/main'], '');
  box.write('../recorder.cjs', RECORDER);
  box.ok('init', '--force', '--goal', 'New', { env: { NODE_OPTIONS: `--require ${box.path('../recorder.cjs')}` } });
  const moments = fs.readdirSync(box.path('../killed')).map((moment) => `../killed/${moment}`);
  const cwd = moments.find((moment) =>
    ['.moving/main', 'main'].every((id) => box.exists(`${moment}/.task-state/${id}`)),
  );
  expect((await box.call('recall', 'ETIMEDOUT', { cwd })).text).toContain('IPv4');
  await box.call('save', '--finding', 'Found meanwhile', { cwd });
  const { from, to } = (await box.call('archive', { cwd })).json;
  expect(from).toBe('.task-state/main');
  expect(box.read(`${cwd}/${to}/findings.md`)).toContain('Found meanwhile');
  expect(archivedTasks(box.path(cwd))).toHaveLength(2);
});

test.each([
  ['.task-state', { moves: [{ from: '.task-state/../src', to: '.task-state/.moving/.discarded-0' }] }],
  ['.task-state', { moves: [{ from: '.task-state/link/app.js', to: '.task-state/.moving/.discarded-0' }] }],
  ['.task-state', { moves: [{ from: '.task-state/.moving/new/planted', to: '.task-state/link/planted' }] }],
  ['.amnesia-archive', { arrivals: [{ from: '.amnesia-archive/.moving/new', to: '.' }] }],
])('a plan in %s that came with a clone touches nothing but notes: %j', (area, plan) => {
  const { box } = prepared(['.task-state/main'], '');
  box.write('src/app.js', '');
  box.write(`${area}/.moving/.plan.json`, JSON.stringify(plan));
  box.write(`${area}/.moving/new/planted`, '');
  fs.symlinkSync('../src', box.path(`${area}/link`));
  const before = filesIn(box);
  expect(() => finishInterruptedMoves(box.project)).toThrow(/no plan that can be followed|no part of the notes/);
  expect(filesIn(box)).toEqual(before);
});

describe('on a disk that is really full', () => {
  const inNamespace = (script: string, args: string[], options = {}) =>
    execaSync('unshare', ['-rm', 'sh', '-ec', script, 'sh', ...args], { reject: false, ...options });
  const mayMount = inNamespace('mount -t tmpfs none /tmp', []).exitCode === 0;

  // Frees more pages each time, until the command succeeds, and keeps what each attempt left.
  const SCRIPT = `mkdir ../disk; mount -t tmpfs -o size=1m none ../disk; cd ../disk
    for free in $FREE_PAGES; do
      rm -rf ./*; cp -a ../project .; head -c $((free * 4096)) /dev/zero >room
      cat /dev/zero >filler 2>/dev/null || true; rm room
      status=0; (cd project && "$@") 2>../error-$free || status=$?
      cp -a project ../left-$free
      [ $status != 0 ] || exit 0
    done; exit 1`;

  test.for([...MOVES, ['archive', ['.task-state/main'], 'archive'] as const])(
    '%s changes everything or nothing',
    ([, folders, command], { skip }) => {
      skip(!mayMount, 'this user may not mount a file system in a namespace of its own');
      const { box, args } = prepared(folders, command);
      const before = filesIn(box);
      const pages = [0, 5, 10, 19, 24, 60];
      const cli = [process.execPath, join(inject('dist'), 'carryover.cjs'), ...args];
      const env = { FREE_PAGES: pages.join(' '), ...sharedCacheVariable(box.home, args[0]) };
      expect(inNamespace(SCRIPT, cli, box.options({ env })).exitCode).toBe(0);
      const tried = pages.filter((free) => box.exists(`../left-${free}`));
      // Archiving a slot is one rename, which needs no space.
      expect(tried.length === 1).toBe(command === 'archive' && folders[0] === '.task-state/main');
      for (const free of tried.slice(0, -1)) {
        expect(box.read(`../error-${free}`)).toContain('the disk is full. The notes are unchanged.');
        expect(filesIn(box, `../left-${free}`)).toEqual(before);
      }
      const done = `../left-${tried.at(-1)}`;
      expect(tasksSeenIn(box.path(done))).not.toEqual(tasksSeenIn(box.project));
      expect(Object.keys(filesIn(box, done)).join()).not.toMatch(/\.moving|\.staging/);
    },
  );
});

test.each(MOVES.slice(0, -1))('%s refuses a file that git has left conflicted', async (_, folders, command) => {
  const { box, args } = prepared(folders, command);
  const log = `${folders.at(-1)}/${folders[0] === '.' ? 'HISTORY.md' : 'findings.md'}`;
  box.write(log, '# Log\n<<<<<<< HEAD\n- One\n=======\n- Two\n>>>>>>> other\n');
  const before = filesIn(box);
  await expect(box.call(...args)).rejects.toThrow(/\.md:2 holds a git conflict marker/);
  expect(filesIn(box)).toEqual(before);
});
