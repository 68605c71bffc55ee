import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { office } from './office.ts';

const BESIDE = '[in another session]';
const OVERRULED = 'may overrule the words below';
const UNTIED = 'may be about other work than this task';
const said = (text) => text.match(/^> .*/gm)?.map((line) => line.slice(2)) ?? [];

describe('sessions side by side', () => {
  test('are merged by time and marked, with one save point, through later clears and compactions', () => {
    const box = office('refunds');
    const [a, b] = [box.open('a'), box.open('b')];
    a.works('Use cents');
    b.works('Do the UI');
    box.ok('save', '--progress', 'Begun');
    a.works('Refuse after 90 days');
    b.works('Make it 30 days');
    a.works('Add a log line');
    a.quit();
    b.quit();
    const c = box.open('c');
    const words = [
      'Use cents',
      `${BESIDE} Do the UI`,
      'Refuse after 90 days',
      `${BESIDE} Make it 30 days`,
      'Add a log line',
    ];
    expect([said(c.digest), c.digest.match(/last saved here/g).length]).toEqual([words, 1]);
    expect([said(c.start('compact')), said(c.clear('d').digest)]).toEqual([words, words]);
  });

  test("a clear brings an ended one's unsaved words, but not its ending or files", () => {
    const box = office('refunds');
    const [a, b] = [box.open('a'), box.open('b')];
    a.works('Refuse after 90 days');
    b.did(
      { request: 'Make it 30 days' },
      { edit: box.path('b.js') },
      { command: 'npm test', failed: true, output: 'no' },
    );
    b.quit();
    const { digest } = a.clear('c');
    expect(said(digest)).toEqual(['Refuse after 90 days', `${BESIDE} Make it 30 days`]);
    expect(digest).toContain('Where the work stood:\n- The agent last said: Done.\n- Files edited: a.js\n<');
  });

  test("the terminal's own words get room first, and the rest are counted", () => {
    const box = office('refunds');
    const [a, b] = [box.open('a'), box.open('b')];
    const many = (label, length) =>
      Array.from({ length }, (_, n) => ({ request: `${label} ${n} ${'word '.repeat(25)}` }));
    a.did(...many('Own', 12));
    a.stop();
    b.did(...many('Other', 40));
    b.quit();
    const { digest } = a.clear('c');
    expect(digest.match(/^> Own/gm).length).toBe(12);
    expect(digest).toMatch(/\(\d+ messages not shown\)\n.*Other 39/s);
    expect(digest.length).toBeLessThanOrEqual(4000);
  });

  test("another agent's words are pointed to, and come with `restore`", () => {
    const box = office('refunds');
    const [a, b] = [box.open('a'), box.open('b', 'startup', 'codex')];
    a.works('Refuse after 90 days');
    b.works('Make it 30 days');
    b.quit();
    const c = a.clear('c');
    expect(c.digest).toMatch(/^(?!.*30 days).*from another session \(Codex, just now\) are left out.*restore/s);
    c.did({ request: 'Fetch those words' });
    expect(c.ok('restore')).toMatch(/said in Codex and Claude Code.*another session\] Make it 30 days/s);
    expect(c.clear('d').digest).toMatch(/^(?!.*left out).*Make it 30 days/s);
  });

  test('a resumed session that is cleared gets what its first successor said', () => {
    const box = office('refunds');
    const a = box.open('a');
    a.works('Refuse after 90 days');
    const b = a.clear('b');
    b.works('Make it 30 days');
    b.quit();
    const again = box.open('a', 'resume');
    again.works('Add a log line');
    expect(said(again.clear('c').digest)).toEqual([
      'Refuse after 90 days',
      `${BESIDE} Make it 30 days`,
      'Add a log line',
    ]);
  });

  test('words taken up beside other work still go to their own restarted terminal', async () => {
    const box = office('refunds');
    const [a, b] = [box.open('a'), box.open('b')];
    b.works('Do the UI');
    a.works('Do the backend');
    await Promise.all([a.crash(), b.crash()]);
    box.open('c').works('Use Postgres');
    expect(said(box.open('d').digest)).toEqual(['Do the UI']);
  });

  test('two crashed terminals that reopen before either types get a session each', async () => {
    const box = office('refunds');
    const [a, b] = [box.open('a'), box.open('b')];
    b.works('Do the UI');
    a.works('Do the backend');
    await Promise.all([a.crash(), b.crash()]);
    expect(said(box.open('c').digest)).toEqual([`${BESIDE} Do the UI`, 'Do the backend']);
    expect(said(box.open('d').digest)).toEqual(['Do the UI', `${BESIDE} Do the backend`]);
  });

  const steps = Array.from({ length: 82 }, (_, n) => ({ request: `Step ${n}` }));

  test("a long one pushes out none of the terminal's own words", () => {
    const box = office('refunds');
    const [a, x] = [box.open('a'), box.open('x')];
    a.works('Use cents');
    const b = a.clear('b');
    b.works('Never refund gift cards');
    const c = b.clear('c');
    c.works('Add a log line');
    x.did(...steps);
    x.quit();
    expect(said(c.clear('d').digest).slice(0, 3)).toEqual(['Use cents', 'Never refund gift cards', 'Add a log line']);
  });

  test('the opening request of a long chain is its own', () => {
    const box = office('refunds');
    const [a, x] = [box.open('a'), box.open('x')];
    a.works('Use cents');
    x.works('Make it blue');
    x.quit();
    const b = a.clear('b');
    b.did(...steps);
    expect(said(b.clear('c').digest)[0]).toBe('Use cents');
  });
});

