import { expect, test } from 'vitest';
import { openTodos } from '../../lib/task/task.ts';
import { read, texts } from './read.ts';

const planOf = (text) => read('planning-with-files', { 'task_plan.md': text });
const GOAL = '## Goal\nBuild a boat\n';
const phase = (number, status, ...boxes) =>
  `### Phase ${number}\n${boxes.map((box) => `- ${box}\n`).join('')}- **Status:** ${status}\n`;
const LIST = '## Phases\n- [x] Phase 1: Keel\n- [ ] Phase 2: Hull\n';
const finished = (...numbers) => numbers.map((number) => phase(number, 'complete', '[x] Saw')).join('');

test.each([
  ...['← **HERE**', '<- we are here', '(in progress)', '（进行中）'].map((mark) => [
    `## Tasks\n- [ ] Paint\n- [ ] Sand ${mark}\n`,
    'Sand',
  ]),
  ['## Tasks\n- [ ] Hull\n  - [x] Plank\n  - [ ] Sand\n', 'Hull: Sand'],
  ['## Tasks\n- [ ] Hull\n  - [ ] Plank\n', 'Hull'],
  [`${LIST}## Status\n**Currently in Phase 2** - steaming planks\n`, 'Phase 2: Hull — steaming planks'],
  [`${LIST}## Status\n**Currently in Phase 1** - steaming planks\n`, 'Phase 2: Hull'],
  [`${LIST}## Status\nPhase 1 is over. Next: buy oak\n`, 'Phase 2: Hull — buy oak'],
  [`${LIST}## Status\nPhase 2 - Frames are done. Build the deck next.\n`, 'Phase 2: Hull — Build the deck'],
  [`${LIST}## Status\n阶段2 - 龙骨已装好，接下来铺甲板\n`, 'Phase 2: Hull — 铺甲板'],
  [`${LIST}## Status\nPhase 2 - Frames are done. Next: Phase 3\n`, 'Phase 2: Hull'],
  [`${LIST}## Status\nPhase 2 - Fixed the remaining leaks\n`, 'Phase 2: Hull'],
  [`${LIST}## Status\nGoing well. Next: Phase 3\n`, 'Phase 2: Hull'],
  [`${LIST}## Status\nBuild fails on main\n`, 'Phase 2: Hull'],
  [`${LIST}## Status\nPhase 2: finished the frames\n`, 'Phase 2: Hull'],
  ...['When resuming', 'Resume point', '恢复时间'].map((title) => [
    `${LIST}## ${title}\nRead the log\n`,
    'Phase 2: Hull',
  ]),
  ...['Rename prev <- next', 'Copy the chart (current)'].map((step) => [`## Tasks\n- [ ] ${step}\n`, step]),
  ['## Tasks\n- [ ] Add buttons\n  - 🔄 Refresh\n', 'Add buttons: 🔄 Refresh'],
  [phase(1, 'in_progress', '🔄 Refresh', '🗑 Delete'), 'Phase 1'],
  ['## Phases\n| Phase | Owner |\n|-|-|\n| Planning | Ann |\n', undefined],
  [phase(1, 'in_progress', 'Plank (done)', 'Sand (in progress)'), 'Phase 1 — Sand'],
  ['## Phases\n| Phase | Work | Done |\n|-|-|-|\n| 1 | Keel | ✅ |\n| 2 | Hull | ⬜ |\n', '2. Hull'],
  ['## 阶段\n| 阶段 | 状态 |\n|-|-|\n| 船体 | ⏳ 待开始 |\n', '船体'],
  ['### 1단계\n- **상태:** 진행 중\n- [ ] 사포질\n', '사포질'],
  ['## 待办\n- [ ] 打磨\n', '打磨'],
  ['## 任务清单\n1. 【已完成】锯\n2. 【进行中】打磨\n', '打磨'],
  ['## 进度\n| 阶段 | 状态 |\n|-|-|\n| P2 | 进行中 |\n## P2 待办\n- [x] 锯\n- [ ] 打磨\n', '打磨'],
  ['## Plan\n### 1. Keel — DONE\n### 2. Hull — IN PROGRESS\nThe oak is wet.\n', '2. Hull — IN PROGRESS'],
  [phase(1, 'in_progress', '[ ] Draw') + finished(2) + phase(3, 'in_progress', '[ ] Sand'), 'Sand'],
  [phase(1, 'in_progress', '[x] Draw') + finished(2) + phase(3, 'pending', '[ ] Sand'), 'Sand'],
  [phase(1, 'in_progress', '[ ] Draw') + finished(2, 3), 'Draw'],
  [
    `## Current Phase\nPhase 1\n${phase(1, 'in_progress', '[ ] Draw')}${finished(2)}${phase(3, 'in_progress', '[ ] Sand')}`,
    'Draw',
  ],
  [phase(3, 'in_progress', '[ ] Sand') + finished(2, 1), 'Sand'],
  ['## Status\nBlocked\n## Tasks\n- [ ] Plank (blocked)\n- [ ] Sand\n', 'Plank (blocked)'],
])('the next action of %j is %s', (text, next) => {
  expect(planOf(GOAL + text).next?.text).toBe(next);
});

