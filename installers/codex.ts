import { join } from 'node:path';
import { contentHash } from '../lib/base/hash.ts';
import { dig, type JsonObject } from '../lib/base/json.ts';
import { otherWorktrees, worktreeAt } from '../lib/git/worktree.ts';
import type { Installer } from './installer.ts';
import { ourHandlers } from './merge.ts';
import { type Fault, handlersIn, type PlacedHandler } from './settings.ts';
import { resolved } from './target.ts';
import { readToml } from './toml.ts';

const TOP_KEYS = ['hooks', 'description'];
const HANDLER_TYPES: unknown[] = ['command', 'mcp_tool', 'prompt', 'agent'];

const snakeCase = (event: string): string => event.replace(/\B[A-Z]/g, '_$&').toLowerCase();

/** What Codex saves when the user approves a hook: a hash of its key-sorted JSON, with the defaults filled in. */
function trustHash({ event, matcher, handler }: PlacedHandler): string {
  const { additionalContextLimit, async = false, command, statusMessage, timeout = 600, type } = handler;
  const hooks = [{ additionalContextLimit, async, command, statusMessage, timeout, type }];
  const identity = JSON.stringify({ event_name: snakeCase(event), hooks, matcher });
  return `sha256:${contentHash(Buffer.from(identity))}`;
}

function handlerFaults({ path, handler }: PlacedHandler): Fault[] {
  const { type, command, timeout } = handler;
  if (!HANDLER_TYPES.includes(type)) return [{ path, cause: 'a hook whose "type" Codex does not know' }];
  if (type === 'command' && typeof command !== 'string') return [{ path, cause: 'a hook without a "command"' }];
  const isWhole = Number.isInteger(timeout ?? 0) && Number(timeout ?? 0) >= 0;
  return isWhole ? [] : [{ path: [...path, 'timeout'], cause: '"timeout" must be a whole number of seconds' }];
}

/** A linked worktree takes its hooks and its trust from the main checkout. */
function mainCheckout(project: string): string {
  const worktree = worktreeAt(project);
  return (worktree?.kind === 'linked' && otherWorktrees(worktree)[0]) || project;
}

function approvalObstacles(config: JsonObject, file: string, settings: JsonObject): string[] {
  const states = ourHandlers(settings).map((placed) => {
    const [, , group, , index] = placed.path;
    const state = dig(config, 'hooks', 'state', `${file}:${snakeCase(placed.event)}:${group}:${index}`);
    return { isTrusted: dig(state, 'trusted_hash') === trustHash(placed), isOff: dig(state, 'enabled') === false };
  });
  const untrusted = states.filter(({ isTrusted }) => !isTrusted).length;
  const off = states.filter(({ isOff }) => isOff).length;
  const approve = `${untrusted} of ${states.length} hooks are not trusted yet, so Codex skips them. Start codex and approve them, or use /hooks.`;
  const switchOn = `${off} of ${states.length} hooks are switched off. Switch them on with /hooks in codex.`;
  return [...(untrusted ? [approve] : []), ...(off ? [switchOn] : [])];
}

export const codex: Installer = {
  name: 'codex',
  projectFolder: '.codex',
  settingsFile: 'hooks.json',
  releases: { minimum: '0.177.4', npmName: '@openai/codex' },
  afterMove: 'Codex ties its trust to positions, and some of your own hooks moved. Approve them again with /hooks.',
  powerShellKey: 'commandWindows',
  rejectsBom: true,

  faults: (settings) => [
    ...(typeof (settings.description ?? '') === 'string'
      ? []
      : [{ path: ['description'], cause: '"description" must be text' }]),
    ...Object.keys(settings)
      .filter((key) => !TOP_KEYS.includes(key))
      .map((key) => ({ path: [key], cause: `"${key}", but Codex allows only "hooks" and "description" here` })),
    ...handlersIn(settings).flatMap(handlerFaults),
  ],

  obstacles({ harness, project }, settings) {
    const configFile = join(harness.home(), 'config.toml');
    const config = readToml(configFile);
    if (dig(config, 'features', 'hooks') === false)
      return [`All hooks are off. Remove "hooks = false" from [features] in ${configFile}.`];
    // Codex resolves the links in its home only when the variable names it.
    const home = process.env.CODEX_HOME ? resolved(harness.home()) : harness.home();
    if (!project) return approvalObstacles(config, join(home, this.settingsFile), settings);
    const main = mainCheckout(project);
    if (![project, main].some((folder) => dig(config, 'projects', folder, 'trust_level') === 'trusted'))
      return ['This project is not trusted yet, so Codex skips its hooks. Start codex here and approve both.'];
    return approvalObstacles(config, join(main, this.projectFolder, this.settingsFile), settings);
  },
};