test("a long sitting keeps its own first request, beside an earlier sitting's", () => {
  const box = office('refunds');
  const monday = box.open('a');
  monday.works('Use cents');
  monday.quit();
  const tuesday = box.open('b');
  tuesday.works('Never touch the old ledger');
  tuesday.did(...Array.from({ length: 60 }, (_, n) => ({ request: `Region ${n} ${'word '.repeat(25)}` })));
  tuesday.stop();
  for (const digest of [tuesday.start('compact'), tuesday.clear('c').digest]) {
    expect(said(digest).slice(0, 2)).toEqual(['Use cents', 'Never touch the old ledger']);
    expect(digest).toMatch(/\(\d+ messages not shown\)\n.*Region 59/s);
  }
});

describe('a change of task', () => {
  test("brings none of another agent's words that were asked for on the first", () => {
    const box = office('refunds', 'search');
    const x = box.open('x', 'startup', 'codex');
    x.ok('use', 'refunds');
    x.works('The Acme deal is secret');
    x.ok('use', 'search');
    x.works('Use trigrams');
    x.quit();
    const c = box.open('c');
    expect(said(c.ok('use', 'search'))).toEqual(['Use trigrams']);
    c.works('Add stemming');
    const d = c.clear('d');
    expect(said(d.start('compact'))).toEqual(['Use trigrams', 'Add stemming']);
    d.ok('save', '--slot', 'refunds', '--finding', 'Cents are rounded');
    d.works('Add a receipt');
    expect(said(d.start('compact'))).toEqual(['Add a receipt']);
    expect(said(d.clear('e').digest)).toEqual(['Add a receipt']);
  });

  test.each([
    ['clear', []],
    ['use', ['Back to refunds: make it 30 days']],
  ])('talk after a finished side task goes to the first only if the session does: %s', (how, later) => {
    const a = office('refunds').open('a');
    a.ok('use', 'refunds');
    a.works('Refuse after 90 days');
    a.ok('init', '--slot', 'search', '--goal', 'Fix search');
    a.works('Use trigrams');
    a.ok('complete');
    a.works(later[0] ?? 'Make the box purple');
    if (how === 'use') a.ok('use', 'refunds');
    expect(said(a.clear('b').digest)).toEqual(['Refuse after 90 days', ...later]);
  });

  describe('by a session that was only shown the first', () => {
    function strayed(act = (_) => {}) {
      const box = office('refunds');
      const a = box.open('a');
      a.works('Refuse after 90 days');
      a.quit();
      const b = box.open('b');
      act(b);
      b.works('Drop the old table');
      b.ok('init', '--slot', 'search', '--goal', 'Fix search');
      b.works('Use trigrams');
      return { box, b };
    }

    test('gives that one none of its words', () => {
      const { box, b } = strayed();
      b.clear('c').quit();
      const digest = box.ok('restore', '--slot', 'refunds');
      expect(said(digest)).toEqual(['Refuse after 90 days']);
      expect(digest).toContain(OVERRULED);
    });

    test.each([
      ['saved to it', (b) => [b.ok('save', '--progress', 'Begun'), b.stop()]],
      ['was told to go on', (b) => b.did({ request: 'continue' })],
    ])('leaves its words there if it %s', (_, act) => {
      const { box, b } = strayed(act);
      b.quit();
      expect(said(box.ok('restore', '--slot', 'refunds'))).toContain('Drop the old table');
    });

    test('gives the prompt that made it fetch another task to that one', () => {
      const box = office('search', 'refunds');
      box.ok('use', 'search');
      const a = box.open('a');
      a.did({ request: 'Refuse after 90 days' });
      a.ok('use', 'refunds');
      a.works('Use cents');
      expect(said(a.clear('b').digest)).toEqual(['Refuse after 90 days', 'Use cents']);
    });

    test('loses nothing if it comes back', () => {
      const { b } = strayed();
      b.ok('use', 'refunds');
      expect(said(b.start('compact'))).toEqual(['Refuse after 90 days', 'Drop the old table']);
    });
  });

  test.each([
    ['a look at a task leaves its words to other terminals', false, ['Never reindex by day']],
    ['work on a task holds its words after the session has left it', true, []],
  ])('%s', (_, isWork, words) => {
    const box = office('refunds', 'search');
    const y = box.open('y');
    y.ok('use', 'search');
    y.works('Never reindex by day');
    y.quit();
    const a = box.open('a');
    a.ok('use', 'refunds');
    a.works('Use cents');
    a.did({ request: 'How far is search?' });
    a.ok('restore', '--slot', 'search');
    a.stop();
    if (isWork) a.works('Reindex at noon');
    a.ok('use', 'refunds');
    a.works('Add a receipt');
    expect(said(box.open('z').ok('use', 'search'))).toEqual(words);
  });

  test('by a write alone is announced, and neither task is sure of the words that follow', () => {
    const box = office('refunds', 'search');
    const a = box.open('a');
    a.ok('use', 'refunds');
    a.works('Refuse after 90 days');
    expect(a.ok('save', '--slot', 'search', '--finding', 'Slow')).toMatch(/moved from "refunds" .* use refunds$/m);
    expect(a.ok('save', '--slot', 'search', '--finding', 'Slower')).not.toContain('moved');
    a.works('Make it 30 days');
    a.quit();
    const [first, second] = ['refunds', 'search'].map((slot) => box.ok('restore', '--slot', slot));
    expect([said(first), said(second)]).toEqual([['Refuse after 90 days'], ['Make it 30 days']]);
    expect([first.includes(OVERRULED), second.includes(UNTIED)]).toEqual([true, true]);
  });

  test('by `use` leaves no doubt, even if a write follows before any hook', () => {
    const box = office('refunds', 'search');
    const a = box.open('a');
    a.ok('use', 'refunds');
    a.works('Refuse after 90 days');
    a.ok('use', 'search');
    expect(a.ok('save', '--slot', 'search', '--finding', 'Slow')).not.toContain('moved');
    a.works('Use trigrams');
    a.quit();
    expect(box.ok('restore', '--slot', 'refunds')).not.toContain(OVERRULED);
    expect(box.ok('restore', '--slot', 'search')).not.toContain(UNTIED);
  });

  test('there and back loses no words, and gives none to the other task', () => {
    const a = office('refunds', 'search').open('a');
    a.ok('use', 'refunds');
    a.works('Refuse after 90 days');
    a.ok('save', '--slot', 'search', '--finding', 'The index is slow');
    a.works('Use trigrams', 'search.js');
    a.ok('use', 'refunds');
    a.works('Add a receipt');
    const compacted = a.start('compact');
    expect(said(compacted)).toEqual(['Refuse after 90 days', 'Add a receipt']);
    expect(compacted).toContain('Files edited: a.js\n');
    const b = a.clear('b');
    expect(said(b.digest)).toEqual(['Refuse after 90 days', 'Add a receipt']);
    expect(said(b.ok('use', 'search'))).toEqual(['Use trigrams']);
  });

  test('leaves the words with the first task, whose turn was not cut off', () => {
    const box = office('refunds', 'search');
    const a = box.open('a');
    a.ok('use', 'refunds');
    a.works('Refuse after 90 days');
    a.did({ request: 'Note that the index is slow' }, { command: 'carryover save --slot search' });
    a.ok('save', '--slot', 'search', '--finding', 'The index is slow');
    a.works('Use trigrams');
    a.quit();
    expect(box.ok('restore', '--slot', 'refunds')).toMatch(/^(?!.*trigrams|.*cut off).*> Refuse after 90 days/s);
  });

  test.each(['clear', 'compact'])(
    "after a %s, `use` brings the other task's words, and each task keeps its own",
    (how) => {
      const box = office('refunds', 'search');
      const [a, b] = [box.open('a'), box.open('b')];
      a.ok('use', 'search');
      a.works('Never reindex by day');
      a.quit();
      b.ok('use', 'refunds');
      b.works('Integer cents only');
      const c = b.clear('c');
      const boundary = { type: 'system', subtype: 'compact_boundary', timestamp: new Date() };
      if (how === 'compact') fs.appendFileSync(c.transcript, `${JSON.stringify(boundary)}\n`);
      const words = [`${how === 'compact' ? `${BESIDE} ` : ''}Never reindex by day`];
      expect([said(c.ok('use', 'search')), said(c.start('compact'))]).toEqual([words, words]);
      expect(said(c.ok('use', 'refunds'))).toEqual(['Integer cents only']);
    },
  );
});

