import { describe, expect, test } from 'vitest';
import { openTodos } from '../../lib/task/task.ts';
import { read, texts } from './read.ts';

const planOf = (text) => read('planning-with-files', { 'task_plan.md': text });
const runningOf = (text) => read('ledger', { 'CONTINUITY_CLAUDE-seeds.md': `## Goal\nSell seeds\n${text}` });
const yamlOf = (text) => read('ledger', { 'a.yaml': `goal: Sell seeds\n${text}\n` });

/** The status, the next action, then the other open todos. */
function standing(task) {
  const todos = texts(openTodos(task)).filter((text) => text !== task.next?.text);
  return [task.status, task.next?.text, ...todos];
}

const GOAL = '# Seeds\n## Goal\nSell seeds\n';
const DONE = '### Phase 1: Grow\n- [x] Sow\n- **Status:** complete\n';
const phase = (status) => `### Phase 2: Prepare\n- [x] Dry\n- [ ] Weigh\n- **Status:** ${status}\n`;
const DOING = phase('in_progress');
const LATER = '### Phase 3: Sell\n- [ ] Post\n';
const UNKNOWN = ['unknown', undefined];

describe('a box is no step', () => {
  test.each([
    ['among guesses', `${DOING}## Hypotheses\n- [x] Frost\n- [ ] Mice\n`],
    ['under an unfamiliar title', `${DOING}## Suspicions\n- [x] Frost\n- [ ] Mice\n`],
    ['in the notes', `${DOING}## Notes\n- [ ] Mice\n`],
    ['under a title within a phase', '### Phase 1\n#### Theories\n- [ ] Mice\n#### Work\n- [ ] Weigh\n'],
    ['under a label', '## Tasks\n**Exit criteria:**\n- [ ] Mice\n\n**Shed**\n- [ ] Weigh\n'],
    ['below a finished step', '## Tasks\n- [x] Pick a pest\n  - [ ] Mice\n- [ ] Weigh\n'],
    [
      'in an approach that was given up',
      `## By hand (abandoned, too slow)\n### Phase 1\n- [ ] Mice\n## By machine\n${DOING}`,
    ],
    ['in a phase that does not apply', `### Phase 1\n- [ ] Mice\n- **Status:** N/A\n${DOING}`],
    ['in a bold phase that was cancelled', '**Phase 1: Trap** (cancelled)\n- [ ] Mice\n\n**Phase 2**\n- [ ] Weigh\n'],
    ...[
      '— moved to May',
      '(out of scope)',
      '- no longer relevant',
      '（不需要）',
      '(optional)',
      '— none left to trap, dropped',
    ].map((remark) => [`with the remark ${remark}`, `## Tasks\n- [ ] Mice ${remark}\n- [ ] Weigh\n`]),
  ])('%s, and is quoted', (_, text) => {
    const task = planOf(GOAL + text);
    expect(standing(task)).toEqual(['active', 'Weigh']);
    expect(texts(task.notes).join()).toContain('Mice');
  });

  test.each([
    'Count (skipped rows too)',
    'Log errors — no longer swallow them',
    '称重（不需要登录）',
    'Add a box (optional field)',
  ])('but %j is one', (step) => expect(standing(planOf(`${GOAL}## Tasks\n- [ ] ${step}\n`))).toEqual(['active', step]));
});

describe('a plan that speaks against its steps is Unknown, and quoted', () => {
  test.each([
    ['a strange status', '## Status\nMothballed\n'],
    ['a status in prose', '## Status\nThe nursery took over, so we stopped this work in March.\n'],
    ['a later note', '## Update\nThe plan above is abandoned.\n'],
    ['a note in Chinese', '## 补充\n本方案已废弃，见第二版\n'],
    ['a closing report', '## Outcome\nSold out by June.\n'],
    ['"complete" beside a phase in progress', '## Status\nComplete\n'],
  ])('by %s', (_, text) => {
    const task = planOf(GOAL + DONE + DOING + text);
    expect([standing(task), task.warnings.length]).toEqual([UNKNOWN, 1]);
    expect(texts(task.notes)).toContain('Perhaps out of date, unticked: Weigh');
  });

  test.each(['- All phases complete.\n', '### Phase 2: Prepare\n- **Status:** complete\n'])(
    'by a log that ends in %j, unless the plan is newer',
    (log) => {
      const files = { 'task_plan.md': GOAL + DOING, 'progress.md': `# Log\n${log}` };
      expect(standing(read('planning-with-files', files))).toEqual(UNKNOWN);
      expect(standing(read('planning-with-files', files, { 'task_plan.md': 60_000 }))).toEqual(['active', 'Weigh']);
    },
  );
});

