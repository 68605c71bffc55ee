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
  [`${LIST}## Status\nGoing well. Next: Phase 3\n`, 'Phase 2: Hull'],
  [`${LIST}## 恢复时从这里开始\n先买木料\n`, '先买木料'],
  [phase(1, 'in_progress', 'Plank (done)', 'Sand (in progress)'), 'Phase 1 — Sand'],
  [phase(1, 'in_progress', '✅ Plank', '⬜ Sand'), 'Sand'],
  ['## Phases\n| Phase | Work | Done |\n|-|-|-|\n| 1 | Keel | ✅ |\n| 2 | Hull | ⬜ |\n', '2. Hull'],
  ['## 阶段\n| 阶段 | 状态 |\n|-|-|\n| 船体 | ⏳ 待开始 |\n', '船体'],
  ['### 1단계\n- **상태:** 진행 중\n- [ ] 사포질\n', '사포질'],
  ['## 待办\n- [ ] 打磨\n', '打磨'],
  [phase(1, 'in_progress', '[ ] Draw') + finished(2) + phase(3, 'in_progress', '[ ] Sand'), 'Sand'],
  [phase(1, 'in_progress', '[x] Draw') + finished(2) + phase(3, 'pending', '[ ] Sand'), 'Sand'],
  [phase(1, 'in_progress', '[ ] Draw') + finished(2, 3), undefined],
  [phase(3, 'in_progress', '[ ] Sand') + finished(2, 1), 'Sand'],
  ['## Status\nBlocked\n## Tasks\n- [ ] Plank (blocked)\n- [ ] Sand\n', 'Plank (blocked)'],
])('the next action of %j is %s', (text, next) => {
  expect(planOf(GOAL + text).next?.text).toBe(next);
});

test('unmarked phases after the one in progress are to do', () => {
  const task = planOf(`${GOAL}## Phase 1: Keel (current)\n## Phase 2: Hull\n## Phase 1 notes\n`);
  expect(texts(openTodos(task))).toEqual(['Phase 1: Keel', 'Phase 2: Hull']);
});

test.each([
  ['Blocked on oak (May 1)\n- In progress (May 4)', 'active'],
  ['Blocked on oak (May 4)\n- In progress (May 1)', 'blocked'],
  ['Blocked on oak (May 1)\n- Rang the mill (May 4)', 'blocked'],
  ['In progress (May 1)\n- Fixed on May 4: the leak', 'active'],
  ['Blocked on oak\n- Unblocked, it came', 'active'],
  ['2026-05-01: In progress\n- 2026-05-04: Paused', 'paused'],
])('the status log %j leaves a plan %s', (log, status) => {
  expect(planOf(`${GOAL}${LIST}## Status\n- ${log}\n`).status).toBe(status);
});

test('a status does not repeat a blocker, and a template’s advice is no note', () => {
  const rest = '## Blockers\n- No oak\n## Notes\n- Keep the phase status fresh\n- Oak stains\n';
  const task = planOf(`${GOAL}${LIST}## Status\nBlocked (see below)\n${rest}`);
  expect([texts(task.blockers), texts(task.notes).slice(1)]).toEqual([['No oak'], ['Oak stains']]);
});

const job = (title, goal, mark) => `## ${title}\n### Goal\n${goal}\n### Tasks\n- [${mark}] Saw\n`;

test.each([
  [job('Raft (in progress)', 'Float', ' ') + job('Sloop', 'Sail', ' '), 'Float'],
  [job('Raft (in progress)', 'Float', 'x') + job('Sloop', 'Sail', ' '), 'Sail'],
  [job('Raft', 'Float', ' ') + job('Sloop', 'Sail', 'x'), undefined],
  [job('2026-05-04', 'Sail', 'x') + job('2026-05-01', 'Float', ' '), undefined],
  [job('Raft', 'Float', 'x') + job('Sloop', 'Sail', 'x'), 'Sail; Float'],
  [job('2026-05-04', 'Sail', 'x') + job('2026-05-01', 'Float', 'x'), 'Sail'],
  ['# 小船\n## 需求\n船舱不再漏水。\n', '船舱不再漏水。'],
  ['# Tide clock\n## Overview\nA wall clock that shows the tide\n', 'A wall clock that shows the tide'],
  ['# Tide clock\n## Overview\nA sailor noticed that the tide clock drifts\n', undefined],
  ['# Boat\n## Summary\nWe want a dry cabin\n', 'We want a dry cabin'],
  ['# Dry cabin - Implementation Plan\nWork from top to bottom\n', 'Dry cabin'],
])('the goal of %j is %s', (text, goal) => {
  expect(planOf(text).goal?.text).toBe(goal);
});

const HANDOFF = '---\ntopic: Boat strategy\n---\n## Task(s)\n';

test.each([
  [{ 'handoff.md': `${HANDOFF}Build a boat\n\n- Keel: done\n` }, 'Build a boat'],
  [{ 'handoff.md': `${HANDOFF}Implementing phase 2 of the plan\n` }, 'Boat strategy'],
  [{ 'handoff.md': `${HANDOFF}Getting the boat afloat\n` }, 'Getting the boat afloat'],
  [{ 'handoff.md': `${HANDOFF}Following the plan\n` }, 'Boat strategy'],
  [{ 'handoff.md': '# Handoff: Oak keel\n## Summary\nSecond of four steps.\n' }, 'Oak keel'],
  [{ '2026-05-04.md': HANDOFF, 'current.md': `Updated: 2026-05-01\n${GOAL}` }, 'Build a boat'],
  [{ 'current.md': `${GOAL}\n**Success criteria:**\n- It floats\n` }, 'Build a boat'],
])('the goal of the stream %j is %s', (files, goal) => {
  expect(read('ledger', files).goal.text).toBe(goal);
});

const TABLE = '\n| Phase | Work | Status |\n|-|-|-|\n| 1 | Keel | ⏳ |\n| 2 | Hull | 🔄 |\n| 3 | Mast | ⏳ |\n';

test.each([
  ['current.md', `${GOAL}## State\n- Now: Sand the hull\n${TABLE}`, 'Sand the hull', '3. Mast'],
  ['current.md', `${GOAL}## State\n- Now: Sew the sail\n${TABLE}`, 'Sew the sail'],
  ['a.yaml', 'tasks:\n- name: Keel\n  status: done\n- id: 2\n  name: Hull\n  status: pending\n', 'Hull', 'Hull'],
])('%s with %j gives its next action and todos', (file, text, ...expected) => {
  const task = read('ledger', { [file]: text });
  expect(texts([task.next, ...openTodos(task)])).toEqual(expected);
});
