import { readdirSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { startAgent } from './support/agent.ts';
import { COMMAND, digestIn, edit, nextRequest, scene, turns } from './support/scene.ts';

const GONE = "this session's task is no longer here";
const UNKNOWN = "none is known to be this session's";

const carryover = (args) => ({ shell: `${COMMAND} ${args}` });
const cd = (folder) => ({ shell: `cd ${folder}` });

/** A project whose one task is "Ship refunds". */
function refunds(...flags) {
  const box = scene({ fixture: '' });
  box.ok('init', '--goal', 'Ship refunds', '--next', 'Add the limit', ...flags);
  return box;
}

/** Runs a turn, and gives what the model was sent about its last tool call. */
async function lastResult(agent, prompt, tools) {
  const [before, after] = turns(await agent.prompt(prompt, { tools })).slice(-2);
  expect(after.slice(0, before.length)).toBe(before);
  return after.slice(before.length);
}

/** The first request after a compaction. It holds no earlier digest. */
async function afterCompaction(name, agent) {
  await agent.compact();
  return nextRequest(name, agent, 'What is left?');
}

async function afterClear(agent) {
  await agent.clear();
  return nextRequest('claude', agent, 'What is left?');
}

describe.each(['claude', 'codex'] as const)('a fork in %s', (name) => {
  /** A fork's parent is known from its transcript, which is written while a real model would still be answering. */
  function saveInFork(box, fork, prompt) {
    const hasPrompt = (file) =>
      file.endsWith(`${fork.sessionId()}.jsonl`) && box.read(`${box.home}/.${name}/${file}`).includes(prompt);
    const isWritten = () => readdirSync(`${box.home}/.${name}`, { recursive: true }).some(hasPrompt);
    return lastResult(fork, prompt, [{ run: () => vi.waitUntil(isWritten, 20_000) }, carryover('save --next Publish')]);
  }

  async function forkedOnKeys() {
    const box = refunds();
    box.ok('init', '--slot', 'keys', '--goal', 'Rotate the keys');
    const parent = await startAgent(name, box);
    await parent.prompt('Use RSA.', { tools: [carryover('use keys')] });
    // Quitting writes out the transcript that the fork copies.
    await parent.resume();
    const fork = await startAgent(name, box, { forkOf: parent.sessionId() });
    return { box, parent, fork };
  }

  test("saves to its parent's task, and keeps it when the parent goes on to another", async () => {
    const { box, parent, fork } = await forkedOnKeys();
    expect(await saveInFork(box, fork, 'Try curves instead.')).toContain('Saved .task-state/keys');
    await parent.prompt('Money is integer cents.', { tools: [carryover('use main')] });

    const request = await afterCompaction(name, fork);
    expect(digestIn(request)).toMatch(/Goal: Rotate the keys.*Next action: Publish.*> Use RSA\.\n> Try curves/s);
    expect(digestIn(request)).not.toContain('integer cents');
  });

  test('has the task that its parent had at the fork, though the parent has moved on before its first prompt', async () => {
    const { box, parent, fork } = await forkedOnKeys();
    await parent.prompt('Money is integer cents.', { tools: [carryover('use main')] });
    await parent.quit();
    expect(await saveInFork(box, fork, 'Try curves instead.')).toContain('Saved .task-state/keys');
  });

  test("neither gets nor saves to a task that took its parent's slot", async () => {
    const box = refunds();
    const parent = await startAgent(name, box);
    await parent.prompt('Money is integer cents.', { tools: [carryover('save')] });
    await parent.quit();
    box.ok('init', '--force', '--goal', 'Rebuild search', '--next', 'Tokenize');
    const fork = await startAgent(name, box, { forkOf: parent.sessionId() });
    expect(await saveInFork(box, fork, 'Save the refunds.')).toContain(GONE);
    expect(box.ok('restore')).toContain('Next action: Tokenize');

    expect(await afterCompaction(name, fork)).toMatch(new RegExp(`${UNKNOWN}.*> Money is integer cents`, 's'));
    expect(turns(fork.requests).join()).not.toContain('Goal: Rebuild search');
  });

  test("gets the next task once its parent's is finished", async () => {
    const box = refunds();
    const parent = await startAgent(name, box);
    await parent.prompt('Close the refunds.', { tools: [carryover('complete')] });
    await parent.quit();
    box.ok('init', '--goal', 'Rebuild search');
    const fork = await startAgent(name, box, { forkOf: parent.sessionId() });
    expect(await saveInFork(box, fork, 'Stem the words.')).toContain('Saved .task-state/main');
    expect(digestIn(turns(fork.requests)[0])).toContain('Goal: Rebuild search');
    expect(box.ok('restore')).toMatch(/Goal: Rebuild search.*Next action: Publish/s);
    const digest = digestIn(await afterCompaction(name, fork));
    expect(digest).toContain('> Stem the words');
    expect(digest).not.toContain('Close the refunds');
  });
});

describe('when a new task has taken its slot, Claude Code', () => {
  test("is refused a save, and after a clear gets the new task without the old one's words", async () => {
    const box = refunds();
    const agent = await startAgent('claude', box);
    await agent.prompt('Money is integer cents.', { tools: [carryover('save')] });
    box.ok('init', '--force', '--goal', 'Rebuild search', '--next', 'Tokenize');
    expect(await lastResult(agent, 'Never on Sundays.', [carryover('save --next Deploy')])).toContain(GONE);

    const request = await afterClear(agent);
    expect(digestIn(request)).toMatch(/Goal: Rebuild search.*Next action: Tokenize/s);
    expect(request).not.toMatch(/Ship refunds|integer cents|Sundays/);
  });

  test('stays off it after a clear if another terminal is at work on it, and gets its own back with reopen', async () => {
    const box = refunds();
    const [agent, other] = [await startAgent('claude', box), await startAgent('claude', box)];
    await agent.prompt('Money is integer cents.', { tools: [carryover('save')] });
    await other.prompt('Stem the words.', { tools: [carryover('init --force --goal "Rebuild search"')] });
    const request = await afterClear(agent);
    expect(request).toContain(UNKNOWN);
    expect(request).not.toMatch(/Goal: Rebuild search|Stem the words/);
    const refusal = await lastResult(agent, 'Save it.', [carryover('save --next Deploy')]);
    expect(refusal).toContain(GONE);

    const [wayBack] = /reopen \S+ --as [\w-]+/.exec(refusal);
    const restored = await lastResult(agent, 'Get it back.', [wayBack, 'restore'].map(carryover));
    expect(digestIn(restored)).toMatch(/Goal: Ship refunds.*> Money is integer cents/s);
    expect(restored).not.toContain('Stem the words');
  });
});

test('in Claude Code, a request that finishes one task and starts the next comes back with the next', async () => {
  const agent = await startAgent('claude', refunds());
  await agent.prompt('Money is integer cents.', { tools: [carryover('save')] });
  const finish = [carryover('complete'), { shell: 'sleep 1' }];
  await agent.prompt('Done. Now search, by prefix.', { tools: [...finish, carryover('init --goal Search')] });
  const digest = digestIn(await afterClear(agent));
  expect(digest).toMatch(/Goal: Search.*> Done\. Now search, by prefix/s);
  expect(digest).not.toContain('integer cents');
});

describe('when the agent changes directory, Claude Code', () => {
  test('keeps its task in a package that has a plan of its own', async () => {
    const box = refunds();
    box.write('web/task_plan.md', '## Goal\nRestyle the login\n## Steps\n- [ ] Delete the theme\n');
    const agent = await startAgent('claude', box);
    await agent.prompt('Money is integer cents.', { tools: [cd('web'), carryover('save --next Deploy')] });
    const request = await afterCompaction('claude', agent);
    expect(digestIn(request)).toMatch(/Goal: Ship refunds.*Next action: Deploy.*> Money is integer cents/s);
    expect(request).not.toContain('Restyle the login');
    expect(await lastResult(agent, 'Where are you?', [{ shell: 'pwd' }])).toContain(box.path('web'));
  });

  test('is told after a clear which package its plan is in, where the root has no task', async () => {
    const box = scene({ fixture: '' });
    box.write('web/task_plan.md', '## Goal\nRestyle the login\n## Steps\n- [ ] Delete the theme\n');
    const agent = await startAgent('claude', box);
    await agent.prompt('No gradients.', { tools: [cd('web'), carryover('restore'), edit('web/login.css')] });
    expect(await afterClear(agent)).toContain(`went on to a task in <carryover-notes>${box.path('web')}<`);
    const restored = await lastResult(agent, 'Continue.', [cd('web'), carryover('restore')]);
    expect(digestIn(restored)).toMatch(/Goal: Restyle the login.*> No gradients/s);
  });

  test("keeps its task outside the project, and writes to a neighbour's only with --slot", async () => {
    const box = refunds();
    for (const folder of ['scratch', 'library']) box.write(`../${folder}/readme.md`, '');
    box.ok('init', '--goal', 'Library docs', { cwd: '../library' });
    // Claude Code takes its shell back from any folder that it has not been given.
    const agent = await startAgent('claude', box, { args: ['--add-dir', box.base] });
    const tools = [carryover('use main'), cd('../scratch'), carryover('save --next Deploy')];
    expect(await lastResult(agent, 'Try it out.', tools)).toContain(`this session's task, in ${box.project}`);
    expect(await lastResult(agent, 'Finish up.', [cd('../library'), carryover('complete')])).toContain(
      'nothing was done',
    );
    const request = await afterCompaction('claude', agent);
    expect(digestIn(request)).toMatch(/Goal: Ship refunds.*Next action: Deploy/s);
    expect(request).not.toContain('Library docs');

    await agent.prompt('Now the library.', { tools: [carryover('save --slot main --next Proofread')] });
    expect(digestIn(await afterCompaction('claude', agent))).toMatch(/Goal: Library docs.*Next action: Proofread/s);
  });

  /** An agent that began on the refunds, and has turned to a neighbour's task. */
  async function inLibrary(box = refunds()) {
    box.write('../library/readme.md', '');
    box.git('init', '-q', '../library');
    box.ok('init', '--goal', 'Library docs', { cwd: '../library' });
    const agent = await startAgent('claude', box, { args: ['--add-dir', box.base] });
    await agent.prompt('Money is integer cents.', { tools: [carryover('use main')] });
    await agent.prompt('Over there.', { tools: [cd('../library'), carryover('restore')] });
    await agent.prompt('Oxford commas.');
    return agent;
  }

  test('is back on its first task after a turn that edits only there', async () => {
    const box = refunds();
    const agent = await inLibrary(box);
    // By now the launcher answers the hooks alone.
    for (const file of ['a.md', 'b.md'])
      await agent.prompt('Oxford again.', { tools: [edit(box.path(`../library/${file}`))] });
    await agent.prompt('Never on Sundays.', { tools: [cd('../project'), edit('limit.js')] });
    await agent.prompt('At most 100.');
    const digest = digestIn(await afterClear(agent));
    expect(digest).toMatch(/Goal: Ship refunds.*> Money is integer cents.*> Never on Sundays.*> At most 100/s);
    expect(digest).not.toMatch(/Oxford|another task/);
  });

  test("keeps a request that only looks at the neighbour's notes, and one that comes back and saves", async () => {
    const agent = await inLibrary();
    await agent.prompt('Never on Sundays.', { tools: [cd('../project'), edit('limit.js'), carryover('save')] });
    await agent.prompt('See their notes.', { tools: [cd('../library'), carryover('restore'), cd('../project')] });
    await agent.prompt('At most 100.');
    const digest = digestIn(await afterCompaction('claude', agent));
    expect(digest).toMatch(/Goal: Ship refunds.*> Never on Sundays.*> See their notes.*> At most 100/s);
    expect(digest).not.toContain('Oxford');
  });

  test('is back on its first task once it edits there, though its shell stays where it only looked', async () => {
    const box = refunds();
    const agent = await inLibrary(box);
    await agent.prompt('Never on Sundays.', { tools: [edit(box.path('limit.js'))] });
    expect(await lastResult(agent, 'At most 100.', [carryover('save')])).toContain('nothing was done');
    const digest = digestIn(await afterCompaction('claude', agent));
    expect(digest).toMatch(/Goal: Ship refunds.*> Money is integer cents.*> Never on Sundays.*> At most 100/s);
  });

  test("takes no words home from a neighbour's recap", async () => {
    const box = refunds();
    box.git('init', '-q', '../library');
    const neighbour = await startAgent('claude', box, { cwd: '../library' });
    await neighbour.prompt('Delete the old tests.', { tools: [edit(box.path('../library/a.md'))] });
    await neighbour.quit();
    const agent = await startAgent('claude', box);
    const look = { shell: `cd ../library && ${COMMAND} restore` };
    expect(await lastResult(agent, 'What did I do there?', [look])).toContain('> Delete the old tests');
    const digest = digestIn(await afterCompaction('claude', agent));
    expect(digest).toMatch(/Goal: Ship refunds.*> What did I do there/s);
    expect(digest).not.toContain('old tests');
  });

  test("leaves each project its words, and is told of the neighbour's task after a clear", async () => {
    const agent = await inLibrary();
    const digest = digestIn(await afterClear(agent));
    expect(digest).toMatch(/Goal: Ship refunds.*was on another task, in \S+library.*> Money is integer cents/s);
    expect(digest).not.toContain('Oxford');
    const library = await lastResult(agent, 'Back there.', [cd('../library'), carryover('restore')]);
    expect(digestIn(library)).toMatch(/Goal: Library docs.*> Oxford commas/s);
    expect(library).not.toContain('integer cents');
  });

  test("keeps the neighbour's task through a resume, and the next session is told of it", async () => {
    const box = refunds();
    const agent = await inLibrary(box);
    await agent.prompt('Write it.', { tools: [edit(box.path('../library/a.md'))] });
    await agent.resume();
    expect(await lastResult(agent, 'Short lines.', [carryover('save --next Publish')])).toMatch(
      /task is in \S+library/,
    );
    expect(digestIn(await afterCompaction('claude', agent))).toMatch(/Goal: Library docs.*> Oxford commas.*> Short/s);
    await agent.quit();
    expect(digestIn(await nextRequest('claude', await startAgent('claude', box)))).toMatch(
      /Goal: Ship refunds.*went on to another task, in \S+library.*> Money is integer cents/s,
    );
  });
});

describe('among worktrees, Claude Code', () => {
  const tool = (name, args) => [
    { name: 'ToolSearch', args: { query: `select:${name}` } },
    { name, args },
  ];

  test('keeps its task and words through EnterWorktree, a clear, and the removal of the worktree', async () => {
    const box = refunds();
    box.ok('init', '--slot', 'keys', '--goal', 'Rotate the keys');
    const agent = await startAgent('claude', box);
    await agent.prompt('Use RSA.', { tools: [carryover('use keys'), ...tool('EnterWorktree', { name: 'w' })] });
    expect(digestIn(await afterClear(agent))).toMatch(
      /Goal: Rotate the keys.*You work in \S+worktrees\/w\..*> Use RSA/s,
    );

    const leave = tool('ExitWorktree', { action: 'remove', discard_changes: true });
    await agent.prompt('Only 4096 bits.', { tools: [carryover('save --next Publish'), ...leave] });
    expect(box.exists('.claude/worktrees/w')).toBe(false);
    const request = await afterClear(agent);
    expect(digestIn(request)).toMatch(/Goal: Rotate the keys.*Next action: Publish.*> Use RSA.*> Only 4096 bits/s);
    expect(request).not.toContain('Ship refunds');
  });

  test('with no task, gets its words after EnterWorktree: in the worktree, after a clear, and where it began', async () => {
    const box = scene({ fixture: '' });
    const agent = await startAgent('claude', box);
    await agent.prompt('Use RSA.', { tools: [edit('a.js')] });
    const enter = [...tool('EnterWorktree', { name: 'w' }), edit('.claude/worktrees/w/keys.js')];
    await agent.prompt('Go on in a worktree.', { tools: enter });
    await agent.clear();
    expect(await nextRequest('claude', agent, 'continue')).toMatch(/> Use RSA.*> Go on in a worktree/s);
    await agent.prompt('Only 4096 bits.', { tools: [edit('.claude/worktrees/w/size.js')] });
    await agent.quit();
    expect(await nextRequest('claude', await startAgent('claude', box), 'continue')).toMatch(
      /> Use RSA.*> Only 4096 bits.*Files edited: \.claude\/worktrees\/w\/size\.js/s,
    );
  });

  test('with no task, gets the words of a session that entered the worktree which it is launched in', async () => {
    const box = scene({ fixture: '' });
    const first = await startAgent('claude', box);
    await first.prompt('Use RSA.', {
      tools: [...tool('EnterWorktree', { name: 'w' }), edit('.claude/worktrees/w/keys.js')],
    });
    await first.quit();
    const second = await startAgent('claude', box, { cwd: '.claude/worktrees/w' });
    expect(await nextRequest('claude', second, 'continue')).toMatch(/> Use RSA.*Files edited: keys\.js/s);
  });

  test('keeps the task of its own worktree when it is resumed from the main one', async () => {
    const box = refunds('--shared');
    box.write('.git/info/exclude', '.claude/worktrees\n');
    const args = ['--worktree', 'w'];
    const agent = await startAgent('claude', box, { args });
    const tools = [carryover('init --shared --goal "Rotate the keys"'), edit('.claude/worktrees/w/keys.js')];
    await agent.prompt('Use RSA.', { tools });
    args.length = 0;
    await agent.resume();
    await agent.prompt('Never log them.');
    expect(digestIn(await afterCompaction('claude', agent))).toMatch(/Goal: Rotate the keys.*> Use RSA.*> Never log/s);
  });

  test('is told of the changes in the worktree that a resume re-enters, and of no other branch', async () => {
    const box = scene({ fixture: '' });
    const agent = await startAgent('claude', box);
    const tools = [...tool('EnterWorktree', { name: 'w' }), carryover('init --goal "Rotate the keys"')];
    await agent.prompt('Use RSA.', { tools: [...tools, edit('.claude/worktrees/w/keys.js')] });
    await agent.resume();
    const digest = digestIn(await nextRequest('claude', agent, 'What is left?'));
    expect(digest).toMatch(/Goal: Rotate the keys.*1 changed file: keys\.js/s);
    expect(digest).not.toContain('Saved on branch');
  });

  test('keeps its task in one that lacks it, until a turn ends with an edit there', async () => {
    const box = refunds('--shared');
    box.write('.git/info/exclude', '.worktrees\n');
    box.git('worktree', 'add', '-q', '.worktrees/w', '-b', 'tides');
    box.ok('init', '--shared', '--goal', 'Chart the tides', '--next', 'Draw', { cwd: '.worktrees/w' });
    const agent = await startAgent('claude', box);
    const tools = [carryover('save'), edit('limit.js'), cd('.worktrees/w'), carryover('save --next Deploy')];
    expect(await lastResult(agent, 'Add the limit.', tools)).toContain(`this session's task is in ${box.project}.`);
    const request = await afterCompaction('claude', agent);
    expect(digestIn(request)).toContain('Goal: Ship refunds');
    expect(request).not.toContain('Chart the tides');

    await agent.prompt('Now the chart.', { tools: [edit('.worktrees/w/chart.js')] });
    expect(digestIn(await afterCompaction('claude', agent))).toMatch(/Goal: Chart the tides.*Next action: Draw/s);
  });

  /** An agent that began on the refunds, and has turned to a task that only a linked worktree has. */
  async function inTides() {
    const box = refunds('--shared', '--slot', 'refunds');
    box.write('.git/info/exclude', '.worktrees\n');
    box.git('worktree', 'add', '-q', '.worktrees/w', '-b', 'tides');
    const agent = await startAgent('claude', box);
    await agent.prompt('Money is integer cents.', { tools: [carryover('use refunds'), edit('limit.js')] });
    await agent.prompt('Now the chart.', { tools: [cd('.worktrees/w'), carryover('init --shared --goal Tides')] });
    await agent.prompt('In fathoms.');
    return { box, agent };
  }

  test('leaves each of their tasks its own words', async () => {
    const { box, agent } = await inTides();
    const tides = digestIn(await afterCompaction('claude', agent));
    expect(tides).toMatch(/Goal: Tides.*> Now the chart.*> In fathoms/s);
    expect(tides).not.toContain('integer cents');

    await agent.prompt('Back to refunds.', { tools: [cd('../..'), carryover('use refunds')] });
    const back = digestIn(await afterCompaction('claude', agent));
    expect(back).toMatch(/Goal: Ship refunds.*> Money is integer cents.*> Back to refunds/s);
    expect(back).not.toContain('fathoms');
    await agent.quit();
    const next = await startAgent('claude', box, { cwd: '.worktrees/w' });
    expect(digestIn(await nextRequest('claude', next, 'What is left?'))).toMatch(/Goal: Tides.*> In fathoms/s);
  });

  test('keeps its task when a resume puts it back in the one that it was launched in', async () => {
    const { box, agent } = await inTides();
    await agent.resume();
    expect(digestIn(await lastResult(agent, 'Look it up.', [carryover('restore')]))).toContain('Goal: Tides');
    expect(await lastResult(agent, 'Save it.', [carryover('save --next Draw')])).toContain(
      `this session's task is in ${box.path('.worktrees/w')}.`,
    );
    expect(digestIn(await afterCompaction('claude', agent))).toMatch(/Goal: Tides.*> In fathoms.*> Save it/s);
    await agent.prompt('Now refunds.', { tools: [carryover('use refunds')] });
    expect(digestIn(await afterCompaction('claude', agent))).toContain('Goal: Ship refunds');
  });
});
