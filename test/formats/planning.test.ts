import { describe, expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { taskOf, tasksIn, texts } from './read.ts';

const planOf = (text) => taskOf({ 'task_plan.md': text });

test('the next step is the first open item of the phase in progress', () => {
  const task = taskOf('planning-basic');
  expect(task).toMatchObject({
    status: 'active',
    goal: { text: 'Show the bus timetable without a network connection' },
    phase: { text: 'Phase 2: Sync' },
    next: { text: 'Refresh the cache when it is a week old', line: 17 },
  });
  expect(texts(task.details().decisions)).toEqual(['IndexedDB — The timetable is over 5 MB']);
  expect(texts(task.details().findings)).toEqual(['The feed changes on Sundays.']);
  expect(task.check()).toEqual([]);
});

test('with no phase in progress, it is that of the first unfinished one', () => {
  const task = planOf('## Goal\nx\n## Phase 1: A ✅\n- [ ] left\n## Phase 2: Complete the import\n- [ ] wanted\n');
  expect(task.next.text).toBe('wanted');
});

test('a Chinese plan is read, and its contradictions are shown', () => {
  const task = taskOf('planning-chinese');
  expect([task.goal.text, task.next.text]).toEqual(['让读者在手机上续借图书', '续借按钮']);
  expect(texts(task.details().warnings)).toEqual([
    expect.stringContaining('given as "第一阶段"'),
    expect.stringContaining('marked complete but has 1 unticked item'),
  ]);
});

test('marks may be words, and the goal a field', () => {
  const task = taskOf('planning-word-marks');
  expect([task.goal.text, task.next.text]).toEqual(['Make thumbnails at upload time', 'Resize in the upload handler']);
});

test('the rows of a table of phases are its steps, and prose gets no invented counts', () => {
  const { todos, next } = taskOf('planning-phase-table');
  expect([todos.map(({ state }) => state), next.text]).toEqual([
    ['done', 'doing', 'open'],
    '2. Switch the staging server',
  ]);
  expect(taskOf('planning-prose')).toMatchObject({ todos: [], status: 'unknown', goal: undefined, next: undefined });
  const box = sandbox({ fixture: 'planning-prose', git: false });
  expect((box.ok('restore') + box.ok('list')).replaceAll(box.project, '')).not.toMatch(/\d ?(?:\/|of) ?\d/);
});

test.each(['planning-finished', 'planning-unfilled'])('%s costs one line at most', (fixture) => {
  expect(sandbox({ fixture, git: false }).ok('restore').split('\n')).toHaveLength(1);
  expect(taskOf(fixture).status).toBe(fixture === 'planning-finished' ? 'completed' : 'unfilled');
});

test('a file of many goals names none, and says where its open items are', () => {
  const task = taskOf('planning-many-goals');
  expect([task.status, task.goal, task.next]).toEqual(['active', undefined, undefined]);
  expect(texts(task.todos.filter(({ state }) => state === 'open'))).toEqual(['Reject duplicate rows', 'Share by link']);
  expect(texts(task.details().notes)).toEqual(['1 unticked under: April: imports', '1 unticked under: May: sharing']);
});

test("a phase's own goal does not compete with the plan's", () => {
  const phases = '### Phase 1\n#### Goal\nsmall\n- [ ] a\n### Phase 2\n#### Goal\nsmaller\n';
  expect(planOf(`## Goal\nwhole\n${phases}`).goal.text).toBe('whole');
  expect(planOf(`**Goal:** whole\n${phases}`).goal.text).toBe('whole');
  expect(planOf('# Plan\n### Phase 1\n#### Goal\nsmall\n- [ ] a\n')).toMatchObject({
    goal: undefined,
    next: { text: 'a' },
  });
});

test.each([['save', '--next', 'x'], ['claim']])('%s refuses, and names the file to edit', (...args) => {
  const { exitCode, stderr } = sandbox({ fixture: 'planning-basic', git: false }).run(...args);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('task_plan.md by hand')]);
});

const GOAL = '## Goal\nPrint the rota\n';
const standing = (text) => {
  const { status, next } = planOf(text);
  return [status, next?.text];
};
const notesOf = (text) => texts(planOf(text).details().notes);

