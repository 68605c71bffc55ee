import { join } from 'node:path';
import { isObject, parseObject } from '../lib/base/json.ts';
import { readTextIfAny } from '../lib/files/read.ts';
import type { Installer } from './installer.ts';
import { projectTop } from './target.ts';

/** Common settings. One of them with the wrong type makes Claude Code drop the whole file. */
const TYPES = {
  apiKeyHelper: 'string',
  cleanupPeriodDays: 'number',
  disableAllHooks: 'boolean',
  env: 'object',
  includeCoAuthoredBy: 'boolean',
  model: 'string',
  permissions: 'object',
  statusLine: 'object',
};

const hasType = (value: unknown, type: string): boolean =>
  type === 'object' ? isObject(value) : typeof value === type;

export const claude: Installer = {
  name: 'claude',
  projectFolder: '.claude',
  settingsFile: 'settings.json',
  windowsShell: 'bash',
  hasStatusLine: true,

  faults: (settings) =>
    Object.entries(TYPES)
      .filter(([key, type]) => key in settings && !hasType(settings[key], type))
      .map(([key, type]) => ({ path: [key], cause: `"${key}" must be a JSON ${type}` })),

  obstacles({ harness }, _settings, cwd) {
    const local = join(projectTop(cwd), this.projectFolder);
    const byPrecedence = [
      join(local, 'settings.local.json'),
      join(local, this.settingsFile),
      join(harness.home(), this.settingsFile),
    ];
    for (const file of byPrecedence) {
      const disabled = parseObject(readTextIfAny(file)?.trim() ?? '')?.disableAllHooks;
      if (disabled !== undefined) return disabled ? [`All hooks are off. Remove "disableAllHooks" from ${file}.`] : [];
    }
    return [];
  },
};
