import { execaSync } from 'execa';
import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import {
  EVERY_HARNESS,
  fire,
  GOAL,
  group,
  inHome,
  RUNTIME,
  readSettings,
  SETTINGS,
  startHandler,
  startTask,
  tree,
} from './support.ts';

const SKILL = '.claude/skills/carryover/SKILL.md';

describe('a global install', () => {
  test("another tool's hook survives two installs and an uninstall", () => {
    const box = sandbox({ git: false });
    const file = inHome(box, SETTINGS.claude);
    const mine = { matcher: 'compact', ...group('echo mine') };
    box.write(file, JSON.stringify({ model: 'x', hooks: { SessionStart: [mine] } }));
    const before = tree(box.home);
    expect(box.ok('install', '--dry-run')).toMatch(/^\+.*claude session-start/m);
    expect(tree(box.home)).toEqual(before);
    box.ok('install');
    const installed = tree(box.home);
    expect(readSettings(box, file).hooks.SessionStart).toEqual([mine, expect.anything()]);
    expect(box.ok('install')).toContain('already installed');
    expect(box.ok('uninstall', '--dry-run')).toMatch(/^-.*claude session-start/m);
    expect(tree(box.home)).toEqual(installed);
    box.ok('uninstall');
    expect(tree(box.home)).toEqual(before);
  });

  test.each([
    ['claude', '{ // note\n"model":"x"}', ':1: a comment'],
    ['claude', '[]', ':1: expected a JSON object'],
    ['claude', '{\n"model":"x",\n}', ':2: a trailing comma'],
    ['claude', '{\n"model":"x"', ':2: not valid JSON (close brace expected)'],
    ['claude', '{"hooks":{},\n"hooks":{}}', ':2: "hooks" appears twice'],
    ['claude', '{"hooks":{\n"Stop":{}}}', ':2: "Stop" must be a list'],
    ['claude', '{"hooks":null}', ':1: "hooks" must be an object'],
    ['claude', '{\n\n"cleanupPeriodDays":"x"}', ':3: "cleanupPeriodDays" must be a JSON number'],
    ['claude', Buffer.from('\ufeff{}', 'utf16le'), ' is not UTF-8'],
    ['claude', Buffer.from('{"model":"é"}', 'latin1'), ' is not UTF-8'],
    ['gemini', '{ // fine\n"ui":{},\n}', ':2: a trailing comma'],
    ['copilot', '{\n"hooks":[]}', ':2: "hooks" must be an object'],
    ['codex', '\ufeff{}', ':1: a byte order mark'],
    ['codex', '{\n"$schema":"x"}', ':2: "$schema"'],
    ['codex', '{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"x",\n"timeout":1.5}]}]}}', ':2: "timeout"'],
  ] as const)('%s settings of %j are refused untouched, and the others install', (name, content, cause) => {
    const box = sandbox({ git: false });
    const file = inHome(box, SETTINGS[name]);
    box.write(file, content);
    const { exitCode, stdout } = box.run('install', ...EVERY_HARNESS);
    expect(stdout).toContain(SETTINGS[name] + cause);
    expect(exitCode).toBe(1);
    expect(fs.readFileSync(file)).toEqual(Buffer.from(content));
    expect(box.exists(inHome(box, SETTINGS.grok))).toBe(true);
  });

  test('a byte order mark that the harness accepts loses nothing', () => {
    const box = sandbox({ git: false });
    const file = inHome(box, SETTINGS.claude);
    box.write(file, '\ufeff{"model":"x"}');
    box.ok('install');
    expect(box.read(file)).toMatch(/^\ufeff\{"model":"x", "hooks"/);
    box.ok('uninstall');
    expect(box.read(file)).toBe('\ufeff{"model":"x"}');
  });

  test.each(['{}\n', undefined])('a link to dotfiles holding %j is kept, with its mode', (content) => {
    const box = sandbox({ git: false });
    const [link, real] = [inHome(box, SETTINGS.claude), inHome(box, 'dot/settings.json')];
    for (const folder of ['.claude', 'dot']) fs.ensureDirSync(inHome(box, folder));
    if (content) fs.writeFileSync(real, content, { mode: 0o600 });
    fs.symlinkSync('../dot/settings.json', link);
    const before = tree(box.home);
    box.ok('install');
    expect(box.read(real)).toContain('session-start');
    box.ok('uninstall');
    expect(tree(box.home)).toEqual(before);
    if (content) expect(fs.statSync(real).mode & 0o777).toBe(0o600);
  });

  test('a hard link to dotfiles stays one file', () => {
    const box = sandbox({ git: false });
    const [settings, dotfile] = [inHome(box, SETTINGS.claude), inHome(box, 'dotfile.json')];
    fs.outputFileSync(settings, '{"model":"x"}\n');
    fs.linkSync(settings, dotfile);
    box.ok('install');
    expect(JSON.parse(box.read(dotfile)).hooks.SessionStart).toBeDefined();
    box.ok('uninstall');
    expect([box.read(dotfile), fs.statSync(settings).nlink]).toEqual(['{"model":"x"}\n', 2]);
  });

  test.each([
    ['read-only', (file: string) => fs.writeFileSync(file, '{}', { mode: 0o444 })],
    ['loop of links', (file: string) => fs.symlinkSync('settings.json', file)],
    ['not a regular file', (file: string) => execaSync('mkfifo', [file])],
  ])('"%s" is said plainly, and nothing is left half installed', (cause, make) => {
    const box = sandbox({ git: false });
    fs.ensureDirSync(inHome(box, '.claude'));
    make(inHome(box, SETTINGS.claude));
    const { exitCode, stdout } = box.run('install');
    expect(stdout).toContain(cause);
    expect(exitCode).toBe(1);
    expect(fs.readdirSync(box.home, { recursive: true })).toEqual(['.claude', SETTINGS.claude]);
  });

  test('no Codex hook moves at a reinstall, and uninstall warns when one must', () => {
    const box = sandbox({ git: false });
    const file = inHome(box, SETTINGS.codex);
    box.write(file, JSON.stringify({ hooks: { Stop: [group('first')] } }));
    expect(box.ok('install')).toMatch(/not trusted yet.*\/hooks/);
    expect(box.ok('uninstall', '--dry-run')).not.toContain('hooks moved');
    const settings = readSettings(box, file);
    expect(settings.hooks.Stop[0]).toEqual(group('first'));
    settings.hooks.Stop.push(group('last'));
    box.write(file, JSON.stringify(settings));
    box.ok('install');
    expect(readSettings(box, file)).toEqual(settings);
    expect(box.exists(inHome(box, '.codex/config.toml'))).toBe(false);
    expect(box.ok('uninstall')).toContain('some of your own hooks moved');
  });

  test('with no harness found it says what to type, and writes nothing', () => {
    const box = sandbox({ env: { PATH: '/nowhere' }, git: false });
    expect(box.run('install')).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('install --claude') });
    expect(tree(box.home)).toEqual({});
  });

  test('variables move the harnesses and the runtime', () => {
    const box = sandbox({ git: false });
    const names = ['CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'COPILOT_HOME', 'GEMINI_CLI_HOME', 'GROK_HOME', 'XDG_DATA_HOME'];
    const env = Object.fromEntries(names.map((name) => [name, inHome(box, name)]));
    box.ok('install', ...EVERY_HARNESS, { env });
    expect(fs.readdirSync(box.home).sort()).toEqual(['.local', ...names]);
    expect(startHandler(box, inHome(box, 'CODEX_HOME/hooks.json')).command).toContain('XDG_DATA_HOME/carryover/hook');
    box.ok('uninstall', { env });
    expect(tree(box.home)).toEqual({});
  });

  test('a status line is added only on request, and never over that of the user', () => {
    const box = sandbox({ git: false });
    const file = inHome(box, SETTINGS.claude);
    box.ok('install', '--claude');
    expect(readSettings(box, file).statusLine).toBeUndefined();
    box.ok('install', '--statusline');
    box.ok('install');
    expect(readSettings(box, file).statusLine.command).toMatch(/hook' claude statusline$/);
    box.ok('uninstall');
    expect(box.exists(file)).toBe(false);
    const statusLine = { type: 'command', command: 'mine' };
    box.write(file, JSON.stringify({ statusLine }));
    expect(box.ok('install', '--statusline')).toContain('it was kept');
    box.ok('uninstall');
    expect(readSettings(box, file)).toEqual({ statusLine });
  });

  test('--allow adds rules for keeping notes only, and uninstall takes back just those', () => {
    const box = sandbox({ git: false });
    const file = inHome(box, SETTINGS.claude);
    const original = '{ "permissions": { "allow": ["Bash(carryover save:*)"] } }';
    box.write(file, original);
    expect(box.ok('install')).toContain('install --claude --allow');
    expect(readSettings(box, file).permissions.allow).toHaveLength(1);
    box.ok('install', '--allow');
    expect(box.ok('install')).toContain('already installed');
    const { allow } = readSettings(box, file).permissions;
    expect(allow).toEqual(expect.arrayContaining(['Bash(carryover init:*)', `Bash(~/${RUNTIME}/carryover save:*)`]));
    expect(allow.join()).not.toMatch(/orient|install|carryover[: ]\*/);
    box.ok('uninstall');
    expect(box.read(file)).toBe(original);
  });

  test('installs that run side by side all reach the record, so uninstall restores everything', async () => {
    const box = sandbox({ git: false });
    box.write(inHome(box, SETTINGS.claude), '{\n "hooks": {}\n}\n');
    const before = tree(box.home);
    const results = await Promise.all(EVERY_HARNESS.map((flag) => box.start('install', flag)));
    expect(results.map(({ stderr }) => stderr).join('')).toBe('');
    box.ok('uninstall');
    expect(tree(box.home)).toEqual(before);
  });

  test("a dry run shows no credential from the user's settings", () => {
    const box = sandbox({ git: false });
    box.write(inHome(box, SETTINGS.claude), '{"env":{"DB":"postgres://u:FAKEPW@db.invalid/x"}}');
    expect(box.ok('install', '--dry-run') + box.ok('install', '--dry-run', '--json')).not.toContain('FAKEPW');
    box.ok('install');
    expect(box.read(inHome(box, `${RUNTIME}/installed.json`))).not.toContain('FAKEPW');
  });
});

describe('uninstall', () => {
  test('the last harness takes everything with it but the notes and the config', () => {
    const box = sandbox({ git: false });
    box.write(inHome(box, '.config/carryover/config.json'), '{}');
    const before = tree(box.home);
    box.ok('install', ...EVERY_HARNESS);
    startTask(box);
    const notes = tree(box.project);
    box.ok('uninstall', ...EVERY_HARNESS.slice(1));
    expect(box.exists(inHome(box, '.codex'))).toBe(false);
    expect(fire(box).stdout).toContain(GOAL);
    execaSync(inHome(box, '.local/bin/carryover'), ['uninstall'], box.options({ reject: true }));
    expect([tree(box.home), tree(box.env.TMPDIR), tree(box.project)]).toEqual([before, {}, notes]);
  });

  test('a handoff kept outside its project is a note too, and stays', () => {
    const box = sandbox();
    box.ok('install', '--claude');
    box.ok('handoff', '--goal', GOAL, '--next', 'Check the totals');
    expect(box.ok('uninstall')).toContain('handoffs stay in');
    expect(box.ok('restore')).toContain(GOAL);
  });

  test('uninstall sets aside a spare copy whose notes are gone, and no other', () => {
    const box = sandbox();
    box.ok('install', '--claude');
    box.ok('init', '--goal', GOAL);
    box.git('clean', '-fdxq');
    const [, folder] = /Its only copy is now in (.*)/.exec(box.ok('uninstall'));
    expect(box.read(`${folder}/task_state.md`)).toContain(GOAL);
    box.ok('install', '--claude');
    box.ok('init', '--goal', GOAL);
    expect(box.ok('uninstall')).not.toContain('only copy');
  });

  test("the user's own command, skill edits and files in the runtime folder are left alone", () => {
    const box = sandbox({ git: false });
    const theirs = ['.local/bin/carryover', `${RUNTIME}/hooks/main.ts`, SKILL].map((path) => inHome(box, path));
    for (const path of theirs) box.write(path, 'mine');
    const before = tree(box.home);
    expect(box.ok('install').match(/left alone/g)).toHaveLength(2);
    box.ok('uninstall');
    expect(tree(box.home)).toEqual(before);
  });

  test('settings that broke since the install are refused, and their hooks keep the runtime', () => {
    const box = sandbox({ git: false });
    const file = inHome(box, SETTINGS.claude);
    box.ok('install', '--claude');
    box.write(file, `// note\n${box.read(file)}`);
    const before = tree(box.home);
    expect(box.run('uninstall')).toMatchObject({ exitCode: 1, stdout: expect.stringContaining(':1: a comment') });
    expect(tree(box.home)).toEqual(before);
  });
});

describe('a project install', () => {
  test('names no machine path, works here, and is silent for a teammate without carryover', () => {
    const box = sandbox();
    box.write('src/a.txt', '');
    const before = tree(box.project);
    box.ok('install', '--project', ...EVERY_HARNESS, { cwd: 'src' });
    expect(JSON.stringify(tree(box.project))).not.toMatch(new RegExp(`${box.base}|\\{\\{command`));
    startTask(box);
    const { command } = startHandler(box, SETTINGS.claude);
    expect(fire(box, command).stdout).toContain(GOAL);
    expect(fire(box, command, { env: { HOME: box.env.TMPDIR } })).toMatchObject({
      exitCode: 0,
      stdout: '',
      stderr: '',
    });
    fs.removeSync(box.path('.task-state'));
    expect(box.ok('uninstall')).toContain('stays, for the hooks in');
    box.ok('uninstall', '--project');
    expect(tree(box.project)).toMatchObject(before);
    expect(Object.keys(tree(box.project)).join()).not.toMatch(/claude|codex|grok|gemini|github/);
    expect(tree(box.home)).toEqual({});
  });

  test('can be removed by a teammate who never installed it', () => {
    const box = sandbox();
    box.write(SETTINGS.claude, '{\n  "model": "x"\n}\n');
    box.ok('install', '--project', ...EVERY_HARNESS);
    box.ok('uninstall', '--project', { env: { HOME: box.env.TMPDIR } });
    const files = Object.entries(tree(box.project)).filter(([, content]) => content !== 'folder');
    expect(Object.fromEntries(files)).toEqual({
      'README.md': 'A project.\n',
      [SETTINGS.claude]: '{\n  "model": "x"\n}\n',
    });
  });

  test('follows no link out of a cloned repository, and does not take the home folder for a project', () => {
    const box = sandbox();
    fs.symlinkSync(box.home, box.path('.claude'));
    expect(box.run('install', '--project', '--claude').stdout).toContain('leads out of the project');
    expect(box.run('install', '--project', '--claude', { cwd: box.home }).stderr).toContain('your home folder');
    expect(tree(box.home)).toEqual({});
  });
});

test('Gemini CLI counts in milliseconds and keeps its comments, and a .github folder is no sign of Copilot CLI', () => {
  const box = sandbox();
  const original = '{\r\n\t// mine\r\n\t"ui": {} /* too */\r\n}';
  box.write(SETTINGS.gemini, original);
  box.write('.github/workflows/ci.yml', '');
  expect(box.json('install', '--project').harnesses.map(({ harness }) => harness)).toEqual(['gemini']);
  expect(box.read(SETTINGS.gemini)).toContain('"timeout": 10000');
  box.ok('uninstall', '--project');
  expect(box.read(SETTINGS.gemini)).toBe(original);
});