describe('what a plan states outranks what its ticks suggest', () => {
  const OPEN = '### Phase 1: Swap\n- [x] Copy the rows\n- [ ] Delete the originals\n';
  const DONE = '### Phase 1: Swap\n- [x] Copy the rows\n';

  test.each([
    ['a cancelled plan', `**Status:** Abandoned, we keep the old one\n${GOAL}${OPEN}`, 'cancelled', undefined],
    ['a superseded plan', `> Status: superseded by plan B\n${GOAL}${OPEN}`, 'cancelled', undefined],
    ['a status in the title', `# Swap (CANCELLED)\n${GOAL}${OPEN}`, 'cancelled', undefined],
    ['a notice at the top', `> ⚠️ **This plan is superseded** by B.\n${GOAL}${OPEN}`, 'cancelled', undefined],
    ['a notice in capitals', `**ON HOLD** until May\n${GOAL}${OPEN}`, 'paused', 'Delete the originals'],
    ['a notice in bold', `> **Paused until May** — no budget\n${GOAL}${OPEN}`, 'paused', 'Delete the originals'],
    ['a plain notice', `> On hold since May. Back in June.\n${GOAL}${OPEN}`, 'unknown', undefined],
    ['a notice with a reason', `> Blocked on the key: ask the mill.\n${GOAL}${OPEN}`, 'unknown', undefined],
    ['a notice with a time', `Paused until Monday 10:00.\n${GOAL}${OPEN}`, 'unknown', undefined],
    ['a part put off', `Deferred until v2.0: push messages.\n${GOAL}${OPEN}`, 'active', 'Delete the originals'],
    ['an empty label', `**Blocked on:** nothing\n${GOAL}${OPEN}`, 'active', 'Delete the originals'],
    ['a part on hold', `Deferred until v2: push messages.\n${GOAL}${OPEN}`, 'active', 'Delete the originals'],
    ['a pause that is over', `Paused on Friday, resumed today.\n${GOAL}${OPEN}`, 'active', 'Delete the originals'],
    ['bold words that are no notice', `**Blocked users** see it\n${GOAL}${OPEN}`, 'active', 'Delete the originals'],
    ['a label that is no notice', `Rejected: a rewrite\n${GOAL}${OPEN}`, 'active', 'Delete the originals'],
    [
      'a status in a footer',
      `${GOAL}${OPEN}- **Status:** pending\n\n---\n**Status:** Cancelled\n`,
      'cancelled',
      undefined,
    ],
    [
      'the status of a subsection',
      `${GOAL}### Phase 1\n#### A\nStatus: done\n#### B\n- [ ] b\n### Phase 2\n- [ ] c\n`,
      'active',
      'b',
    ],
    ['work in progress with no checkbox', `${GOAL}${DONE}## In Progress\n- Import\n`, 'active', 'Import'],
    ['a status at the end', `${GOAL}${OPEN}## Status\n**✅ COMPLETED** - shipped\n`, 'completed', undefined],
    ['a current phase of "Done"', `${GOAL}## Current Phase\nAll phases complete\n${OPEN}`, 'completed', undefined],
    ['a paused plan', `${GOAL}${OPEN}## Status\nOn hold\n`, 'paused', 'Delete the originals'],
    ['a next step', `${GOAL}## Next Step\nAsk Mia first.\n${OPEN}`, 'active', 'Ask Mia first.'],
    ['a next step after the last tick', `${GOAL}${DONE}## Next Step\nOpen the PR\n`, 'active', 'Open the PR'],
    ['"none" as the next step', `${GOAL}${DONE}## Next Step\nNone — finished.\n`, 'completed', undefined],
    ['a current phase', `${GOAL}## Current Phase\nPhase 2\n${OPEN}### Phase 2\n- [ ] Tell Mia\n`, 'active', 'Tell Mia'],
    ['work that remains', `${GOAL}${DONE}## Remaining\n- Deploy\n`, 'active', 'Deploy'],
    ['a follow-up', `${GOAL}${DONE}## Follow-up\n- [ ] Fix the crash\n`, 'active', 'Fix the crash'],
    ['a status about one phase', `${GOAL}${OPEN}## Status\nPhase 1 complete\n`, 'active', 'Delete the originals'],
    ['a status in two lists', `${GOAL}## Status\n- Done\n- Pending: the index\n`, 'unknown', undefined],
    ['an overtaken next step', `${GOAL}${DONE}### Phase 2\n- [ ] b\n## Next Steps\n1. Start phase 1\n`, 'active', 'b'],
    [
      'criteria and ideas',
      `${GOAL}${DONE}## Success Criteria\n- [ ] Fast\n## Future\n- [ ] PDF\n`,
      'completed',
      undefined,
    ],
    ['a checklist for the result', `${GOAL}${DONE}## Verification\n- [ ] Looks right\n`, 'completed', undefined],
    [
      'phases with a status for a name',
      `${GOAL}### Phase 1: Planning\n- [x] a\n### Phase 2: Complete\n- [ ] b\n`,
      'active',
      'b',
    ],
    ['Chinese phases named "fix" and "implement"', `${GOAL}### 阶段 1：修复\n### 阶段 2：实现\n`, 'unknown', undefined],
    ['a status that is not understood', `${GOAL}${DONE}- **Status:** with the lawyers\n`, 'unknown', undefined],
    [
      'a status about some tasks',
      `${GOAL}${OPEN}## Status\nAll phase 1 tasks done\n`,
      'active',
      'Delete the originals',
    ],
    ['a skipped phase', `${GOAL}${DONE}### Phase 2 (skipped)\n- [ ] Wipe the disk\n`, 'completed', undefined],
    [
      'a phase skipped in a table',
      `${GOAL}| Phase | Status |\n|-|-|\n| 2 | skipped |\n${DONE}### Phase 2\n- [ ] Wipe\n`,
      'completed',
      undefined,
    ],
    ['a deferred phase', `${GOAL}${DONE}### Phase 2 — deferred\n- [ ] Wipe the disk\n`, 'paused', undefined],
    ['a struck-out step', `${GOAL}- [ ] ~~Wipe the disk~~\n- [-] Sell it\n- [ ] Keep it\n`, 'active', 'Keep it'],
  ])('%s', (_, text, ...expected) => {
    expect(standing(text)).toEqual(expected);
  });

  test('but "complete" above a plan that nobody has begun is in doubt', () => {
    const task = planOf(`**Status:** Complete\n${GOAL}### Phase 1\n- [ ] a\n`);
    expect([task.status, texts(task.details().warnings)]).toEqual([
      'unknown',
      ['The notes say "Complete", but no step is marked as done.'],
    ]);
  });

  test.each(['tides\n', '\ufefftides\r\n', '.planning/tides/task_plan.md'])('.active_plan holding %j', (pointer) => {
    const box = sandbox({ git: false });
    for (const name of ['mail', 'tides']) box.write(`.planning/${name}/task_plan.md`, GOAL);
    box.write('.planning/.active_plan', pointer);
    expect(tasksIn(box).map(({ isPointedAt }) => isPointedAt)).toEqual([undefined, true]);
  });
});

