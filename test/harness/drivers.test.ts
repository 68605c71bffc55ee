import { describe, expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { AGENTS, COMPACTION_TOKENS, startAgent, TERMINAL_AGENTS } from './support/agent.ts';
import type { ModelRequest } from './support/driver.ts';

// The other tests trust what the drivers report, so these show that they report it. No carryover is involved.

const HOOK_FILES = { claude: '.claude/settings.json', codex: '.codex/hooks.json', grok: '.grok/hooks/mine.json' };

const kinds = (requests: ModelRequest[]) => requests.map(({ kind }) => kind).filter((kind) => kind !== 'other');
const lastTurn = (requests: ModelRequest[]) => requests.findLast(({ kind }) => kind === 'turn')?.text;

describe.each(AGENTS)('%s', (name) => {
  test('runs each kind of tool, and reports what hooks showed and which failed', async () => {
    const box = sandbox({ parent: '/var/tmp' });
    const group = (command: string) => [{ hooks: [{ type: 'command', command }] }];
    const hooks = { Stop: group(`echo '{"systemMessage":"shown"}'`), UserPromptSubmit: group('exit 1') };
    box.write(`${box.home}/${HOOK_FILES[name]}`, JSON.stringify({ hooks }));
    const agent = await startAgent(name, box);
    const tools = [
      { write: { path: 'a.txt', content: 'one\ntwo\n' } },
      { shell: 'cp a.txt b.txt' },
      { todos: [{ title: 'Paint the shed', status: 'in_progress' as const }] },
    ];
    expect(lastTurn(await agent.prompt('work', { tools }))).toContain('Paint the shed');
    expect(box.read('b.txt')).toBe('one\ntwo\n');
    expect(agent.userMessages.filter((message) => message.includes('shown'))).toHaveLength(1);
    expect(agent.hookFailures).toHaveLength(1);
    expect(agent.hookRuns).toBe(2);

    const subagent = { prompt: 'errand', tools: [{ shell: 'touch c.txt' }] };
    const requests = await agent.prompt('delegate', { tools: [{ subagent }] });
    expect(kinds(requests).filter((kind) => kind === 'subagent')).toHaveLength(2);
    expect(box.exists('c.txt')).toBe(true);

    const runs = agent.hookRuns;
    await agent.resume();
    await agent.prompt('again');
    expect(agent.hookRuns).toBe(runs + 2);
  });

  test('compacts, clears, and resumes after a kill in mid-turn, beside a second agent', async () => {
    const box = sandbox({ parent: '/var/tmp' });
    const [agent, other] = await Promise.all([startAgent(name, box), startAgent(name, box)]);
    await agent.prompt('FIRST_WORDS');
    expect(lastTurn(await other.prompt('OTHER_WORDS'))).not.toContain('FIRST_WORDS');
    expect(kinds(await agent.compact())).toContain('compaction');
    const full = await agent.prompt('go on', { tools: [{ shell: 'true', tokens: COMPACTION_TOKENS[name] }] });
    expect(kinds(full).join()).toMatch(/^turn(,compaction)+,turn$/);
    await agent.clear();
    expect(lastTurn(await agent.prompt('AFTER_CLEAR'))).not.toContain('Mock summary');
    const cut = await agent.prompt('more', {
      tools: [{ shell: 'true' }, { run: agent.kill }, { shell: 'touch late' }],
    });
    expect(kinds(cut)).toEqual(['turn', 'turn']);
    await agent.resume();
    expect(lastTurn(await agent.prompt('back'))).toContain('AFTER_CLEAR');
    expect(box.exists('late')).toBe(false);
  });
});

test.each(TERMINAL_AGENTS)('%s runs each kind of tool, compacts, clears, and resumes after a kill', async (name) => {
  const box = sandbox({ parent: '/var/tmp' });
  const agent = await startAgent(name, box);
  const tools = [
    { write: { path: 'a.txt', content: 'one\ntwo\n' } },
    { shell: 'cp a.txt b.txt' },
    { todos: [{ title: 'Paint the shed', status: 'in_progress' as const }] },
    { subagent: { prompt: 'errand', tools: [{ shell: 'touch c.txt' }] } },
  ];
  const requests = await agent.prompt('work', { tools, reply: 'LAST_WORDS' });
  expect(lastTurn(requests)).toContain('Paint the shed');
  expect(kinds(requests).filter((kind) => kind === 'subagent')).toHaveLength(2);
  expect([box.read('b.txt'), box.exists('c.txt')]).toEqual(['one\ntwo\n', true]);
  expect(await agent.terminal().screen()).toContain('LAST_WORDS');
  expect(kinds(await agent.compact())).toContain('compaction');
  const full = await agent.prompt('go on', { tools: [{ shell: 'true', tokens: COMPACTION_TOKENS[name] }] });
  expect(kinds(full)).toContain('compaction');
  await agent.clear();
  expect(lastTurn(await agent.prompt('AFTER_CLEAR'))).not.toContain('Mock summary');
  await agent.prompt('more', { tools: [{ shell: 'true' }, { run: agent.kill }, { shell: 'touch late' }] });
  await agent.resume();
  expect(lastTurn(await agent.prompt('back'))).toContain('AFTER_CLEAR');
  expect(box.exists('late')).toBe(false);
});
