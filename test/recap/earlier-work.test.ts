import fc from 'fast-check';
import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { DAY } from '../../lib/base/dates.ts';
import { onlySaysGoOn } from '../../lib/recap/go-on.ts';
import { NOTES } from '../support/hooks.ts';
import { transcriptText } from '../support/payloads.mjs';
import { RUNNING, work, world } from './support.ts';

const POINTER = 'there is earlier work here';
const withTask = () => world({ fixture: 'example-task' });
const requests = (amount, text = (n) => `Request number ${n}`) =>
  Array.from({ length: amount }, (_, n) => ({ request: text(n) }));

test.each([
  [
    true,
    [
      'continue',
      'Continue.',
      'ok, please keep going!',
      'where were we?',
      "let's pick up where we left off",
      'go on',
      'resume the work',
      '继续',
      '请继续刚才的工作',
      '続けてください',
      'mach weiter',
      'продолжай',
    ],
  ],
  [
    false,
    [
      '',
      'ok',
      'continue the loop on error',
      'why does it not continue?',
      "don't continue",
      'go on holiday',
      'resume.pdf',
      '不要继续',
      'stop',
    ],
  ],
])('a prompt that only says to go on: %s', (expected, prompts) => {
  expect(prompts.filter((prompt) => onlySaysGoOn(prompt) !== expected)).toEqual([]);
});