test.each([
  ['a list with dashes', '## Phases\n1. **Load** — done\n2. Sort — in progress\n3. Mail — pending\n'],
  ['a list with backticks', '## Steps\n- `completed` Load\n- `pending` Sort\n'],
  ['a list with emoji', '## 📋 Progress\n- ✅ Load\n- 🔄 Sort\n- ⬜ Mail\n'],
  ['a list with an arrow', '## Steps\n1. Load — done\n2. Mail\n3. Sort ← current\n'],
  ['a list with colons', '## 步骤\n1. Load：已完成\n2. Sort：进行中\n'],
  ['a list with status lines', '## Plan\n1. Load\n   - Status: done\n2. Sort\n   - Status: todo\n'],
  ['boxes for phases', '## Phases\n- [x] Phase 1: Load\n- [ ] Phase 2: Sort\n'],
  ['a table of tasks', '| # | Task | Status |\n|-|-|-|\n| 1 | Load | [x] completed |\n| 2 | Sort | TODO |\n'],
  ['titles', '### Phase 1: Load `complete`\n### Phase 2: Mail ✅ COMPLETE\n### Phase 3: Sort [in_progress]\n'],
  ['numbered headings', '## Tasks\n### 1. Load ✅\n### 2. Sort\nStatus: todo\n'],
  ['Spanish', '### Fase 1: Load\n- **Estado:** completado\n### Fase 2: Sort\n- **Estado:** en_progreso\n'],
  ['German', '### Phase 1: Load\n- **Status:** abgeschlossen\n## Nächster Schritt\nSort\n'],
  ['Arabic', '### المرحلة 1: Load\n- **الحالة:** مكتمل\n### المرحلة 2: Sort\n- **الحالة:** قيد التنفيذ\n'],
])('phases are read from %s', (_, phases) => {
  expect(standing(GOAL + phases)).toEqual(['active', expect.stringContaining('Sort')]);
});

