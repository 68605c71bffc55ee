import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { shellWord } from '../base/shell.ts';

// Asking the environment first spares every hook the loading of node:os.
export const homeFolder = (): string =>
  (process.platform !== 'win32' && process.env.HOME) || (require('node:os') as typeof import('node:os')).homedir();

/** A folder that an environment variable may move. */
export function folderFrom(variable: string, underHome: string): string {
  const value = process.env[variable];
  return value && isAbsolute(value) ? value : join(homeFolder(), underHome);
}

const ownFolders = new Map<string, string>();

/** A hook asks for these dozens of times, and joining paths is slow in a cold process. */
function ownFolder(variable: string, underHome: string): string {
  const key = `${underHome}\0${process.env[variable]}\0${process.env.HOME}`;
  if (!ownFolders.has(key)) ownFolders.set(key, join(folderFrom(variable, underHome), 'carryover'));
  return ownFolders.get(key) as string;
}

export const runtimeFolder = (): string => ownFolder('XDG_DATA_HOME', '.local/share');
export const recordsFolder = (): string => ownFolder('XDG_STATE_HOME', '.local/state');
export const configFile = (): string => join(ownFolder('XDG_CONFIG_HOME', '.config'), 'config.json');

export const isCommandOnPath = (): boolean =>
  (process.env.PATH ?? '')
    .split(delimiter)
    // What npx and npm scripts put on PATH is gone once they end.
    .some((folder) => isAbsolute(folder) && !folder.includes('node_modules') && existsSync(`${folder}/carryover`));

/** What to type to run carryover. `samePath` is false where the reader's shell may have another PATH than ours. */
export function ownCommand(samePath = true): string {
  const installed = join(runtimeFolder(), process.platform === 'win32' ? 'carryover.cjs' : 'carryover');
  if ((samePath && isCommandOnPath()) || !existsSync(installed)) return 'carryover';
  if (process.platform === 'win32') return `node "${installed.replaceAll('\\', '/')}"`;
  const home = `${homeFolder()}/`;
  return installed.startsWith(home) ? `~/${shellWord(installed.slice(home.length))}` : shellWord(installed);
}
