import { describe, expect, test } from 'vitest';
import { repository } from '../support/repository.ts';
import { inProcess, started } from './in-process.ts';
import { append, edit, filesIn, MAIN, taskIn, texts } from './support.ts';

const STATE = `${MAIN}/task_state.md`;

describe('a save keeps what was written by hand', () => {
  test('remarks stay below a new next action, and are no part of it', () => {
    const box = started('--next', 'Migrate');
    const remarks = '\n\nWARNING: never on prod\n\n```sh\nmake migrate\n```';
    edit(box, STATE, '## Next Action\nMigrate', `$&${remarks}`);
    box.save('--next', 'Deploy');
    expect(box.read(STATE)).toContain(`## Next Action\nDeploy${remarks}`);
    expect(taskIn(box).next.text).toBe('Deploy');
    box.save('--done', 'Deploy');
    expect(taskIn(box).next).toBeUndefined();
    expect(box.ok('restore')).toContain('WARNING: never on prod');
  });

  test("a blocker's details are cleared with it, by command or by hand", () => {
    const box = started('--blocker', 'Need approval');
    const lines = '$&\n  - ticket 12\n- ~~Waiting on keys~~ got them\n  - from Ana';
    edit(box, `${MAIN}/snapshot.md`, '- Need approval', lines);
    expect(texts(taskIn(box).details().blockers)).toEqual(['Need approval', 'ticket 12']);
    box.save('--unblock', 'approval');
    expect(taskIn(box).details().blockers).toEqual([]);
    expect(box.read(`${MAIN}/progress.md`)).toContain('Need approval; ticket 12');
  });

  test('a finished todo says that its open sub-steps stay', () => {
    const box = started('--todo', 'Record');
    edit(box, STATE, /- \[ \] Record.*/, '$&\n  - [ ] Backfill');
    expect(box.save('--done', 'Record')).toContain('Kept as todos: 1 unticked sub-step');
  });

  test.each(['1. Dump\n2. Load\n   - twice', 'Run this:\n```sh\nmake\n```', 'Dump it\nand load it'])(
    'the replaced steps %j move to the log',
    (steps) => {
      const box = started('--next', 'Migrate');
      edit(box, STATE, '## Next Action\nMigrate', `## Next Action\n${steps}`);
      box.save('--next', 'Deploy');
      expect(taskIn(box).next.text).toBe('Deploy');
      expect(box.read(`${MAIN}/progress.md`)).toContain(steps);
    },
  );

  test.each([
    ['## Status\nactive — waiting on Bob', '## Status\npaused — waiting on Bob'],
    ['## Status\n- **Active** (Bob)', '## Status\n- **paused** (Bob)'],
    ['## Status: active, says Bob', '## Status: paused, says Bob'],
    ['## Status\nwaiting on Bob', '## Status\npaused — waiting on Bob'],
  ])('of %j only the status changes', (before, after) => {
    const box = started();
    edit(box, STATE, '## Status\nactive', before);
    box.save('--status', 'paused');
    expect(box.read(STATE)).toContain(`${after}\n`);
    expect(taskIn(box).status).toBe('paused');
  });

  test.each([
    ['native', STATE, `${MAIN}/progress.md`, /(?<=## Status\n)paused/],
    ['amnesia', 'PROMPT.md', 'HISTORY.md', /(?<=Status: )paused/],
  ])(
    'the reason for a pause is shown, and goes to the log when the work resumes (%s)',
    async (format, file, log, word) => {
      const box = repository();
      await box.call('init', '--goal', 'Ship refunds', ...(format === 'amnesia' ? ['--format', format] : []));
      await box.call('pause');
      edit(box, file, word, 'paused — waiting for Bob');
      expect((await box.call('restore')).text).toContain('Status: paused — waiting for Bob');
      await box.call('save', '--status', 'active');
      expect((await box.call('restore')).text).not.toContain('Bob');
      expect(box.read(file)).not.toContain('Bob');
      expect(box.read(log)).toContain('paused — waiting for Bob');
    },
  );

  test.each(['paused: waiting for Bob', 'active — only the API so far'])('%j does not undo a complete', (status) => {
    const box = started();
    edit(box, STATE, '## Status\nactive', `## Status\n${status}`);
    box.save('--status', 'completed');
    expect(taskIn(box).status).toBe('completed');
    expect(box.read(`${MAIN}/progress.md`)).toContain(status);
  });

  test('a line below the signature stays', () => {
    const box = started();
    edit(box, STATE, /\*\*Updated By:.*/, '$&\nAsk Bob first');
    box.save();
    expect(box.read(STATE)).toContain('\nAsk Bob first\n');
  });

  test("a finished todo's open subtasks take its place", () => {
    const box = started();
    box.save('--todo', 'Write API', '--todo', 'Deploy');
    edit(box, STATE, /- \[ \] Deploy.*/, '$&\n  - [ ] tag\n    - signed\n  - [x] build\n  - [ ] push');
    box.save('--done', 'Deploy');
    expect(box.read(STATE)).toMatch(/Write API.*\n- \[ \] tag\n {2}- signed\n- \[ \] push\n/);
    expect(box.read(STATE)).toMatch(/- \[x\] Deploy.*\n {2}- \[x\] build\n/);
  });

  test('in an amnesia task too', () => {
    const box = inProcess();
    box.write(
      'PROMPT.md',
      '> **Goal:** g\n\n## Current state / next actions\n- Status: active — ask Bob\n- Next: Migrate\n  but never on prod\n',
    );
    box.write('PLAN.md', '- [ ] Step\n');
    box.write('HISTORY.md', '');
    box.save('--status', 'paused', '--next', 'Deploy');
    expect(box.read('PROMPT.md')).toContain('- Status: paused — ask Bob\n- Next: Deploy\n');
    expect(box.read('HISTORY.md')).toContain('Migrate but never on prod');
  });
});

describe('a git conflict', () => {
  const CONFLICT = `${'<'.repeat(7)} HEAD\n- ours\n=======\n- theirs\n${'>'.repeat(7)} topic\n`;

  test.each([
    ['task_state.md', ['save', '--next', 'Z']],
    ['task_state.md', ['claim', 'Step', '--by', 'me']],
    ['task_state.md', ['handoff']],
    ['plan.md', ['handoff']],
    ['findings.md', ['handoff', '--format', 'ledger']],
    ['findings.md', ['save', '--finding', 'Z']],
    ['blockers.md', ['save', '--unblock', 'ours']],
    ['problems.md', ['problem', 'add', 'Z']],
  ])('in %s is an error, and stops %j', (file, args) => {
    const box = started('--requirements', 'Step');
    const path = `${MAIN}/${file}`;
    const head = box.exists(path) ? box.read(path) : '# Notes\n';
    box.write(path, head + CONFLICT);
    const place = new RegExp(`${file}:${head.split('\n').length}\\b.*conflict marker`);
    const before = filesIn(box);
    expect(box.run(...args)).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(place) });
    expect(filesIn(box)).toEqual(before);
    expect(box.run('verify')).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(place) });
    expect(box.ok('restore')).toMatch(place);
  });

  test('is seen in another format, and in a long log', () => {
    const amnesia = inProcess('amnesia-basic');
    append(amnesia, 'PLAN.md', CONFLICT);
    expect(amnesia.ok('restore')).toMatch(/PLAN\.md:\d+.*conflict marker/);
    expect(amnesia.run('save').stderr).toMatch(/PLAN\.md:\d+.*conflict marker/);
    const box = started();
    append(box, `${MAIN}/progress.md`, `${'- a step\n'.repeat(10_000)}${CONFLICT}`);
    expect(box.ok('restore')).toMatch(/progress\.md:\d+.*conflict marker/);
  });

  test('is not a marker that is quoted, or saved as text', () => {
    const box = started();
    const marker = CONFLICT.split('\n')[0];
    append(box, `${MAIN}/findings.md`, `\n\`\`\`\n${CONFLICT}\`\`\`\n`);
    box.save('--next', marker, '--finding', 'Z');
    expect(texts([taskIn(box).next])).toEqual([marker]);
    expect(box.ok('verify')).not.toContain('conflict');
  });
});