test.each([
  'Complete the audit',
  'Add a timeout — fixed at 5 s',
  'Set the flag to `done`',
  'Handle (closed) sockets',
  'Add a state: cancelled',
  'Show ✅ on success',
])('an open step may be called %j', (step) => {
  expect(standing(`${GOAL}- [ ] ${step}\n`)).toEqual(['active', step]);
});

test.each([
  '## Objetivo\nRota\n',
  '## Ziel\nRota\n',
  '## الهدف\nRota\n',
  '## 🎯 一、任务目标\nRota\n',
  '## 目标 / Goal\nRota\n- [ ] A step\n',
  '## Non-goals\nPayroll\n## Overview\n- **Project goal**: Rota\n',
  '# Task Plan: Rota\nSome prose.\n',
  '## Current task: rota\n### Goal\nRota\n## Earlier task\n### Goal\nPayroll\n',
])('the goal is found in %j', (text) => {
  expect(planOf(text).goal.text).toBe('Rota');
});

test('two plans in one file are not mixed', () => {
  const task = planOf('# Payroll\n**Goal:** Pay\n- [x] a\n# Rota\n**Goal:** Plan shifts\n- [ ] b\n');
  expect([task.goal, task.next, task.details().warnings.length]).toEqual([undefined, undefined, 1]);
});

test('remarks, sub-bullets and the author’s own sections are kept', () => {
  const phase = '### Phase 1: Print\n- [ ] Load paper\n  - A3 only\n- **Status:** in_progress (tray 2 jams)\n';
  const task = planOf(`${GOAL}${phase}### Phase 2: Post [pending]\n## Watch out\nIt mails everyone.\n`);
  expect([task.phase.text, task.next.text]).toEqual([
    'Phase 1: Print — in_progress (tray 2 jams)',
    'Load paper: A3 only',
  ]);
  expect(texts(task.details().notes)).toEqual(['Watch out: It mails everyone.']);
  expect(notesOf(`${GOAL}## 当前状态\n- 已完成：排班表。\n`)).toEqual(['Status: 已完成：排班表。']);
});

test('the logs give their newest entries, and no scaffolding', () => {
  const { findings, latest, progress } = taskOf({
    'task_plan.md': GOAL,
    'findings.md':
      '# F\n- [Write here]\n- Staff: [nurses]\n## Choices\n| What | Why |\n|-|-|\n| UTC | Zones |\n\n---\n*Keep me fresh*\n',
    'progress.md':
      '# P\n## Day 2026-03-02\n- Newer\n- **Status:** pending\n- src/a.ts (new)\n## Day 2026-03-01\n- Older\n',
  }).details();
  expect(texts(findings)).toEqual(['Staff: [nurses]', 'UTC — Zones']);
  expect([texts(latest), texts(progress)]).toEqual([['Newer'], ['Newer']]);
});