test('unmarked phases after the one in progress are to do', () => {
  const task = planOf(`${GOAL}## Phase 1: Keel (current)\n## Phase 2: Hull\n## Phase 1 notes\n`);
  expect(texts(openTodos(task))).toEqual(['Phase 1: Keel (current)', 'Phase 2: Hull']);
});

test.each(['In progress: 8/12 planks', 'The mast is no longer blocked'])('a later %j does not end a halt', (line) => {
  expect(planOf(`${GOAL}${LIST}## Status\n- Blocked: 3/10 ribs are missing\n- ${line}\n`).status).toBe('blocked');
});

test.each([
  ['Blocked (May 1)', 'In progress (May 4)', 'active'],
  ['In progress (2026-05-04)', 'Blocked (2026-05-01)', 'active'],
  ['Blocked: hull (May 1)', 'In progress: mast (May 4)', 'blocked'],
  ['In progress (May 1)', 'Blocked (May 4)', 'blocked'],
])('of %j and %j the status is %s', (first, second, status) => {
  expect(planOf(`${GOAL}${LIST}## Status\n- ${first}\n- ${second}\n`).status).toBe(status);
});

test('a status does not repeat a blocker, and a note that sounds like a template’s is kept', () => {
  const rest = '## Blockers\n- No oak\n## Notes\n- Never repeat a failed payment\n';
  const task = planOf(`${GOAL}${LIST}## Status\nBlocked (see below)\n${rest}`);
  expect([texts(task.blockers), texts(task.notes).slice(1)]).toEqual([['No oak'], ['Never repeat a failed payment']]);
});

test('a drawn sign does not reopen a finished plan', () => {
  expect(planOf(`${GOAL}${finished(1)}## Features\n- 🔄 Auto refresh\n`).status).toBe('completed');
});

const job = (title, goal, mark) => `## ${title}\n### Goal\n${goal}\n### Tasks\n- [${mark}] Saw\n`;

test.each([
  [job('Raft (in progress)', 'Float', ' ') + job('Sloop', 'Sail', ' '), 'Float'],
  [job('Raft (in progress)', 'Float', 'x') + job('Sloop', 'Sail', ' '), undefined],
  [job('2026-05-01', 'Float', 'x') + job('2026-05-04', 'Sail', ' '), 'Sail'],
  [job('Raft', 'Float', ' ') + job('Sloop', 'Sail', 'x'), undefined],
  [job('2026-05-04', 'Sail', 'x') + job('2026-05-01', 'Float', ' '), undefined],
  [job('Raft', 'Float', 'x') + job('Sloop', 'Sail', 'x'), 'Sail; Float'],
  [job('2026-05-04', 'Sail', 'x') + job('2026-05-01', 'Float', 'x'), 'Sail'],
  ['# Boat\n## Overview\nBuild fails on main.\n', undefined],
  ['# 小船\n## 需求\n船舱不再漏水。\n', '船舱不再漏水。'],
  ['# Task Plan: Dry cabin\n## Summary\nBuild fails on main\n', 'Dry cabin'],
  ['# Boat\n## Overview\nWe need to be careful\n', undefined],
  ['# Boat\n## Description\nWork happens on a branch\n', undefined],
  ['# Rollback plan: the oak keel\n', undefined],
  ['# Dry cabin - Implementation Plan\nWork from top to bottom\n', 'Dry cabin'],
])('the goal of %j is %s', (text, goal) => {
  expect(planOf(text).goal?.text).toBe(goal);
});

