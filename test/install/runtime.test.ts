import { join } from 'node:path';
import { execa, execaSync } from 'execa';
import fs from 'fs-extra';
import { describe, expect, inject, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import {
  type Box,
  EVERY_HARNESS,
  fire,
  GOAL,
  inHome,
  RUNTIME,
  SETTINGS,
  startHandler,
  startPayload,
  startTask,
  tree,
} from './support.ts';

function withTask(options = {}): Box {
  const box = sandbox({ git: false, ...options });
  startTask(box);
  return box;
}

const installFrom = (box: Box, dist: string, node = process.execPath) =>
  execaSync(node, [join(dist, 'carryover.cjs'), 'install', ...EVERY_HARNESS], box.options({ reject: true }));

function copyOfDist(box: Box, path: string): string {
  fs.copySync(inject('dist'), join(box.base, path));
  return join(box.base, path);
}

/** A PATH with the usual tools, and no Node. */
function pathWithoutNode(box: Box): string {
  const folder = join(box.base, 'tools');
  fs.ensureDirSync(folder);
  for (const name of fs.readdirSync('/usr/bin').filter((tool) => /^(?!node)[a-z]{2,8}$/.test(tool)))
    fs.symlinkSync(join('/usr/bin', name), join(folder, name));
  return folder;
}

test('an upgrade renews the runtime and the skill, and changes no command', () => {
  const box = withTask();
  const old = copyOfDist(box, 'old');
  const bundle = join(old, 'cli/main.cjs');
  box.write(bundle, box.read(bundle).replace('name: carryover', 'name: older'));
  box.write(join(old, 'hooks/retired.cjs'), '');
  installFrom(box, old);
  expect(box.read(inHome(box, '.codex/skills/carryover/SKILL.md'))).toContain('name: older');
  const settings = () => Object.values(SETTINGS).map((file) => box.read(inHome(box, file)));
  const before = settings();
  expect(box.run('doctor').stdout).toContain('another version');
  box.ok('install');
  expect(settings()).toEqual(before);
  expect(tree(inHome(box, `${RUNTIME}/hooks`))).toEqual(tree(join(inject('dist'), 'hooks')));
  expect(box.read(inHome(box, '.codex/skills/carryover/SKILL.md'))).toContain('name: carryover');
});

test('the hook works on a PATH without node', () => {
  const box = withTask();
  box.ok('install', '--claude');
  expect(fire(box, undefined, { env: { PATH: pathWithoutNode(box) } }).stdout).toContain(GOAL);
});

test('when the recorded Node is deleted the one on PATH serves, and doctor says so', () => {
  const box = withTask();
  const node = join(box.base, 'Cellar/node/24.9.0/bin/node');
  fs.copySync(process.execPath, node);
  installFrom(box, inject('dist'), node);
  fs.removeSync(node);
  expect(fire(box).stdout).toContain(GOAL);
  expect(box.run('doctor').stdout).toContain('has lost its Node');
  const env = { PATH: pathWithoutNode(box) };
  expect(fire(box, undefined, { env }).exitCode).toBe(0);
  expect(box.run('doctor', { env }).stdout).toContain('finds no Node');
});

test('hooks and command outlive the npx cache, and can install again', () => {
  const box = withTask();
  installFrom(box, copyOfDist(box, '_npx/abc/node_modules/carryover/dist'));
  fs.removeSync(join(box.base, '_npx'));
  box.ok('uninstall', '--claude');
  execaSync(inHome(box, '.local/bin/carryover'), ['install', '--claude'], box.options({ reject: true }));
  expect(fire(box).stdout).toContain(GOAL);
});

test('no command runs a package manager, and ten hooks at once all deliver', async () => {
  const box = withTask();
  box.ok('install', ...EVERY_HARNESS);
  for (const file of Object.values(SETTINGS)) expect(box.read(inHome(box, file))).not.toMatch(/\bnp[mx]\b/);
  const start = () => execa('sh', ['-c', startHandler(box).command], box.options({ input: startPayload(box) }));
  for (const result of await Promise.all(Array.from({ length: 10 }, start)))
    expect(result).toMatchObject({ exitCode: 0, stdout: expect.stringContaining(GOAL) });
});

test.each(['/bin/sh', '/bin/bash'])('a home with a space, a quote and a dollar works under %s', (shell) => {
  const box = withTask({ homeName: "a b's $x" });
  box.ok('install', '--claude');
  expect(fire(box, undefined, { shell }).stdout).toContain(GOAL);
});

describe.each(["A B's", "a b's $x `y"])('the Windows commands for the user %s', (homeName) => {
  const pwsh = process.env.PWSH ?? execaSync('sh', ['-c', 'command -v pwsh'], { reject: false }).stdout;

  function installAsOnWindows(...flags: string[]): Box {
    const box = withTask({ homeName });
    const disguise = join(box.base, 'windows.cjs');
    box.write(disguise, "Object.defineProperty(process, 'platform', { value: 'win32' });");
    box.ok('install', ...EVERY_HARNESS, ...flags, { env: { NODE_OPTIONS: `--require ${disguise}` } });
    return box;
  }

  const underPowerShell = (box: Box, command: string, env = {}) =>
    fire(box, command, {
      shell: pwsh,
      env: { POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off', ...env },
    });

  test('run under bash', () => {
    const box = installAsOnWindows();
    expect(startHandler(box).command).toMatch(/^node /);
    expect(fire(box, undefined, { shell: '/bin/bash' }).stdout).toContain(GOAL);
  });

  test.skipIf(!pwsh)('start with a bare word and run under PowerShell', () => {
    const box = installAsOnWindows();
    const { command } = startHandler(box, inHome(box, SETTINGS.codex));
    expect(command).toMatch(/^node /);
    expect(underPowerShell(box, command).stdout).toContain(GOAL);
  });

  test.skipIf(!pwsh)('in a project, work under PowerShell and are silent without carryover', () => {
    const box = installAsOnWindows('--project');
    const { commandWindows } = startHandler(box, SETTINGS.codex);
    expect(underPowerShell(box, commandWindows).stdout).toContain(GOAL);
    expect(underPowerShell(box, commandWindows, { HOME: box.env.TMPDIR })).toMatchObject({
      exitCode: 0,
      stdout: '',
      stderr: '',
    });
  });
});

test('the package holds the licence of each library that it bundles, and of their dependencies', () => {
  const notices = fs.readFileSync(join(inject('dist'), 'THIRD-PARTY-NOTICES.txt'), 'utf8');
  for (const name of ['minimist', 'jsonc-parser', 'js-yaml'])
    expect(notices).toMatch(new RegExp(`^${name} \\d[^]{1,400}Permission is hereby granted`, 'm'));
  expect(notices).not.toMatch(/^vitest /m);
});
