// What differs from one machine to the next in data that a release wrote. Shared by freeze.mjs and the test.
import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

export const PROJECTS = ['shop', 'journal', 'billing', 'door'];
export const FROZEN_AT = Date.parse('2026-03-04T12:00:00Z');

/** A copy of the released hash: with the product's own, a change to it would go unnoticed here. */
function shortHash(text) {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return (hash >>> 0).toString(36);
}

/** Each placeholder with its value below the folder `base`. */
export const placeholders = (base) => [
  ['{{BASE}}', base.slice(1)],
  ['{{TEMPORARY}}', `carryover-${process.getuid()}/`],
  ['{{NODE}}', process.execPath],
  ...PROJECTS.map((name) => [`{{HASH-${name}}}`, shortHash(join(base, name))]),
];

export const filesBelow = (folder) =>
  readdirSync(folder, { recursive: true }).filter(
    (path) => !/(?:^|\/)\.git\//.test(path) && lstatSync(join(folder, path)).isFile(),
  );

/** Commits made with this get the same ids everywhere. */
export const GIT_ENV = {
  GIT_CONFIG_NOSYSTEM: '1',
  ...Object.fromEntries(
    ['AUTHOR', 'COMMITTER'].flatMap((role) => [
      [`GIT_${role}_NAME`, 'test'],
      [`GIT_${role}_EMAIL`, 'test@example.invalid'],
      [`GIT_${role}_DATE`, '2026-03-01T12:00:00Z'],
    ]),
  ),
};

export const MAKE_REPOSITORY =
  'git init -q && git symbolic-ref HEAD refs/heads/main && git commit -q --allow-empty -m start';

/** The user's settings before the install. */
export const ORIGINAL_SETTINGS = {
  '.claude/settings.json':
    '{\n\t"permissions": { "deny": ["Read(.env)"] },\n\t"hooks": {\n\t\t"Stop": [{ "hooks": [{ "type": "command", "command": "true" }] }]\n\t}\n}',
  '.codex/config.toml': '# Mine\nmodel = "small"\n',
  '.codex/hooks.json': '{ "hooks": {} }\n',
  '.grok/config.toml': '# Mine too\n',
};