describe("a crashed session's words", () => {
  async function afterCrash() {
    const box = office('refunds');
    const a = box.open('a');
    a.works('Refuse after 90 days');
    await a.crash();
    return { box, bystander: box.open('x') };
  }

  test('are not kept from the restarted terminal by one that did no work', async () => {
    const { box, bystander } = await afterCrash();
    expect(said(box.open('b').digest)).toEqual(['Refuse after 90 days']);
    bystander.did({ request: 'What does git rerere do?' }, { reply: 'It replays.' });
    bystander.clear('y');
    expect(said(box.open('c').digest)).toEqual(['Refuse after 90 days']);
  });

  test('come with a warning once an open terminal has said anything after them', async () => {
    const { box, bystander } = await afterCrash();
    expect(box.open('b').digest).not.toContain(OVERRULED);
    bystander.did({ request: 'Make it 30 days' }, { reply: 'Noted.' });
    const { digest } = box.open('c');
    expect([said(digest), digest.includes(OVERRULED)]).toEqual([['Refuse after 90 days'], true]);
  });

  test('that an open terminal has overruled do not come by way of one that did no work', async () => {
    const { box, bystander } = await afterCrash();
    box.open('b').works('Make it 30 days');
    bystander.did({ request: 'What does git rerere do?' }, { reply: 'It replays.' });
    bystander.quit();
    expect(said(box.open('c').digest)).toEqual(['What does git rerere do?']);
  });

  test('come with the correction that another successor has saved', async () => {
    const { box, bystander } = await afterCrash();
    const b = box.open('b');
    b.works('Make it 30 days');
    b.ok('save', '--progress', 'Rule written');
    b.quit();
    bystander.works('Add a log line');
    expect(said(bystander.clear('y').digest)).toEqual([
      'Refuse after 90 days',
      `${BESIDE} Make it 30 days`,
      'Add a log line',
    ]);
  });

  test.each([
    ['made an edit', (x) => x.works('Make it 30 days')],
    ['took three requests', (x) => x.did({ request: 'Why?' }, { request: 'How?' }, { request: 'When?' })],
    ['was told to go on', (x) => x.did({ request: 'continue' })],
    ['ran `restore`', (x) => x.ok('restore')],
    [
      'took three requests across a clear',
      (x) => [x.did({ request: 'Why?' }, { request: 'How?' }), x.clear('y').did({ request: 'When?' })],
    ],
    ['worked and was cleared', (x) => [x.works('Make it 30 days'), x.clear('y')]],
  ])('are left to a terminal that %s', async (_, act) => {
    const { box, bystander } = await afterCrash();
    act(bystander);
    expect(said(box.open('b').digest)).toEqual([]);
  });
});