const HANDOFF = '---\ntopic: Boat strategy\n---\n## Task(s)\n';

test.each([
  [{ 'handoff.md': `${HANDOFF}Build a boat to the strategy\n\n- Keel: done\n` }, 'Build a boat to the strategy'],
  [{ 'handoff.md': `${HANDOFF}Implementing phase 2 of the plan\n` }, 'Boat strategy'],
  [{ 'handoff.md': `${HANDOFF}Testing showed a leak\n` }, 'Boat strategy'],
  [{ 'handoff.md': `${HANDOFF}Build fails on main\n` }, 'Boat strategy'],
  [{ 'handoff.md': '# Handoff: Oak keel\n## Summary\nSecond of four steps.\n' }, undefined],
  [{ 'handoff.md': '# 交接\n## 任务\n给小船加一面帆。\n## 下一步\n1. 买帆布\n' }, '给小船加一面帆。'],
  [{ 'a.yaml': 'task: 3\nnow: Sand\n' }, undefined],
  [{ '2026-05-04.md': HANDOFF, 'current.md': `Updated: 2026-05-01\n${GOAL}` }, 'Build a boat'],
  [{ 'current.md': `${GOAL}\n**Success criteria:**\n- It floats\n` }, 'Build a boat'],
])('the goal of the stream %j is %s', (files, goal) => {
  expect(read('ledger', files).goal?.text).toBe(goal);
});

const TABLE = '\n| Phase | Work | Status |\n|-|-|-|\n| 1 | Keel | ⏳ |\n| 2 | Hull | 🔄 |\n| 3 | Mast | ⏳ |\n';

test.each([
  ['current.md', `${GOAL}## State\n- Now: Sand the hull\n${TABLE}`, 'Sand the hull', '3. Mast'],
  ['current.md', `${GOAL}## State\n- Now: Sew the sail\n${TABLE}`, 'Sew the sail'],
  ['a.yaml', 'tasks:\n- name: Keel\n  status: done\n- id: 2\n  name: Hull\n  status: pending\n', 'Hull', 'Hull'],
  ['a.yaml', 'now: Mend the pump; status: failed\n', 'Mend the pump; status: failed'],
])('%s with %j gives its next action and todos', (file, text, ...expected) => {
  const task = read('ledger', { [file]: text });
  expect(texts([task.next, ...openTodos(task)])).toEqual(expected);
});

test.each([
  ['- Phase 2 is half way\n- Next: steam the planks\n', 'Phase 2 — steam the planks'],
  ['- Phase 1 is half way\n- Next: saw the keel\n', 'Phase 2'],
  ['- Phase 2 is begun\n- Next: steam the planks\n- Steamed them\n', 'Phase 2'],
  ['- Next: saw the keel\n', 'Phase 2'],
])('in a phase without steps, after the log %j, the next action is %j', (log, next) => {
  const plan = GOAL + phase(1, 'complete') + phase(2, 'in_progress');
  expect(read('planning-with-files', { 'task_plan.md': plan, 'progress.md': log }).next.text).toBe(next);
});

test('unmarked steps after the one with an hourglass are open', () => {
  const plan = planOf(`${GOAL}## Plan\n1. ✅ Saw\n2. ⏳ Sand\n3. Paint\n`);
  expect(texts(openTodos(plan))).toEqual(['Sand', 'Paint']);
});

test('boxes that are drawn as signs are todos', () => {
  const plan = planOf(`${GOAL}### 🚧 Phase 1\n- ✅ Saw\n- 🔄 Sand\n- ⬜ Paint\n### ⬜ Phase 2\n- 🔄 Refresh button\n`);
  expect(texts(openTodos(plan))).toEqual(['Phase 1', 'Sand', 'Paint', 'Phase 2']);
});

test('the goal of the task in progress serves a file that has none of its own', () =>
  expect(planOf('## Task 1 — DONE\nGoal: Keel\n## Task 2 — IN PROGRESS\nGoal: Hull\n- [ ] Sand\n').goal.text).toBe(
    'Hull',
  ));