describe('a bullet below a log entry', () => {
  const DECISIONS = `${MAIN}/decisions.md`;
  const decisionsIn = (box) => texts(taskIn(box).details().decisions.facts);

  test.each(['\n', '\r\n'])('is an entry of its own after a blank line (%j)', (ending) => {
    const box = started('--rule', 'No deps');
    append(box, DECISIONS, '\n- Never use jQuery\n  - nor Zepto\n- Tabs only\n');
    box.write(DECISIONS, box.read(DECISIONS).replaceAll('\n', ending));
    expect(decisionsIn(box)).toEqual(['No deps', 'Tabs only', 'Never use jQuery; nor Zepto']);
    box.save('--supersede', 'deps');
    box.save('--supersede', 'tabs');
    expect(decisionsIn(box)).toEqual(['Never use jQuery; nor Zepto']);
    expect(box.recall('jQuery').join()).toContain('Never use jQuery');
  });

  test.each(['- One\n\n- Two', '- Decision: Use these:\n\n- One\n- Two', '- Decision: One\n\n- Reason: Two'])(
    'stays a part of %j',
    (body) => {
      const box = started();
      append(box, DECISIONS, `\n## 2026-03-01: Stack\n${body}\n`);
      expect(decisionsIn(box)).toEqual([expect.stringMatching(/One.*Two/)]);
    },
  );

  test('is withheld with a restricted entry', () => {
    const box = started();
    append(box, DECISIONS, '\n## 2026-03-01: Buy\n- Decision: Buy\n- Sensitivity: restricted\n\n- ACME is cheap\n');
    expect(decisionsIn(box)).toEqual([]);
  });
});