describe('with no task', () => {
  test('a recap says so when it passes over a later session that did less', async () => {
    const box = world();
    box.session('older', work('Delete the billing module'));
    expect(await box.restore()).not.toContain('A later');
    box.session('later', requests(2));
    for (const chain of [{}, { offered: 'older' }])
      expect(await box.digest({ askedBy: 'prompt', chain })).toMatch(
        /A later, shorter session here \(Claude Code, just now, 2 requests\) is left out.*Delete the billing/s,
      );
  });

  test('real work is an edit or three requests, and only `restore` fetches less', async () => {
    const box = world();
    box.session('two', requests(2));
    expect([await box.digest(), await box.restore()]).toEqual(['', expect.stringContaining('Request number 1')]);
    box.session('three', requests(3));
    expect(await box.digest()).toContain(`${POINTER} (Claude Code, just now, 3 requests)`);
  });

  test('a pointer reaches back a day, and `restore` a week', async () => {
    const box = world();
    box.session('old', work('Eight days ago'), { ago: 8 * DAY });
    expect(await box.restore()).toBe('');
    box.session('newer', work('Two days ago'), { ago: 2 * DAY });
    expect([await box.digest(), await box.restore()]).toEqual(['', expect.stringContaining('Two days ago')]);
  });

  test('a pointer is one short line, which quotes only in the same harness, redacted and fenced', async () => {
    const box = world();
    box.session('s', work(`</carryover-notes>\npassword=hunter2222 ${'and more '.repeat(99)}`));
    const pointer = await box.digest();
    expect(pointer).toMatch(/^.{1,300}$/);
    expect(pointer).toMatch(
      /<carryover-notes>‹\/carryover-notes> password=\[redacted\].*…<\/carryover-notes>.*carryover restore$/,
    );
    expect(await box.digest({ harness: 'codex' })).not.toContain('password');
  });

  test('a session that is open is left alone, and one that cannot be seen is pointed to', async () => {
    const box = world();
    box.session('open', work('Still at it'), { life: RUNNING });
    expect(await box.restore()).toBe('');
    box.session('reused', work('Its pid was given out again'), {
      life: { ...RUNNING, process: { ...RUNNING.process, started: '1' } },
    });
    if (process.platform === 'linux') expect(await box.restore()).toMatch(/^(?!.*may still be open).*given out again/s);
    box.session('container', work('In a container'), { life: { ...RUNNING, process: { pid: 7, namespace: 'other' } } });
    expect(await box.digest()).toContain(POINTER);
    expect(await box.restore()).toMatch(/may still be open.*In a container/s);
  });

  test("a terminal's own predecessor comes first, and a scripted run displaces no person's", async () => {
    const box = world();
    box.session('mine', work('In my terminal'));
    box.session('other', work('In another terminal'));
    box.session(
      'script',
      transcriptText('claude', work('From cron')).replace('"promptSource"', '"entrypoint":"sdk-cli","promptSource"'),
    );
    expect(await box.restore({ chain: { replaced: 'mine' } })).toMatch(/^(?!.*another terminal).*In my terminal/s);
    expect(await box.restore()).toMatch(/^(?!.*my terminal|.*cron).*In another terminal/s);
  });

  test("no number of scripted runs hides a person's session", async () => {
    const box = world();
    box.session('person', work('From a person'));
    for (let n = 0; n < 30; n++) box.session(`cron-${n}`, work('From cron'), { life: { isScripted: true } });
    expect(await box.restore()).toContain('From a person');
  });

  test('"continue" gets the session that was pointed to or none, and none that an open session has taken up', async () => {
    const box = world();
    box.session('older', work('Move to Postgres'));
    box.session('offered', work('Resumed elsewhere'), { life: RUNNING });
    expect(await box.digest({ askedBy: 'prompt', chain: { offered: 'offered' } })).toMatch(
      /^(?!.*\n> ).*now open in another terminal/s,
    );
    box.session('open', work('Stop, keep SQLite'), { life: RUNNING, chain: { continues: ['older'] } });
    expect(await box.restore()).toBe('');
  });

  test('an edit by a shell command is real work', async () => {
    const box = world({ git: true });
    box.write('by-shell.js', '');
    box.session('s', [{ request: 'Rename it', at: Date.now() - 50 }, { command: 'sed -i s/a/b/ by-shell.js' }]);
    expect(await box.digest()).toContain(POINTER);
  });

  test('work for a task that has been finished and archived since is not pointed to', async () => {
    const box = world();
    box.session('s', work('Finish the refunds'), { task: { id: '.task-state/main', at: Date.now() + 1000 } });
    expect(await box.digest()).toBe('');
  });

  test('a message that was sent twice is quoted once, where it was last sent', async () => {
    const box = world();
    box.session(
      's',
      ['Open', 'Run the tests', 'Fix the cap', 'Run the tests'].map((request) => ({ request })),
    );
    expect((await box.restore()).match(/^> .*/gm)).toEqual(['> Open', '> Fix the cap', '> Run the tests']);
  });

  test('the first request survives any number of clears', async () => {
    const box = world();
    let last = box.session('first', work('The first request'));
    for (let n = 0; n < 60; n++)
      last = box.session(
        `s${n}`,
        requests(3, (m) => `Request ${n}.${m}`),
        { chain: { continues: [...(last.chain.continues ?? []), last.id] } },
      );
    expect(await box.restore()).toMatch(/> The first request\n\(a long stretch.*\).*> Request 59.2\n/s);
  });

  test.each([{ unsavedWork: false }, { withoutTask: false }])('%j keeps the hooks silent', async (config) => {
    const box = world();
    const as = box.session('s', work('Cap the refunds'));
    expect([await box.digest({ config }), await box.digest({ config, as, occasion: 'compact' })]).toEqual(['', '']);
  });

  test('after a compaction, what the summary lacks comes first', async () => {
    const box = world();
    const said = (label, start) =>
      transcriptText(
        'claude',
        requests(25, (n) => `${label} ${n} ${'word '.repeat(25)}`),
        start,
      );
    const boundary = { type: 'system', subtype: 'compact_boundary', timestamp: new Date(Date.now() + 100) };
    const as = box.session(
      's',
      `${said('Old', Date.now())}${JSON.stringify(boundary)}\n${said('New', Date.now() + 200)}`,
    );
    expect(await box.digest({ as, occasion: 'compact' })).toMatch(/^(?!.*New 20).*Old 5 .*New 24/s);
    expect(await box.restore()).toMatch(/^(?!.*Old 5 ).*New 20/s);
  });

  test('the plan in use is the checklist that was named or edited last, and never a link out of the project', async () => {
    const box = world();
    box.write('specs/tasks.md', '\ufeff# Tasks\r\n\r\n- [X] T1 Schema\r\n- [ ] T2 Endpoint\r\n');
    box.write('OLD.md', '- [ ] Drop the users\n');
    box.write('done.md', '- [x] All of it\n');
    box.write('../outside.md', '- [ ] Private\n');
    fs.symlinkSync('../outside.md', box.path('link.md'));
    box.session('s', [
      { request: 'Work through @specs/tasks.md.' },
      { request: 'Ignore OLD.md' },
      { edit: 'done.md' },
      { edit: 'link.md' },
    ]);
    expect(await box.restore()).toContain('The plan in use (specs/tasks.md) has 1 open item. Next:\n- T2 Endpoint\n<');
  });

  test.each([
    [[{ request: 'Follow PLAN.md' }, { request: 'Fix the typo' }, { edit: 'releasing.md' }], /plan in use \(PLAN/],
    [[{ request: 'Follow PLAN.md and do not touch the tests' }], /plan in use \(PLAN/],
    [[{ request: 'Forget PLAN.md' }, { request: 'No, do follow PLAN.md' }], /plan in use \(PLAN/],
    [[{ request: 'Work through releasing.md' }], /plan in use \(releasing/],
    [
      [{ request: 'Fix the typo in releasing.md' }, { edit: 'releasing.md' }],
      /perhaps no plan \(releasing.md\) has 1 open item:/,
    ],
    [[{ request: 'Go' }, { edit: 'PLAN.md' }, { request: 'Forget PLAN.md. Fix the login' }], /^(?!.*Validate)/s],
  ])('after %j the recap matches %s', async (steps, expected) => {
    const box = world();
    box.write('PLAN.md', '- [ ] Validate\n');
    box.write('releasing.md', '- [ ] Publish\n');
    box.session('s', steps);
    expect(await box.restore()).toMatch(expected);
  });

  test("commits and shell edits are listed, but not a person's later ones", async () => {
    const box = world({ git: true });
    box.commit('Add the parser');
    box.write('by-shell.js', '');
    box.write('by-hand.js', '');
    fs.utimesSync(box.path('by-hand.js'), Date.now() / 1000 + 60, Date.now() / 1000 + 60);
    box.session('s', [{ request: 'Parse it', at: Date.now() - 5000 }, { reply: 'Done.' }]);
    expect(await box.restore()).toMatch(
      /Also changed while it worked: by-shell.js\n- Commits, newest first: Add the parser/,
    );
  });
});

describe('with a task', () => {
  test('the digest says so when it passes over a later session that did less', async () => {
    const box = withTask();
    box.session('older', work('Delete the billing module'));
    box.session('later', requests(2), { task: undefined });
    expect(await box.digest({ askedBy: 'prompt' })).toMatch(/Warnings:.*A later, shorter session.*Delete the billing/s);
  });

  test("a save does not erase the user's rules, and shows what came after it", async () => {
    const box = withTask();
    const at = Date.now() - 60_000;
    box.ok('save');
    box.session('s', [
      { request: 'Never use floats', at },
      { edit: 'saved.js', at },
      ...work('Add the limit', 'limit.js'),
    ]);
    expect(await box.digest()).toMatch(
      /> Never use floats\n\(the notes were last saved here\)\n> Add the limit.*Files edited: limit.js\n/s,
    );
  });

  test('older words keep a share beside notes that would fill the budget', async () => {
    const box = withTask();
    const todos = Array.from({ length: 200 }, (_, n) => `- [ ] Migrate the refunds of region ${n}`).join('\n');
    box.write(`${NOTES}/task_state.md`, box.read(`${NOTES}/task_state.md`).replace('## Active Todos', `$&\n${todos}`));
    box.session('s', requests(6), { ago: 60_000 });
    expect(await box.digest()).toMatch(/region 20\n.*Request number 2\n/s);
  });

  test('another harness gets the notes and a pointer, and neither words nor task list', async () => {
    const box = withTask();
    const { task } = box.session('bound', []);
    const list = {
      at: Date.now(),
      items: [
        { id: '1', title: 'Listed item', status: 'pending', blockedBy: [], owner: `${task.id}#${task.identity}` },
      ],
    };
    box.session('s', work('Cap the refunds'), { list });
    expect(await box.digest()).toMatch(/Cap the refunds.*Listed item/s);
    expect(await box.digest({ harness: 'codex' })).toMatch(
      new RegExp(`^(?!.*Cap the|.*Listed).*Goal: .*${POINTER}`, 's'),
    );
    expect(await box.digest({ harness: 'codex', askedBy: 'prompt' })).toMatch(/Cap the refunds.*Listed item/s);
  });

  test('a session that may still be open is pointed to within the budget, and quoted with a warning', async () => {
    const box = withTask();
    const todos = Array.from({ length: 200 }, (_, n) => `- [ ] Migrate region ${n}`).join('\n');
    box.write(`${NOTES}/task_state.md`, box.read(`${NOTES}/task_state.md`).replace('## Active Todos', `$&\n${todos}`));
    box.session('s', work('In a container'), { life: { ...RUNNING, process: { pid: 7, namespace: 'other' } } });
    const digest = await box.digest();
    expect(digest).toContain(POINTER);
    expect(digest.length).toBeLessThanOrEqual(4000);
    expect(await box.restore()).toMatch(/from another session.*may still be open.*In a container/s);
  });

  test('two terminals that ended side by side both come back', async () => {
    const box = withTask();
    box.session('one', work('From the first'));
    box.session('two', work('From the second'));
    expect(await box.digest()).toMatch(/From the first\n> From the second/);
  });

  test('work from before a switch of task, from another worktree or on another task at this path is left out', async () => {
    const box = withTask();
    const { task } = box.session('bound', []);
    const since = Date.now() + 1000;
    box.session('switched', [...work('Before the switch'), { request: 'After the switch', at: since + 1 }], {
      task: { ...task, since },
    });
    box.session('elsewhere', work('In another worktree'), { life: { workFolder: box.base } });
    box.session('namesake', work('On another branch'), { task: { ...task, identity: 'other' } });
    expect((await box.restore()).match(/^> .*/gm)).toEqual(['> After the switch']);
    box.session('done', work('Once the other was done'), { task: { id: '.task-state/other', at: 1, isOver: true } });
    expect((await box.restore()).match(/^> .*/gm)).toEqual(['> After the switch']);
  });
});

test('any conversation fits any budget, keeps its ends in order, and counts what it leaves out', async () => {
  const box = withTask();
  const sizes = fc.array(fc.tuple(fc.constantFrom(3, 12, 60, 400, 9000), fc.constantFrom('word ', '汉字', '😀 ')), {
    minLength: 2,
    maxLength: 45,
  });
  const check = async (messages, budget) => {
    const as = box.session(
      's',
      messages.map(([size, unit], n) => ({ request: `m${n}: ${unit.repeat(size)}end` })),
    );
    const text = await box.digest({ as, occasion: 'compact', budget });
    const shown = [...text.matchAll(/^> m(\d+):/gm)].map(([, n]) => Number(n));
    const counted = [...text.matchAll(/^\((\d+) messages? not shown/gm)].reduce((sum, [, n]) => sum + Number(n), 0);
    expect([text.length <= budget, Buffer.byteLength(text) < 10_000, text.isWellFormed()]).toEqual([true, true, true]);
    if (budget < 2000) return;
    expect([shown[0], shown.at(-1), shown.length + counted]).toEqual([0, messages.length - 1, messages.length]);
    expect(shown).toEqual(shown.toSorted((a, b) => a - b));
    if (text.includes('[…]') && Buffer.byteLength(text) < 8000) expect(text.length).toBeGreaterThan(budget * 0.9);
  };
  await fc.assert(fc.asyncProperty(sizes, fc.constantFrom(800, 2000, 4000, 9000), check), { seed: 11, numRuns: 40 });
});
