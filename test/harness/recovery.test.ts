import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { GOAL, NOTES } from '../support/hooks.ts';
import { AGENTS, startAgent } from './support/agent.ts';
import { cliFile, PLATFORM } from './support/driver.ts';
import {
  COMMAND,
  digestIn,
  edit,
  LOOK,
  looks,
  nextRequest,
  occurrences,
  POINTER,
  scene,
  turns,
} from './support/scene.ts';
import { Terminal } from './support/terminal.ts';

const WARNING = 'compaction is near';
const FIX = 'this failure matches a solved problem';
// A real model takes seconds to answer, in which a harness writes its transcript.
const THINK = { run: () => sleep(500) };

describe.each(AGENTS)('%s', (name) => {
  test("gets the recap after /clear, and after a save only the user's words", async () => {
    const agent = await startAgent(name, scene());
    await agent.prompt('Cap refunds at ninety days.', {
      tools: [edit('src/limit.js'), { shell: 'echo no such order >&2; exit 3' }],
    });
    await agent.clear();
    const digest = digestIn(await nextRequest(name, agent));
    expect(digest).toContain('\n> Cap refunds at ninety days.');
    expect(digest).toContain('Files edited: src/limit.js');
    expect(digest).toMatch(/Last failing command: echo no such order.*→.*no such order/);
    expect(digest).toContain('The agent last said: Mock reply.');

    await agent.prompt('Save.', { tools: [{ shell: `${COMMAND} save --next "Write the receipt"` }] });
    await agent.clear();
    const clean = digestIn(await nextRequest(name, agent));
    expect(clean).toContain('Next action: Write the receipt');
    expect(clean).not.toMatch(/Files edited|failing command|Warning/);
    expect(clean).toContain('\n> Cap refunds at ninety days.');
    expect(agent.hookFailures).toEqual([]);
  });

  test('gets an unsaved request back after a kill in mid-turn', async () => {
    const box = scene();
    const victim = await startAgent(name, box);
    await victim.prompt('Cap refunds at ninety days.', {
      tools: [edit('src/limit.js'), THINK, { run: () => victim.kill() }],
    });
    const digest = digestIn(await nextRequest(name, await startAgent(name, box)));
    expect(digest).toContain('\n> Cap refunds at ninety days.');
    expect(digest).toContain('cut off in mid-turn, at an edit of limit.js');
  });

  test('keeps its own task through compaction while another is newer', async () => {
    const box = scene();
    box.ok('init', '--slot', 'auth', '--goal', 'Rotate the signing keys');
    box.ok('save', '--slot', 'main');
    const agent = await startAgent(name, box);
    const [, afterSave] = turns(
      await agent.prompt('Work on auth.', {
        tools: [{ shell: `${COMMAND} save --slot auth --next "Publish the new key"` }],
      }),
    );
    expect(box.read('.task-state/auth/task_state.md'), afterSave.slice(-600)).toContain('Publish the new key');
    // Codex's sandbox keeps the command out of the home folder.
    if (name === 'codex') expect(box.exists(`${box.state}/choices`)).toBe(false);
    box.ok('init', '--slot', 'billing', '--goal', 'Bill by the second');
    await agent.compact();
    const request = await nextRequest(name, agent);
    expect(digestIn(request)).toContain('Goal: Rotate the signing keys');
    expect(request).not.toContain('Bill by the second');
  });

  test('gets its own task list back after /clear', async () => {
    const agent = await startAgent(name, scene());
    const todos = [
      { title: 'Survey the gateway', status: 'completed' },
      { title: 'Wire the gateway call', description: 'Use the v2 endpoint', status: 'in_progress' },
      { title: 'Send the customer a receipt', status: 'pending' },
      { title: 'Backfill old orders', status: 'pending' },
    ];
    await agent.prompt('Plan it.', { tools: [LOOK, { todos }] });
    await agent.clear();
    const digest = digestIn(await nextRequest(name, agent));
    expect(digest).toMatch(/\[in progress\] Wire the gateway call.*\n- \[next\] Backfill old orders/);
    if (name === 'claude') expect(digest).toContain('Use the v2 endpoint');
    expect(digest).not.toContain('Survey the gateway');
    expect(occurrences(digest, 'Send the customer a receipt')).toBe(1);
  });

  test('is warned once, in mid-turn, when compaction nears with work unsaved', async () => {
    const agent = await startAgent(name, scene(), { env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '100000' } });
    // No payload states these points, so the first compaction teaches them.
    const [point, tokens] = { claude: [70_000, 58_000], codex: [105_000, 90_000], grok: [172_000, 140_000] }[name];
    await agent.prompt('A long turn.', { tools: [{ shell: 'sleep 0.5', tokens: point }, LOOK] });
    const tools = [edit('src/limit.js'), ...looks(18)].map((tool) => ({ ...tool, tokens }));
    const requests = await agent.prompt('Another.', { tools: tools.flatMap((tool) => [tool, THINK]) });
    expect(requests.map(({ kind }) => kind)).not.toContain('compaction');
    expect(occurrences(turns(requests).at(-1), WARNING)).toBe(1);
  });

  test('is handed the recorded fix when a command fails in a known way, once', async () => {
    const agent = await startAgent(name, scene());
    const known = 'echo "connect ECONNREFUSED ledger:5544"';
    const tools = [known, 'echo "connect ECONNREFUSED cache:6379"; exit 1', `${known}; exit 1`, `${known}; exit 2`].map(
      (shell) => ({ shell }),
    );
    const requests = turns(await agent.prompt('Run the tests.', { tools }));
    expect(requests.map((text) => occurrences(text, FIX))).toEqual([0, 0, 0, 1, 1]);
    expect(requests[3]).toMatch(/P001 \(problems.md:3\) Fix: Run `npm run ledger` first.\nScope: env=local/);
  });

  test('briefs a subagent', async () => {
    const agent = await startAgent(name, scene());
    const requests = await agent.prompt('Delegate.', {
      tools: [LOOK, { subagent: { prompt: 'Count the files.', tools: [LOOK] } }],
    });
    const { text } = requests.findLast(({ kind }) => kind === 'subagent');
    const brief = text.slice(text.indexOf('carryover: your assignment is part of a larger task'));
    expect(brief).toContain(GOAL);
    expect(brief).toMatch(/Money is integer cents.*recall "words"/s);
    expect(agent.hookFailures).toEqual([]);
  });
});

