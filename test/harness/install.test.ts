import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import {
  type Box,
  EVERY_HARNESS,
  GOAL,
  group,
  inHome,
  readSettings,
  SETTINGS,
  startTask,
  tree,
} from '../install/support.ts';
import { sandbox } from '../support/sandbox.ts';
import { dependencies as pins } from './clis/package.json';
import { AGENTS, type AgentName, startAgent, TERMINAL_AGENTS } from './support/agent.ts';
import { cliFile, PLATFORM } from './support/driver.ts';

function installed(flags: string[], options = {}): Box {
  const box = sandbox({ parent: '/var/tmp', ...options });
  box.ok('install', ...flags);
  startTask(box);
  return box;
}

/** One turn with one tool call, by the end of which every harness has had the digest. */
async function oneTurn(name: AgentName, box: Box, options = {}) {
  const agent = await startAgent(name, box, options);
  const requests = await agent.prompt('hello', { tools: [{ shell: 'true' }] });
  await agent.quit();
  return { ...agent, text: requests.findLast(({ kind }) => kind === 'turn')?.text ?? '' };
}

const doctorOn = (name: AgentName, box: Box, options = {}) =>
  box.json('doctor', options).harnesses.find(({ harness }: { harness: string }) => harness === name);

describe.each(AGENTS)('%s', (name) => {
  test('in a home with a space, a quote and a dollar, it lists the skill and gets the digest', async () => {
    const box = installed(EVERY_HARNESS, { homeName: "a b's $x" });
    const { text, hookFailures } = await oneTurn(name, box);
    expect(hookFailures).toEqual([]);
    expect(text).toMatch(/^- carryover\b/m);
    expect(text).toContain(GOAL);
    expect(doctorOn(name, box)).toMatchObject({ trusted: true, lastSent: { text: expect.stringContaining(GOAL) } });
  });

  test.each([undefined, 'data'])('project hooks deliver with XDG_DATA_HOME set to %s', async (data) => {
    const box = sandbox({ parent: '/var/tmp' });
    if (data) Object.assign(box.env, { XDG_DATA_HOME: inHome(box, data) });
    box.ok('install', '--project', ...EVERY_HARNESS);
    startTask(box);
    const { text, hookFailures } = await oneTurn(name, box);
    expect(hookFailures).toEqual([]);
    expect(text).toMatch(/^- carryover\b/m);
    expect(text).toContain(GOAL);
    expect(doctorOn(name, box).trusted).toBe(true);
  });

  test('project hooks are silent, and not failed, for a teammate without carryover', async () => {
    const box = installed(['--project', ...EVERY_HARNESS]);
    const teammate = await oneTurn(name, box, { env: { HOME: box.env.TMPDIR } });
    expect(teammate).toMatchObject({ hookFailures: [], userMessages: [] });
    expect(teammate.hookRuns).toBeGreaterThan(0);
    expect(teammate.text).not.toContain(GOAL);
  });
});

test.each(['codex', 'grok'] as const)('doctor and %s agree that an untrusted project runs no hooks', async (name) => {
  const box = installed(['--project', `--${name}`]);
  expect((await oneTurn(name, box, { trust: false })).hookRuns).toBe(0);
  expect(doctorOn(name, box).trusted).toBe(false);
});

test("Grok's first request has the rule that stands in for a start hook", async () => {
  const agent = await startAgent('grok', installed(['--grok']));
  const requests = await agent.prompt('hello');
  expect(requests.find(({ kind }) => kind === 'turn')?.text).toContain('carryover restore');
});

test('doctor agrees with Codex before approval, after it, and after a hook has moved', async () => {
  const box = installed(['--codex']);
  const verdicts = async () => [
    (await oneTurn('codex', box, { trust: false })).text.includes(GOAL),
    doctorOn('codex', box).trusted,
  ];
  expect(await verdicts()).toEqual([false, false]);
  await oneTurn('codex', box);
  expect(await verdicts()).toEqual([true, true]);
  const file = inHome(box, SETTINGS.codex);
  const settings = readSettings(box, file);
  for (const groups of Object.values<unknown[]>(settings.hooks)) groups.unshift(group('true'));
  box.write(file, JSON.stringify(settings));
  expect(await verdicts()).toEqual([false, false]);
});

test.each(['HOME', 'CODEX_HOME'])("doctor finds Codex's approval when %s is a link", async (variable) => {
  const box = sandbox({ parent: '/var/tmp' });
  symlinkSync(box.home, join(box.base, 'link'));
  Object.assign(box.env, { [variable]: join(box.base, 'link') });
  box.ok('install', '--codex');
  await oneTurn('codex', box);
  expect(doctorOn('codex', box).trusted).toBe(true);
});

test("doctor finds Codex's approval of project hooks from a linked worktree", async () => {
  const box = installed(['--project', '--codex']);
  box.commit();
  box.git('worktree', 'add', '-q', '../linked');
  await oneTurn('codex', box);
  expect((await oneTurn('codex', box, { cwd: '../linked', trust: false })).text).toContain(GOAL);
  expect(doctorOn('codex', box, { cwd: '../linked' }).trusted).toBe(true);
});