test.each([
  ['a blocker', `${DONE}## Blockers\n- The bank wants a form\n`, ...UNKNOWN],
  ['a note of open work', `${DONE}## Pests\n- The traps still need bait\n`, ...UNKNOWN],
  ['a wait', `## Current Phase\nPhase 2: waiting for the printer\n${DONE}`, ...UNKNOWN],
  ['a stale head', `## Current Phase\nPhase 1\n## Next Step\nBuy soil\n${DONE}${DONE.replace('1', '2')}`, ...UNKNOWN],
  [
    'a half-ticked list that sounds like an aside',
    '## Shop\n- [x] Sow\n## Suggestions\n- [x] Rank\n- [ ] Show\n',
    ...UNKNOWN,
  ],
  ['a phase’s name for a status', `${DOING}## Status\nPrepare\n`, 'active', 'Weigh'],
  ['a word of a feature', `${DOING}## Notes\n- This task is about cancelled orders\n`, 'active', 'Weigh'],
  [
    'a next step that is done',
    `## Next Step\nSow the peas\n## Tasks\n- [x] Sow peas\n- [ ] Weigh\n`,
    'active',
    'Weigh',
  ],
  ['next steps for afterwards', `${DOING}## Next steps (after launch)\n- Export\n`, 'active', 'Weigh'],
  ['next steps that are thoughts', `${DOING}## Next steps\n- Consider bulbs\n`, 'active', 'Weigh'],
  ['next steps in a log', `${DOING}## Diary\n### Monday\n#### Next\n- Sow\n`, 'active', 'Weigh'],
  ['marks only for progress', '## Plan\n1. Sow ✅\n2. Weigh\n3. Post\n', 'active', 'Weigh', 'Post'],
  [
    'a strange status first in line',
    '## Phases\n| Phase | Status |\n|-|-|\n| Weigh | with Ann |\n| Post | pending |\n',
    'active',
    undefined,
    'Post',
  ],
  ['a paused phase that is begun', `${DONE}${phase('paused')}${LATER}`, 'paused', 'Weigh', 'Post'],
  ['a status of "currently paused"', `${DOING}## Status\nCurrently paused for the winter\n`, 'paused', 'Weigh'],
  ['another phase that is blocked', `${DOING}## Status\nPhase 3 is blocked until May\n`, 'active', 'Weigh'],
])('a plan with %s', (_, text, ...expected) => {
  expect(standing(planOf(GOAL + text))).toEqual(expected);
});

test.each([
  phase('blocked — no scales'),
  phase('in_progress (blocked on the scales)'),
  `${phase('blocked')}- **Blocker:** no scales\n`,
  `${DOING}## Status\nPhase 2 is blocked until the scales come\n`,
])('the reason is a blocker, and no next action, in %j', (text) => {
  const task = planOf(GOAL + text);
  expect([standing(task), texts(task.blockers)]).toEqual([['blocked', 'Weigh'], [expect.stringContaining('scales')]]);
});

test.each(['Blockers', '阻塞问题'])('under "%s", only what still blocks is a blocker', (title) => {
  const open = ['No scales', 'Cannot post until the van is fixed'];
  const settled = ['Nothing at the moment', '目前没有阻塞', 'Keine', 'Van — fixed on Monday', 'Rain (not blocking)'];
  const text = `## ${title}\n- ${[...open, ...settled].join('\n- ')}\n### Resolved\n- Frost\n`;
  expect([planOf(GOAL + text), runningOf(text)].map(({ blockers }) => texts(blockers))).toEqual([open, open]);
});

test.each([
  ['# Seeds\nShip seeds by post\n', 'Ship seeds by post'],
  ['# Seeds\n## Overview\nShip seeds by post\n', 'Ship seeds by post'],
  ['# Seeds\n## Overview\nThe shop is old.\n', undefined],
  ['# Ship seeds by post\n## Problem\nThe shop is far.\n', 'Ship seeds by post'],
  [`${GOAL}## Revised goal\nShip bulbs\n`, 'Ship bulbs'],
  ['## Goal\n~~Sell seeds~~\n\nShip bulbs\n', 'Ship bulbs'],
  ['| Field | Value |\n|-|-|\n| Goal | Ship bulbs |\n', 'Ship bulbs'],
  ['**Owner:** Ann | **Goal:** Ship bulbs | **Due:** May\n', 'Ship bulbs'],
])('the goal of %j is %s', (text, goal) => {
  expect(planOf(text).goal?.text).toBe(goal);
});

const state = (now, next = 'Post') => `## State\n- Done: Sow\n- Now: ${now}\n- Next: ${next}\n`;

