import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { byHand, started } from './commands-in-process.ts';
import { inProcess } from './in-process.ts';
import { append, edit, FERRY, filesIn, MAIN, taskIn, texts } from './support.ts';

describe('notes written by hand', () => {
  test('a save changes only the lines that it was asked to', () => {
    const box = byHand();
    const file = `${FERRY}/task_state.md`;
    fs.appendFileSync(box.path(file), Buffer.from('Caf\xe9 on pier 2\n', 'latin1'));
    const lines = () => fs.readFileSync(box.path(file), 'latin1').split('\n');
    const before = lines();
    box.save('--done', 'cache', '--next', 'Draw it');
    expect(before.filter((line) => !lines().includes(line))).toEqual([
      '**Last Updated:** 2026-03-04 16:20:00',
      '**Updated By:** Mina',
      expect.stringContaining('- [ ] Cache the timetable'),
      'Handle sailings that cross midnight in src/feed.ts.',
    ]);
    expect(box.read(file)).toMatch(
      /- \[x\] Cache the timetable for outages \(completed: [\d-]+\) <!-- asked for by the port -->\n {2}- the kiosk has 40 MB free\n/,
    );
  });

  test.each([
    ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['a byte-order mark', (text) => `\ufeff${text}`],
    ['headings in capitals', (text) => text.replace(/^#.*/gm, (line) => line.toUpperCase())],
    ['a title above', (text) => `Harbour project\n\n${text}`],
    ['no final newline', (text) => text.trimEnd()],
  ])('with %s read and save alike', (name, respell) => {
    const [plain, box] = [byHand(), byHand()];
    for (const file of Object.keys(filesIn(box, FERRY)))
      box.write(`${FERRY}/${file}`, respell(box.read(`${FERRY}/${file}`)));
    const [expected, actual] = [plain, box].map((one) => {
      one.save(
        '--done',
        'parse',
        '--todo',
        'Dim at night',
        '--phase',
        '2',
        '--decision',
        'No fonts',
        '--blocker',
        'Fog',
      );
      one.ok('problem', 'attempt', 'P001', 'A proxy');
      one.ok('resource', 'add', 'http://localhost:8080', '--name', 'Preview');
      one.save();
      const task = taskIn(one);
      const { blockers, decisions, resources, problems, notes } = task.details();
      expect(task.checkpoint.exact).toBeDefined();
      expect(task.check()).toEqual([]);
      const facts = [
        task.goal,
        task.phase,
        ...task.todos,
        ...blockers,
        ...notes,
        ...decisions.facts,
        ...resources.facts,
        ...problems.facts,
      ];
      return texts(facts).map((text) => text.toLowerCase());
    });
    expect(actual).toEqual(expected);
    for (const text of Object.values(filesIn(box, FERRY))) {
      expect(/(?<!\r)\n/.test(text)).toBe(name !== 'CRLF');
      expect(text.startsWith('\xef\xbb\xbf')).toBe(name === 'a byte-order mark');
    }
  });

  test('a log whose newest entry is on top stays that way', () => {
    const box = byHand();
    box.write(`${FERRY}/progress.md`, '# Progress\n\n## 2026-03-04: b\n\n## 2026-03-01: a\n');
    box.save('--progress', 'c');
    expect(texts(taskIn(box).details().progress.facts).map((text) => text.at(-1))).toEqual(['c', 'b', 'a']);
  });

  test('a missing task_state.md is not replaced with a blank one', () => {
    const box = byHand();
    fs.removeSync(box.path(`${FERRY}/task_state.md`));
    expect(box.run('save', '--next', 'x').stderr).toContain('task_state.md is missing');
    expect(box.exists(`${FERRY}/task_state.md`)).toBe(false);
  });
});

describe('the snapshot', () => {
  test('names the branch, revision and changed files, and replaces only its own lines', () => {
    const box = sandbox();
    box.ok('init', '--goal', 'Ship the kiosk', '--next', 'First step');
    const file = `${MAIN}/snapshot.md`;
    edit(box, file, '- Next action: First step\n', '$&- Mind the tide\nand the wind\n');
    append(box, file, '\n## Mine\nBelow the checkpoint.\n');
    box.write('src/a.ts', 'a');
    box.ok('save', '--next', 'Second step');
    const snapshot = box.read(file);
    expect(snapshot).toContain(`branch main, revision ${box.git('rev-parse', '--short=12', 'HEAD')}`);
    expect(snapshot).toContain('## Files Modified\n- src/a.ts\n');
    expect(snapshot).toContain('- Next action: Second step\n- Mind the tide\nand the wind\n');
    expect(snapshot).toMatch(/## Mine\nBelow the checkpoint\.\n\n<!-- carryover-checkpoint .* -->\n$/);
    expect(snapshot).not.toContain('First step');
    box.ok('save');
    const undated = (text) => text.replace(/^# Snapshot.*|"time":.*/gm, '');
    expect(undated(box.read(file))).toBe(undated(snapshot));
  });

  test('--archive keeps each previous one', () => {
    const box = started();
    const previous = ['a', 'b'].map((next) => {
      const snapshot = box.read(`${MAIN}/snapshot.md`);
      box.save('--archive', '--next', next);
      return snapshot;
    });
    expect(Object.values(filesIn(box, `${MAIN}/snapshots`)).sort()).toEqual(previous.sort());
  });

  test('holds no credential from the notes, even across a cut, and no restricted record', () => {
    const box = byHand();
    const secret = 'postgres://u:FAKEPW@db.invalid/x';
    const sha = 'a94a8fe5ccb19ba61c4c0873d391e987982fbbd3';
    edit(
      box,
      `${FERRY}/task_state.md`,
      'Handle sailings',
      `Use ${secret} at ${sha} for task-state-ferry-and-kiosk. Handle`,
    );
    append(
      box,
      `${FERRY}/findings.md`,
      `- ${'x'.repeat(376)} ${secret}\n- VIP list is in the safe (sensitivity: restricted)\n`,
    );
    box.save();
    const snapshot = box.read(`${FERRY}/snapshot.md`);
    expect(snapshot).not.toMatch(/FAKE|VIP|manifests/);
    expect(snapshot).toContain(`${sha} for task-state-ferry-and-kiosk`);
  });

  test('version 1 as it was first written still opens', () => {
    const box = inProcess('mrs-version-1');
    const task = taskIn(box);
    expect(task.checkpoint).toMatchObject({ branch: 'labels', exact: { complete: true } });
    expect([...task.checkpoint.exact.files.keys()]).toEqual(['label.txt']);
    expect(texts(task.details().notes)).toEqual(['The spare toner is in the back office.']);
    expect(texts(task.details().blockers)).toEqual(['No label sheets until Monday']);
    expect(task.fixes.read()[0].read().text).toBe('Leave a 4 mm margin');
    box.save('--next', 'Print one');
    expect(box.read(`${MAIN}/snapshot.md`)).not.toMatch(/30 mm|branch labels/);
    expect(box.read(`${MAIN}/snapshot.md`)).toContain('spare toner');
  });
});

describe('todos, phases and plans', () => {
  test('an ambiguous --done lists the candidates and writes nothing', () => {
    const box = byHand();
    const before = filesIn(box);
    const { exitCode, stderr } = box.run('save', '--finding', 'Lost?', '--done', 'timetable');
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/matches 2 open todos[\s\S]*Parse the timetable[\s\S]*Cache the timetable/);
    expect(filesIn(box)).toEqual(before);
  });

  test('an open subtask stays open when its parent is done', () => {
    const box = byHand();
    edit(box, `${FERRY}/task_state.md`, '40 MB free\n', '$&  - [ ] Expire it weekly\n');
    box.save('--done', 'cache');
    expect(taskIn(box).todos).toContainEqual(expect.objectContaining({ text: 'Expire it weekly', state: 'open' }));
  });

  test('repeating a save neither doubles a todo nor finishes another', () => {
    const box = started();
    box.save('--todo', 'Test', '--todo', 'Test the board', '--todo', 'test');
    box.save('--done', 'Test');
    expect(box.save('--done', 'Test')).toContain('Already done');
    expect(taskIn(box).todos).toMatchObject([
      { text: 'Test the board', state: 'open' },
      { text: 'Test', state: 'done' },
    ]);
    box.save('--todo', 'Test');
    expect(taskIn(box).todos.map(({ state }) => state)).toEqual(['open', 'open']);
  });

  test('--phase moves the plan along, by number or name, and adds a numbered phase', () => {
    const box = byHand();
    const statuses = () => box.read(`${FERRY}/plan.md`).match(/(?<=Status:\*\* )\w+/g);
    edit(box, `${FERRY}/task_state.md`, ', source: plan Phase 1', '');
    box.save('--phase', 'work offline');
    expect(taskIn(box).phase.text).toBe('Phase 2: Work offline');
    expect(statuses()).toEqual(['complete', 'in_progress', 'pending']);
    box.save('--phase', '1');
    expect(statuses()).toEqual(['in_progress', 'pending', 'pending']);
    expect(box.run('save', '--phase', '4').stderr).toContain('no Phase 4');
    box.save('--phase', 'Phase 4: Install it');
    expect(box.read(`${FERRY}/plan.md`)).toContain(
      '## Phase 4: Install it\n**Status:** in_progress\n\n## Plan Registry',
    );
    expect(box.json('verify').findings).toEqual([]);
  });

  test('--plan registers a file once, under a plan root only', () => {
    const box = started();
    box.write('docs/plans/a.md', '');
    box.ok('save', '--plan', 'a.md', { cwd: 'docs/plans' });
    box.save('--plan', 'docs/plans/a.md', '--plan-status', 'completed');
    expect(box.read(`${MAIN}/plan.md`).match(/^\| docs.*/gm)).toEqual([
      expect.stringMatching(/a\.md .* completed \|$/),
    ]);
    for (const path of ['AGENTS.md', '../docs/plans/b.md', 'rfcs/b.md'])
      expect(box.run('save', '--plan', path).exitCode).toBe(1);
    append(box, `${MAIN}/plan.md`, '\nPlan roots: rfcs/\n');
    box.save('--plan', 'rfcs/b.md');
    expect(box.json('verify').findings).toEqual([]);
  });

  test('a ledger is shown until its plan is finished, and never through a link', () => {
    const box = byHand();
    const ledgers = () =>
      taskIn(box)
        .details()
        .notes.filter(({ text }) => text.includes('.superpowers'));
    box.write('.superpowers/sdd/kiosk/progress.md', '# Ledger\n- Task 1: complete\n- Task 2: in review\n');
    box.write('../outside/progress.md', '- Not ours\n');
    fs.symlinkSync(box.path('../outside'), box.path('.superpowers/sdd/linked'));
    expect(ledgers()).toEqual([
      { text: expect.stringContaining('Task 2: in review'), file: '../.superpowers/sdd/kiosk/progress.md', line: 3 },
    ]);
    box.save('--plan', 'docs/plans/kiosk.md', '--plan-status', 'completed');
    expect(ledgers()).toEqual([]);
  });
});

describe('text', () => {
  test.each([
    'one\n## Status\ncompleted',
    '## Goal',
    'a | b --> c <!-- d',
    '- [x] $& $1',
    '```js',
    '{goal}',
    'case sensitivity: none',
  ])('%j stays text', (text) => {
    const box = inProcess();
    box.ok('init', '--goal', text);
    box.ok('problem', 'add', text, '--tried', text);
    box.ok('resource', 'add', 'docs/', '--name', text, '--note', text);
    box.save(...['next', 'todo', 'decision', 'finding', 'progress', 'blocker'].flatMap((flag) => [`--${flag}`, text]));
    const task = taskIn(box);
    const { blockers, decisions, findings, progress, problems, resources } = task.details();
    const line = text.replaceAll('\n', ' ');
    expect(texts([task.goal, task.next, ...task.todos, ...blockers])).toEqual(Array(4).fill(line));
    for (const log of [decisions, findings, progress, problems])
      expect(texts(log.facts)).toEqual([expect.stringContaining(line)]);
    expect(texts(resources.facts)).toEqual([`R1 ${line}: docs/`, `R1: ${line}`]);
    expect(task.status).toBe('active');
    expect(task.check()).toEqual([]);
  });

  test('a credential is refused by its kind, without being echoed', () => {
    const box = started();
    const before = filesIn(box);
    const secret = 'postgres://u:FAKEPW@db.invalid/x';
    for (const args of [
      ['save', '--finding'],
      ['block'],
      ['problem', 'add'],
      ['resource', 'add', '--name', 'db'],
      ['init', '--force', '--goal'],
    ]) {
      const { exitCode, stdout, stderr } = box.run(...args, secret);
      expect([exitCode, stderr]).toEqual([1, expect.stringContaining('password in a URL')]);
      expect(stdout + stderr).not.toContain('FAKEPW');
    }
    expect(filesIn(box)).toEqual(before);
  });

  test.each([
    [['--nxet', 'a']],
    [['--pin']],
    [['--status', 'nearly']],
    [['--decision', 'a', '--decision', 'b', '--reason', 'c']],
    [['--slot', '../x']],
  ])('save %j is misuse', (flags) =>
    expect(started().run('save', ...flags)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('Usage: carryover save'),
    }),
  );
});

test('the log keeps the # that a replaced next action starts with', () => {
  const box = started();
  edit(box, `${MAIN}/task_state.md`, /(?<=## Next Action\n).*/, '#12 needs a rebase\n  and a review');
  box.save('--next', 'Merge it');
  expect(box.read(`${MAIN}/progress.md`)).toContain('#12 needs a rebase');
});

test('the plan is read only when the phase is asked for', () => {
  const task = taskIn(byHand());
  expect([task.status, task.next.file, task.notes.opened('plan.md')]).toEqual(['active', 'task_state.md', undefined]);
  expect(task.phase.text).toContain('Phase 1');
  expect(task.notes.opened('plan.md')).toBeDefined();
});