test("a terminal that has only been cleared keeps its own predecessor's words", () => {
  const box = office('refunds');
  const a = box.open('a');
  a.works('Refuse after 90 days');
  a.clear('b');
  expect(said(box.open('c').digest)).toEqual([]);
});

describe('a continued session that is resumed elsewhere', () => {
  function resumed(...slots) {
    const box = office(...slots);
    const a = box.open('a');
    a.works('Add refunds');
    const b = a.clear('b');
    b.prompt('continue');
    b.works('Add the 90 day rule');
    const again = box.open('a', 'resume');
    again.works('Build coupons instead', 'coupon.js');
    fs.outputJsonSync(`${box.home}/.claude/tasks/a/1.json`, { id: '1', subject: 'Print coupons', status: 'pending' });
    return { b, again };
  }

  test('goes its own way', () => {
    const { b, again } = resumed();
    expect(b.start('compact')).toMatch(/^(?!.*coupon).*may overrule.*> Add refunds\n> Add the 90 day rule/s);
    expect(said(again.clear('c').prompt('continue'))).toEqual(['Add refunds', 'Build coupons instead']);
    expect(said(b.clear('d').prompt('continue'))).toEqual(['Add refunds', 'Add the 90 day rule']);
  });

  test('but says nothing there is still left to the terminal that overruled it', () => {
    const box = office('refunds');
    const a = box.open('a');
    a.works('Drop the old table');
    a.clear('b').works('No, keep it');
    box.open('a', 'resume').quit();
    expect(said(box.open('c').digest)).toEqual([]);
  });

  test('corrects the recap even after a save', () => {
    const box = office('refunds');
    const a = box.open('a');
    a.works('Refuse after 90 days');
    a.quit();
    const x = box.open('x');
    const again = box.open('a', 'resume');
    again.works('Make it 30 days');
    again.ok('save', '--progress', 'Rule written');
    again.quit();
    x.works('Add a log line');
    const words = ['Refuse after 90 days', `${BESIDE} Make it 30 days`, 'Add a log line'];
    expect([said(x.start('compact')), said(x.clear('y').digest)]).toEqual([words, words]);
  });

  test('and ends there is another session from then on', () => {
    const { b, again } = resumed('refunds');
    again.quit();
    expect(said(b.clear('c').digest)).toEqual([
      'Add refunds',
      'Add the 90 day rule',
      `${BESIDE} Build coupons instead`,
    ]);
  });
});

