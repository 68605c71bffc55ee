import { utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { GOAL } from '../support/hooks.ts';
import { AGENTS, COMPACTION_TOKENS, startAgent } from './support/agent.ts';
import {
  COMMAND,
  DIGEST,
  digestIn,
  edit,
  LOOK,
  nextRequest,
  occurrences,
  REMINDER,
  scene,
  turns,
} from './support/scene.ts';

function expectOneDigest(request, nextAction) {
  expect(occurrences(request, DIGEST)).toBe(1);
  expect(digestIn(request)).toContain(GOAL);
  expect(digestIn(request)).toContain(`Next action: ${nextAction}`);
}

describe.each(AGENTS)('%s', (name) => {
  test('gets the current digest once at start, after /clear, after /compact and after a compaction in mid-turn', async () => {
    const box = scene();
    const agent = await startAgent(name, box);
    expectOneDigest(await nextRequest(name, agent), 'Add the over-refund check');
    expect(agent.userMessages).toEqual([
      expect.stringMatching(/^carryover: restored "Let support staff.*", next: Add the over-refund/),
    ]);

    box.ok('save', '--next', 'Step after the clear');
    await agent.clear();
    expectOneDigest(await nextRequest(name, agent), 'Step after the clear');

    box.ok('save', '--next', 'Step after the manual compaction');
    const summarising = (await agent.compact()).filter(({ kind }) => kind === 'compaction');
    expect(summarising[0].text).toContain(GOAL);
    if (name === 'claude') expect(summarising[0].text).toContain('Step after the manual compaction');
    expectOneDigest(await nextRequest(name, agent), 'Step after the manual compaction');

    box.ok('save', '--next', 'Step after the automatic compaction');
    const requests = await agent.prompt('A long turn.', { tools: [LOOK, LOOK], tokens: COMPACTION_TOKENS[name] });
    const compaction = requests.findLastIndex(({ kind }) => kind === 'compaction');
    expect(requests.find(({ kind }) => kind === 'compaction').text).toContain(GOAL);
    expectOneDigest(turns(requests.slice(compaction))[name === 'grok' ? 1 : 0], 'Step after the automatic compaction');
    expectOneDigest(turns(requests).at(-1), 'Step after the automatic compaction');
    expect(agent.hookFailures).toEqual([]);
  });

  test('gets the drift reminder in the next turn, once, with no extra request', async () => {
    const agent = await startAgent(name, scene());
    expect(turns(await agent.prompt('Add the limit.', { tools: [edit('src/limit.js')] }))).toHaveLength(2);
    expect(agent.userMessages.join()).toContain('src/limit.js');
    expect(await nextRequest(name, agent)).toMatch(new RegExp(`${REMINDER}.*src/limit.js.*carryover save`));
    expect(occurrences(await nextRequest(name, agent), REMINDER)).toBe(1);
    expect(agent.hookFailures).toEqual([]);
  });

  test('spends one extra round on saving when drift is "save", and never two', async () => {
    const box = scene();
    box.configure({ drift: 'save' });
    const agent = await startAgent(name, box);
    const requests = turns(await agent.prompt('Add the limit.', { tools: [edit('src/limit.js')] }));
    expect(requests.map((text) => text.includes(REMINDER))).toEqual([false, false, true]);
  });

  test('gets nothing in a project without a task when withoutTask is false', async () => {
    const box = scene({ fixture: '' });
    box.configure({ withoutTask: false });
    const agent = await startAgent(name, box);
    await agent.prompt('Add a file.', { tools: [edit('new.txt'), { shell: 'exit 3' }] });
    await agent.compact();
    await nextRequest(name, agent);
    await agent.clear();
    await nextRequest(name, agent);
    expect(agent.hookRuns).toBeGreaterThan(0);
    expect(agent.requests.map(({ text }) => text).join()).not.toMatch(
      /carryover: (?!Keep a |\(file)|<\/carryover-notes>/,
    );
    expect([...agent.hookFailures, ...agent.userMessages]).toEqual([]);
  });

  test('gets no second copy on resume, and a new one when the notes have changed', async () => {
    const box = scene();
    const agent = await startAgent(name, box);
    await nextRequest(name, agent);
    await agent.resume();
    expect(occurrences(await nextRequest(name, agent), DIGEST)).toBe(1);
    box.ok('save', '--next', 'Step saved while it was closed');
    await agent.resume();
    expect(digestIn(await nextRequest(name, agent))).toContain('Step saved while it was closed');
  });

  test('gets one digest after two compactions in a row, and after a compaction and a restart', async () => {
    const agent = await startAgent(name, scene());
    await nextRequest(name, agent);
    await agent.compact();
    if (name === 'codex') await agent.compact();
    expectOneDigest(await nextRequest(name, agent), 'Add the over-refund check');
    await agent.compact();
    await agent.resume();
    expectOneDigest(await nextRequest(name, agent), 'Add the over-refund check');
  });

  test('gets one digest and one reminder when a project install stands beside the global one', async () => {
    const box = scene();
    box.ok('install', '--project', '--claude', '--codex', '--grok');
    box.commit();
    const agent = await startAgent(name, box);
    await agent.prompt('Add the limit.', { tools: [edit('src/limit.js')] });
    const request = await nextRequest(name, agent);
    expect([occurrences(request, DIGEST), occurrences(request, REMINDER)]).toEqual([1, 1]);
    expect(agent.hookFailures).toEqual([]);
  });
});

test.each([
  ['amnesia-basic', 'claude'],
  ['ledger-basic', 'codex'],
  ['planning-basic', 'grok'],
])('the task in %s reaches %s after /clear', async (fixture, name) => {
  const box = scene({ fixture });
  const [{ goal, next }] = box.json('list').tasks;
  const agent = await startAgent(name, box);
  await nextRequest(name, agent);
  await agent.clear();
  const digest = digestIn(await nextRequest(name, agent));
  expect(digest).toContain(`Goal: ${goal}`);
  expect(digest).toContain(`Next action: ${next}`);
});

test('a task that nobody has saved for weeks of commits costs one line and no reminder, until it is restored', async () => {
  const box = scene({ fixture: '' });
  const longAgo = { env: { GIT_AUTHOR_DATE: '2020-01-01T12:00', GIT_COMMITTER_DATE: '2020-01-01T12:00' } };
  box.write('task_plan.md', '## Goal\nPort the importer\n### Phase 1: Port\n- [ ] Drop the old tables\n');
  box.git('add', '-A');
  box.git('commit', '-qm', 'plan', longAgo);
  for (let commit = 0; commit < 5; commit++) box.commit();
  box.git('clone', '-q', '.', '../clone');
  const agent = await startAgent('claude', box, { cwd: '../clone' });
  await agent.prompt('Add a file.', { tools: [edit('new.txt')] });
  const request = await nextRequest('claude', agent, 'And another.');
  expect(occurrences(request, 'carryover: this project has old task notes')).toBe(1);
  expect(request).not.toMatch(new RegExp(`Drop the old tables|${REMINDER}`));
  box.ok('restore', { cwd: '../clone' });
  await agent.clear();
  expect(digestIn(await nextRequest('claude', agent))).toContain('Goal: Port the importer');
});

test('the model is told when .active_plan has come to name another plan', async () => {
  const box = scene({ fixture: '' });
  for (const name of ['tides', 'mail'])
    box.write(`.planning/${name}/task_plan.md`, `## Goal\nThe ${name}\n## Steps\n- [ ] Begin\n`);
  box.write('.planning/.active_plan', 'tides');
  const agent = await startAgent('claude', box);
  await agent.prompt('Look around.');
  box.write('.planning/.active_plan', 'mail');
  await agent.clear();
  expect(digestIn(await nextRequest('claude', agent))).toMatch(/Goal: The tides.*name as active, "mail"/s);
});

test('after a clear, the model is told of the task that the terminal had in another worktree', async () => {
  const box = scene({ fixture: '' });
  box.git('worktree', 'add', '-q', '.worktrees/w', '-b', 'tides');
  box.write('.planning/mail/task_plan.md', '## Goal\nThe mail\n## Steps\n- [ ] Begin\n');
  box.write('.worktrees/w/.planning/tides/task_plan.md', '## Goal\nThe tides\n## Steps\n- [ ] Begin\n');
  const agent = await startAgent('claude', box);
  await agent.prompt('Go to the tides, in fathoms.', { tools: [{ shell: `cd .worktrees/w && ${COMMAND} use tides` }] });
  await agent.clear();
  const [first, second] = turns(
    await agent.prompt('Go on.', { tools: [{ shell: `cd .worktrees/w && ${COMMAND} restore` }] }),
  );
  expect(digestIn(first)).toMatch(/Goal: The mail.*was on another task, in \S+\.worktrees\/w\. For that one/s);
  expect(digestIn(second)).toMatch(/Goal: The tides.*in fathoms/s);
});

test('in a list of tasks, the model is told that the step of a plan with a log is only as last marked', async () => {
  const box = scene({ fixture: '' });
  for (const name of ['tides', 'mail'])
    box.write(`.planning/${name}/task_plan.md`, `## Goal\nThe ${name}\n## Steps\n- [ ] Parse ${name}\n`);
  box.write('.planning/tides/progress.md', '## First session\n- Read the samples\n');
  const request = await nextRequest('claude', await startAgent('claude', box));
  expect(request).toContain('The tides | next as last marked: Parse tides');
  expect(request).toContain('The mail | next: Parse mail');
});

test('the model is warned of a plan that its log has outlasted, halted or overtaken', async () => {
  const box = scene({ fixture: '' });
  box.write('task_plan.md', '## Goal\nPort the importer\n## Steps\n- [ ] Write the frame parser\n- [ ] Calibrate\n');
  const earlier = new Date(Date.now() - 50 * 3600_000);
  utimesSync(box.path('task_plan.md'), earlier, earlier);
  const day = earlier.toISOString().slice(0, 10);
  const log = `## ${day}\n- Began the parser\n- Blocked: no sample frames\n`;
  box.write('progress.md', log);
  const agent = await startAgent('claude', box);
  expect(digestIn(await nextRequest('claude', agent))).toMatch(
    /Next action: Write the frame parser[^\n]*, unless the log has gone past it.*may be held up.*Latest entries.*no sample frames/s,
  );
  box.write('progress.md', `${log}## ${day}, later\n- Calibrated two stations\n`);
  await agent.clear();
  expect(digestIn(await nextRequest('claude', agent))).toMatch(
    /Next action: Unknown.*The notes say "\S+ later: Calibrated two stations", so the steps may be out of date/s,
  );
  box.write('progress.md', `## ${day}\n- Went on with the frame parser\n`);
  await agent.clear();
  expect(digestIn(await nextRequest('claude', agent))).toContain('active as last marked');
  box.write('progress.md', `## ${day}\n- Readings come through\n`);
  await agent.clear();
  expect(digestIn(await nextRequest('claude', agent))).toMatch(
    /Next action: Unknown.*progress.md was written 2 days after the plan/s,
  );
});

test.each([
  [
    'task_plan.md',
    '# Boat\nStatus: complete\n## Steps\n- [x] Keel\n## Outcome\nShe floats.\n## Dec 15: a leak\n- [x] Find it\n- [ ] Caulk it\n',
    /but a dated entry below has steps under way.*Caulk it/s,
  ],
  [
    'CONTINUITY_CLAUDE-rota.md',
    '## Goal\nRota\n## State\n- Now: Sort\n- Now: Mail\n## Blockers\n- No list yet\n',
    /Perhaps out of date: blocker: No list yet/,
  ],
])('the model is told what is in doubt in a %s that contradicts itself', async (file, text, doubt) => {
  const box = scene({ fixture: '' });
  box.write(file, text);
  expect(digestIn(await nextRequest('claude', await startAgent('claude', box)))).toMatch(doubt);
});

test('a task handoff reaches the next session, in a project with no other state', async () => {
  const box = scene({ fixture: '' });
  const agent = await startAgent('claude', box);
  await nextRequest('claude', agent);
  box.ok('handoff', '--goal', 'Move the queue to the new broker', '--next', 'Drain the old queue');
  await agent.clear();
  expect(digestIn(await nextRequest('claude', agent))).toMatch(
    /Move the queue to the new broker.*Drain the old queue.*matches the repository/s,
  );
});

test.each(AGENTS)('%s gets a list for several open tasks, and one line once all are completed', async (name) => {
  const box = scene();
  box.ok('save');
  box.ok('init', '--slot', 'auth', '--goal', 'Rotate the signing keys');
  const agent = await startAgent(name, box);
  const request = await nextRequest(name, agent);
  expect(occurrences(request, 'this project has 2 open tasks')).toBe(1);
  expect(request).toMatch(/auth \(newest\): Rotate the signing keys.*main: Let support staff/s);
  for (const slot of ['main', 'auth']) box.ok('complete', '--slot', slot);
  await agent.clear();
  const finished = await nextRequest(name, agent);
  expect([occurrences(finished, 'this task is completed'), occurrences(finished, DIGEST)]).toEqual([1, 0]);
});
