import { join } from 'node:path';
import { listAt } from '../lib/base/json.ts';
import { entriesOf, pathWithin } from '../lib/files/read.ts';
import { folderFrom } from '../lib/home/folders.ts';
import type { Installer } from './installer.ts';
import { readSettings } from './settings.ts';
import { resolved } from './target.ts';

/** Copilot CLI unpacks each version that it has run or updated itself to, and then runs the newest. */
function unpackedVersions(home: string): string[] {
  const cache = folderFrom('XDG_CACHE_HOME', process.platform === 'darwin' ? 'Library/Caches' : '.cache');
  return [join(cache, 'copilot/pkg'), join(home, 'pkg')]
    .flatMap((folder) => entriesOf(folder).flatMap(({ name }) => entriesOf(join(folder, name))))
    .flatMap(({ name }) => /^\d+\.\d+\.\d+/.exec(name) ?? []);
}

export const copilot: Installer = {
  name: 'copilot',
  projectFolder: '.github',
  sharesProjectFolder: true,
  settingsFile: 'hooks/carryover.json',
  releases: { minimum: '1.0.102', npmName: '@github/copilot', unpackedVersions },
  requiredSettings: { version: 1 },
  hasFlatHooks: true,
  hookFields: (timeoutSec) => ({ timeoutSec }),
  powerShellKey: 'powershell',

  obstacles({ harness, project, settingsFile }, settings) {
    const [userFile, stateFile] = [join(harness.home(), 'settings.json'), join(harness.home(), 'config.json')];
    const read = (file: string) => readSettings(file, { allowsComments: true });
    const switchedOff = settings.disableAllHooks ? settingsFile : read(userFile).disableAllHooks && userFile;
    if (switchedOff) return [`All hooks are off. Remove "disableAllHooks" from ${switchedOff}.`];
    if (!project || process.env.COPILOT_ALLOW_ALL === 'true') return [];
    const isTrusted = listAt(read(stateFile), 'trustedFolders').some(
      (folder) => pathWithin(resolved(String(folder)), project) !== undefined,
    );
    return isTrusted
      ? []
      : ['This project is not trusted yet, so Copilot CLI skips its hooks. Start copilot here and trust it.'];
  },
};
