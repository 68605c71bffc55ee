import { existsSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { readRegularFile } from '../files/read.ts';
import { homeFolder } from '../home/folders.ts';
import { commonFolder, type Worktree } from './worktree.ts';

// Read here and not through `git config`, which would be a second process before every `git status`.

export interface ConfigEntry {
  /** As git spells it: `section.subsection.name`, with the first and last in lower case. */
  key: string;
  value: string;
}

export interface RepositoryConfig {
  entries: ConfigEntry[];
  /** Every file that was read, or would be if it existed. */
  files: string[];
}

const MAX_FILES = 50;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', b: '\b', '\n': '' };
/** A comment, a section's header, or a name with its value. */
const TOKEN =
  /[ \t\r\n]*(?:[#;][^\n]*|\[([\w.-]*)(?:[ \t]+"((?:[^"\\\n]|\\[^\n])*)")?\]|([\w-]+)[ \t]*(?:=[ \t]*((?:"(?:[^"\\\n]|\\.)*"|[^"\\\n#;]|\\.)*))?|$)/sy;

/** Throws for a text that is not in git's config syntax. */
export function parseConfig(source: string): ConfigEntry[] {
  const text = source.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
  const entries: ConfigEntry[] = [];
  let prefix = '';
  for (TOKEN.lastIndex = 0; TOKEN.lastIndex < text.length; ) {
    const token = TOKEN.exec(text);
    if (!token || token[0].includes('\0')) throw new SyntaxError('not a git config file');
    const [, section, subsection, name, written = ''] = token;
    if (section !== undefined)
      prefix = section.toLowerCase() + (subsection === undefined ? '' : `.${subsection.replace(/\\(.)/gs, '$1')}`);
    if (!name) continue;
    const value = written
      .replace(/(?<![ \t\r])[ \t\r]+$/, '')
      .replace(/"|\\(.)/gs, (_, escaped = '') => ESCAPES[escaped] ?? escaped);
    entries.push({ key: `${prefix}.${name.toLowerCase()}`, value });
  }
  return entries;
}

function includedFile(path: string, from: string): string {
  // Our reading of such a path could differ from git's, and we would then vouch for the wrong file.
  if (/^~(?!\/)|^%\(|^:\(|[^\S ]|^ |\ufffd/.test(path)) throw new SyntaxError('an include that only git can find');
  if (path.startsWith('~/')) return homeFolder() + path.slice(1);
  // Not `join`, which would take `link/..` for the folder that holds the link.
  return isAbsolute(path) ? path : `${dirname(from)}/${path}`;
}

/** The repository's own settings and all that they include, under whatever condition. Nothing if any is unreadable. */
export function readRepositoryConfig(worktree: Worktree): RepositoryConfig | undefined {
  const files = [join(commonFolder(worktree), 'config'), join(worktree.gitFolder, 'config.worktree')];
  let entries: ConfigEntry[] = [];
  try {
    for (const file of files) {
      // A sandbox hides a file by mounting /dev/null over it.
      if (!existsSync(file) || statSync(file).isCharacterDevice()) continue;
      const own = parseConfig(readRegularFile(file).bytes.toString());
      entries = entries.concat(own);
      for (const { key, value } of own)
        if (key.startsWith('include') && key.endsWith('.path')) files.push(includedFile(value, file));
      if (files.length > MAX_FILES) return undefined;
    }
    return { entries, files };
  } catch {
    return undefined;
  }
}

/** The entries `section.*.name`, each with its subsection. */
export const entriesUnder = (entries: ConfigEntry[], section: string, name: string): [string, string][] =>
  entries
    .filter(({ key }) => key.startsWith(`${section}.`) && key.endsWith(`.${name}`))
    .map(({ key, value }) => [key.slice(section.length + 1, -name.length - 1), value]);
