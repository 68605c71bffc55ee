import { describe, expect, test } from 'vitest';
import { sessionIn } from '../bench/recap/messages.mjs';
import { baselineOf, foundIn } from '../bench/recap/score.mjs';
import { dayScript } from '../bench/speed/day-script.mjs';
import { handlersFor } from '../bench/speed/handlers.mjs';

describe('the day', () => {
  test('has 20 turns, 7 that only read, and 200 calls in the mix of real sessions', () => {
    const turns = dayScript();
    const kinds = turns.flatMap(({ calls }) => calls.map(({ kind }) => kind));
    const count = (...wanted) => kinds.filter((kind) => wanted.includes(kind)).length;
    const reading = turns.filter(({ calls }) => calls.every(({ kind }) => ['read', 'search', 'fetch'].includes(kind)));
    expect([turns.length, reading.length, kinds.length, count('save')]).toEqual([20, 7, 200, 3]);
    expect([count('shell', 'failure', 'save'), count('read', 'search'), count('edit')]).toEqual([76, 62, 42]);
  });

  test('runs only the handlers whose matcher and rule fit, and a command once', () => {
    const group = (matcher, command, more) => ({ matcher, hooks: [{ command, ...more }] });
    const PostToolUse = [
      group('*', 'all'),
      group('Edit|Write', 'edits'),
      group('Wri', 'part of a name'),
      group('^mcp__.*', 'servers'),
      group('Bash', 'git', { if: 'Bash(git *)' }),
      group('Write', 'all'),
    ];
    const run = (name, command) =>
      handlersFor({ PostToolUse }, 'PostToolUse', [name], { tool_name: name, tool_input: { command } }).map(
        (handler) => handler.command,
      );
    expect([run('Write'), run('mcp__docs'), run('Bash', 'ls'), run('Bash', 'ls && git log')]).toEqual([
      ['all', 'edits'],
      ['all', 'servers'],
      ['all'],
      ['all', 'git'],
    ]);
  });
});

describe('the recap benchmark', () => {
  const textsIn = async (...rows) => (await sessionIn(rows)).messages.map(({ text }) => text);
  const user = (content, more) => ({ type: 'user', message: { content }, ...more });

  test("takes from Claude Code the user's words, and no notice or rewound prompt", async () => {
    const refusal = "The user doesn't want that. To tell you how to proceed, the user said:\nUse a flag\n\nA note";
    const texts = await textsIn(
      user([{ text: '<ide_opened_file>a.js</ide_opened_file>' }, { text: 'Add refunds' }]),
      user('Taken back', { parentUuid: 'reply' }),
      user('Said instead', { parentUuid: 'reply' }),
      user('<task-notification>done</task-notification>'),
      user('For a subagent', { isSidechain: true }),
      user('<command-message>review</command-message><command-args>the cap</command-args>'),
      user([{ type: 'tool_result', is_error: true, content: refusal }]),
      user([{ type: 'tool_result' }], { toolUseResult: { answers: { 'Which store?': 'SQLite' } } }),
      ...['Wait', 'Stop'].map((content) => ({ operation: 'enqueue', content })),
      ...Array(2).fill({ operation: 'remove' }),
      { attachment: { type: 'queued_command', commandMode: 'prompt', prompt: 'Stop' } },
    );
    expect(texts).toEqual(['Add refunds', 'Said instead', 'the cap', 'Use a flag', 'SQLite', 'Wait', 'Stop']);
  });

  test('takes both shapes of a Codex prompt, and none that was rolled back or sent to a subagent', async () => {
    const event = (payload) => ({ type: 'event_msg', payload });
    const rows = [
      event({ type: 'user_message', message: 'Older' }),
      event({ type: 'user_message', message: 'Taken back' }),
      event({ type: 'thread_rolled_back', num_turns: 1 }),
      event({ type: 'item_completed', item: { type: 'UserMessage', content: [{ text: 'Newer' }] } }),
    ];
    expect(await textsIn(...rows)).toEqual(['Older', 'Newer']);
    expect(await textsIn({ type: 'session_meta', payload: { source: { subagent: {} } } }, ...rows)).toEqual([]);
  });

  test('finds a message by its start, and gives the baseline only the end of the plain prompts', () => {
    const long = { kind: 'prompt', text: `Start here. ${'word '.repeat(900)}` };
    const messages = [long, { kind: 'answer', text: 'SQLite' }, { kind: 'prompt', text: 'Now\nthe cap' }];
    expect(foundIn(long.text.slice(0, 100), [long])).toEqual([{ kind: 'prompt', hasStart: true, isWhole: false }]);
    expect(foundIn(baselineOf(messages), messages).map(({ hasStart }) => hasStart)).toEqual([false, false, true]);
  });
});
