import { describe, expect, test } from 'vitest';
import { matching } from '../../lib/task/matching.ts';
import { identityOf, openTodos } from '../../lib/task/task.ts';
import { byHand, inProcess, started } from './in-process.ts';
import { append, edit, FERRY, filesIn, MAIN, texts } from './support.ts';

const STEPS = 'Parse rows;Export to CSV;Draw the board';
const everything = (box) => Object.values(filesIn(box)).join('\n');
const decisionsOf = (box) => texts(box.task().details().decisions.facts);

test.each([
  ['test', ['Deploy the latest build', 'Test it'], ['Test it']],
  ['port', ['Export the report'], []],
  ['board the', ['Draw the board'], ['Draw the board']],
  ['retry.ts', ['Edit `src/retry.ts`.', 'Edit retry.tsx'], ['Edit `src/retry.ts`.']],
  ['C++', ['Port the C++ part', 'Port the C# part'], ['Port the C++ part']],
  ['step 1', ['Run step 12', 'Run step 1 again'], ['Run step 1 again']],
  ['caf', ['Open the café'], []],
  ['cafe\u0301', ['Open the café'], ['Open the café']],
  ['тест', ['Протестировать', 'Написать тест'], ['Написать тест']],
  ['退款', ['实现部分退款接口', '导出报表'], ['实现部分退款接口']],
  ['api', ['实现API接口', 'Rapid start'], ['实现API接口']],
  ['คืนเงิน', ['ทำระบบคืนเงินบางส่วน'], ['ทำระบบคืนเงินบางส่วน']],
  ['-', ['Add --month - soon'], []],
])('%j among %j names %j', (query, titles, named) => expect(matching(titles, (title) => title, query)).toEqual(named));