test('a "continue" for work that another terminal took first is told so, and offered what remains', async () => {
  const box = office();
  const [a, b] = [box.open('a'), box.open('b')];
  a.works('Add refunds');
  b.works('Rebuild search');
  await Promise.all([a.crash(), b.crash()]);
  const [c, d, e] = ['c', 'd', 'e'].map((id) => box.open(id));
  expect(said(c.prompt('continue'))).toEqual(['Rebuild search']);
  expect(d.prompt('continue')).toMatch(/^.*now open in another terminal.*\n.*earlier work here.*Add refunds.*$/);
  expect(said(d.prompt('continue'))).toEqual(['Add refunds']);
  expect(e.prompt('continue')).toMatch(/^.*now open in another terminal, so no recap follows\.$/);
  expect(e.prompt('continue')).toBe('');
});

test('a "continue" for work whose transcript has gone is told so', async () => {
  const box = office();
  const a = box.open('a');
  a.works('Add refunds');
  await a.crash();
  const b = box.open('b');
  fs.removeSync(a.transcript);
  expect(b.prompt('continue')).toContain('is no longer on offer, so no recap follows');
});

test('what a fork left behind, and was saved, does not come back', () => {
  const box = office('parser');
  const a = box.open('a');
  a.works('Keep comments');
  const b = a.clear('b');
  b.works('Try regexes');
  fs.copySync(b.transcript, b.transcript.replace(/b.jsonl$/, 'f.jsonl'));
  b.works('Delete the old lexer');
  b.ok('save', '--progress', 'Deleted');
  b.quit();
  const fork = box.open('f', 'fork');
  fork.works('Write it by hand');
  expect(said(fork.clear('c').digest)).toEqual(['Keep comments', 'Try regexes', 'Write it by hand']);
});

test.each([
  ['spoke of something else', true, (_) => {}],
  ['used a word of the goal', false, (a) => a.works('Round each refund down')],
  ['edited a file of that name', false, (a) => a.works('Round down', 'refund.js')],
  ['was told to go on', false, (a) => a.works('continue')],
  ['saved', false, (a) => a.ok('save', '--progress', 'Begun')],
])('the words of a session that was only given the task, and %s, are doubted: %s', (_, isDoubted, act) => {
  const box = office('refunds');
  const a = box.open('a');
  act(a);
  a.works('Make the login page purple');
  const own = a.clear('a2');
  expect(own.digest).not.toContain(UNTIED);
  own.quit();
  const { digest } = box.open('b');
  expect([said(digest).at(-1), digest.includes(UNTIED)]).toEqual(['Make the login page purple', isDoubted]);
});