describe('an untidy plan', () => {
  const DONE = '### Phase 1: Load\n- [x] Rows\n';
  const SORT = '### Phase 2\n- [ ] Sort\n';
  const current = (text) => `## Current Phase\n${text}\n`;

  test.each([
    ['the German heading "Phasen"', `## Phasen\n${DONE}${SORT}- **Status:** blockiert\n`, 'blocked', 'Sort'],
    ['steps that were given up', "## Tasks\n### Won't do\n- [ ] Fax\n### Todo\n- Sort\n", 'active', 'Sort'],
    ['a legend and a way back', '## Legend\n- [ ] todo\n## Rollback\n- [ ] Wipe\n## A\n- [ ] Sort\n', 'active', 'Sort'],
    ['an unfamiliar checklist before the steps', '## Habits\n- [ ] Lint\n## Steps\n- [ ] Sort\n', 'active', 'Sort'],
    ['an unfamiliar checklist after the last step', `${DONE}## Sonstiges\n- [ ] Fax\n`, 'unknown', undefined],
    ['an unfamiliar checklist that is begun', `${DONE}## Printer\n- [x] Plug in\n- [ ] Sort\n`, 'active', 'Sort'],
    ['a task with a word for ideas in it', '### Task 1: Future dates\n- [ ] Sort\n', 'active', 'Sort'],
    ['a placeholder for a step', '- [ ] [Step]\n- [ ] Sort\n', 'active', 'Sort'],
    ['an optional phase', `${DONE}### Phase 1b (optional)\n- [ ] Fax\n${SORT}`, 'active', 'Sort'],
    ['next steps of an earlier round', `${DONE}## Next\n- Fax\n## Again\n- [x] a\n- [ ] Sort\n`, 'active', 'Sort'],
    ['next steps that are called old', `${SORT}## Next steps (old)\n- Fax\n`, 'active', 'Sort'],
    ['next steps that are only ideas', `${DONE}## Next\nPossible extras:\n- Fax\n`, 'completed', undefined],
    ['next steps in a table', `${DONE}## Next\n| # | Do |\n|-|-|\n| 1 | Sort |\n`, 'active', '1 — Sort'],
    ['a wait before a phase', `${current('Waiting for Mia')}${DONE}${SORT}`, 'active', 'Waiting for Mia'],
    ['a wait that is over', `${current('Phase 0, waiting for Mia')}${DONE}${SORT}`, 'active', 'Sort'],
    ['a blocked current phase', `${current('Phase 2 (blocked)')}${DONE}${SORT}`, 'blocked', 'Sort'],
    ['a reason to be blocked', `${current('Phase 2 (blocked by IT)')}${DONE}${SORT}`, 'blocked', 'Sort'],
    [
      'a part as the current phase',
      `${current('Phase 2.2')}### Phase 2\n#### 2.1 A\n- [ ] Fax\n#### 2.2 B\n- [ ] Sort\n`,
      'active',
      'Sort',
    ],
  ])('with %s', (_, text, ...expected) => {
    expect(standing(GOAL + text)).toEqual(expected);
  });

  test('that follows a finished one in the same file is read if it has a phase in progress', () => {
    const task = planOf(`# A\n**Goal:** Pay\n${DONE}# B\n**Goal:** Rota\n${SORT}- **Status:** in_progress\n`);
    expect([task.goal.text, task.next.text]).toEqual(['Rota', 'Sort']);
  });

  test('quotes the empty boxes of a closed or deferred phase, and does not call them todos', () => {
    const task = planOf(
      `${GOAL}### Phase 0\n- [ ] Fax\nStatus: done\n### Phase 1\n- [ ] Post\nStatus: deferred\n${SORT}`,
    );
    expect(texts(task.todos)).toEqual(['Sort']);
    expect(texts(task.details().notes)).toEqual(['Closed: Phase 0, unticked: Fax', 'Put off: Phase 1, unticked: Post']);
  });

  test('quotes a sentence above its first section', () => {
    expect(notesOf(`# Plan\nAsk Mia before going on.\n${GOAL}${SORT}`)).toEqual([
      'At the top: Ask Mia before going on.',
    ]);
  });

  test('keeps what is settled out of its blockers and open questions', () => {
    const blockers = '## Blockers\n- [x] Key\n- None now\n- ~~VPN~~\n- Ink (resolved)\n- None of the trays work\n';
    const details = planOf(`${GOAL}${blockers}## Questions\n- A3? Yes, always\n- Colour?\n`).details();
    expect([details.blockers, details.questions, details.notes].map(texts)).toEqual([
      ['None of the trays work'],
      ['Colour?'],
      ['A3? Yes, always'],
    ]);
  });
});