test('a date in the current phase is no number of a phase', () =>
  expect(planOf(`${GOAL}## 当前阶段\n已暂停（12 月）\n${phase(2, 'in_progress', '[ ] Sand')}`).warnings).toEqual([]));

test('the date that closes a file is no step, and a title over "None" no open work', () => {
  const stepsOf = (last) => texts(planOf(`${GOAL}## Next action\nSand it.\n\n${last}\n`).todos);
  expect([stepsOf('_Updated 2026-12-19_'), stepsOf('Update 2 planks')]).toEqual([[], ['Sand it.', 'Update 2 planks']]);
  expect(planOf(`${GOAL}${finished(1)}## Known issues\nNone.\n`).status).toBe('completed');
});

test.each([
  ['Phase 2: Hull (on hold)', 'paused', 'Plank'],
  ['2. 船身（暂停）', 'paused', 'Plank'],
  ['Phase 2: Hull (deferred)', 'active', 'Launch'],
])('with "%s" before a phase that is not begun, the plan is %s', (title, status, next) => {
  const plan = planOf(
    `${GOAL}## Phases\n${finished(1)}### ${title}\n- [ ] Plank\n${phase(3, 'pending', '[ ] Launch')}`,
  );
  expect([plan.status, plan.next?.text]).toEqual([status, next]);
});

test.each([
  ['its remark', 'on hold (not in this release)', '', ''],
  ['the next step', 'on hold', '## Next Step\nLaunch\n', ''],
  ['the log', 'on hold', '', '## 2026-05-01\n- Phase 3 is under way\n'],
])('a phase on hold is passed over where %s says more', (_, status, more, log) => {
  const text = GOAL + more + finished(1) + phase(2, status, '[ ] Plank') + phase(3, 'pending', '[ ] Launch');
  const plan = read('planning-with-files', { 'task_plan.md': text, 'progress.md': log });
  expect([plan.status, plan.next?.text]).toEqual(['active', 'Launch']);
});

test('a dated notice at the top is quoted', () =>
  expect(texts(planOf(`# Boat\n> 2026-06-08: Ann wants oak\n\n${GOAL}${LIST}`).notes)).toContain(
    'At the top: 2026-06-08: Ann wants oak',
  ));

test.each([
  ['Write path is merged and recording', 'Add the index'],
  ['Check CI is green', 'Check CI is green'],
  ['Remove what is unused', 'Remove what is unused'],
])('after a ledger\'s "now: %s", the next action is %s', (now, next) => {
  const files = {
    'thoughts/shared/handoffs/a/2026-12-03_09-55_a.yaml': `goal: G\nnow: ${now}\nnext:\n  - Add the index\n`,
  };
  expect(read('ledger', files).next.text).toBe(next);
});

test('a table below the goal holds its steps, and dated lines under "Progress" are their log', () => {
  const table = '| Phase | What | Status |\n|-|-|-|\n| 1 | Plank the hull | in_progress |\n| 2 | Paint | pending |\n';
  const log = '## Progress\n- 2026-01-26: Bought oak.\n- 2026-01-28: Finished planking the hull.\n';
  const plan = read(
    'planning-with-files',
    { 'task_plan.md': GOAL + table + log },
    { 'task_plan.md': Date.UTC(2026, 1) },
  );
  expect(plan).toMatchObject({ goal: { text: 'Build a boat' }, status: 'unknown' });
  expect(planOf(`**Current:** Step 1: Plank the hull\n${GOAL}${table}`).next.text).toBe('1. Plank the hull');
});

test.each([
  ['Phase 2 - waiting on oak', 'No oak until May', 'blocked'],
  ['Phase 2: Hull (awaiting oak)', 'No oak until May', 'blocked'],
  ['Phase 2 - waiting on oak', 'None', 'unknown'],
  ['Phase 2 - waiting on oak', 'No canvas for the sail', 'unknown'],
  ['Phase 2 - Waiting list for oak', 'No oak until May', 'active'],
  ['Phase 2 - sanding (waiting on oak)', 'No oak until May', 'active'],
  ['Phase 2 - waiting on oak, working on the deck', 'No oak until May', 'active'],
])('a plan at "%s" with the blocker "%s" is %s', (current, blocker, status) => {
  const steps = phase(2, 'in_progress', '[ ] Plank');
  expect(planOf(`${GOAL}## Current Phase\n${current}\n${steps}## Blockers\n- ${blocker}\n`).status).toBe(status);
});

