import { basename, join } from 'node:path';
import { entriesOf, readObjectIfAny, readTextIfAny } from '../lib/files/read.ts';
import { folderFrom, homeFolder } from '../lib/home/folders.ts';

// Where a second copy of a harness lives, out of sight of this shell's PATH.

/** The paths below `top` that `pattern` may name. A part that ends in * stands for each entry that starts that way. */
const expand = (top: string, pattern: string): string[] =>
  pattern
    .split('/')
    .reduce(
      (folders: string[], part: string): string[] =>
        folders.flatMap((folder) =>
          part.endsWith('*')
            ? entriesOf(folder).flatMap(({ name }) => (name.startsWith(part.slice(0, -1)) ? join(folder, name) : []))
            : join(folder, part),
        ),
      [top],
    );

/** Where global npm packages put their commands. Each Node version has its own, and is one `nvm use` from running. */
export function commandFolders(npmName: string): string[] {
  const managers: [variable: string, usualTops: string[], pattern: string][] = [
    ['NVM_DIR', ['.nvm', '.config/nvm'], 'versions/node/*/bin'],
    ['FNM_DIR', ['.fnm', '.local/share/fnm', 'Library/Application Support/fnm'], 'node-versions/*/installation/bin'],
    ['VOLTA_HOME', ['.volta'], `tools/image/packages/${npmName}/bin`],
    ['ASDF_DATA_DIR', ['.asdf'], 'installs/nodejs/*/bin'],
    ['MISE_DATA_DIR', ['.local/share/mise'], 'installs/node/*/bin'],
    ['NODENV_ROOT', ['.nodenv'], 'versions/*/bin'],
    ['BUN_INSTALL', ['.bun'], 'bin'],
    ['NPM_CONFIG_PREFIX', ['.npm-global'], 'bin'],
  ];
  return managers.flatMap(([variable, usualTops, pattern]) =>
    [...new Set(usualTops.map((top) => folderFrom(variable, top)))].flatMap((top) => expand(top, pattern)),
  );
}

/** VS Code, its forks and their servers each keep one, as in ~/.cursor-server. The others are code-server's and Flatpak's. */
const EXTENSION_FOLDERS = ['.*/extensions', '.local/share/code-server/extensions', '.var/app/*/data/*/extensions'];

export interface Copy {
  path: string;
  version: string;
}

/** An editor leaves the folders of updated and uninstalled extensions behind, and never runs them again. */
function liveIn(folder: string, id: string): Copy[] {
  const obsolete = readObjectIfAny(join(folder, '.obsolete')) ?? {};
  const copies = entriesOf(folder)
    .flatMap(({ name }): Copy[] => {
      const version = name.toLowerCase().startsWith(`${id}-`) && /^\d+\.\d+\.\d+/.exec(name.slice(id.length + 1))?.[0];
      return version && !obsolete[name] ? [{ path: join(folder, name), version }] : [];
    })
    .sort((a, b) => b.version.localeCompare(a.version, 'en', { numeric: true }));
  // The editor's own list names an older one that the user has gone back to.
  const list = copies.length > 1 ? readTextIfAny(join(folder, 'extensions.json')) : undefined;
  return copies.filter(({ path }, index) => index === 0 || list?.includes(`${basename(path)}"`));
}

/** The copies of an extension that some editor would run. */
export const liveExtensions = (id: string): Copy[] =>
  EXTENSION_FOLDERS.flatMap((pattern) => expand(homeFolder(), pattern)).flatMap((folder) => liveIn(folder, id));