test("the launcher's own brief reaches Claude Code's summariser", async () => {
  const box = scene();
  const agent = await startAgent('claude', box);
  await agent.prompt('Look around.', { tools: [LOOK, THINK] });
  // Only the launcher reads this file, so Node could not print the change.
  box.replace(`${box.state}/gates/${agent.sessionId()}.pre-compact`, GOAL, 'As it was prepared.');
  const [summarising] = (await agent.compact()).filter(({ kind }) => kind === 'compaction');
  expect(occurrences(summarising.text, 'Goal: As it was prepared.')).toBe(1);
  expect(digestIn(await nextRequest('claude', agent))).toContain(GOAL);
});

test('a warning that Claude Code delivers only after /clear is taken back in the same request', async () => {
  const agent = await startAgent('claude', scene(), { env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '100000' } });
  await agent.prompt('A long turn.', { tools: [{ shell: 'sleep 0.5', tokens: 70_000 }, LOOK] });
  // Nothing is unsaved until the last call, whose hook ends after the last request.
  const tools = [...looks(17), edit('src/limit.js')].flatMap((tool) => [{ ...tool, tokens: 58_000 }, THINK]);
  expect(turns(await agent.prompt('Another.', { tools })).at(-1)).not.toContain(WARNING);
  await agent.clear();
  const request = await nextRequest('claude', agent);
  expect(request).toContain(WARNING);
  expect(request).toContain('The context was just cleared. Ignore any carryover warning here about its size.');
});

