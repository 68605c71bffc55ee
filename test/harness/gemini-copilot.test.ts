import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { EVERY_HARNESS, group, inHome } from '../install/support.ts';
import { filesIn, GOAL } from '../support/hooks.ts';
import { COMPACTION_TOKENS, startAgent, TERMINAL_AGENTS } from './support/agent.ts';
import { COMMAND, DIGEST, edit, LOOK, looks, occurrences, REMINDER, scene, turns } from './support/scene.ts';

const RULE = 'Never touch the billing tables';

const firstRequest = async (agent, text = 'Look around.') => turns(await agent.prompt(text))[0];
const doctorOn = (name, box, options = {}) =>
  box.json('doctor', options).harnesses.find(({ harness }) => harness === name);

function expectOneDigest(request, nextAction) {
  expect(occurrences(request, DIGEST)).toBe(1);
  expect(request.slice(request.indexOf(DIGEST))).toContain(GOAL);
  expect(request.slice(request.indexOf(DIGEST))).toContain(`Next action: ${nextAction}`);
}

/** Real work with no task, in which the second prompt states a rule. */
async function work(agent) {
  await agent.prompt('Build the export page.');
  await agent.prompt(RULE, { tools: [edit('export.js')] });
  await agent.prompt('Add a date filter.', { reply: 'Shall the filter be inclusive?' });
}

