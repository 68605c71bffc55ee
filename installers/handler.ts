import { stringAt } from '../lib/base/json.ts';
import { runtimeFolder } from '../lib/home/folders.ts';

// These commands must not change between versions: a harness may ask the user to approve each changed one again.

export type WindowsShell = 'bash' | 'powershell';

// A harness may expand `$NAME` itself, even inside quotes, and cancel the hook when it is unset. Ending the quotes after
// each `$` hides the name from it.
const posixWord = (text: string): string => `'${text.replaceAll("'", `'\\''`).replaceAll('$', () => "$''")}'`;

const powerShellWord = (text: string): string => `('${text.replace(/['‘’]/g, '$&$&').replaceAll('$', () => "$'+'")}')`;

export function globalCommand(words: string, shell: WindowsShell = 'powershell'): string {
  if (process.platform !== 'win32') return `exec ${posixWord(`${runtimeFolder()}/hook`)} ${words}`;
  const script = `${runtimeFolder().replaceAll('\\', '/')}/hook.cjs`;
  // Double quotes suit Git Bash, PowerShell and cmd alike, until the path has a character that the first two expand.
  if (!/[$`]/.test(script)) return `node "${script}" ${words}`;
  return `node ${shell === 'bash' ? posixWord(script) : powerShellWord(script)} ${words}`;
}

/** Safe to commit: it names no machine's paths, and succeeds in silence where carryover is not installed. */
export function projectCommand(words: string): string {
  const hook = `"\${XDG_DATA_HOME:-$HOME/.local/share}/carryover/hook"`;
  return `test ! -x ${hook} || exec ${hook} ${words} project`;
}

export function projectPowerShellCommand(words: string): string {
  const data = '$data = if ($env:XDG_DATA_HOME) { $env:XDG_DATA_HOME } else { "$HOME/.local/share" }';
  const hook = '"$data/carryover/hook.cjs"';
  return `${data}; if (Test-Path -LiteralPath ${hook}) { node ${hook} ${words} project }`;
}

export const isOurHandler = (handler: unknown): boolean =>
  /^(?:exec|node|test ! -x) .*\/carryover\/hook(?:\.cjs)?['"]\)? \w+ [a-z-]+(?: project)?$/s.test(
    stringAt(handler, 'command') ?? '',
  );

/** Whether a settings file holds our commands, even one that does not parse. */
export const mentionsHooks = (text: string | undefined): boolean =>
  /\/carryover\\?\/hook(?:\.cjs)?\\?['"]/.test(text ?? '');