test("Claude Code's status line shows the task, and then that work is unsaved", async () => {
  const box = scene();
  box.ok('install', '--claude', '--statusline');
  const key = 'sk-ant-dummy';
  const projects = { [box.path('.')]: { hasTrustDialogAccepted: true } };
  const state = { hasCompletedOnboarding: true, customApiKeyResponses: { approved: [key] }, projects };
  box.write(`${box.home}/.claude.json`, JSON.stringify(state));
  const env = { ...box.env, ANTHROPIC_API_KEY: key, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' };
  for (const mark of [/Let support staff.* → Add the over-refund[^●]*$/m, /Let support staff.* ● unsaved/]) {
    const terminal = new Terminal(cliFile(`@anthropic-ai/claude-code-${PLATFORM}/claude`), [], {
      cwd: box.path('.'),
      env,
    });
    onTestFinished(() => terminal.kill());
    await expect.poll(() => terminal.screen(), { timeout: 30_000 }).toMatch(mark);
    box.write('src/limit.js', '');
  }
});

test('work begun in Claude Code reaches Codex only when the user asks to continue there', async () => {
  const box = scene();
  const claude = await startAgent('claude', box);
  await claude.prompt('Cap refunds at ninety days.', { tools: [edit('src/limit.js')] });
  await claude.prompt('Name the limit in the error.');
  expect(await nextRequest('codex', await startAgent('codex', box))).not.toMatch(/ninety days|earlier work/);
  await claude.quit();
  const [unasked] = turns(await (await startAgent('codex', box)).prompt('What does src/refund.js export?'));
  expect(unasked).toMatch(new RegExp(`${GOAL}.*${POINTER} \\(Claude Code`, 's'));
  expect(unasked).not.toContain('ninety days');
  const asked = await nextRequest('codex', await startAgent('codex', box));
  expect(asked).toMatch(/What the user said in Claude Code.*Cap refunds at ninety days.*src\/limit.js/s);
});

test("a Codex session whose end is not yet reported, as under Codex's daemon, is pointed to at once", async () => {
  const box = scene();
  const [earlier, later] = [await startAgent('codex', box), await startAgent('codex', box)];
  await earlier.prompt('Cap refunds at ninety days.', { tools: [edit('src/limit.js')] });
  const request = await nextRequest('codex', later);
  expect(request).toMatch(new RegExp(`${POINTER}.*may still be open.*Cap refunds at ninety days`, 's'));
  expect(occurrences(await nextRequest('codex', later), 'Cap refunds at ninety days.')).toBe(1);
});

test('Claude Code keeps its task in a nested repository, and as a fork', async () => {
  const box = scene();
  box.ok('save');
  box.ok('init', '--slot', 'auth', '--goal', 'Rotate the signing keys');
  const agent = await startAgent('claude', box);
  const tools = [
    `${COMMAND} use auth`,
    'mkdir -p vendor/lib && cd vendor/lib && git init -q',
    `${COMMAND} save --next "Publish it"`,
  ];
  await agent.prompt('Keys, please.', { tools: tools.map((shell) => ({ shell })) });
  await agent.compact();
  expect(digestIn(await nextRequest('claude', agent))).toMatch(
    /Goal: Rotate the signing keys.*Next action: Publish it/s,
  );
  await agent.quit();
  const fork = await startAgent('claude', box, { args: ['--resume', agent.sessionId(), '--fork-session'] });
  expect(await nextRequest('claude', fork)).not.toContain('none is known to be');
  await fork.compact();
  expect(digestIn(await nextRequest('claude', fork))).toMatch(/Goal: Rotate the signing keys.*> Keys, please/s);
});

test('a fix from an archived task is handed over when its failure comes again', async () => {
  const box = scene();
  box.ok('archive');
  const agent = await startAgent('claude', box);
  const [, afterFailure] = turns(
    await agent.prompt('Run the tests.', { tools: [{ shell: 'echo "connect ECONNREFUSED ledger:5544"; exit 1' }] }),
  );
  expect(afterFailure).toMatch(/notes of an archived task.*archive\/main\S*problems.md:3\) Fix: Run `npm run ledger`/s);
});

test('two live Claude Code sessions each keep their own task through /clear', async () => {
  const box = scene();
  box.ok('save');
  box.ok('init', '--slot', 'auth', '--goal', 'Rotate the signing keys');
  const [first, second] = [await startAgent('claude', box), await startAgent('claude', box)];
  await first.prompt('Refunds, please.', { tools: [edit(`${NOTES}/scratch.md`), edit('src/limit.js')] });
  await second.prompt('Keys, please.', { tools: [{ shell: `${COMMAND} use auth` }, edit('src/keys.js')] });
  await first.clear();
  await second.clear();
  const [refunds, keys] = [digestIn(await nextRequest('claude', first)), digestIn(await nextRequest('claude', second))];
  expect(refunds).toMatch(/Goal: Let support staff.*> Refunds, please/s);
  expect(keys).toMatch(/Goal: Rotate the signing keys.*> Keys, please/s);
  expect(refunds).not.toMatch(/Keys, please|signing keys/);
  expect(keys).not.toMatch(/Refunds, please|support staff/);
});