test("the reports that a hook adds to a ledger are no entries of the author's log", () => {
  const reports = '## Agent Reports\n### scout (2026-01-12T19:05:40Z)\n- Task: Compare masts\n';
  const log = '## Session Log\n### 2026-01-10\n- Keel laid\n';
  const ledger = read(
    'ledger',
    { 'CONTINUITY_CLAUDE-boat.md': `${GOAL}## State\n- Now: Plank\n${log}${reports}` },
    { 'CONTINUITY_CLAUDE-boat.md': Date.now() },
  );
  expect(texts(ledger.latest)).toEqual(['2026-01-10: Keel laid']);
});

test.each([
  ['2026-02-26', ['Paint']],
  ['2026-03-03', ['Paint', 'Lay the keel']],
])('beside next steps of 3 March, a log entry of %s leaves the todos %j', (day, todos) => {
  const text = `Updated: 2026-03-03\n${GOAL}## State\n- Now: Plank\n- Next: Paint\n## Log\n### ${day}\n- Next: Lay the keel\n`;
  expect(texts(openTodos(read('ledger', { 'CONTINUITY_CLAUDE-boat.md': text })))).toEqual(todos);
});

test.each([
  ['see the sail ledger', 'completed'],
  ['Continued in thoughts/shared/handoffs/sail/2026-03-02.md', 'completed'],
  ['See CONTINUITY_CLAUDE-sail.md for the rest', 'completed'],
  ['See if it floats', 'active'],
  ['See TODO.md for the three leaks', 'active'],
  ['See the survey and update the ledger', 'active'],
])('a complete ledger whose next step is "%s" is %s', (next, status) => {
  const text = `${GOAL}## State\n- Done: Hull\n- Now: Complete\n- Next: ${next}\n`;
  expect(read('ledger', { 'CONTINUITY_CLAUDE-boat.md': text }).status).toBe(status);
});

test.each([
  ['## State\n- Current:\n  - [→] Plank\n', 'Plank'],
  ['## State\n- Working on: [→] Plank\n', 'Plank'],
  ['## Current\n- [→] Plank\n', 'Plank'],
  ['## Other streams\n- [→] Plank\n', 'Paint'],
  ['## State\n- Background: [→] Dry the oak\n- Now: Plank\n', 'Plank'],
  ['## State\n- Current: 2 knots\n', 'Paint'],
  ['## State\n- Ideas:\n  - [→] Plank\n', 'Paint'],
  ['## Session 2026-01-02\n- [→] Plank\n', 'Paint'],
  ['## Current\n- [→] Plank\n## Now\n- Caulk\n', 'Caulk'],
])('in a ledger, a mark of progress shows the step in hand under an unfamiliar name: %j', (part, next) => {
  const text = `${GOAL}${part}## Remaining\n- [ ] Paint\n`;
  expect(read('ledger', { 'CONTINUITY_CLAUDE-boat.md': text }).next.text).toBe(next);
});

test('a current phase that only waits is quoted in a warning', () => {
  const plan = planOf(`${GOAL}## Current Phase\nPhase 1 — awaiting go-ahead\n${phase(1, 'in_progress', '[ ] Launch')}`);
  expect(texts(plan.warnings)).toEqual([expect.stringMatching(/awaiting go-ahead.*may be held up/)]);
});

test.each([
  ['## Current state (2026-02-26)\n- Now: Plank\n- Blockers: No oak\n## Next steps\n- Paint\n', ['No oak']],
  ['## State\n- Now: Plank\n- Next: Paint\n## Log\n### 2026-02-26\n- Blocker: No oak\n- Next: Lay the keel\n', []],
])('only an undated "now" and "next" together outdate an earlier day: %j', (part, blockers) => {
  const ledger = read('ledger', { 'CONTINUITY_CLAUDE-boat.md': `Updated: 2026-03-03\n${GOAL}${part}` });
  expect([ledger.next.text, texts(ledger.blockers)]).toEqual(['Plank', blockers]);
});
