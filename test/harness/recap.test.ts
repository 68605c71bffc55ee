import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { filesIn } from '../support/hooks.ts';
import { AGENTS, startAgent } from './support/agent.ts';
import {
  COMMAND,
  digestIn,
  edit,
  LOOK,
  nextRequest,
  occurrences,
  POINTER,
  RECAP,
  scene,
  turns,
} from './support/scene.ts';

const OPENING = 'Build an importer for the harbour feed.';
const RULE = 'Heights are whole millimetres, never floats.';
const PROMPTS = [
  OPENING,
  RULE,
  'Skip retired stations.',
  'Log each bad row.',
  'Sort by time.',
  'Now write the parser.',
];
const OURS = /carryover: (?!Keep a |\(file)|<\/carryover-notes>/;
// A real model takes seconds to answer, in which a harness writes its transcript.
const THINK = { run: () => sleep(500) };

/** The last recap in a request, so that a test cannot be satisfied by the rest of the conversation. */
const recapIn = (text) =>
  text.includes(RECAP) ? text.slice(text.lastIndexOf(RECAP)).split('</carryover-notes>')[0] : '';

/** A project with no task, and six prompts in it. `more` ends the last turn. */
async function afterSixPrompts(name, more = (_agent) => []) {
  const box = scene({ fixture: '' });
  const agent = await startAgent(name, box);
  for (const prompt of PROMPTS.slice(0, -1)) await agent.prompt(prompt);
  await agent.prompt(PROMPTS.at(-1), { tools: [edit('src/parser.js'), ...more(agent)] });
  return { box, agent };
}

describe.each(AGENTS)('with no task, %s', (name) => {
  test('gets nothing in a first session, and the second of six prompts after /clear and "continue", twice over', async () => {
    const { box, agent } = await afterSixPrompts(name);
    expect(agent.requests.map(({ text }) => text).join()).not.toMatch(OURS);
    expect(agent.userMessages).toEqual([]);

    await agent.clear();
    const request = await nextRequest(name, agent, 'continue');
    expect(occurrences(request, RECAP)).toBe(1);
    expect(recapIn(request)).toContain(PROMPTS.map((prompt) => `> ${prompt}`).join('\n'));
    expect(recapIn(request)).toContain('Files edited: src/parser.js');
    expect(agent.userMessages.at(-1)).toBe('carryover: restored a recap of 6 messages of yours.');

    await agent.prompt('Add a test for it.');
    await agent.clear();
    expect(recapIn(await nextRequest(name, agent, 'keep going'))).toMatch(
      new RegExp(`${OPENING}.*${RULE}.*Add a test for it`, 's'),
    );
    expect(agent.hookFailures).toEqual([]);
    expect(box.git('status', '--porcelain', '--ignored')).toBe('?? src/');
    expect(Object.values(filesIn(box.state)).join()).not.toMatch(/harbour feed|millimetres|Mock reply/);
  });

  test('gets the rule after a kill in mid-turn', async () => {
    const { box } = await afterSixPrompts(name, (victim) => [THINK, { run: () => victim.kill() }]);
    const recap = recapIn(await nextRequest(name, await startAgent(name, box), 'continue'));
    expect(recap).toContain(RULE);
    expect(recap).toContain('cut off in mid-turn, at an edit of parser.js');
  });

  test('gets the rule after two compactions', async () => {
    const { agent } = await afterSixPrompts(name);
    await agent.compact();
    await nextRequest(name, agent, 'Add a test for it.');
    await agent.compact();
    const request = await nextRequest(name, agent, 'And the docs.');
    expect(occurrences(request, RECAP)).toBe(1);
    expect(recapIn(request)).toMatch(new RegExp(`${RULE}.*Add a test for it`, 's'));
  });

  test('gets only the pointer after /clear and an unrelated question, and the recap when it runs restore', async () => {
    const { agent } = await afterSixPrompts(name);
    await agent.clear();
    const request = await nextRequest(name, agent, 'What is a spring tide?');
    expect([occurrences(request, POINTER), occurrences(request, RECAP), request.includes(RULE)]).toEqual([1, 0, false]);
    expect(request.slice(request.indexOf(POINTER)).split('\n')[0].length).toBeLessThanOrEqual(300);
    await agent.compact();
    expect(recapIn(await nextRequest(name, agent, 'And a neap tide?'))).toMatch(/^(?!.*millimetres).*spring tide/s);

    await agent.clear();
    const [, fetched] = turns(
      await agent.prompt('Back to the importer.', { tools: [{ shell: `${COMMAND} restore` }] }),
    );
    expect(recapIn(fetched)).toMatch(new RegExp(`A later, shorter session here.*${RULE}`, 's'));
    await agent.compact();
    expect(recapIn(await nextRequest(name, agent, 'Add a test for it.'))).toMatch(
      new RegExp(`${RULE}.*Back to the importer`, 's'),
    );
  });

  test('gets no recap for a "continue" that follows new work', async () => {
    const { agent } = await afterSixPrompts(name);
    await agent.clear();
    await agent.prompt('Fix bug 12.', { tools: name === 'grok' ? [LOOK] : [] });
    const request = await nextRequest(name, agent, 'continue');
    expect([occurrences(request, POINTER), occurrences(request, RECAP)]).toEqual([1, 0]);
  });

  test("gets the checklist in use, its own task list and a shell command's changes", async () => {
    const box = scene({ fixture: '' });
    box.write('OLD.md', '- [ ] An abandoned step\n');
    box.commit();
    const agent = await startAgent(name, box);
    const todos = [{ title: 'Wire the feed', status: 'in_progress' }];
    const checklist = edit('tasks/todo.md', '- [x] Read the feed\n- [ ] Parse the rows\n- [ ] Draw the chart\n');
    await agent.prompt(OPENING, { tools: [checklist, { todos }, { shell: 'echo 1 > by-shell.txt' }] });
    box.replace('tasks/todo.md', '[ ] Parse', '[x] Parse');
    await agent.clear();
    const recap = recapIn(await nextRequest(name, agent, 'where were we?'));
    expect(recap).toContain('The plan in use (tasks/todo.md) has 1 open item. Next:\n- Draw the chart');
    expect(recap).toContain('[in progress] Wire the feed');
    expect(recap).toContain('Also changed while it worked: by-shell.txt');
    expect(recap).not.toContain('abandoned');
  });

  test('keeps the conversation so far when a task is started in mid-session', async () => {
    const { agent } = await afterSixPrompts(name, () => [{ shell: `${COMMAND} init --goal "Import the feed"` }, LOOK]);
    await agent.clear();
    expect(await nextRequest(name, agent, 'What is next on the list?')).toMatch(
      new RegExp(`Goal: Import the feed.*> ${RULE}`, 's'),
    );
  });
});

test('with no task, work begun in Claude Code is pointed to in Codex without a quote, and comes with "continue"', async () => {
  const { box, agent } = await afterSixPrompts('claude');
  await agent.quit();
  const unasked = await nextRequest('codex', await startAgent('codex', box), 'What is a spring tide?');
  expect(unasked).toContain(`${POINTER} (Claude Code`);
  expect(unasked).not.toMatch(/harbour feed|millimetres/);
  expect(recapIn(await nextRequest('codex', await startAgent('codex', box), '继续'))).toContain(RULE);
});

test('with no task, the model is told of another branch, and of a checklist that may be no plan', async () => {
  const { box, agent } = await afterSixPrompts('claude', () => [edit('releasing.md', '- [ ] Publish\n')]);
  box.git('checkout', '-qb', 'search');
  await agent.clear();
  expect(recapIn(await nextRequest('claude', agent, 'continue'))).toMatch(
    /is now on branch search.*perhaps no plan \(releasing/s,
  );
});

test('with no task, "continue" brings an "ok" with its offer, and tells of a later session that did less', async () => {
  const { agent } = await afterSixPrompts('claude');
  await agent.prompt('Do not drop the column.', { reply: 'I can rename it instead.' });
  await agent.prompt('ok');
  await agent.clear();
  await agent.prompt('What is a spring tide?');
  await agent.clear();
  expect(recapIn(await nextRequest('claude', agent, 'continue'))).toMatch(
    /A later, shorter session here.*> ok \[after the agent said: I can rename it instead\.\]/s,
  );
});

test('with no task, a password that was given after a refusal, or in passing, is not sent again', async () => {
  const { agent } = await afterSixPrompts('claude');
  await agent.prompt('Connect to staging.', { reply: 'The password was refused. Do you have another one?' });
  await agent.prompt('sunshine');
  await agent.prompt('The temp password they mailed me was Bl4ckbird and it has expired.');
  await agent.clear();
  const request = await nextRequest('claude', agent, 'continue');
  expect(recapIn(request)).toContain('they mailed me was [redacted] and');
  expect(request).not.toMatch(/sunshine|Bl4ckbird/);
});

test('with no task, a "continue" for work that another terminal took first is told so, and of what remains', async () => {
  const box = scene({ fixture: '' });
  const [first, second] = [await startAgent('claude', box), await startAgent('claude', box)];
  await first.prompt(OPENING, { tools: [edit('src/parser.js')] });
  await second.prompt('Draw the tide chart.', { tools: [edit('src/chart.js')] });
  await first.quit();
  await second.quit();
  const late = await startAgent('claude', box);
  await expect.poll(() => late.userMessages.length, { timeout: 20_000 }).toBe(1);
  await second.resume();
  await second.prompt('Label the axes.');

  const request = await nextRequest('claude', late, 'continue');
  expect([occurrences(request, 'is now open in another terminal'), occurrences(request, RECAP)]).toEqual([1, 0]);
  expect(request).toMatch(new RegExp(`so no recap follows.*${POINTER}.*${OPENING}`, 's'));
  expect(late.userMessages.at(-1)).toContain('that work is now open in another terminal. There is other work here');
  expect(recapIn(await nextRequest('claude', late, 'continue'))).toContain(`> ${OPENING}`);
});

test('with no task, a "continue" for work whose transcript has gone is told so', async () => {
  const { box, agent } = await afterSixPrompts('claude');
  await agent.quit();
  const late = await startAgent('claude', box);
  await expect.poll(() => late.userMessages.length, { timeout: 20_000 }).toBe(1);
  rmSync(`${box.home}/.claude/projects`, { recursive: true });
  expect(await nextRequest('claude', late, 'continue')).toContain('is no longer on offer, so no recap follows');
});

test('a digest warns of later words that are left out, since their session went on to another task', async () => {
  const box = scene();
  const agent = await startAgent('claude', box);
  await agent.prompt('Delete the legacy tables.', { tools: [{ shell: `${COMMAND} save` }] });
  await agent.clear();
  await agent.prompt('Keep the legacy tables.');
  await agent.prompt('Now a hotfix.', { tools: [{ shell: `${COMMAND} init --slot side --goal Hotfix` }] });
  await agent.clear();
  const [, fetched] = turns(await agent.prompt('Go back.', { tools: [{ shell: `${COMMAND} use main` }] }));
  expect(digestIn(fetched)).toMatch(/may overrule the words below.*> Delete the legacy tables/s);
});

test('a write to another task is announced, and both digests doubt the words that follow', async () => {
  const box = scene();
  box.ok('init', '--slot', 'side', '--goal', 'Hotfix');
  const agent = await startAgent('claude', box);
  await agent.prompt('Delete the legacy tables.', { tools: [{ shell: `${COMMAND} use main` }] });
  const note = { shell: `${COMMAND} save --slot side --finding Slow` };
  expect(turns(await agent.prompt('Note that it is slow.', { tools: [note] }))[1]).toContain('moved from "main"');
  await agent.prompt('Keep the legacy tables.');
  await agent.clear();
  const [request, fetched] = turns(await agent.prompt('Go back.', { tools: [{ shell: `${COMMAND} use main` }] }));
  expect(digestIn(request)).toMatch(/Goal: Hotfix.*may be about other work than this task.*> Keep the legacy/s);
  expect(digestIn(fetched)).toMatch(/may overrule the words below.*> Delete the legacy tables/s);
});

test('a digest warns that an open terminal has said more since the words that it quotes', async () => {
  const box = scene();
  const first = await startAgent('claude', box);
  await first.prompt('Refuse refunds after 90 days.');
  await first.quit();
  const second = await startAgent('claude', box);
  await second.prompt('Which rule is in force?');
  await second.prompt('Make it 30 days.', { tools: [LOOK, THINK] });
  const request = await nextRequest('claude', await startAgent('claude', box));
  expect(digestIn(request)).toMatch(/may overrule the words below.*> Refuse refunds after 90 days/s);
  expect(request).not.toContain('Make it 30 days');
});

test("a save after the agent has changed to a neighbour's folder is refused, and it is told why", async () => {
  const box = scene();
  box.write('../library/readme.md', '');
  box.ok('init', '--goal', 'Library docs', '--next', 'Proofread', { cwd: '../library' });
  const agent = await startAgent('claude', box);
  const tools = [{ shell: `cd ../library && ${COMMAND} save --next Deploy` }];
  expect(turns(await agent.prompt('Look at the library.', { tools }))[1]).toContain("this session's task is in");
  expect(box.ok('restore', { cwd: '../library' })).toContain('Next action: Proofread');
});

test("a task's digest tells of a later session that did less", async () => {
  const { box, agent } = await afterSixPrompts('claude');
  await agent.clear();
  for (const tide of ['spring', 'neap']) await agent.prompt(`What is a ${tide} tide?`);
  await agent.quit();
  box.ok('init', '--goal', 'Import the feed');
  const late = await startAgent('claude', box);
  const [, fetched] = turns(await late.prompt('Fetch it.', { tools: [{ shell: `${COMMAND} restore` }] }));
  expect(digestIn(fetched)).toMatch(new RegExp(`Warnings:.*A later, shorter session here.*${RULE}`, 's'));
});

test("a full digest counts another terminal's messages that it has no room for", async () => {
  const box = scene();
  box.ok('save');
  const [own, beside] = [await startAgent('claude', box), await startAgent('claude', box)];
  for (let rule = 0; rule < 24; rule++) await own.prompt(`Refund rule ${rule}: ${'and so on '.repeat(30)}`);
  for (const prompt of ['Tell legal.', 'Tell sales.']) await beside.prompt(`${prompt} ${'and so on '.repeat(30)}`);
  await beside.quit();
  await own.clear();
  expect(digestIn(await nextRequest('claude', own))).toMatch(/\(\d messages? from another session not shown\)/);
});

test("a full digest keeps the request that opened the latest session, beside an earlier one's", async () => {
  const box = scene();
  box.ok('save');
  const earlier = await startAgent('claude', box);
  await earlier.prompt(OPENING, { tools: [edit('src/parser.js')] });
  await earlier.quit();
  const agent = await startAgent('claude', box);
  await agent.prompt(RULE);
  for (let rule = 0; rule < 24; rule++) await agent.prompt(`Refund rule ${rule}: ${'and so on '.repeat(30)}`);
  await agent.clear();
  expect(digestIn(await nextRequest('claude', agent))).toMatch(
    new RegExp(`> ${OPENING}\n> ${RULE}\n\\(\\d+ messages not shown`),
  );
});

test("after /clear, another terminal's unsaved words are marked and in order, and another agent's wait for restore", async () => {
  const box = scene();
  box.ok('save');
  const [own, beside, codex] = [
    await startAgent('claude', box),
    await startAgent('claude', box),
    await startAgent('codex', box),
  ];
  await own.prompt('Refuse refunds after 90 days.');
  await beside.prompt('Make it 30 days.');
  await beside.prompt('Tell legal.');
  await codex.prompt('Round half to even.');
  await own.prompt('Add a log line.');
  await beside.quit();
  await codex.quit();
  await own.clear();
  const [request, fetched] = turns(await own.prompt('What is left?', { tools: [{ shell: `${COMMAND} restore` }] }));
  expect(digestIn(request)).toContain(
    '> Refuse refunds after 90 days.\n> [in another session] Make it 30 days.\n> [in another session] Tell legal.\n> Add a log line.',
  );
  expect(digestIn(request)).toContain('Unsaved words on this task from another session (Codex');
  expect(request).not.toContain('half to even');
  expect(digestIn(fetched)).toContain('> [in another session] Round half to even.');
});

test("with no task, a plan that was approved in Claude Code's plan mode comes back", async () => {
  const box = scene({ fixture: '' });
  const agent = await startAgent('claude', box, {
    args: ['--permission-mode', 'plan', '--permission-prompt-tool', 'stdio'],
  });
  agent.program().on('message', ({ type, request_id, request }) => {
    const response = { subtype: 'success', request_id, response: { behavior: 'allow', updatedInput: request?.input } };
    if (type === 'control_request') agent.program().send({ type: 'control_response', response });
  });
  const [first] = turns(await agent.prompt('Plan the cache.'));
  const [path] = /\/\S+\/\.claude\/plans\/\S+?\.md/.exec(first);
  const tools = [
    edit(path, '# Cache\n1. Add the ring buffer\n2. Expire at midnight\n'),
    { name: 'ExitPlanMode', args: {} },
    edit('src/cache.js'),
  ];
  expect(turns(await agent.prompt('Write it up.', { tools })).at(-1)).toContain('approved your plan');
  await agent.clear();
  expect(recapIn(await nextRequest('claude', agent, 'continue'))).toMatch(
    /plan that the user approved \(\S+plans\/\S+\).*ring buffer/s,
  );
});

test('with no task, Codex gets what came before a revert, without the reverted turn, and knows of an interruption', async () => {
  const agent = await startAgent('codex', scene({ fixture: '' }));
  const turnIds = [];
  agent.program().on('message', ({ method, params }) => method === 'turn/started' && turnIds.push(params.turn.id));
  const threadId = agent.sessionId();
  await agent.prompt(OPENING, { tools: [edit('src/parser.js')] });
  await agent.prompt('Rewrite it all in COBOL.');
  await agent.program().call('thread/revert', { threadId, beforeTurnId: turnIds[1] });
  const interrupt = () => agent.program().call('turn/interrupt', { threadId, turnId: turnIds[2] });
  await agent.prompt('Add a test for it.', {
    tools: [{ run: () => void sleep(500).then(interrupt) }, { shell: 'sleep 20' }],
  });
  await agent.clear();
  const recap = recapIn(await nextRequest('codex', agent, 'continue'));
  expect(recap).toMatch(
    new RegExp(`${OPENING}\n> Add a test for it.*The user interrupted this turn.*src/parser.js`, 's'),
  );
  expect(recap).not.toContain('COBOL');
});