describe.each(['mrs', 'amnesia'])('in the %s format', (format) => {
  const planned = (...flags) => started('--format', format, '--requirements', STEPS, ...flags);

  test('a new goal leaves the old one to the log, and the task stays the same task', async () => {
    const box = planned();
    const identity = identityOf(box.task());
    box.save('--goal', '# Print <!-- timetables', '--reason', 'No screen');
    expect(box.task().goal.text).toBe('# Print <!-- timetables');
    expect(await box.digest()).not.toContain('kiosk');
    expect(box.recall('kiosk')).toEqual([expect.stringMatching(/Replaced this goal.*(?:kiosk.*screen|screen.*kiosk)/)]);
    expect([identityOf(box.task()), box.task().check()]).toEqual([identity, []]);
  });

  test('notes with no checkpoint keep their identity too', () => {
    const box = inProcess(format === 'mrs' ? 'mrs-by-hand' : 'amnesia-basic');
    const identity = identityOf(box.task());
    box.save('--goal', 'Something else');
    expect([box.task().goal.text, identityOf(box.task())]).toEqual(['Something else', identity]);
  });

  test('a dropped todo is neither open nor done, and takes its next action with it', async () => {
    const box = planned('--next', 'Add the CSV writer to src/out.ts');
    expect(box.save('--drop', 'csv', '--reason', 'Nobody asked')).toContain('Dropped: Export to CSV');
    expect(box.task().todos.find(({ text }) => text === 'Export to CSV').state).toBe('dropped');
    expect(box.task().next.text).toBe('Parse rows');
    expect(await box.digest()).not.toContain('CSV');
    expect(box.recall('Nobody asked')).toEqual([expect.stringContaining('Dropped todo: Export to CSV')]);
    expect(box.save('--drop', 'csv')).toBe('Already dropped: Export to CSV');
    box.save('--todo', 'export to csv');
    expect(box.task().todos.map(({ state }) => state)).toEqual(['open', 'open', 'open']);
    expect(box.task().check()).toEqual([]);
  });

  test('dropping what is left does not complete the task', () => {
    const box = planned();
    box.save('--done', 'parse', '--drop', 'csv', '--drop', 'board');
    expect(box.task()).toMatchObject({ status: 'active', next: undefined, phase: undefined });
  });

  test('one call mixes rules and decisions, each with its own reason', () => {
    const box = planned();
    box.save('--rule', 'No fonts', '--reason', 'licence', '--decision', 'Poll', '--rule', 'No sound');
    box.save('--rule', 'No ads', '--decision', 'Cache', '--reason', 'policy', '--reason', 'outages');
    const { facts, pinned } = box.task().details().decisions;
    expect(pinned).toBe(3);
    for (const text of [/No fonts.*licence$/, /No sound$/, /No ads.*policy$/])
      expect(texts(facts.slice(0, pinned))).toContainEqual(expect.stringMatching(text));
    expect(texts(facts.slice(pinned))).toEqual([
      expect.stringMatching(/Cache.*outages$/),
      expect.stringMatching(/Poll$/),
    ]);
  });

  test('a reason belongs to the flag that it follows', () => {
    const box = planned('--rule', 'Use cents');
    box.save('--drop', 'csv', '--reason', 'unwanted', '--decision', 'Poll');
    box.save('--goal', 'Print it', '--reason', 'screenless', '--rule', 'No ink');
    box.save('--drop', 'parse', '--reason', 'bought', '--supersede', 'cents', '--drop', 'board', '--reason', 'ugly');
    box.save('--goal', 'Mail it', '--rule', 'A4', '--rule', 'Mono', '--reason', 'trays', '--reason', 'cost');
    box.save('--reason', 'speed', '--decision', 'Cache');
    expect(
      decisionsOf(box)
        .map((text) => text.replace(/^D\d — |; Reason/g, ''))
        .sort(),
    ).toEqual(['A4: trays', 'Cache: speed', 'Mono: cost', 'No ink', 'Poll']);
    for (const entry of ['CSV. Reason: unwanted', 'rows. Reason: bought', 'board. Reason: ugly'])
      expect(everything(box)).toContain(entry);
    expect(box.recall('screenless')).toEqual([expect.stringContaining('kiosk')]);
    expect(everything(box)).not.toMatch(/because|bought; ugly/);
    expect(() => box.save('--goal', 'Fax it', '--reason', 'one', '--reason', 'two')).toThrow('one --reason');
  });

  test('one reason serves todos that are dropped together, and the decision that supersedes another', () => {
    const box = planned('--rule', 'Use cents');
    box.save('--drop', 'csv', '--drop', 'board', '--reason', 'unwanted');
    box.save('--decision', 'Use Decimal', '--supersede', 'cents', '--reason', 'yen');
    expect(decisionsOf(box)).toEqual([expect.stringMatching(/Use Decimal.*yen/)]);
    expect(everything(box)).toMatch(/CSV. Reason: unwanted.*board. Reason: unwanted/s);
  });

  test('a reason is stored though what it explains was so already', () => {
    const box = planned('--reason', 'tourists', '--rule', 'Use cents');
    box.save('--drop', 'csv', '--supersede', 'cents');
    box.save('--drop', 'csv', '--reason', 'unwanted', '--supersede', 'cents', '--reason', 'yen');
    box.save('--goal', 'Ship the kiosk', '--reason', 'promised');
    expect(['tourists', 'unwanted', 'yen', 'promised'].map((word) => box.recall(word).length)).toEqual([1, 1, 1, 1]);
  });

  test('a repeated --supersede stores a pin or a reason that it adds, once', () => {
    const box = planned('--rule', 'Use cents');
    const twice = (...flags) => {
      for (const _ of [1, 2]) box.save('--supersede', 'cents', ...flags);
      return box.task().details().decisions;
    };
    expect(twice('--decision', 'Use Decimal')).toMatchObject({ pinned: 0, facts: { length: 1 } });
    expect(twice('--rule', 'Use Decimal').pinned).toBe(1);
    expect(
      texts(twice('--rule', 'Use Decimal', '--reason', 'Yen').facts)
        .join()
        .match(/Yen/g),
    ).toHaveLength(1);
  });

  test.each(['--rule', '--decision'])('a superseded %s stays only in the log', async (kind) => {
    const box = planned();
    box.save(kind, 'Use Postgres', '--reason', 'It is hosted', '--decision', 'Poll', '--reason', 'Postgres is slow');
    const reversal = ['--supersede', 'postgres', '--rule', 'Use SQLite, not Postgres'];
    expect(box.save(...reversal)).toBe('Superseded: Use Postgres');
    expect(await box.digest()).toMatch(/\[pinned\].*Use SQLite/);
    expect(await box.digest()).not.toMatch(/Use Postgres|hosted/);
    expect(texts(box.task().details(true).decisions.facts).join()).not.toContain('Use Postgres');
    expect(box.recall('Use Postgres hosted').join()).not.toMatch(/Use Postgres|hosted/);
    expect(everything(box)).toContain('It is hosted');
    box.save('--supersede', 'poll');
    expect(box.save(...reversal)).toBe('Already superseded: Use Postgres');
    expect(decisionsOf(box)).toEqual([expect.stringContaining('Use SQLite')]);
    box.save('--supersede', 'sqlite', '--rule', 'Use Postgres');
    expect(decisionsOf(box)).toEqual([expect.stringMatching(/Use Postgres$/)]);
  });

  test('a decision in the middle of a long log is found', () => {
    const box = planned();
    const entry = (at) =>
      format === 'mrs' ? `\n## 2026-03-02: Keep pier ${at}\n` : `- **D${at} — Keep pier ${at}**\n`;
    const log = Array.from({ length: 500 }, (_, at) => entry(at + 1)).join('');
    box.write(format === 'mrs' ? `${MAIN}/decisions.md` : 'HISTORY.md', `# Log\n\n### Decisions\n${log}`);
    expect(box.save('--supersede', 'the pier 250')).toBe('Superseded: Keep pier 250');
    expect(box.recall('250')).toEqual([]);
  });

  test('a --done that names no todo is recorded, and the rest of the call is kept', async () => {
    const box = planned();
    expect(box.save('--done', 'Fixed the linter', '--finding', 'Tabs matter').split('\n')).toEqual([
      'No open todo matches, so recorded as progress: Fixed the linter',
      ...STEPS.split(';').map((step) => `Still open: ${step}`),
    ]);
    expect(await box.digest()).toMatch(/Tabs matter[\s\S]*Done: Fixed the linter/);
  });

  test('a todo of the same call is done only by its whole title', () => {
    const box = planned();
    box.save('--todo', 'Tune it', '--done', 'tune it', '--done', 'backoff', '--todo', 'Test the backoff');
    expect(texts(openTodos(box.task()))).toEqual([...STEPS.split(';'), 'Test the backoff']);
  });

  test.each([
    [['--drop', 'the'], /matches 2 open todos[\s\S]*Draw the board[\s\S]*Test the feed/],
    [['--done', 'the'], /matches 2 open todos/],
    [['--drop', 'zeppelin'], /matches no open todo[\s\S]*Export to CSV/],
    [['--drop', 'Parse rows'], /matches no open todo/],
    [['--supersede', 'use'], /matches 2 decisions[\s\S]*Use Postgres[\s\S]*Use tabs/],
    [['--supersede', 'zeppelin'], /matches no decision[\s\S]*Use tabs[\s\S]*Use Postgres/],
  ])('%j lists the choices and writes nothing', (flags, message) => {
    const box = planned();
    box.save('--done', 'parse', '--todo', 'Test the feed', '--rule', 'Use Postgres', '--decision', 'Use tabs');
    const before = filesIn(box);
    expect(() => box.save('--goal', 'Lost?', '--rule', 'Lost too?', ...flags)).toThrow(message);
    expect(filesIn(box)).toEqual(before);
  });

  test.each([
    ['Parse rows', 'Export to CSV'],
    ['Parse the rows in src/feed.ts', 'Export to CSV'],
    ['parse', 'Export to CSV'],
    ['Sort the rows', 'Sort the rows'],
    ['Parse rows again on Windows', 'Parse rows again on Windows'],
  ])('once "Parse rows" is done, the next action %j becomes %j', (before, after) => {
    const box = planned();
    box.save('--todo', 'Parse rows again', '--next', before);
    box.save('--done', 'Parse rows');
    expect(box.task().next.text).toBe(after);
    expect(everything(box)).toContain(before);
  });

  test('new work or a blocker makes a completed task active again', () => {
    for (const flag of ['--todo', '--goal', '--next', '--blocker']) {
      const box = planned();
      box.save('--status', 'completed');
      expect(box.save('--next', 'None - shipped')).not.toContain('active');
      expect([box.save(flag, 'One more thing'), box.task().status]).toEqual([
        expect.stringContaining('active'),
        'active',
      ]);
    }
  });

  test('a restricted todo or decision is neither listed nor copied', async () => {
    const box = planned();
    const label = '(sensitivity: restricted)';
    box.save(
      '--todo',
      `Call the VIP ${label}`,
      '--decision',
      `Seat the VIP first ${label}`,
      '--next',
      'Draw the board',
    );
    const refusal = (...flags) => expect(() => box.save(...flags)).toThrow(/^(?![\s\S]*VIP)[\s\S]*matches no/);
    refusal('--drop', 'zeppelin');
    refusal('--supersede', 'zeppelin');
    const report = box.save(...['parse', 'csv', 'board', 'zeppelin'].flatMap((words) => ['--done', words]));
    expect(report + (await box.digest()) + box.save('--drop', 'call') + box.recall('VIP')).not.toContain('VIP');
  });

  test('a digest has no dates in its logs, no placeholder, and no phase that repeats a todo', async () => {
    const box = planned();
    box.save('--decision', 'Poll', '--reason', '--watch is flaky', '--finding', 'Feet', '--progress', '# Half way');
    const [, notes] = (await box.digest()).split(/\nGoal: /);
    expect(notes).toMatch(/Next action: Parse rows/);
    expect(notes).toMatch(/--watch is flaky[\s\S]*Feet[\s\S]*# Half way/);
    expect(notes).not.toMatch(/\d{4}-\d\d|Phase|\\|\*\*/);
    expect(started('--format', format).task()).toMatchObject({ next: undefined, phase: undefined });
  });

  test("a todo's notes and the author's own sections reach the digest", async () => {
    const box = planned();
    const [todos, main] = format === 'mrs' ? Array(2).fill(`${MAIN}/task_state.md`) : ['PLAN.md', 'PROMPT.md'];
    edit(box, todos, /- \[ \] Export to CSV.*/, '$&\n  - only after the release\n  - [ ] Quote commas');
    append(box, main, '\n## Watch out\nIt sends real texts.\n');
    expect(await box.digest()).toMatch(/Export to CSV: only after the release[\s\S]*Watch out: It sends real texts/);
    box.save('--drop', 'Export to CSV');
    expect(texts(openTodos(box.task()))).toEqual(['Parse rows', 'Draw the board']);
  });
});

describe('phases', () => {
  const statuses = (box, folder = MAIN) => box.read(`${folder}/plan.md`).match(/(?<=Status:\*\* )\w+/g);

  test('one ends as its todo does, and comes back with it', () => {
    const box = started('--requirements', 'export;--month filter;summary');
    box.save('--drop', 'export');
    expect(statuses(box)).toEqual(['dropped', 'in_progress', 'pending']);
    box.save('--done', 'month filter');
    expect(statuses(box)).toEqual(['dropped', 'complete', 'in_progress']);
    expect(box.save('--phase', '1')).toContain('Phase 1 stays dropped');
    box.save('--todo', '--month filter');
    expect([statuses(box), box.task().check()]).toEqual([['dropped', 'pending', 'in_progress'], []]);
  });

  test('neither moving on nor completing the task completes one whose todo is open', () => {
    const box = started('--requirements', STEPS);
    box.save('--phase', '3');
    expect(box.task().next.text).toBe('Draw the board');
    box.save('--status', 'completed');
    expect(statuses(box)).toEqual(['pending', 'pending', 'in_progress']);
  });

  test('one with several todos, or a box of its own, waits for them all', () => {
    const box = byHand();
    edit(box, `${FERRY}/task_state.md`, 'plan Phase 2', 'plan Phase 1');
    edit(box, `${FERRY}/plan.md`, '## Plan Registry', '- [ ] Pick the colours\n\n$&');
    box.save('--done', 'parse', '--done', 'draw');
    expect(statuses(box, FERRY)).toEqual(['in_progress', 'pending', 'pending']);
    box.save('--done', 'cache');
    expect([statuses(box, FERRY), box.task().phase.text]).toEqual([
      ['complete', 'in_progress', 'pending'],
      'Phase 2: Work offline',
    ]);
  });

  test('what was finished by hand is no longer current or next', () => {
    const box = byHand();
    box.save('--next', 'Parse the timetable feed');
    edit(box, `${FERRY}/task_state.md`, '- [ ] Parse', '- [x] Parse');
    edit(box, `${FERRY}/plan.md`, 'in_progress', 'done');
    expect([box.task().phase, box.task().next.title]).toEqual([undefined, 'Cache the timetable for outages']);
  });
});

describe('decisions written by hand', () => {
  const withLog = (text: string, lineEnding = '\n') => {
    const box = byHand();
    box.write(`${FERRY}/decisions.md`, `# Decisions\n\n${text}\n`.replaceAll('\n', lineEnding));
    return box;
  };
  const expectOnlyTabs = (box) => {
    expect(decisionsOf(box).join()).toMatch(/^(?!.*(?:Postgres|hosted)).*tabs/);
    expect(box.recall('Postgres hosted')).toEqual([]);
  };

  test.each([
    '## 2026-03-02: Storage\n- Decision: Use Postgres\n- Reason: hosted\n- Status: accepted\n\n## 2026-03-03: Use tabs',
    '## 2026-03-02: Use Postgres\nIt is hosted.\n\n## 2026-03-03: Use tabs',
    '## 2026-03-02: Use Postgres\n\n## 2026-03-03: Use tabs',
    '## 2026-03-02: Kick-off\n- Use Postgres <!-- Mina -->\n  - hosted\n- Use tabs',
    '## 2026-03-02\n- Decision: Use Postgres\n- Reason: hosted\n- Decision: Use tabs',
    '## 2026-03-02\n### Use Postgres\nIt is hosted.\n### Use tabs\nThey align.',
    '## Invariants (pinned)\n- Use Postgres,\n  which is hosted\n- Use tabs',
    '| Decision | Why |\n|---|---|\n| Use Postgres | hosted |\n| Use tabs | alignment |',
  ])('in %j, one is superseded and its neighbour stands', (text) => {
    for (const lineEnding of ['\n', '\r\n']) {
      const box = withLog(text, lineEnding);
      box.save('--supersede', 'postgres');
      expectOnlyTabs(box);
      expect(box.read(`${FERRY}/decisions.md`)).toContain('Use Postgres');
      expect(/(?<!\r)\n/.test(box.read(`${FERRY}/decisions.md`))).toBe(lineEnding === '\n');
    }
  });

  test.each([
    '## 2026-03-02: Use Postgres\n- Pinned: yes\n- **Status:** Superseded by the next',
    '## 2026-03-02: Use Postgres\n- Status: obsolete',
    '## 2026-03-02: Use Postgres [SUPERSEDED]\nIt is hosted.',
    '## 2026-03-02: ~~Use Postgres~~\nIt is hosted.',
    '## Use Postgres\n- hosted\n- Status: superseded',
    '- ~~Use Postgres~~',
    '- Use Postgres (superseded by SQLite)',
    '- Use Postgres\n  - Status: superseded',
    '## Superseded\n- Use Postgres',
  ])('%j is superseded', (text) => expectOnlyTabs(withLog(`${text}\n\n## 2026-03-03: Use tabs`)));

  test.each(['mrs', 'amnesia'])("the user's own talk of superseding is only text, in the %s format", (format) => {
    const box = started('--format', format);
    const said = ['Avoid moment (superseded by luxon)', 'v1 is gone — superseded', 'Status: cancelled means refund'];
    box.save(...said.flatMap((text) => ['--rule', text, '--finding', text]));
    const { decisions, findings } = box.task().details();
    expect([decisions.facts.length, decisions.pinned, findings.facts.length]).toEqual([3, 3, 3]);
  });

  test('an amnesia constraint, unnumbered decision or journal entry is superseded, and the journal only grows', async () => {
    const box = inProcess('amnesia-basic');
    const history = box.read('HISTORY.md');
    box.save('--supersede', 'stations', '--supersede', 'UTC', '--supersede', 'D1');
    expect((await box.digest()) + box.recall('table UTC transaction')).not.toMatch(/`stations`|UTC|transaction/);
    expect(box.read('HISTORY.md').startsWith(history)).toBe(true);
    expect(box.read('HISTORY.md')).toMatch(/Superseded: Keep the `stations` table[\s\S]*Superseded: Times are/);
  });
});

test('dates that a merge or a time zone put out of order do not turn a log around', () => {
  const box = started();
  append(box, `${MAIN}/findings.md`, '\n## 2026-03-09: first\n\n## 2026-03-02: second\n');
  box.save('--finding', 'third');
  expect(texts(box.task().details().findings.facts)).toEqual(['third', 'second', 'first']);
  const tomorrow = new Date(Date.now() + 24 * 3600_000).toLocaleDateString('sv');
  box.write(`${MAIN}/progress.md`, `# Progress\n\n## ${tomorrow}: first\n`);
  box.save('--progress', 'second');
  expect(texts(box.task().details().progress.facts)).toEqual(['second', 'first']);
});

describe("the notes under a line of an amnesia task's state", () => {
  const state = ['Phase: Parse rows', 'Next: Parse rows', 'Blocker: no key']
    .map((line, at) => `- ${line}\n  - remark ${at}\n`)
    .join('');
  function noted(lines: string) {
    const box = started('--format', 'amnesia', '--requirements', STEPS);
    box.write('PROMPT.md', `# Kiosk\n\n> **Goal:** Ship\n\n## Current state / next actions\n${lines}`);
    return box;
  }

  test.each([[['--done', 'parse']], [['--phase', 'Two', '--next', 'Other']]])(
    'go to the journal with it at %j',
    (flags) => {
      const box = noted(state);
      box.save(...flags, '--unblock', 'key');
      expect(box.read('PROMPT.md')).not.toContain('remark');
      expect(box.read('HISTORY.md').match(/remark \d/g)).toEqual(['remark 0', 'remark 1', 'remark 2']);
    },
  );

  test('stay out of a digest if the line is restricted', async () => {
    const box = noted('- Blocker: no key (sensitivity: restricted)\n  - ask the VIP\n');
    expect(box.save('--unblock', 'key') + (await box.digest())).not.toContain('VIP');
  });

  test('do not include a blocker', () => {
    const box = noted('- Phase: Parse rows\n  - Blocker: no key\n');
    box.save('--done', 'parse');
    expect(texts(box.task().details().blockers)).toEqual(['no key']);
  });
});
