import fc from 'fast-check';
import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { visitLines } from '../../lib/files/backwards.ts';
import { HARNESSES } from '../../lib/harness/index.ts';
import { readTranscript } from '../../lib/harness/read-transcript.ts';
import { transcriptText } from '../support/payloads.mjs';
import { asLines, work, world } from './support.ts';

const timed = (rows) => rows.map((row, index) => ({ timestamp: new Date(Date.now() + index).toISOString(), ...row }));
const recapOf = (harness, rows) => {
  const box = world();
  box.session('s', asLines(timed(rows)), { harness });
  return box.restore();
};
const saidIn = (recap) => recap.split('\n').flatMap((line) => (line.startsWith('> ') ? line.slice(2) : []));

describe('Claude Code', () => {
  const chained = (rows) =>
    rows.map((row, index) => ({
      parentUuid: index ? `u${index - 1}` : null,
      ...row,
      uuid: `u${index}`,
      sessionId: 's',
    }));
  const claude = (...rows) => recapOf('claude', chained(rows));
  const user = (content, more = {}) => ({ type: 'user', message: { role: 'user', content }, ...more });
  const block = (content, more = {}) => ({ type: 'assistant', message: { content: [content] }, ...more });
  const text = (words) => ({ type: 'text', text: words });
  const reply = (words, more) => block(text(words), more);
  const call = (id, name, input = {}) => block({ type: 'tool_use', id, name, input });
  const result = (id, content, is_error, more) =>
    user([{ type: 'tool_result', tool_use_id: id, content, is_error }], more);
  const queued = (prompt, commandMode = 'prompt') => ({
    type: 'attachment',
    attachment: { type: 'queued_command', commandMode, prompt },
  });
  const queue = (operation, content) => ({ type: 'queue-operation', operation, content });
  const image = (size) => ({ type: 'image', source: { type: 'base64', data: 'A'.repeat(size) } });
  const notice = { type: 'system', subtype: 'turn_duration' };
  const REFUSED = "The user doesn't want to proceed with this tool use.";
  const because = (reason) =>
    `${REFUSED} To tell you how to proceed, the user said:\n${reason}\n\nNote: more may follow.`;
  const busy = Array.from({ length: 150 }, (_, n) => [call(`r${n}`, 'Read'), result(`r${n}`, 'text')]).flat();

  test.each([
    [
      'a message in mid-turn',
      [
        user('Use feet'),
        queued('Stop, use metres'),
        queued('<task-notification>x</task-notification>', 'task-notification'),
      ],
      ['Use feet', 'Stop, use metres'],
    ],
    [
      'one that only the queue records',
      [
        queue('enqueue', 'Use feet'),
        queue('dequeue'),
        user('Use feet'),
        queue('enqueue', 'Never mind'),
        queue('popAll'),
        queue('enqueue', 'Use metres'),
        queue('remove'),
      ],
      ['Use feet', 'Use metres'],
    ],
    [
      'a slash command',
      [
        user(
          '<command-message>fix</command-message>\n<command-name>/fix</command-name>\n<command-args>leap days</command-args>',
        ),
        user([text('Its body')], { isMeta: true }),
        user('<command-name>/model</command-name>'),
        user('<local-command-stdout>Set</local-command-stdout>'),
      ],
      ['/fix leap days'],
    ],
    [
      'an answer',
      [
        user('Add a store'),
        call('q', 'AskUserQuestion'),
        result('q', '', false, { toolUseResult: { answers: { 'Which?': 'Files' } } }),
      ],
      ['Add a store', 'Files [answering: Which?]'],
    ],
    [
      'a refusal',
      [user('Tidy up'), call('a', 'Bash', { command: 'rm -r data' }), result('a', because('Keep the data'), true)],
      ['Tidy up', 'Keep the data [refusing to run: rm -r data]'],
    ],
    [
      'a remark beside a result',
      [
        user('Tidy up'),
        call('a', 'Read'),
        user([{ tool_use_id: 'a', type: 'tool_result', content: 'ok' }, text('and add a test')]),
      ],
      ['Tidy up', 'and add a test'],
    ],
    [
      "an editor's selection, and typed HTML",
      [user([text('<ide_selection>a\nb</ide_selection>'), text('Make this a loop')]), user('<my-button> is too wide')],
      ['Make this a loop', '<my-button> is too wide'],
    ],
    [
      'notices, summaries and subagents',
      [
        user('Begin'),
        user('Summary', { isCompactSummary: true }),
        user('Done', { origin: { kind: 'task-notification' } }),
        user('Woken', { promptSource: 'system' }),
        user('Count', { isSidechain: true }),
      ],
      ['Begin'],
    ],
    [
      'a rewind',
      [
        user('Parse it'),
        reply('Done.'),
        notice,
        user('Use COBOL'),
        reply('Done.'),
        user('Test it', { parentUuid: 'u2' }),
      ],
      ['Parse it', 'Test it'],
    ],
    [
      'a rewind past the first prompt',
      [user('Use COBOL'), reply('Done.'), user('Parse it', { parentUuid: null })],
      ['Parse it'],
    ],
    [
      'a gap in the chain of parents',
      [user('Parse it'), reply('Done.'), user('Test it', { parentUuid: 'gone' })],
      ['Parse it', 'Test it'],
    ],
    [
      'bare assent',
      [user('Parse it'), reply('Begun. Shall I drop the header?'), notice, user('yes'), reply('Dropped.'), user('ok')],
      ['Parse it', 'yes [after the agent asked: Begun. Shall I drop the header?]'],
    ],
    [
      'images',
      [user([image(3e6), text('Match these'), image(3e6)]), call('a', 'Read'), result('a', [image(5e6)])],
      ['Match these'],
    ],
  ])('%s', async (_, rows, said) => {
    expect(saidIn(await claude(...rows))).toEqual(said);
    // Far from the end, only the rows that hold words are parsed.
    expect(saidIn(await claude(...rows, ...busy))).toEqual(said);
  });

  test.each([
    [[call('a', 'Bash', { command: 'npm publish' })], 'at a command that may not have run: npm publish'],
    [
      [
        call('a', 'Bash', { command: 'dropdb' }),
        result('a', REFUSED, true),
        user([text('[Request interrupted by user]')]),
      ],
      'The user interrupted this turn, and stopped: dropdb',
    ],
    [
      [
        call('a', 'PowerShell', { command: 'npm test' }),
        result('a', 'Exit code 1\n2 failing', true),
        call('b', 'Bash', { command: 'git push' }),
        result('b', 'Blocked', true),
      ],
      'Last failing command: npm test → Exit code 1 2 failing',
    ],
    [
      [reply('Half done.'), reply('API Error: 429', { isApiErrorMessage: true })],
      "error from the model's service.\n- The agent last said: Half done.",
    ],
    [[reply(`${'It is the parser. '.repeat(200)}Shall I drop it?`)], 'Shall I drop it?\n'],
    [
      [
        call('a', 'Edit', { file_path: 'no.js' }),
        result('a', 'not found', true),
        call('b', 'Write', { file_path: 'yes.js' }),
        result('b', 'ok'),
        ...busy,
      ],
      'Files edited: yes.js\n',
    ],
    [
      [
        call('p', 'ExitPlanMode'),
        result('p', 'ok', false, {
          toolUseResult: { plan: '1. Add a cache', isAgent: false, filePath: '/etc/plan.md' },
        }),
        ...busy,
      ],
      'approved. Which steps are done is Unknown:\n- 1. Add a cache',
    ],
  ])('tells how it stopped: %#', async (rows, expected) => {
    expect(await claude(user('Begin'), ...rows)).toContain(expected);
  });

  test('a secret is masked also as the answer to a question, or within the question', async () => {
    const secret = ['Zx9kQ7', 'vLm2pW4'].join('');
    const answers = { toolUseResult: { answers: { 'Which API key?': secret } } };
    const recap = await claude(
      ...[user('Connect'), reply('What is the database password?'), user(secret), result('q', '', false, answers)],
      ...[reply(`${'Words. '.repeat(9)}Shall I use this password:\n${secret}?`), user('yes')],
      ...[reply('Paste the token.'), user(secret.repeat(3))],
    );
    expect([saidIn(recap).length, recap.includes(secret)]).toEqual([5, false]);
  });

  test('a secret within a longer answer is masked, and so is its echo', async () => {
    const [one, two] = ['Zebra7', '9aK2mQ81'].map((start) => `${start}xLp04ZtR`);
    const recap = await claude(
      ...[user('Connect'), reply('What is the DB password?'), user(`it's ${one}, but only use the read replica`)],
      ...[reply('Which key shall I sort by?'), user('created_at')],
      ...[reply('Now I need the Stripe key too; please paste it.'), user(two), reply(`Connected with ${one}.`)],
    );
    expect(recap).toMatch(/it's \[redacted\], but only use the read replica.*created_at.*Connected with \[redacted\]/s);
    expect(recap).not.toContain('xLp04');
  });

  test.each([
    ['The password reset flow is done. What next?', 'commit'],
    ['The password reset flow is done. What next?', 'postgres16'],
    ['Where should the refresh token be stored?', 'Postgres'],
    ['I updated the tokenizer.', 'revert'],
    ['What is the password policy?', 'strict'],
    ['What is the name of the secret?', 'payments'],
    ['Which token should I use?', 'personal'],
    ['We need a refresh token for this. What now?', 'deploy'],
    ['What is the password?', 'cancel'],
    ['Which version should I pin?', 'python3.12'],
    ['The token works. Which version?', 'python3.12'],
    [`I need a token for that, so I skipped it. ${'Tests pass. '.repeat(20)}`, 'commit'],
    ['We need a primary key. What next?', 'deploy to us-east-1a'],
    ['The password was refused. Do you have another one?', 'retry'],
    ['The password was refused. Shall I try staging or production?', 'staging'],
    ['The password is not stored yet. Where should it go?', 'Postgres'],
    ['The form now asks for the password. What framework do you want?', 'playwright'],
    ['Login no longer fails on an empty password. Anything else?', 'perfect'],
    ['The password reset test fails. What next?', 'bisect'],
  ])('after %j, %j is no secret', async (question, answer) => {
    expect(saidIn(await claude(user('Begin'), reply(question), user(answer)))[1]).toContain(answer);
  });

  test.each([
    [`What is the sudo password? Then I will:\n${'\n1. Restart the service and wait'.repeat(9)}`, 'Gr33nHawk4'],
    ['What is the **SMTP password**?', 'sunshine'],
    ['I need the password for staging. Could you paste it?', 'sunshine'],
    ['Database password:', 'sunshine'],
    ['The password was refused.', 'Gr33nHawk4'],
    ['The password was refused.', 'Summer2024!'],
    ['The password was refused. Do you have another one?', 'sunshine'],
    ['psql says: password authentication failed for user app.', 'sunshine'],
    ['The archive is password-protected, so I cannot open it.', 'sunshine'],
    ["That password didn't work. Could you double-check?", 'sunshine'],
    ['数据库密码不对。', 'sunshine'],
    ['The DB requires a password. Can you provide it?', 'sunshine'],
    ['What password did you set?', 'sunshine'],
    ['Password for staging?', 'sunshine'],
    ['What is the DB_PASSWORD?', 'sunshine'],
    ['Is there a GITHUB_TOKEN?', 'Zk3mQ9vLp2abc'],
    ['请提供数据库密码', 'sunshine'],
  ])('after %j, %j is masked, and so are its repeats', async (question, answer) => {
    const list = call('t', 'TodoWrite', { todos: [{ content: `Connect using ${answer}`, status: 'pending' }] });
    const recap = await claude(user('Begin'), reply(question), user(answer), list, user(`Try ${answer} again`));
    expect(recap).toContain('Connect using [redacted]');
    expect(recap).not.toContain(answer);
  });

  test('a labelled password is masked where it is repeated, unless it is a word in use', async () => {
    const recap = await claude(
      ...[user('Use postgres. Its password is Blu3Falcon9'), reply('What is the replica password?'), user('postgres')],
      user('Try Blu3Falcon9 on postgres'),
    );
    expect(saidIn(recap).join('|')).toMatch(/^Use postgres.*\|\[redacted\].*\|Try \[redacted\] on postgres$/);
  });

  test('a password that is a name too stays elsewhere', async () => {
    expect(await claude(user('Use postgres://shop_v2:shop_v2@db/x'), user('Edit shop_v2/a.ts'))).toContain('shop_v2/a');
  });

  test('consent keeps what it allows, a typed tag is no injection, and an edit with no result is not listed', async () => {
    const recap = await claude(
      user('<task-list> is blank. Do not migrate'),
      reply('Say the word and I migrate.'),
      user('do it'),
      call('a', 'Write', { file_path: 'a.js' }),
    );
    expect(saidIn(recap)).toEqual([
      '<task-list> is blank. Do not migrate',
      'do it [after the agent said: Say the word and I migrate.]',
    ]);
    expect(recap).toMatch(/^(?!.*Files edited).*an edit of a.js, which may not have been made/s);
  });

  test('"ok" is kept after an offer, and dropped after a report', async () => {
    const talk = (text) => claude(user('Tidy the table'), reply(text), user('ok'));
    expect(saidIn(await talk('I can rename it instead.'))[1]).toBe(
      'ok [after the agent said: I can rename it instead.]',
    );
    for (const report of ['The column is gone.', "I can't rename it."])
      expect(saidIn(await talk(report))).toEqual(['Tidy the table']);
  });

  test('forgets a failure once the same kind of command has passed', async () => {
    const run = (id, command, error) => [call(id, 'Bash', { command }), result(id, error ?? '', !!error)];
    const failed = [user('Commit it'), ...run('a', 'cd app && git commit -m one', 'Exit code 1\nhook')];
    expect(await claude(...failed, ...run('b', 'git status'))).toContain('Last failing command');
    expect(await claude(...failed, ...run('b', 'git commit -m two'))).not.toContain('Last failing command');
    expect(await claude(...failed, ...run('b', 'cd ../web && git commit'))).toContain('Last failing command');
    const oneTest = [user('Test it'), ...run('a', 'pytest tests/test_a.py -x', 'Exit code 1\nassert 1 == 2')];
    expect(await claude(...oneTest, ...run('b', 'grep -r cap src', 'Exit code 1'))).toContain('command: pytest');
    expect(await claude(...oneTest, ...run('b', 'pytest tests/test_b.py'))).toContain('command: pytest');
    expect(await claude(...oneTest, ...run('b', 'pytest -q'))).not.toContain('Last failing command');
  });
});

describe('Codex', () => {
  const event = (type, fields = {}) => ({ type: 'event_msg', payload: { type, ...fields } });
  const typed = (message) => event('user_message', { message });
  const call = (name, input, output) => [
    {
      type: 'response_item',
      payload: { type: 'function_call', name, arguments: JSON.stringify(input), call_id: name },
    },
    { type: 'response_item', payload: { type: 'function_call_output', call_id: name, output } },
  ];
  const goal = event('thread_goal_updated', { goal: { objective: 'All tests pass' } });
  const questions = [
    { id: 'a', question: 'Which?' },
    { id: 'b', question: 'Passphrase?', isSecret: true },
  ];
  const answers = { a: { answers: ['Files', 'user_note: no server'] }, b: { answers: ['opensesame'] } };

  test.each([
    [
      "an editor's context",
      [typed('# Context from my IDE setup:\n- a.ts\n## My request for Codex:\nRound it')],
      ['Round it'],
    ],
    ['a goal', [goal, typed('Begin'), goal], ['All tests pass [set as the goal]', 'Begin']],
    [
      'a rollback',
      [typed('Parse it'), typed('Use COBOL'), event('thread_rolled_back', { num_turns: 1 }), typed('Test it')],
      ['Parse it', 'Test it'],
    ],
    [
      'answers',
      [typed('Begin'), ...call('request_user_input', { questions }, JSON.stringify({ answers }))],
      ['Begin', 'Files; no server [answering: Which?]'],
    ],
    [
      'bare assent',
      [typed('Begin'), event('task_complete', { last_agent_message: 'Drop it?' }), typed('y')],
      ['Begin', 'y [after the agent asked: Drop it?]'],
    ],
  ])('%s', async (_, rows, said) => expect(saidIn(await recapOf('codex', rows))).toEqual(said));

  test("reads an older thread's edits, failures and plan", async () => {
    const recap = await recapOf('codex', [
      typed('Begin'),
      event('patch_apply_end', { success: true, changes: { 'a.ts': {} } }),
      event('patch_apply_end', { success: false, changes: { 'b.ts': {} } }),
      ...call('update_plan', { plan: [{ step: 'Backfill', status: 'pending' }] }, ''),
      ...call('exec_command', { cmd: 'go test' }, 'Process exited with code 1\nOutput:\nFAIL dates'),
      event('turn_aborted'),
    ]);
    expect(recap).toContain(
      '- The user interrupted this turn.\n- Files edited: a.ts\n- Last failing command: go test → FAIL dates',
    );
    expect(recap).toContain('[next] Backfill');
  });
});

test('Grok: a message in mid-turn, a rewind, hidden rows and a cancelled turn', async () => {
  const update = (sessionUpdate, fields) => ({
    timestamp: Date.now() / 1000,
    params: { update: { sessionUpdate, ...fields } },
  });
  const typed = (text, _meta, shown) => update('user_message_chunk', { content: { text, _meta: shown }, _meta });
  const recap = await recapOf('grok', [
    typed('Parse it', { promptIndex: 0 }),
    typed('Use COBOL', { promptIndex: 1 }),
    update('rewind_marker', { target_prompt_index: 1 }),
    typed('/compact', { hostTurn: true }),
    typed('A task ended', { hideFromScrollback: true }),
    typed(
      'The user sent a message: <user_query>Use metres</user_query>',
      { interjection: true },
      { displayText: 'Use metres' },
    ),
    update('tool_call_update', {
      rawOutput: {
        UserAnswered: {
          message:
            'User has answered your questions: "Which, then?"="Files" user notes: no server, "Why?"="Speed". You can now continue with them.',
        },
      },
    }),
    update('tool_call_update', {
      rawOutput: { PlanReady: { message: 'Your plan has been approved.', plan_content: '1. Ring' } },
    }),
    update('tool_call', { toolCallId: 'a', rawInput: { command: 'sleep 9' } }),
    update('turn_completed', { stop_reason: 'cancelled' }),
  ]);
  expect(saidIn(recap)).toEqual([
    'Parse it',
    'Use metres',
    'Files; no server [answering: Which, then?]',
    'Speed [answering: Why?]',
  ]);
  expect(recap).toContain('Unknown:\n- 1. Ring');
  expect(recap).toContain('The user interrupted this turn, and stopped: sleep 9');
});

describe('bad transcripts', () => {
  const sound = transcriptText('claude', work('Cap the refunds'));

  test.each([
    ['cut off', `${sound}{"type":"user","message":{"con`, 'cut off or damaged', true],
    ['damaged', `\0\0\xff{"type":"user",,\n${sound}`, 'cut off or damaged', true],
    ['with CRLF and a BOM', `\ufeff${sound.replaceAll('\n', '\r\n')}`, undefined, true],
    ['of an unknown shape', '{"speaker":"human","said":"Cap the refunds"}\n', 'does not know', false],
    ['with replies but no messages', transcriptText('claude', [{ reply: 'Done.' }]), 'does not know', false],
    ['missing', undefined, 'is missing', false],
  ])('one that is %s gives what can be read', async (_, text, fault, isRead) => {
    const box = world();
    const { life } = box.session('s', text ?? '');
    if (!text) fs.removeSync(life.transcript);
    expect((await box.restore()).includes('Cap the refunds')).toBe(isRead);
    expect(box.faults).toEqual(fault ? [expect.stringContaining(fault)] : []);
  });

  test('one that is too long to read still gives its opening and its end, and says so', async () => {
    const box = world();
    const noise = transcriptText('claude', [{ command: 'cat log', output: 'a "line"\n'.repeat(100_000) }]).repeat(12);
    const asked = (request) => transcriptText('claude', [{ request }]);
    box.session('s', [asked('The opening'), noise, asked('The middle'), noise, noise, asked('The end')].join(''));
    expect(await box.restore()).toContain('> The opening\n(a long stretch of the transcript was not read)\n> The end');
  });

  test('no reader throws on rows with its keys in the wrong places', () => {
    const box = world();
    const word = fc.constantFrom(
      ...'type user assistant message content text tool_use_id id name input attachment queued_command prompt parentUuid uuid toolUseResult answers payload event_msg item_completed item user_message function_call function_call_output arguments thread_rolled_back num_turns params update sessionUpdate tool_call rewind_marker user_message_chunk'.split(
        ' ',
      ),
    );
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 4 },
        word,
        fc.constantFrom(null, 1, true),
        fc.array(tie('value'), { maxLength: 2 }),
        fc.dictionary(word, tie('value'), { maxKeys: 5 }),
      ),
    }));
    const row = fc.tuple(
      fc.constantFrom('user', 'assistant', 'attachment', 'event_msg'),
      fc.dictionary(word, value, { maxKeys: 8 }),
    );
    const check = (rows) => {
      const objects = rows.map(([type, fields]) => ({ ...fields, type }));
      box.write('t.jsonl', asLines(objects));
      for (const { transcript } of HARNESSES) {
        for (const event of transcript.events(objects)) expect(typeof (event.text ?? '')).toBe('string');
        expect(readTranscript(transcript, box.path('t.jsonl'), { effort: 1e6, workRows: 3 }).fault ?? '').not.toContain(
          'cannot be read',
        );
      }
    };
    fc.assert(fc.property(fc.array(row, { maxLength: 8 }), check), {
      seed: 7,
      numRuns: Number(process.env.FUZZ_RUNS ?? 150),
    });
  });

  test('reading backwards gives every line whole, wherever the blocks end', () => {
    const box = world();
    const line = fc
      .tuple(fc.constantFrom('é"', 'a\\', '"中'), fc.constantFrom(1, 9, 21_845, 32_768, 70_000))
      .map(([unit, times]) => unit.repeat(times));
    const check = (lines, ending) => {
      box.write('lines', lines.join('\n') + ending);
      const seen = [];
      visitLines(box.path('lines'), Infinity, (each) => seen.unshift(each) > 0);
      expect(seen.join('\n') === lines.join('\n')).toBe(true);
    };
    fc.assert(fc.property(fc.array(line, { maxLength: 6 }), fc.constantFrom('', '\n'), check), {
      seed: 7,
      numRuns: 40,
    });
  });
});