describe.each(TERMINAL_AGENTS)('%s', { timeout: 240_000 }, (name) => {
  test('gets the digest once at start, on resume, after a clear and after each kind of compaction', async () => {
    const box = scene();
    const agent = await startAgent(name, box);
    const first = await firstRequest(agent);
    expectOneDigest(first, 'Add the over-refund check');
    expect(first).toMatch(/<name>carryover<\/name>/);
    expect(first).not.toContain('&lt;carryover');
    expect(await agent.terminal().screen()).toContain('carryover: restored');
    await agent.resume();
    expectOneDigest(await firstRequest(agent), 'Add the over-refund check');

    box.ok('save', '--next', 'Step after the clear');
    await agent.clear();
    expectOneDigest(await firstRequest(agent), 'Step after the clear');
    expectOneDigest(turns(await agent.prompt('More.', { tools: looks(2) })).at(-1), 'Step after the clear');

    box.ok('save', '--next', 'Step after the manual compaction');
    await agent.compact();
    expectOneDigest(await firstRequest(agent), 'Step after the manual compaction');
    await agent.resume();
    expectOneDigest(await firstRequest(agent), 'Step after the manual compaction');
    await agent.compact();
    await agent.resume();
    expectOneDigest(await firstRequest(agent), 'Step after the manual compaction');
    await agent.prompt('Some more, so that the digest is among the old messages.', { tools: looks(4) });

    box.ok('save', '--next', 'Step after the automatic compaction');
    const requests = await agent.prompt('A long turn.', { tools: looks(4), tokens: COMPACTION_TOKENS[name] });
    const afterwards = turns(requests.slice(requests.findLastIndex(({ kind }) => kind === 'compaction')));
    expect(afterwards[1]).toContain('Step after the automatic compaction');
    expectOneDigest(afterwards.at(-1), 'Step after the automatic compaction');
    expect(agent.hookFailures).toEqual([]);
  });

  test('shows the drift reminder to the user, and gives it to the model once, with no extra request', async () => {
    const agent = await startAgent(name, scene());
    expect(turns(await agent.prompt('Add the limit.', { tools: [edit('src/limit.js')] }))).toHaveLength(2);
    expect(await agent.terminal().screen()).toMatch(/carryover: .*src\/limit\.js/);
    expect(await firstRequest(agent)).toMatch(new RegExp(`${REMINDER}.*src/limit.js.*carryover save`));
    expect(occurrences(await firstRequest(agent), REMINDER)).toBe(1);
  });

  test('spends one extra round on saving when drift is "save", and does not take the reason for a request', async () => {
    const box = scene();
    box.configure({ drift: 'save' });
    const agent = await startAgent(name, box);
    const requests = turns(await agent.prompt('Add the limit.', { tools: [edit('src/limit.js')] }));
    expect(requests.map((text) => text.includes(REMINDER))).toEqual([false, false, true]);
    await agent.quit();
    const digest = box.ok('restore');
    expect([occurrences(digest, 'Add the limit.'), occurrences(digest, REMINDER)]).toEqual([1, 0]);
  });

  test('gets a known fix when a command fails, an early warning, and a brief for its subagent', async () => {
    const box = scene();
    box.ok('problem', 'add', 'The queue refuses connections', '--signature', 'ECONNREFUSED on the queue');
    const id = /P-?\d+/.exec(box.ok('recall', 'ECONNREFUSED'))?.[0];
    box.ok('problem', 'resolve', id, '--resolution', 'Start the broker first', '--verification', 'It connects');
    const agent = await startAgent(name, box);
    const failing = { shell: 'echo Error: ECONNREFUSED on the queue; exit 1' };
    const [before, after] = turns(await agent.prompt('Run it.', { tools: [failing] }));
    expect(occurrences(after, 'Start the broker first')).toBe(occurrences(before, 'Start the broker first') + 1);

    const requests = await agent.prompt('Delegate.', {
      tools: [{ subagent: { prompt: 'THE_ERRAND', tools: [LOOK] } }],
    });
    const briefed = requests.filter(({ kind }) => kind === 'subagent').map(({ text }) => text);
    expect(briefed.map((text) => [occurrences(text, GOAL), text.includes('THE_ERRAND')])).toEqual([
      [1, true],
      [1, true],
    ]);

    const tokens = { gemini: 490_000, copilot: 150_000 }[name];
    const tools = [edit('src/limit.js'), ...looks(2)].map((tool) => ({ ...tool, tokens }));
    // A real model takes seconds to answer, in which the CLI writes its transcript.
    await agent.prompt('Fill the context.', { tools: [...tools, { run: () => sleep(2000), tokens }] });
    expect(turns(await agent.prompt('More.', { tools: [LOOK] })).at(-1)).toMatch(/carryover: .*compact/);
  });

  test('with no task, gets nothing at first, the recap after a compaction and for "continue", and else a pointer', async () => {
    const agent = await startAgent(name, scene({ fixture: '' }));
    await work(agent);
    expect(agent.requests.map(({ text }) => text).join()).not.toContain('carryover-notes');
    await agent.compact();
    const compacted = await firstRequest(agent);
    expect(compacted.slice(compacted.indexOf('carryover-notes'))).toContain(RULE);
    await agent.clear();
    const continued = await firstRequest(agent, 'continue');
    expect(occurrences(continued, RULE)).toBe(1);
    await agent.resume();
    expect(occurrences(await firstRequest(agent), RULE)).toBe(1);
    await agent.clear();
    const unrelated = await firstRequest(agent, 'What is a monad?');
    expect(unrelated).toMatch(/carryover: .*carryover restore/);
    expect(unrelated).not.toContain(RULE);
  });

  test('keeps the task that its agent chose through a clear, and chooses for no other session', async () => {
    const box = scene();
    box.ok('init', '--slot', 'auth', '--goal', 'Rotate the signing keys');
    box.ok('use', 'main');
    const agent = await startAgent(name, box);
    await agent.prompt('Work on the keys.', { tools: [{ shell: `${COMMAND} use auth` }] });
    await agent.clear();
    const request = await firstRequest(agent);
    expect([occurrences(request, DIGEST), request.includes('Goal: Rotate the signing keys')]).toEqual([1, true]);
    expect(box.ok('restore')).toContain(`Goal: ${GOAL}`);
  });

  test('hands its work to Claude Code after a kill', async () => {
    const box = scene({ fixture: '' });
    const agent = await startAgent(name, box);
    await work(agent);
    await agent.kill();
    const request = await firstRequest(await startAgent('claude', box), 'continue');
    expect(request).toMatch(new RegExp(`Build the export page.*${RULE}.*Add a date filter`, 's'));
    expect(request).toContain('Shall the filter be inclusive?');
    expect(request).toContain('export.js');
  });

  test("takes up Claude Code's work", async () => {
    const box = scene({ fixture: '' });
    const claude = await startAgent('claude', box);
    await work(claude);
    await claude.quit();
    expect(occurrences(await firstRequest(await startAgent(name, box), 'continue'), RULE)).toBe(1);
  });

  test('gets each text once when project installs for all five stand beside the global ones', async () => {
    const box = scene({ homeName: "a b's $x" });
    box.ok('install', '--project', ...EVERY_HARNESS);
    box.commit();
    const agent = await startAgent(name, box);
    await agent.prompt('Add the limit.', { tools: [edit('src/limit.js')] });
    const request = await firstRequest(agent);
    expect([occurrences(request, DIGEST), occurrences(request, REMINDER)]).toEqual([1, 1]);
    expect(agent.hookFailures).toEqual([]);
    expect(doctorOn('claude', box).fired).toEqual([]);
  });

  test('gets the digest from a project install alone, once the user has trusted the folder, as doctor says', async () => {
    const box = scene();
    box.ok('uninstall');
    box.ok('install', '--project', `--${name}`);
    expect(doctorOn(name, box).trusted).toBe(false);
    const agent = await startAgent(name, box, { trust: 'remembered' });
    expectOneDigest(await firstRequest(agent), 'Add the over-refund check');
    expect(doctorOn(name, box)).toMatchObject({ trusted: true, lastSent: { text: expect.stringContaining(GOAL) } });
  });
});

