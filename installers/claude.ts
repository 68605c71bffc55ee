import { join } from 'node:path';
import { dig, isObject, type JsonObject, parseObject } from '../lib/base/json.ts';
import { entriesOf, readTextIfAny } from '../lib/files/read.ts';
import { homeFolder } from '../lib/home/folders.ts';
import { isOurHandler } from './handler.ts';
import type { Installer } from './installer.ts';
import { handlersIn } from './settings.ts';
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

const MANAGED_FOLDERS: Record<string, string> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

/** The files of an administrator's policy, by precedence. */
function managedFiles(): string[] {
  const folder = MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code';
  const parts = join(folder, 'managed-settings.d');
  const names = entriesOf(parts).flatMap(({ name }) => (/^[^.].*\.json$/.test(name) ? [name] : []));
  return [...names.toReversed().map((name) => join(parts, name)), join(folder, 'managed-settings.json')];
}

/** The first of these files to set a switch, if it turns the switch on. */
function fileThatSets(key: string, files: string[]): string | undefined {
  const values = files.map((file) => parseObject(readTextIfAny(file)?.trim() ?? '')?.[key]);
  const first = values.findIndex((value) => value !== undefined);
  return values[first] ? files[first] : undefined;
}

/** A mode such as "plan", a sandbox or a hook of the user's own may restrain the agent as much as a deny rule. */
const restrains = (settings: JsonObject): boolean =>
  Object.entries(isObject(settings.permissions) ? settings.permissions : {}).some(
    ([key, value]) => key !== 'allow' && !(Array.isArray(value) && !value.length),
  ) ||
  settings.sandbox !== undefined ||
  handlersIn(settings).some(({ handler }) => !isOurHandler(handler));

export const claude: Installer = {
  name: 'claude',
  projectFolder: '.claude',
  settingsFile: 'settings.json',
  windowsShell: 'bash',
  hasStatusLine: true,
  // Older versions reject the newer form, "Bash(command *)", and with it the whole file.
  allowRule: (command) => `Bash(${command}:*)`,

  releases: {
    minimum: '2.1.101',
    npmName: '@anthropic-ai/claude-code',
    usualPaths: (home) => [join(homeFolder(), '.local/bin/claude'), join(home, 'local/claude')],
    extension: { id: 'anthropic.claude-code', since: '2.0.0' },
    ignoresFileOnUnknownEvent: {
      knownEvents: [
        'SessionStart',
        'UserPromptSubmit',
        'PreToolUse',
        'PostToolUse',
        'PreCompact',
        'Stop',
        'SessionEnd',
      ],
      restrains,
    },
  },

  faults: (settings) => [
    ...Object.entries(TYPES)
      .filter(([key, type]) => key in settings && !hasType(settings[key], type))
      .map(([key, type]) => ({ path: [key], cause: `"${key}" must be a JSON ${type}` })),
    ...['allow', 'ask', 'deny']
      .filter(
        (key) => dig(settings, 'permissions', key) !== undefined && !Array.isArray(dig(settings, 'permissions', key)),
      )
      .map((key) => ({ path: ['permissions', key], cause: `"${key}" must be a JSON list` })),
  ],

  obstacles({ harness }, _settings, cwd) {
    const managed = managedFiles();
    for (const key of ['allowManagedHooksOnly', 'disableAllHooks']) {
      const policy = fileThatSets(key, managed);
      if (policy) return [`None of your own hooks run: ${policy} sets "${key}". Ask your administrator.`];
    }
    const local = join(projectTop(cwd), this.projectFolder);
    const file = fileThatSets('disableAllHooks', [
      join(local, 'settings.local.json'),
      join(local, this.settingsFile),
      join(harness.home(), this.settingsFile),
    ]);
    return file ? [`All hooks are off. Remove "disableAllHooks" from ${file}.`] : [];
  },
};