test.each([
  [state('BLOCKED, nothing to try'), 'blocked', 'Post'],
  [`${state('Waiting for scales')}## Blockers\n- No scales\n`, 'blocked', 'Post'],
  [state('Idle. Paused at Ann’s wish.'), 'paused', 'Post'],
  [state('Abandoned — the nursery does it', 'None'), 'cancelled', undefined],
  [state('Merged to main', 'None'), 'completed', undefined],
  [state('Sow'), 'active', 'Post'],
  [state('Shared price list'), 'active', 'Shared price list', 'Post'],
  [state('Blocked users get a notice'), 'active', 'Blocked users get a notice', 'Post'],
  [state('暂停按钮'), 'active', '暂停按钮', 'Post'],
  ['## 状态\n- 已完成：播种\n- 当前：称重\n- 下一步：邮寄\n', 'active', '称重', '邮寄'],
  ['## 状态\n- 已完成：播种\n- 当前：任务已结束\n- 下一步：无\n', 'completed', undefined],
  ['## Status\nPaused\n## Next\n- Post\n', 'paused', 'Post'],
  ['## Progress\n| Phase | Status |\n|-|-|\n| Sow | ✅ |\n| Weigh | 🔄 |\n| Post | ⬜ |\n', 'active', 'Weigh', 'Post'],
  [`${state('Weigh')}### Hypotheses\n- [ ] Mice\n`, 'active', 'Weigh', 'Post'],
  [`${state('Weigh')}## Reports\n### Helper\n- Next: Trap\n`, 'active', 'Weigh', 'Post'],
  [`${state('Weigh')}## Update\n- Now: Pack\n`, ...UNKNOWN],
  [`## Status\nComplete\n${state('Weigh')}`, ...UNKNOWN],
])('a running ledger with %j', (text, ...expected) => {
  expect(standing(runningOf(text))).toEqual(expected);
});

test('the blockers of an earlier session are not today’s', () => {
  const task = runningOf('## 2026-03-01\n- Now: Sow\n- Blockers: Frost\n## 2026-03-02\n- Now: Weigh\n');
  expect([standing(task), task.blockers]).toEqual([['active', 'Weigh'], []]);
});

test.each([
  ['status: complete\nnow: The shop works and the branch is merged', 'completed', undefined],
  ['status: complete\nnow: The shop looks fine', ...UNKNOWN],
  ['now: The tests are green\nnext: [Post, Pack]', 'active', 'Post', 'Pack'],
  ['next:\n- task: Sow\n  done: true\n- task: Weigh', 'active', 'Weigh'],
  ['next:\n  first:\n  - Weigh\n  - Post\n  later:\n  - Export', 'active', 'Weigh', 'Post'],
  ['source_task: a\nnow: The label is crooked', 'active', 'The label is crooked'],
  ['outcome: ABANDONED\nnow: Weigh', 'cancelled', undefined],
])('a handoff with %j', (text, ...expected) => {
  expect(standing(yamlOf(text))).toEqual(expected);
});

test.each([
  ['2026-03-01', ['active', 'Post']],
  ['2026-03-09', ['active', 'Weigh', 'Post']],
])("a ledger's undated state is as old as its header, here %s", (date, expected) => {
  const text = `Updated: ${date}\n\n## Goal\nSell\n## State\n- Now: Weigh\n## Session 2026-03-05\n### Next steps\n1. Post\n`;
  expect(standing(read('ledger', { 'CONTINUITY_CLAUDE-seeds.md': text }))).toEqual(expected);
});

test('phases without steps take the next one from the list that is being ticked', () => {
  const phases = '## Phases\n| Phase | Status |\n|--|--|\n| 1. Grow | complete |\n| 2. Prepare | in_progress |\n';
  expect(planOf(`${GOAL}${phases}## Todo\n- [x] Dry\n- [ ] Weigh\n`).next.text).toBe('Weigh');
  expect(planOf(`${GOAL}${phases}## Todo\n- [ ] Tidy the shed\n`).next.text).toBe('2. Prepare');
});

test.each([
  ['a sentence follows a status', '### Phase 1\n**Status:** complete\nAll rows are in.\n### Phase 2\n- [ ] Weigh\n'],
  [
    'a numbered heading goes on from a phase',
    '## Work\n### 1. Load (done)\n### 2. Scales (not started)\n- [ ] Weigh\n',
  ],
  [
    'a heading repeats a row',
    '## Progress\n| Milestone | Status |\n|-|-|\n| M2 Scales | pending |\n## M2 Scales\n- [ ] Weigh\n',
  ],
])('where %s, its steps are todos', (_, text) => {
  const task = planOf(GOAL + text);
  expect([task.status, texts(task.todos).includes('Weigh'), texts(task.notes).join()]).toEqual([
    'active',
    true,
    expect.not.stringMatching(/unticked|unknown/),
  ]);
});

test('a plan whose phases were mostly cancelled was not completed', () => {
  const cancelled = (number) => `### Phase ${number}\n- [ ] Weigh\n- **Status:** cancelled\n`;
  const statusOf = (...numbers) => planOf(GOAL + DONE + numbers.map(cancelled).join('')).status;
  expect([statusOf(2), statusOf(2, 3)]).toEqual(['completed', 'cancelled']);
  const statusWith = (word) =>
    planOf(GOAL + DONE + [2, 3].map(cancelled).join('').replaceAll('cancelled', word)).status;
  expect(['skipped', 'not needed', 'dropped'].map(statusWith)).toEqual(['completed', 'completed', 'cancelled']);
});

test('of two plans in one file, the one that has work left and says so is read', () => {
  const plan = (goal, mark, status) =>
    `# Task Plan: ${goal}\n## Goal\n${goal}\n## Steps\n- [${mark}] Weigh\n## Status\n${status}\n`;
  expect(standing(planOf(plan('Seeds', 'x', 'Completed') + plan('Bulbs', ' ', 'In progress')))).toEqual([
    'active',
    'Weigh',
  ]);
});