test('two Gemini CLI sessions in mid-turn each save to their own task', async () => {
  const box = scene();
  box.ok('init', '--slot', 'auth', '--goal', 'Rotate the signing keys');
  box.ok('use', 'main');
  const [first, second] = [await startAgent('gemini', box), await startAgent('gemini', box)];
  const work = [{ shell: `${COMMAND} use auth` }, { shell: `${COMMAND} save --next "Revoke the old key"` }];
  // The first stays in its turn until the second has finished.
  await first.prompt('Refunds, please.', {
    tools: [
      LOOK,
      { run: () => second.prompt('Keys, please.', { tools: work }) },
      { shell: `${COMMAND} save --next "Cap it"` },
    ],
  });
  expect(box.read('.task-state/auth/task_state.md')).toContain('Revoke the old key');
  expect(box.read('.task-state/main/task_state.md')).toContain('Cap it');
});

test("Gemini CLI's own task list comes back after a clear, from settings that hold comments", async () => {
  const box = scene();
  box.ok('uninstall');
  box.write(inHome(box, '.gemini/settings.json'), '{\n  // mine\n  "ui": { "hideTips": true } // too\n}\n');
  box.ok('install', '--gemini');
  const agent = await startAgent('gemini', box);
  await agent.prompt('Plan it.', { tools: [{ todos: [{ title: 'Paint the shed', status: 'in_progress' }] }] });
  await agent.clear();
  expect(await firstRequest(agent)).toContain('Paint the shed');
});

test("Copilot CLI gives the model both our text and that of the user's own prompt hook", async () => {
  const box = scene();
  const hooks = { userPromptSubmitted: group(`echo '{"additionalContext":"FROM_MY_HOOK"}'`).hooks };
  box.write(inHome(box, '.copilot/hooks/mine.json'), JSON.stringify({ version: 1, hooks }));
  const request = await firstRequest(await startAgent('copilot', box));
  expect([occurrences(request, DIGEST), occurrences(request, 'FROM_MY_HOOK')]).toEqual([1, 1]);
});

test("a project's Claude Code hooks, which Copilot CLI also runs, stay silent and claim nothing", async () => {
  const box = scene();
  box.ok('uninstall');
  box.ok('install', '--project', '--claude');
  const agent = await startAgent('copilot', box);
  const requests = await agent.prompt('Add the limit.', { tools: [edit('src/limit.js')] });
  expect(agent.hookRuns).toBeGreaterThan(0);
  expect(agent.hookFailures).toEqual([]);
  expect(turns(requests).join()).not.toContain(GOAL);
  await agent.quit();
  expect(doctorOn('claude', box)).toMatchObject({ installed: true, fired: [] });
  expect(box.ok('restore')).not.toContain('Claude Code');
});

test.each([
  ['gemini', { questions: [{ question: 'Which database?', header: 'DB', type: 'text' }] }, 'Escape'],
  ['copilot', { message: 'Which database?', requestedSchema: { properties: { db: { type: 'string' } } } }, 'C-c'],
])(
  "the recap of %s has the user's answer and mid-turn message, and says that they interrupted",
  async (name, args, key) => {
    const box = scene({ fixture: '' });
    const agent = await startAgent(name, box);
    const terminal = agent.terminal();
    const onceShown = (text, act) => ({
      run: () => void terminal.until(text, (screen) => screen.includes(text)).then(act),
    });
    const question = [onceShown('Which database?', () => terminal.type('SQLite only')), { name: 'ask_user', args }];
    await agent.prompt('Build the store.', { tools: [edit('store.js'), ...question] });
    await agent.prompt('Test it.', { tools: [onceShown('sleep 3', () => terminal.type(RULE)), { shell: 'sleep 3' }] });
    agent.prompt('Drop the index.', { tools: [{ shell: 'sleep 30' }] }).catch(() => {});
    await terminal.until('the command', (screen) => screen.includes('sleep 30'));
    await sleep(500);
    await terminal.press(key);
    await terminal.until('the interruption', (screen) => /cancelled|aborted/.test(screen), 1000);
    await agent.kill();
    const recap = box.ok('restore');
    expect(recap).toMatch(new RegExp(`Build the store.*SQLite only.*Which database.*${RULE}.*Drop the index`, 's'));
    expect(recap).toContain('interrupted');
  },
);

test("a `gemini -p` run is known as a program's, and a terminal session as a person's", async () => {
  const box = scene({ fixture: '' });
  await (await startAgent('gemini', box)).prompt('From a person.');
  // It exits without ever showing the prompt that the driver waits for.
  await expect(startAgent('gemini', box, { args: ['-p', 'From a script.'] })).rejects.toThrow();
  const records = Object.entries(filesIn(`${box.state}/sessions`)).filter(([name]) => name.endsWith('.json'));
  const lives = records.map(([, text]) => JSON.parse(text).life).sort((a, b) => a.startedAt - b.startedAt);
  expect(lives.map(({ isScripted }) => isScripted)).toEqual([false, true]);
});
