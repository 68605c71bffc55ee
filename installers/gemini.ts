import { dirname, join } from 'node:path';
import { dig, type JsonObject, listAt } from '../lib/base/json.ts';
import { pathWithin } from '../lib/files/read.ts';
import { isOurHandler } from './handler.ts';
import type { Installer } from './installer.ts';
import { readSettings } from './settings.ts';
import { resolved } from './target.ts';

/** Gemini CLI shows this while a hook runs, and `/hooks disable` takes it. */
const HOOK_NAME = 'carryover';

/** Of the rules that cover the folder, the one with the longest path decides. */
function isTrusted(home: string, user: JsonObject, folder: string): boolean {
  const { GEMINI_CLI_TRUST_WORKSPACE: forced, GEMINI_CLI_TRUSTED_FOLDERS_PATH: moved } = process.env;
  if (forced === 'true' || forced === 'false') return forced === 'true';
  if (dig(user, 'security', 'folderTrust', 'enabled') === false) return true;
  const [rule] = Object.entries(readSettings(moved || join(home, 'trustedFolders.json'), gemini))
    .filter(
      ([path, level]) => pathWithin(resolved(level === 'TRUST_PARENT' ? dirname(path) : path), folder) !== undefined,
    )
    .sort(([a], [b]) => b.length - a.length);
  return rule !== undefined && rule[1] !== 'DO_NOT_TRUST';
}

export const gemini: Installer = {
  name: 'gemini',
  projectFolder: '.gemini',
  settingsFile: 'settings.json',
  releases: { minimum: '0.72.0', npmName: '@google/gemini-cli' },
  allowsComments: true,
  hookOptions: ['enabled', 'disabled', 'notifications'],
  rejectsBom: true,
  hookFields: (seconds) => ({ name: HOOK_NAME, timeout: seconds * 1000 }),

  obstacles({ harness }, _settings, cwd) {
    const files = [join(cwd, this.projectFolder, this.settingsFile), join(harness.home(), this.settingsFile)];
    const [local = {}, user = {}] = files.map((file) => readSettings(file, this));
    if (!isTrusted(harness.home(), user, resolved(cwd)))
      return [
        'Gemini CLI runs hooks only in folders that you trust, and this one is not trusted yet. It asks when you start it here.',
      ];
    const switches = [local, user].map((settings) => dig(settings, 'hooksConfig', 'enabled'));
    const deciding = switches.findIndex((value) => value !== undefined);
    if (switches[deciding] === false)
      return [`All hooks are off. Remove "enabled" from "hooksConfig" in ${files[deciding]}.`];
    const isDisabled = [local, user]
      .flatMap((settings) => listAt(settings, 'hooksConfig', 'disabled'))
      .some((name) => name === HOOK_NAME || isOurHandler({ command: name }));
    return isDisabled ? [`The hooks are switched off. Run /hooks enable ${HOOK_NAME} in gemini.`] : [];
  },
};
