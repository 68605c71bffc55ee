import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { type Box, inHome, readSettings, SETTINGS } from './support.ts';

const RULES = { permissions: { deny: ['Read(.env)'] } };
const [OLD, NEW] = ['2.0.55', '2.1.358'];
const extension = (version: string): string => `anthropic.claude-code-${version}-linux-x64`;
const hasNewerEvents = (box: Box, file = inHome(box, SETTINGS.claude)): boolean =>
  'PostToolUseFailure' in readSettings(box, file).hooks;

/** As npm installs it. The program fails, so its version can only be read. */
function npmCopy(box: Box, prefix: string, version: string): void {
  const folder = inHome(box, `${prefix}/lib/node_modules/@anthropic-ai/claude-code`);
  fs.outputJsonSync(`${folder}/package.json`, { name: '@anthropic-ai/claude-code', version });
  fs.outputFileSync(`${folder}/cli.js`, '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  fs.ensureSymlinkSync(`${folder}/cli.js`, inHome(box, `${prefix}/bin/claude`));
}

function withNewClaude(): Box {
  const box = sandbox();
  npmCopy(box, 'main', NEW);
  box.env.PATH = `${inHome(box, 'main/bin')}:${box.env.PATH}`;
  box.write(inHome(box, SETTINGS.claude), JSON.stringify(RULES));
  return box;
}

test('doctor names every old copy that came after the install, and install mends it', () => {
  const box = withNewClaude();
  box.ok('install', '--claude');
  box.ok('doctor');
  const prefixes = [
    '.nvm/versions/node/v18.20.0',
    '.local/share/fnm/node-versions/v20.1.0/installation',
    '.volta/tools/image/packages/@anthropic-ai/claude-code',
    '.asdf/installs/nodejs/20.1.0',
    'moved/installs/node/20.1.0',
  ];
  const editors = ['.vscode', '.vscode-server', '.cursor', '.var/app/com.visualstudio.code/data/vscode'];
  Object.assign(box.env, { MISE_DATA_DIR: inHome(box, 'moved') });
  for (const prefix of prefixes) npmCopy(box, prefix, OLD);
  for (const editor of editors) fs.ensureDirSync(inHome(box, `${editor}/extensions/${extension(OLD)}`));
  const { exitCode, stdout } = box.run('doctor');
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/! The hooks for PostToolUseFailure.*ignore your rules.*install --claude$/m);
  for (const place of [...prefixes, ...editors]) expect(stdout).toContain(`${place}/`);
  box.ok('install', '--claude');
  expect(hasNewerEvents(box)).toBe(false);
  expect(box.ok('doctor')).toContain('are left out');
});

test('doctor reports a rule that was added after a project install', () => {
  const box = withNewClaude();
  box.ok('install', '--claude', '--project');
  box.ok('doctor');
  box.write(SETTINGS.claude, JSON.stringify({ ...readSettings(box, SETTINGS.claude), ...RULES }));
  expect(box.run('doctor').stdout).toMatch(/! .*a teammate's version is not known.*install --claude --project/);
  box.ok('install', '--claude', '--project');
  expect(hasNewerEvents(box, SETTINGS.claude)).toBe(false);
  box.ok('doctor');
});

test.each<[string, boolean, string[], Record<string, unknown>]>([
  ['was updated', false, ['2.1.99', NEW], {}],
  ['was uninstalled', false, [OLD], { '.obsolete': { [extension(OLD)]: true } }],
  ['holds no program', false, ['1.0.100'], {}],
  ['replaced a newer one', true, [OLD, NEW], { '.obsolete': { [extension(NEW)]: true } }],
  ["is in the editor's list", true, [OLD, NEW], { 'extensions.json': [{ relativeLocation: extension(OLD) }] }],
])('an old extension that %s counts: %s', (_, counts, versions, files) => {
  const box = withNewClaude();
  const folder = inHome(box, '.vscode/extensions');
  for (const version of versions) fs.ensureDirSync(`${folder}/${extension(version)}`);
  for (const [name, value] of Object.entries(files)) fs.writeJsonSync(`${folder}/${name}`, value);
  npmCopy(box, '.nvm/versions/node/v18.20.0', NEW);
  box.ok('install', '--claude');
  expect(hasNewerEvents(box)).toBe(!counts);
});
