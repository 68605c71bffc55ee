import { join, relative } from 'node:path';
import { execaSync } from 'execa';
import fs from 'fs-extra';
import { ALL_HARNESSES, SETTINGS } from '../support/payloads.mjs';
import type { sandbox } from '../support/sandbox.ts';

export type Box = ReturnType<typeof sandbox>;

export const GOAL = 'Move the invoices to the new ledger';
export const EVERY_HARNESS = ALL_HARNESSES.map((name) => `--${name}`);
export { SETTINGS };
export const RUNTIME = '.local/share/carryover';

export const inHome = (box: Box, path: string): string => join(box.home, path);
export const group = (command: string) => ({ hooks: [{ type: 'command', command }] });
export const startTask = (box: Box): string => box.ok('init', '--goal', GOAL);
export const readSettings = (box: Box, file: string) => JSON.parse(box.read(file).trim());

/** Our handler for the start of a session. */
export const startHandler = (box: Box, file = inHome(box, SETTINGS.claude)) =>
  readSettings(box, file).hooks.SessionStart.at(-1).hooks[0];

let sessions = 0;

export const startPayload = (box: Box): string =>
  JSON.stringify({
    hook_event_name: 'SessionStart',
    source: 'startup',
    session_id: `s${++sessions}`,
    cwd: box.project,
  });

/** Runs a hook command as a harness would at the start of a new session. */
export const fire = (box: Box, command = startHandler(box).command, { shell = '/bin/sh', env = {} } = {}) =>
  execaSync(shell, ['-c', command], box.options({ input: startPayload(box), env }));

/** Every path below a folder, with its content or link target. */
export function tree(top: string, folder = top): Record<string, string> {
  const entries = fs.readdirSync(folder, { withFileTypes: true }).filter(({ name }) => name !== '.git');
  return Object.assign(
    {},
    ...entries.map((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return { [relative(top, path)]: 'folder', ...tree(top, path) };
      return {
        [relative(top, path)]: entry.isSymbolicLink() ? fs.readlinkSync(path) : fs.readFileSync(path, 'latin1'),
      };
    }),
  );
}
