import { dirname, join } from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { isOlder } from '../../installers/version.ts';
import { sandbox } from '../support/sandbox.ts';
import { type Box, inHome, readSettings, SETTINGS, tree } from './support.ts';

const DENY = '{"permissions":{"deny":["Bash(rm:*)"]}}';

function program(box: Box, path: string, script: string): string {
  const file = join(box.base, path);
  fs.outputFileSync(file, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return file;
}

function onPath(box: Box, file: string, name = 'claude'): void {
  fs.ensureSymlinkSync(file, join(box.base, 'bin', name));
  box.env.PATH = `${join(box.base, 'bin')}:${box.env.PATH}`;
}

const printing = (box: Box, version: string) => program(box, 'opt/program', `touch "$HOME/litter"; echo '${version}'`);
const events = (box: Box, file = inHome(box, SETTINGS.claude)) => Object.keys(readSettings(box, file).hooks);

test.each([
  ['2.1.100', true],
  ['2.0.555', true],
  ['2.1.101', false],
  ['2.1.101-beta.1', false],
  ['2.10.0', false],
])('%s is older than 2.1.101: %s', (version, older) => expect(isOlder(version, '2.1.101')).toBe(older));

test.each<[string, (box: Box) => unknown]>([
  ['prints it', (box) => onPath(box, printing(box, '2.0.55 (Claude Code)'))],
  ['prints it after a banner', (box) => onPath(box, printing(box, 'Now using node v22.11.0\n2.0.55 (Claude Code)'))],
  [
    'came from npm',
    (box) => {
      const file = program(
        box,
        'nvm/versions/node/v24.1.0/lib/node_modules/@anthropic-ai/claude-code/cli.js',
        'exit 1',
      );
      fs.writeJsonSync(join(dirname(file), 'package.json'), { name: '@anthropic-ai/claude-code', version: '2.0.55' });
      onPath(box, file);
    },
  ],
  [
    'came from its own installer, and is not on PATH',
    (box) =>
      fs.ensureSymlinkSync(program(box, 'share/claude/versions/2.0.55', 'exit 1'), inHome(box, '.local/bin/claude')),
  ],
])('a Claude Code that would ignore the settings is refused when it %s', (_, provide) => {
  const box = sandbox({ git: false });
  box.write(inHome(box, SETTINGS.claude), DENY);
  provide(box);
  const before = tree(box.home);
  expect(box.run('install')).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/2\.0\.55 is older than 2\.1\.101/),
  });
  expect(box.run('doctor').stdout).toMatch(/Claude Code: not installed\n.*2\.0\.55 is older than 2\.1\.101/);
  expect([tree(box.home), tree(box.env.TMPDIR)]).toEqual([before, {}]);
});

test('doctor reports hooks that an old Claude Code chokes on, and install takes them out', () => {
  const box = sandbox({ git: false });
  box.write(inHome(box, SETTINGS.claude), DENY);
  onPath(box, printing(box, '2.1.101'));
  box.ok('install');
  expect(events(box)).toContain('PostToolUseFailure');
  expect(box.ok('doctor')).toContain('Version: 2.1.101 (minimum 2.1.101)');
  printing(box, '2.0.55');
  expect(box.run('doctor').stdout).toMatch(/! Claude Code 2\.0\.55 .*permission rules included.*uninstall --claude/);
  expect(box.run('install').stdout).toContain('the earlier hooks were taken out');
  expect(box.read(inHome(box, SETTINGS.claude))).toBe(DENY);
});

test('where the version is unknown, settings that restrain the agent get only events that old versions know', () => {
  const box = sandbox({ git: false });
  box.write(inHome(box, SETTINGS.claude), DENY);
  expect(box.ok('install')).toMatch(/PostToolUseFailure.* left out/);
  expect(events(box)).toContain('SessionStart');
  expect(events(box)).not.toContain('PostToolUseFailure');
  expect(box.ok('doctor')).toMatch(/Version: not found.*left out/s);
  onPath(box, printing(box, '2.1.358'));
  expect(box.run('doctor').stdout).toMatch(/missing or changed for PostToolUseFailure/);
  box.write(SETTINGS.claude, DENY);
  expect(box.ok('install', '--project')).toContain("a teammate's version is not known");
  expect(events(box, SETTINGS.claude)).not.toContain('PostToolUseFailure');
});

test('an old version that ignores nothing gets the hooks, and a warning', () => {
  const box = sandbox({ git: false });
  onPath(box, printing(box, 'codex-cli 0.20.0'), 'codex');
  expect(box.ok('install')).toMatch(/Codex: installed.*0\.20\.0 is older than/s);
  expect(box.run('doctor').stdout).toContain('! Codex 0.20.0 is older than');
});

test("a project's own program is never run, whether PATH reaches it by a relative entry or through npx", () => {
  const box = sandbox({ git: false });
  for (const folder of ['.', 'node_modules/.bin']) program(box, `project/${folder}/claude`, `touch ${box.base}/ran`);
  box.env.PATH = `.::${box.path('node_modules/.bin')}:${box.env.PATH}`;
  expect(box.ok('install', '--claude')).toContain('version was not found');
  expect(box.exists('../ran')).toBe(false);
});

test('a program that never answers is given up on, though its child keeps the output open', () => {
  const box = sandbox({ git: false });
  onPath(box, program(box, 'opt/program', 'sleep 30 & exec sleep 30'));
  expect(box.ok('install', { timeout: 25_000 })).toContain('version was not found');
});

test('an old copy beside a new one keeps the events that it would choke on from settings with rules', () => {
  const box = sandbox({ git: false });
  box.write(inHome(box, SETTINGS.claude), DENY);
  onPath(box, printing(box, '2.1.300 (Claude Code)'));
  const old = program(box, 'home/.claude/local/claude', 'echo "2.0.55 (Claude Code)"');
  expect(box.ok('install', '--claude')).toMatch(/local.claude is one/);
  expect(events(box)).not.toContain('PostToolUseFailure');
  fs.removeSync(old);
  box.ok('install', '--claude');
  expect(events(box)).toContain('PostToolUseFailure');
});