test.each([
  ['claude', '@anthropic-ai/claude-code', `@anthropic-ai/claude-code-${PLATFORM}/claude`],
  ['codex', '@openai/codex', '@openai/codex/bin/codex.js'],
  ['grok', `@xai-official/grok-${PLATFORM}`, `@xai-official/grok-${PLATFORM}/bin/grok`],
  ['gemini', '@google/gemini-cli', '@google/gemini-cli/bundle/gemini.js'],
  ['copilot', `@github/copilot-${PLATFORM}`, `@github/copilot-${PLATFORM}/copilot`],
] as const)('doctor finds the version of %s, and writes nothing', (name, pinned, program) => {
  const box = sandbox({ parent: '/var/tmp' });
  box.env.PATH = `${box.base}/linked:${box.base}/wrapped:${box.env.PATH}`;
  // A wrapper hides the package, so the program has to be asked. Two take too long over it on a busy machine.
  fs.outputFileSync(`${box.base}/wrapped/${name}`, `#!/bin/sh\nexec ${cliFile(program)} "$@"`, { mode: 0o755 });
  const found = TERMINAL_AGENTS.includes(name) ? [] : [doctorOn(name, box).version];
  fs.ensureSymlinkSync(cliFile(program), `${box.base}/linked/${name}`);
  expect(new Set([...found, doctorOn(name, box).version])).toEqual(new Set([pins[pinned]]));
  expect([tree(box.home), tree(box.env.TMPDIR)]).toEqual([{}, {}]);
});

describe('an old Claude Code, which ignores a settings file that names an event it does not know', () => {
  const old = cliFile('old-claude-code/cli.js');
  const DENY = '{"permissions":{"deny":["Bash(touch:*)"]}}';

  async function denyRuleHolds(box: Box): Promise<boolean> {
    const agent = await startAgent('claude', box, { program: [process.execPath, old] });
    await agent.prompt('hello', { tools: [{ shell: 'echo ran >allowed' }, { shell: 'touch denied' }] });
    await agent.quit();
    expect(box.exists('allowed')).toBe(true);
    const holds = !box.exists('denied');
    for (const file of ['allowed', 'denied']) rmSync(box.path(file), { force: true });
    return holds;
  }

  test('keeps its deny rule when install cannot find its version', async () => {
    const box = sandbox({ parent: '/var/tmp' });
    box.write(inHome(box, SETTINGS.claude), DENY);
    box.ok('install', '--allow');
    expect(await denyRuleHolds(box)).toBe(true);
  });

  test('gets back the deny rule that hooks from an earlier install had cost it', async () => {
    const box = installed(['--claude']);
    const file = inHome(box, SETTINGS.claude);
    box.write(file, JSON.stringify({ ...readSettings(box, file), ...JSON.parse(DENY) }));
    expect(await denyRuleHolds(box)).toBe(false);
    symlinkSync(old, join(box.base, 'claude'));
    const env = { PATH: `${box.base}:${box.env.PATH}` };
    expect(box.run('install', { env }).stdout).toContain('2.0.55 is older than');
    expect(await denyRuleHolds(box)).toBe(true);
  });
});

test('with install --allow, Claude Code keeps notes unasked, and still asks for the other commands', async () => {
  const box = installed(['--claude']);
  box.env.PATH = `${inHome(box, '.local/bin')}:${box.env.PATH}`;
  async function notesAfter(...commands: string[]): Promise<string> {
    const agent = await startAgent('claude', box, { allowShell: false });
    await agent.prompt('hello', { tools: commands.map((shell) => ({ shell })) });
    await agent.quit();
    return box.read('.task-state/main/task_state.md');
  }
  const saves = ['carryover save --todo "By its name"', '~/.local/share/carryover/carryover save --todo "By its path"'];
  expect(await notesAfter(...saves)).not.toContain('By its');
  box.ok('install', '--claude', '--allow');
  const notes = await notesAfter(
    ...saves,
    'carryover uninstall',
    'carryover save --todo Chained && carryover uninstall',
  );
  expect(notes).toMatch(/By its name.*By its path/s);
  expect(notes).not.toContain('Chained');
  expect(doctorOn('claude', box).installed).toBe(true);
});

test('doctor names the managed settings that keep Claude Code from running the hooks', () => {
  const box = installed(['--claude']);
  box.write('../etc/claude-code/managed-settings.json', '{"allowManagedHooksOnly":true}');
  // The policy's place is fixed, so doctor gets an /etc of its own.
  const script = 'mount --bind ../etc /etc && exec "$0" doctor';
  const { stdout } = execaSync(
    'unshare',
    ['-rm', 'sh', '-c', script, inHome(box, '.local/bin/carryover')],
    box.options(),
  );
  expect(stdout).toContain(
    '! None of your own hooks run: /etc/claude-code/managed-settings.json sets "allowManagedHooksOnly"',
  );
});
