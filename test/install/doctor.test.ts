import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { quickInstall } from '../support/quick-install.ts';
import { sandbox } from '../support/sandbox.ts';
import { shareCodeCaches } from '../support/warm-cache.ts';
import { type Box, fire, GOAL, inHome, RUNTIME, readSettings, SETTINGS, startTask } from './support.ts';

function installed(): Box {
  const box = sandbox({ git: false });
  quickInstall(box, ['claude']);
  shareCodeCaches(box.home);
  startTask(box);
  return box;
}

function editSettings(box: Box, edit: (settings: Record<string, Record<string, unknown>>) => unknown): void {
  const settings = readSettings(box, inHome(box, SETTINGS.claude));
  edit(settings);
  box.write(inHome(box, SETTINGS.claude), JSON.stringify(settings));
}

test('with nothing installed it gives the command to run', () => {
  expect(sandbox({ git: false }).run('doctor')).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('carryover install'),
  });
});

test('a hook is "never seen firing" until it fires, and then what it sent is shown', () => {
  const box = installed();
  expect(box.ok('doctor')).toMatch(/unproven for Claude Code.*never seen firing/s);
  fire(box);
  expect(box.ok('doctor')).toMatch(/^No problem found\..*last fired.*Sent \d+ characters.*A new session gets "main"/s);
  expect(box.ok('doctor', '--sent')).toContain(GOAL);
});

test('it says what a folder without a task gets, and what one with a choice of tasks does', () => {
  const box = installed();
  expect(box.ok('doctor', { cwd: box.home })).toMatch(/no task\n.*recap after a compaction/);
  box.write(inHome(box, '.config/carryover/config.json'), '{"withoutTask":false}');
  expect(box.ok('doctor', { cwd: box.home })).toMatch(/no task\n.*Nothing .*"withoutTask" is off/);
  fs.copySync(box.path('.task-state/main'), box.path('.task-state/other'));
  fs.removeSync(inHome(box, '.local/state'));
  expect(box.ok('doctor')).toMatch(/2 tasks.*Several are open/s);
});

test.each<[string, (box: Box) => unknown]>([
  ['CARRYOVER=off', (box) => Object.assign(box.env, { CARRYOVER: 'off' })],
  ['is missing', (box) => fs.removeSync(inHome(box, RUNTIME))],
  ['is incomplete', (box) => fs.removeSync(inHome(box, `${RUNTIME}/hook.cjs`))],
  [
    'move it to ~/.config/git/',
    (box) => {
      box.git('init', '-q');
      box.write('../outside', '');
      box.git('config', 'include.path', box.path('../outside'));
    },
  ],
  ['sets "budget"', (box) => box.write(inHome(box, '.config/carryover/config.json'), '{"budget":5}')],
  ['"disableAllHooks"', (box) => box.write('.claude/settings.local.json', '{"disableAllHooks":true}')],
  ['missing or changed for Stop', (box) => editSettings(box, ({ hooks }) => delete hooks.Stop)],
  ['"model" must be', (box) => editSettings(box, (settings) => Object.assign(settings, { model: 4 }))],
  [
    '"allow" must be',
    (box) => editSettings(box, (settings) => Object.assign(settings, { permissions: { allow: null } })),
  ],
  ['task_state.md is not UTF-8', (box) => box.write('.task-state/main/task_state.md', Buffer.from('# T', 'utf16le'))],
  [
    'the disk is full',
    (box) =>
      box.write(
        inHome(box, '.local/state/carryover/activity/claude.stop.failed'),
        JSON.stringify({ at: Date.now(), cwd: box.project, text: 'the disk is full' }),
      ),
  ],
])('it reports: %s', (symptom, breakSomething) => {
  const box = installed();
  breakSomething(box);
  const { exitCode, stdout } = box.run('doctor');
  expect(stdout.split('\n').filter((line) => line.startsWith('  ! '))).toEqual([expect.stringContaining(symptom)]);
  expect(exitCode).toBe(1);
});

test.each([
  ['gemini', 'trustedFolders.json', '{}', 'not trusted yet'],
  ['gemini', 'trustedFolders.json', '{"BASE":"TRUST_FOLDER", "BASE/project":"DO_NOT_TRUST"}', 'not trusted yet'],
  ['gemini', 'trustedFolders.json', '{ // mine\n"BASE/other":"TRUST_PARENT"}', undefined],
  ['gemini', 'settings.json', '{"security":{"folderTrust":{"enabled":false}}}', undefined],
  [
    'gemini',
    'settings.json',
    '{"security":{"folderTrust":{"enabled":false}},"hooksConfig":{"enabled":false}}',
    'All hooks are off',
  ],
  [
    'gemini',
    'settings.json',
    '{"security":{"folderTrust":{"enabled":false}},"hooksConfig":{"disabled":["carryover"]}}',
    '/hooks enable',
  ],
  ['copilot', 'settings.json', '{}', undefined],
  ['copilot', 'settings.json', '// mine\n{"disableAllHooks":true}', 'All hooks are off'],
])('%s with a %s of %j has the problem: %s', (name, file, content, symptom) => {
  const box = sandbox({ git: false });
  box.write(inHome(box, `.${name}/${file}`), content.replaceAll('BASE', box.base));
  box.ok('install');
  expect(box.json('doctor').problems).toEqual(symptom ? [expect.stringContaining(symptom)] : []);
});

test.each([
  ['', 'not trusted yet'],
  ['[features]\nhooks = false\n', 'All hooks are off'],
  ['key = "FAKE"\n= broken', 'config.toml:2: not valid TOML'],
])('Codex with a config.toml of %j is blocked', (config, symptom) => {
  const box = sandbox({ git: false });
  box.write(inHome(box, '.codex/config.toml'), config);
  expect(box.ok('install')).toContain(symptom);
  expect(box.json('doctor').harnesses[1]).toMatchObject({ installed: true, trusted: false });
  expect(box.run('doctor').stdout).toContain(symptom);
});

test('global hooks that run, beside project hooks that do not, are partly blocked', () => {
  const box = sandbox();
  box.ok('install', '--grok');
  box.ok('install', '--grok', '--project');
  expect(box.run('doctor').stdout).toMatch(/Grok: installed, partly blocked.*\n.*not trusted yet/);
});
