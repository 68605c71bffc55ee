import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa, execaSync } from 'execa';
import fs from 'fs-extra';
import { inject, onTestFinished } from 'vitest';
import { sharedCacheVariable } from './warm-cache.ts';

export const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url));

/** A scratch home and project, and an environment built from nothing. Removed when the test ends. */
export function sandbox({
  fixture = '',
  git = true,
  homeName = 'home',
  projectName = 'project',
  parent = tmpdir(),
  env: extra = {},
} = {}) {
  const base = fs.realpathSync(fs.mkdtempSync(join(parent, 'carryover-test-')));
  onTestFinished(() => fs.removeSync(base));
  const [home, project, tmp] = [homeName, projectName, 'tmp'].map((name) => join(base, name));
  for (const folder of [home, project, tmp]) fs.ensureDirSync(folder);
  const env = {
    HOME: home,
    TMPDIR: tmp,
    // GIT_FOLDER holds another version of git to test with.
    PATH: [process.env.GIT_FOLDER, dirname(process.execPath), '/usr/bin', '/bin'].filter(Boolean).join(':'),
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_AUTHOR_NAME: 'test',
    GIT_AUTHOR_EMAIL: 'test@example.invalid',
    GIT_COMMITTER_NAME: 'test',
    GIT_COMMITTER_EMAIL: 'test@example.invalid',
    ...extra,
  };
  const options = ({ cwd = '.', env: more = {}, ...rest } = {}) => ({
    cwd: resolve(project, cwd),
    env: { ...env, ...more },
    extendEnv: false,
    reject: false,
    ...rest,
  });
  const cli = join(inject('dist'), 'carryover.cjs');
  const split = (args) =>
    typeof args.at(-1) === 'object' ? [args.slice(0, -1), options(args.at(-1))] : [args, options()];
  function command(all) {
    const [args, given] = split(all);
    const env = { ...sharedCacheVariable(home, args[0]), ...given.env };
    return [process.execPath, [cli, ...args], { ...given, env }];
  }
  const box = {
    base,
    home,
    project,
    env,
    /** execa options for a program run in this sandbox. */
    options,
    path: (file) => resolve(project, file),
    read: (file) => fs.readFileSync(box.path(file), 'utf8'),
    write: (file, content) => fs.outputFileSync(box.path(file), content),
    exists: (file) => fs.existsSync(box.path(file)),
    /** Runs carryover. A last argument that is an object holds `cwd`, `env` or `input`. */
    run: (...args) => execaSync(...command(args)),
    start: (...args) => execa(...command(args)),
    /** Like `run`, but throws unless it succeeds, and gives its output. */
    ok(...args) {
      const { exitCode, stdout, stderr } = box.run(...args);
      if (exitCode !== 0) throw new Error(`carryover ${args[0]} exited ${exitCode}\n${stdout}\n${stderr}`);
      return stdout;
    },
    json: (command, ...args) => JSON.parse(box.run(command, '--json', ...args).stdout),
    git: (...args) => execaSync('git', split(args)[0], { ...split(args)[1], reject: true }).stdout,
    commit(message = 'work') {
      box.git('add', '-A');
      // Git would start a second process after each commit.
      box.git('-c', 'maintenance.auto=false', 'commit', '-q', '--allow-empty', '-m', message);
    },
  };
  if (git) fs.copySync(inject('repository'), project);
  if (fixture) fs.copySync(join(REPOSITORY, 'fixtures', fixture), project);
  return box;
}
