import { describe, expect, test } from 'vitest';
import { repository } from '../support/repository.ts';
import { started } from './commands-in-process.ts';
import { edit, MAIN, texts } from './support.ts';

describe('a handoff that is written again', () => {
  const FILE = '.task-handoffs/main.md';
  async function handedOver(...flags: string[]) {
    const box = repository();
    box.write('a.ts', 'x');
    box.write('b.ts', 'x');
    await box.call('init', '--goal', 'Ship', '--todo', 'Migrate', '--todo', 'Mail', '--finding', 'Hooks repeat');
    const write = async (...more: string[]): Promise<string> => (await box.call('handoff', '--repo', ...more)).text;
    await write(...flags);
    const body = (): string => box.read(FILE).split(/\n---\r?\n/)[1];
    return { box, write, body, change: (from: string | RegExp, to: string) => edit(box, FILE, from, to) };
  }

  test('keeps every edit in place, with the line endings and the byte-order mark', async () => {
    const { box, write, body, change } = await handedOver('--to-check', 'lint', '--finding', 'Slow (source: a.md:3)');
    change('[ ] Migrate', '[ ] Migrate after the backup');
    change('[ ] Mail', '[x] Mail');
    change('- lint', '- [x] lint');
    change('- b.ts', '- b.ts is generated');
    change(/- Hooks repeat.*/, '$& <!-- ask Jo -->');
    change(/This handoff is stale.*/, '$& Void after Friday.');
    change('## Blockers', '## Blockers (ask Jo first)');
    change(/author: .*/, 'author: Jo\n# reviewed');
    change('primary_folder: .', '$& # not web/');
    box.write(FILE, `\ufeff${box.read(FILE).replaceAll('\n', '\r\n')}`);
    const before = body();
    for (const _ of [1, 2]) {
      await write();
      expect(body()).toBe(before);
      expect(box.read(FILE)).toMatch(/^\ufeff---\r\n.*author: Jo\r\n.*\n# reviewed\r\n# not web\/\r\n---/s);
    }
  });

  test('lets an edited line follow its source, and sets it aside once that is done', async () => {
    const { box, write, body, change } = await handedOver();
    change(/\[ \] Mail.*/, '$& (not to Bob)');
    await box.call('save', '--done', 'Migrate');
    await write();
    expect(body()).toMatch(/Remaining steps\n- \[ \] Mail \(not to Bob\) \(source: \S+:13\)\n\n/);
    await box.call('save', '--done', 'Mail');
    expect(await write()).toContain('Moved to the end');
    await write();
    expect(body()).toMatch(/Remaining steps\nUnknown.*\n## Remarks on an earlier line: Mail \(not to Bob\)\n$/s);
  });

  test('keeps a step ticked though it is claimed since, and does not make it next', async () => {
    const { box, write, body, change } = await handedOver('--next', 'Migrate');
    change('[ ] Mail', '[x] Mail');
    await box.call('claim', 'Mail');
    await write('--next', 'Migrate', '--done', 'Migrate');
    expect(body()).toMatch(/Next action\nUnknown.*\[x\] Mail — OWNED/s);
  });

  test('leaves no trace of copies that nobody touched', async () => {
    const { box, write, body } = await handedOver();
    await box.call('save', ...Array.from({ length: 25 }, (_, at) => ['--todo', `[${at}] a_b <!-- c -->`]).flat());
    await write();
    await box.call('save', '--done', 'Migrate', '--drop', 'Mail', '--status', 'paused');
    box.commit();
    await write();
    expect(body().match(/And \d+ more|Remarks|Earlier|\] Mail|a\.ts/g)).toEqual(['And 5 more']);
  });

  test('without a list of copies, is refreshed and loses nothing', async () => {
    const { box, write, body, change } = await handedOver();
    change(/copied: .*\n/, '');
    change('- Hooks repeat', '- Hooks repeat twice');
    await box.call('save', '--done', 'Migrate');
    expect(await write()).toContain('Moved to a comment');
    expect(body()).toMatch(/Remaining steps\n- \[ \] Mail [^\n]*\n\n.*give:\n- Hooks repeat twice\n-->\n$/s);
  });

  test('keeps a typed line that cites the notes or git in its own way', async () => {
    const typed = [`Hooks never run twice (source: ${MAIN}/findings.md)`, 'Broke in May (source: git, bisect)'];
    const { box, write, body } = await handedOver(...typed.flatMap((line) => ['--constraint', line]));
    edit(box, `${MAIN}/findings.md`, 'Hooks repeat', '$& (Sensitivity: restricted)');
    await write();
    expect(body()).toContain(`- ${typed.join('\n- ')}\n`);
  });

  test('withholds, and does not lose, an unlisted line that is only in part restricted', async () => {
    const { box, write, body, change } = await handedOver();
    change(/copied: .*\n/, '');
    change('- Hooks repeat', '$& on Fridays');
    edit(box, `${MAIN}/findings.md`, 'Hooks repeat', '$& (Sensitivity: restricted)');
    expect(await write()).toContain('Moved to the end');
    expect(body()).toMatch(/Sensitivity: restricted\n\nHooks repeat on Fridays\n$/);
  });

  test.each([
    ['moved to another part', /(## Remaining steps\n)(.*Migrate.*\n)([\s\S]*## Blockers\n)Unknown\n/, '$1$3$2'],
    ['merged in from another branch', /copied: .*/, 'copied: a.b'],
  ])('does not take a copy that was %s for a typed line', async (_, from, to) => {
    const { box, write, body, change } = await handedOver();
    change(from, to);
    await box.call('save', '--done', 'Migrate');
    await write();
    expect(body().match(/.*Migrate \(source/g)).toEqual(['- [x] Migrate (source']);
  });

  test.each([
    ['no list of copies', /copied: .*\n/, '', /^$/],
    ['a remark below', /- Hooks repeat.*/, '$&\n  - ask Jo', /be restricted\nSensitivity: restricted\n- ask Jo\n$/],
    ['a comment', /- Hooks repeat.*/, '$& <!-- Jo -->', /be restricted\nSensitivity: restricted\n<!-- Jo -->\n$/],
    ['an edit', /- Hooks repeat/, '$& (Jo)', /be restricted\nSensitivity: restricted\n\nHooks repeat \(Jo\)\n$/],
  ])('with %s, withholds a line that the notes have since restricted', async (kind, from, to, end) => {
    const { box, write, body, change } = await handedOver();
    change(from, to);
    edit(box, `${MAIN}/findings.md`, 'Hooks repeat', '$& (Sensitivity: restricted)');
    for (const _ of [1, 2]) {
      expect(await write()).not.toContain('Hooks');
      expect(/## Remarks.*/s.exec(body())?.[0] ?? '').toMatch(end);
      expect(body().includes('Hooks')).toBe(kind === 'an edit');
    }
    expect((await box.call('orient')).text).not.toContain('Hooks');
  });
});

describe.each([
  ['mrs', `${MAIN}/task_state.md`],
  ['amnesia', 'PLAN.md'],
])('the end of a claim in %s', (format, file) => {
  async function after(typed: string, ...command: string[]): Promise<string> {
    const box = repository({ git: false });
    await box.call('init', '--format', format, '--goal', 'Ship', '--todo', 'Mail');
    edit(box, file, /\[ \] Mail.*/, `$& — OWNED, started 2027-01-02${typed}`);
    await box.call(...command);
    expect(box.read(file)).not.toContain('OWNED');
    return /\] Mail.*\n(?: {2}- (.*))?/.exec(box.read(file))[1];
  }

  test.each([
    [', by jo (no SMTP yet)', 'no SMTP yet'],
    [', by Claude Code 1a2b3c4d; half done <!-- c -->', 'half done'],
    [' see notes.txt', 'see notes.txt'],
    [', by jo until Friday', 'Was claimed by jo until Friday'],
    [', by jo — [ ] ask Bob', '\\[ ] ask Bob'],
    [`, by jo: ${'long '.repeat(60)}end`, `${'long '.repeat(60)}end`],
    [', by Claude Code 1a2b3c4d', undefined],
    [', by Amy Lee', undefined],
  ])('%s', async (typed, note) => {
    for (const flag of ['--done', '--drop']) expect(await after(typed, 'save', flag, 'Mail')).toBe(note);
  });

  test('a release knows where the name ends', async () =>
    expect(await after(', by Smith, Jo — tired', 'claim', '--release', '--by', 'Smith, Jo')).toBe('tired'));
});

test.each([
  [', ask Bob first', '\n  - ask Bob first'],
  [' — after 5 pm; not on Friday', '\n  - after 5 pm; not on Friday'],
  [', [ ] ask Bob', '\n  - \\[ ] ask Bob'],
  [' ', ''],
])("%j among a todo's dates outlives them", (typed, note) => {
  const box = started('--todo', 'Mail');
  edit(box, `${MAIN}/task_state.md`, /Mail \(added: [^)]*/, `$&${typed}`);
  box.save('--done', 'Mail');
  expect(/\[x\] Mail \(completed: [\d-]+\)(.*?)\n\n/s.exec(box.read(`${MAIN}/task_state.md`))[1]).toBe(note);
});

describe('a field of a problem that is replaced', () => {
  const FILE = `${MAIN}/problems.md`;

  test.each([
    ['Roll back\n  1. stop\n     - gently\n  2. wipe', ' "Roll back"\n  1. stop\n     - gently\n  2. wipe\n'],
    ['\n  - wipe', ':\n  - wipe\n'],
    ['Run:\n```sh\nwipe\n```', ' "Run:"\n  ```sh\n  wipe\n  ```\n'],
  ])('takes its details along: %j', (written, moved) => {
    const box = started();
    box.ok('problem', 'add', 'Uploads fail');
    edit(box, FILE, 'Resolution:** —', `Resolution:** ${written}`);
    box.ok('problem', 'resolve', 'P001', '--resolution', 'No keep-alive', '--verification', '20 runs');
    expect(box.read(FILE)).toContain('No keep-alive\n- **Verification:** 20 runs\n');
    expect(box.read(FILE).split('replaced the resolution')[1]).toBe(moved);
  });

  test('takes its remark along, which stays while the status does', () => {
    const box = started();
    box.ok('problem', 'add', 'Uploads fail');
    edit(box, FILE, '** open', '** open (OPS-12)');
    box.ok('problem', 'update', 'P001', '--status', 'open');
    expect(box.read(FILE)).toContain('** open (OPS-12)');
    for (const status of ['stale', 'open']) box.ok('problem', 'update', 'P001', '--status', status);
    expect(box.read(FILE)).toMatch(/\*\* open\n.*Attempts\n[^\n]*replaced the status "open \(OPS-12\)"\n$/s);
  });
});

test("a remark on a plan's status is kept, and a bare status is not", () => {
  const box = started('--requirements', 'Parse');
  const setStatus = (status: string): string => box.save('--plan', 'docs/plans/a.md', '--plan-status', status);
  box.write('docs/plans/a.md', '# a\n');
  setStatus('pending');
  edit(box, `${MAIN}/plan.md`, '| pending |', '| pending (legal first) |');
  for (const status of ['in_progress', 'completed']) setStatus(status);
  expect(box.read(`${MAIN}/plan.md`).match(/replaced in .*/g)).toEqual([
    'replaced in docs/plans/a.md: status "pending (legal first)" -->',
  ]);
  expect(texts(box.task().todos)).toEqual(['Parse']);
});
