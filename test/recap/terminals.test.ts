import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'fs-extra';
import { describe, expect, onTestFinished, test } from 'vitest';
import { installed } from '../support/hooks.ts';
import { work } from './support.ts';

const BESIDE = '[in another session]';
const said = (text) => text.match(/^> .*/gm)?.map((line) => line.slice(2)) ?? [];

/** A project with these tasks, whose sessions go through the hooks. Each terminal is a process of its own. */
function office(...slots) {
  const box = installed({ fixture: '' });
  for (const slot of slots) box.ok('init', '--slot', slot, '--goal', `The ${slot} goal`);
  function terminal() {
    const child = spawn('sleep', ['600']);
    onTestFinished(() => void child.kill());
    const crash = () => child.kill('SIGKILL') && once(child, 'exit');
    function start(id, source = 'startup', harness = 'claude') {
      const session = box.session(id, { pid: child.pid, harness });
      return {
        ...session,
        digest: session.start(source),
        works(request, file = 'a.js') {
          session.did(...work(request, box.path(file)));
          session.stop();
        },
        quit: () => session.fire('SessionEnd'),
        clear: (next) => start(next, 'clear'),
        crash,
      };
    }
    return start;
  }
  return { ...box, open: (id, source = 'startup', harness = 'claude') => terminal()(id, source, harness) };
}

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
});

describe('a change of task', () => {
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

  test.each([
    ['made an edit', (x) => x.works('Make it 30 days')],
    ['took three requests', (x) => x.did({ request: 'Why?' }, { request: 'How?' }, { request: 'When?' })],
    ['was told to go on', (x) => x.did({ request: 'continue' })],
    ['ran `restore`', (x) => x.ok('restore')],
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
    expect(b.start('compact')).toMatch(/^(?!.*coupon).*> Add refunds\n> Add the 90 day rule/s);
    expect(said(again.clear('c').prompt('continue'))).toEqual(['Add refunds', 'Build coupons instead']);
    expect(said(b.clear('d').prompt('continue'))).toEqual(['Add refunds', 'Add the 90 day rule']);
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
