import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { read as readAt, texts } from './read.ts';

// An entry that is dated ahead of its file is a deadline, so the files have a fixed time.
const SPRING = new Date(2027, 2, 1).getTime();
const read = (format, files) =>
  readAt(format, files, Object.fromEntries(Object.keys(files).map((file) => [file, SPRING])));

const PLAN = '## Goal\nBuild a boat\n## Steps\n- [x] Lay the keel\n- [ ] Fix the oak planks\n- [ ] Paint\n';
const planOf = (below, log = '') => read('planning-with-files', { 'task_plan.md': PLAN + below, 'progress.md': log });
const LEDGER = 'Updated: 2026-12-03T10:00:00Z\n## Goal\nRota\n## State\n- Now: Sort the shifts\n- Next: Mail\n';
const ledgerOf = (text) => read('continuity', { 'CONTINUITY_CLAUDE-rota.md': text });

test.each([
  ['## Log\n- 12/07 Oak planks are done.\n', ''],
  ['## Dec 7\nOak planks finished. Bought paint.\n', ''],
  ['## Notes\n- 12-07 We are shelving this.\n', ''],
  ['', '- Oak planks finished\n- Bought paint\n'],
  ['', 'Every step in the plan is finished.\n'],
])('below %j and with the log %j, the next action is Unknown', (below, log) => {
  const plan = planOf(below, log);
  expect([plan.status, plan.next]).toEqual(['unknown', undefined]);
  expect(texts(plan.details().notes)).toContainEqual(expect.stringContaining('Fix the oak planks'));
});

test.each([
  'Oak planks are half done',
  'Oak planks not finished',
  'Keel finished. Next: the oak planks',
  'Oak planks finished\n- Oak planks cracked, redoing them',
  'Added a drawing that shows where on the frames all of the oak planks will later go',
  'Researched oak planks',
  'Every task is done, when its tests pass.',
  'We are not building a sail; oars only.',
  'Deferred: the sail goes to next year',
])('after the log line %j, the step stands', (line) =>
  expect(planOf('', `- ${line}\n`).next.text).toBe('Fix the oak planks'),
);

test('a log that ends on a halt leaves the step, and the status Unknown', () => {
  const plan = planOf('', '- Blocked: the steamer has not come\n');
  expect([plan.status, plan.next.text]).toEqual(['unknown', 'Fix the oak planks']);
  expect(planOf('', '- Blocked: no steamer\n- It came today\n').status).toBe('active');
});

test.each([
  ['- 12/07 Ordered oak\n- 12/09 Oak is here\n'],
  ['- Dec 9: Oak is here\n- Dec 7: Ordered oak\n'],
  ['- 30.12. Ordered oak\n- 04.01. Oak is here\n'],
  ['**9 dic.** Oak is here\n\n**7 dic.** Ordered oak\n'],
  ['12 月 9 日：Oak is here\n\n12 月 7 日：Ordered oak\n'],
  ['| Day | Work |\n|-|-|\n| 2026-12-07 | Ordered oak |\n| 2026-12-09 | Oak is here |\n'],
  ['- Ordered oak\n- Oak is here\n'],
  ['### Session 2\nOak is here\n### Session 1\nOrdered oak\n'],
])('the newest entry of %j comes first, from the plan or its log', (log) => {
  for (const plan of [planOf(`## Diary\n${log}`), planOf('', `# Diary\n${log}`)])
    expect(plan.details().latest.facts[0].text).toMatch(/^[^;]*Oak is here$/);
});

test.each([
  ['a notice at the top', `> Update 2026-12-09: the yard has flooded, so we moved.\n\n${PLAN}`],
  ['a log above the steps', `## Updates\n- 2026-12-09: the yard has flooded.\n${PLAN}`],
])('%s holds entries too', (_, text) =>
  expect(read('planning-with-files', { 'task_plan.md': text }).details().latest.facts[0].text).toContain('flooded'),
);

test.each([
  '## Schedule\n- Nov 2: oak planks\n- Nov 9: paint\n- Nov 20: launch\n',
  '## When\n| Day | Work |\n|-|-|\n| Nov 2 | oak planks |\n| Nov 9 | paint |\n',
])('%j is no log', (below) => {
  const plan = planOf(below);
  expect([plan.next.text, plan.details().latest.facts]).toEqual(['Fix the oak planks', []]);
});

test.each(['2026-12-', 'Dec '])('a long log that grows at the top, dated %s, is read from there', (month) => {
  const log = Array.from({ length: 30 }, (_, n) => `## ${month}${30 - n}\n- Work of day ${30 - n}\n`).join('');
  expect(planOf('', log).details().latest.facts[0].text).toContain('day 30');
});

test('so is a long list of dated lines', () => {
  const log = Array.from({ length: 30 }, (_, n) => `- Dec ${30 - n}: ${'work '.repeat(40)}\n`).join('');
  expect(planOf('', `# Log\n${log}`).details().latest.facts[0].text).toContain('Dec 30');
});

test("of a plan's own entry and its log's, the newer comes first", () => {
  const firstOf = (day) =>
    planOf(`## Notes\n- ${day}: in the plan\n`, '## Dec 5\nin the log\n').details().latest.facts[0].text;
  expect([firstOf('Dec 1'), firstOf('Dec 9')].join()).toMatch(/log,.*plan/);
});

test('a numbered heading is no date', () =>
  expect(planOf('## 3. Marketing\nPosters.\n## 4. Maintenance\nOil.\n').details().latest.facts).toEqual([]));

test('the newest entry stands under the next action, and keeps its place in a full digest', () => {
  const box = sandbox({ git: false });
  box.write('task_plan.md', PLAN + Array.from({ length: 200 }, (_, n) => `- [ ] Drive rivet ${n} home\n`).join(''));
  box.write('progress.md', '## 2025-12-07\nNobody wants a boat.\n');
  expect(box.ok('restore')).toMatch(
    /Next action: .*\nLatest entries, which .* not reflect .*\n- .*Nobody wants a boat/,
  );
});

test.each([
  [['Began on the oak planks.', 'The owner wants a raft.', 'Lashed the barrels.'], undefined],
  [['Began on the oak planks.', 'The owner came by.', 'Two oak planks are on.'], 'Fix the oak planks'],
  [['In order: keel, oak planks, paint.', 'Cleared the shed.', 'Bought tar.'], 'Fix the oak planks'],
  [['Began on the oak planks.', 'The port side is on.'], 'Fix the oak planks'],
  [['Next: the oak planks.', 'Swept up.', 'Bought tar.'], 'Fix the oak planks'],
  [['Ordered oak planks.', 'Got to lay the keel.', 'Swept up.'], 'Fix the oak planks'],
])('after the days %j, the next action is %s', (days, next) =>
  expect(planOf('', days.map((text, at) => `## Dec ${at + 1}\n${text}\n`).join('')).next?.text).toBe(next),
);

test.each(['notes:\n  - 12-04 sorted\n  - 12-05 mailed\n', 'log: |\n  12-04: sorted\n  12-05: mailed\n'])(
  'entries that were added to a YAML ledger put it in doubt: %j',
  (added) => {
    const text = '---\ndate: 2026-12-03\n---\ngoal: Rota\nnow: Sort the shifts\n';
    const statusOf = (rest) => read('ledger', { '2026-12-03_09-37_a.yaml': text + rest }).status;
    expect([statusOf(''), statusOf(added)]).toEqual(['active', 'unknown']);
  },
);

test('a completed plan with steps under way in a later entry is in doubt', () => {
  const done = '# Boat\nStatus: complete\n## Steps\n- [x] Keel\n## Outcome\nShe floats.\n';
  const statusOf = (below) => read('planning-with-files', { 'task_plan.md': done + below }).status;
  expect(statusOf('## Dec 15: a leak\n- [x] Find it\n- [ ] Caulk it\n')).toBe('unknown');
  expect(statusOf('## Dec 15: ideas\n- [ ] A sail\n')).toBe('completed');
});

test("an update that is later than a ledger's own date puts its steps and blockers in doubt", () => {
  const stale = ledgerOf(`${LEDGER}## Blockers\n- No list yet\n## Update 12-07\nThe list came.\n`);
  expect([stale.status, stale.next, stale.details().blockers]).toEqual(['unknown', undefined, []]);
  for (const title of ['Update 12-02', 'Launch on 12-20'])
    expect(ledgerOf(`${LEDGER}## ${title}\nThe list came.\n`).next.text).toBe('Sort the shifts');
});

test.each([
  ['## State\nOld (no longer applies):\n- [ ] Fax\n\nSince:\n- [ ] Mail\n', ['Mail']],
  ['## Next\nAll is loaded. Do first: sort.\nThen:\n1. Mail\n', ['sort.', 'Mail']],
  ['## Next\n- DONE sorting\n- Mail\n', ['Mail']],
])('the steps of %j are %j', (state, steps) => expect(texts(ledgerOf(`## Goal\nRota\n${state}`).todos)).toEqual(steps));

test('the phases of a template that was left above the real plan are no todos', () => {
  const template = '### Phase 1: Discovery\n- [ ] [first step]\n- **Status:** in_progress\n';
  const plan = read('planning-with-files', { 'task_plan.md': `${template}# Real\n- [x] Keel\n- [ ] Hull\n` });
  expect(texts(plan.todos)).toEqual(['Keel', 'Hull']);
});

test.each([
  ['## 2026-12-03\nThe oak fits now.\n## 2026-12-04\nPainted the bow.\n', undefined],
  ['- Thu 2026-12-03: Ran out of nails. The oak is done.\n', undefined],
  ['- 3rd December: planks hold\n- 4-Dec-2026: painting all day\n', undefined],
  [
    '## 2026-12-03\nThe oak fits now.\n## 2026-12-04\nBought paint.\n## 2026-12-05\nA plank split.\n',
    'Fix the oak planks',
  ],
  ['## 2026-12-03\nLaid the keel.\n## 2026-12-04\nBought paint.\n', 'Fix the oak planks'],
  ['## 2026-12-03\nThe oak is hard. Bought paint.\n', 'Fix the oak planks'],
])('where the log %j may have gone on to a later step, the next action is %s', (log, next) => {
  expect(planOf('', `# Progress\n## Log\n${log}`).next?.text).toBe(next);
  expect(planOf(`## Log\n${log}`).next?.text).toBe(next);
});

test('work that an entry closed and a later one takes up again is not complete', () => {
  const done = '## Goal\nBoat\n## Steps\n- [x] Keel\n';
  const statusOf = (log) => read('planning-with-files', { 'task_plan.md': done, 'progress.md': log }).status;
  const closed = '## Dec 8\nAll done.\n';
  expect(statusOf(`${closed}## Dec 21\n- She leaks\n- Next: caulk the bow\n`)).toBe('unknown');
  expect(statusOf('## Dec 8\nTask complete.\n## Dec 9\nReopened.\n## Dec 10\nFound a leak.\n')).toBe('unknown');
  expect(statusOf('## Dec 8\nKeel laid.\n## Dec 9\nThe review wants more.\n- [ ] A drain\n')).toBe('unknown');
  for (const box of [
    '- [ ] A drain (optional)',
    '- [ ] ~~A drain~~',
    '```\n- [ ] A drain\n```',
    '### Ideas\n- [ ] A drain',
  ])
    expect(statusOf(`## Dec 8\nKeel laid.\n## Dec 9\nShe floats.\n${box}\n`)).toBe('completed');
  for (const entry of [
    '\n- [ ] A drain (in progress)',
    '\n- [ ] A drain (blocked on parts)',
    ': PR rejected\n- [ ] A drain',
  ])
    expect(statusOf(`## Dec 8\nKeel laid.\n## Dec 9${entry}\n\nShe leaks.\n`)).toBe('unknown');
  expect(statusOf(`${closed}## Dec 9\nShe still floats.\n`)).toBe('completed');
  expect(statusOf(`## Dec 7\n- Next: the keel\n${closed}`)).toBe('completed');
});

test('a log that is days newer than the plan puts its steps in doubt, unless it ends on the next one', () => {
  const box = sandbox({ git: false });
  box.write('task_plan.md', PLAN);
  box.write('progress.md', '- Went on\n');
  expect(box.ok('restore')).not.toContain('after the plan');
  const earlier = new Date(Date.now() - 50 * 3600_000);
  fs.utimesSync(box.path('task_plan.md'), earlier, earlier);
  expect(box.ok('restore')).toMatch(
    /status Unknown.*Next action: Unknown.*progress.md was written 2 days after the plan.*out of date, unticked: Fix the oak/s,
  );
  box.write('progress.md', '- Went on\n- Steaming the oak planks\n');
  expect(box.ok('restore')).toMatch(/Next action: Fix the oak planks.*written 2 days after the plan/s);
});

test.each([
  ['in_progress', '## Dec 9\nPhase 2 goes on: the steamer is hot.\n', 'active', '1/2'],
  ['in_progress', 'Steaming the oak planks.\n\nTests: 12 pass\n', 'active', '1/2'],
  ['in_progress', '# Progress Log\n', 'active', '1/2'],
  ['in_progress', '## Dec 9\nPhase 2: finished the ribs, carrying on.\n', 'active', '1/2'],
  ['in_progress', '## Dec 9\nWorking on Phase 2 (Phase 1 done).\n', 'active', '1/2'],
  ['in_progress', '## Dec 9 - Phase 2\n- Step 3: lit the steamer\n', 'active', '1/2'],
  ['blocked', '## Dec 9\nStill waiting for the mill.\n', 'blocked', '1/2'],
  ['blocked', '## Dec 9\nThe mill came through. She is afloat.\n', 'unknown', '1/?'],
  ['in_progress', '## Dec 9\nWrapped up phase 2 and moved to phase 3.\n', 'unknown', '1/?'],
  ['in_progress', '## Dec 9\nFinished phase 2.\n', 'unknown', '1/?'],
  ['in_progress', '## Dec 9\n- She is afloat\n- 2 leaks showed\n- Step 2: bail\n', 'unknown', '1/?'],
  ['in_progress', '## Dec 9\n- [x] Launch her\n', 'unknown', '1/?'],
  ['in_progress', '## Dec 9\nShe is afloat.\n', 'unknown', '1/?'],
])('a phase that is %s, days before the log %j, is listed as %s', (status, log, ...listed) => {
  const box = sandbox({ git: false });
  const steps = '- [x] Lay the keel\n- [ ] Fix the oak planks';
  box.write('task_plan.md', `## Goal\nBoat\n### Phase 2: Hull\n${steps}\n- **Status:** ${status}\n`);
  box.write('progress.md', log);
  const earlier = new Date(Date.now() - 50 * 3600_000);
  fs.utimesSync(box.path('task_plan.md'), earlier, earlier);
  expect(/files +(\w+) +(\S+)/.exec(box.ok('list')).slice(1)).toEqual(listed);
});

test.each([
  ['progress.md', '## 2025-12-07\nShe is afloat.\n', PLAN],
  ['progress.md', '28.03.2025: She is afloat.\n', PLAN],
  ['progress.md', 'She is afloat.\n', PLAN],
  ['task_plan.md', `${PLAN}## Log\n- 2025-12-07: She is afloat.\n- 2025-12-08: Swept up.\n`],
  ['CONTINUITY_CLAUDE-boat.md', `${PLAN}## Session log\nShe is afloat.\n`],
])('beside the log %s %j, the status and next action are given as last marked', (file, text, plan) => {
  const box = sandbox({ git: false });
  if (plan) box.write('task_plan.md', plan);
  box.write(file, text);
  expect(box.ok('restore')).toMatch(
    /: active as last marked.*Next action: Fix the oak planks[^\n]*, unless the log has gone past it\nLatest.*afloat/s,
  );
});

test('with no log, or one that is older than the plan, they are given outright', () => {
  const box = sandbox({ git: false });
  box.write('task_plan.md', PLAN);
  expect(box.ok('restore')).not.toMatch(/last marked|unless/);
  box.write('progress.md', '- Laid the keel\n');
  fs.utimesSync(box.path('progress.md'), new Date(2025, 0), new Date(2025, 0));
  expect(box.ok('restore')).not.toMatch(/last marked|unless/);
});

test('a log whose days all seem to lie ahead is that of last year', () =>
  expect(planOf('## Log\n### Mar 12\nOrdered oak\n### Mar 14\nOak is here\n').details().latest.facts[0].text).toContain(
    'Oak is here',
  ));

test('a paused plan goes on with the phase that is paused', () => {
  const table = '## Phases\n| Phase | Status |\n|-|-|\n| Keel | done |\n| Hull | paused |\n| Paint | pending |\n';
  const nextOf = (status) =>
    read('planning-with-files', { 'task_plan.md': `## Status\n${status}\n${table}` }).next.text;
  expect([nextOf('Paused'), nextOf('In progress')]).toEqual(['Hull', 'Paint']);
});

test.each([
  ['- [x] Implement the billing service\n- [ ] Deploy the billing service\n', 'Implemented the billing service.'],
  ['- [ ] Add the export endpoint\n- [ ] Write tests\n', '## Dec 1\nAgreed on the export.\n## Dec 2\nOld tests pass.'],
  ['- [ ] Add the export endpoint\n', '- Skipped: the flaky test'],
  ['- [ ] Add the export endpoint\n', '- Paused for the day.'],
])('the steps %j stay active after the log %j', (steps, log) =>
  expect(read('planning-with-files', { 'task_plan.md': `## Steps\n${steps}`, 'progress.md': log }).status).toBe(
    'active',
  ),
);

test.each(['## Session 2025-12-30\nLoaded.\n', '## Checks\n- 1/2 suites green\n- 1/12 tests pass\n'])(
  'in a ledger of early January, %j is no later entry',
  (below) => expect(ledgerOf(LEDGER.replace('2026-12-03', '2026-01-03') + below).status).toBe('active'),
);

test('a day that lies ahead of the file is a deadline, and no entry', () => {
  const timeline = '## Timeline\n- 2027-02-20: kickoff\n- 2027-03-20: launch\n';
  expect(ledgerOf(LEDGER.replace('2026-12-03', '2027-02-21') + timeline).status).toBe('active');
});

test('a log that called all complete, and then speaks of the current phase, leaves its steps standing', () => {
  const plan = '### Phase 1\n- **Status:** complete\n### Phase 2\n- [ ] Sand\n- **Status:** in_progress\n';
  const nextAfter = (log) => read('planning-with-files', { 'task_plan.md': plan, 'progress.md': log }).next?.text;
  expect(nextAfter('- All phases complete\n')).toBeUndefined();
  expect(nextAfter('- All phases complete\n- Added Phase 2\n')).toBe('Sand');
});

test.each([
  ['fix deployed and backfill finished', 'completed'],
  ['merged, nothing left to do', 'completed'],
  ['fix failed imports', 'unknown'],
])('a closed ledger that says "Nothing left - %s" is %s', (rest, status) => {
  const text = `---\nstatus: complete\n---\ngoal: Thumbnails\nnow: Nothing left - ${rest}\nnext: []\n`;
  expect(read('ledger', { '2026-12-11_09-37_a.yaml': text }).status).toBe(status);
});

test('words that several steps share do not show that the log has moved on', () => {
  const steps = ['Pin the driver', 'Paginate the results portal', 'Theme the results portal'];
  const plan = `## Steps\n${steps.map((step) => `- [ ] ${step}\n`).join('')}`;
  const nextAfter = (line) =>
    read('planning-with-files', {
      'task_plan.md': plan,
      'progress.md': `## Dec 1\nRead the driver.\n## Dec 2\n${line}\n`,
    }).next?.text;
  expect([nextAfter('Showed the results portal.'), nextAfter('Paginated the portal.')]).toEqual([steps[0], undefined]);
});

test.each(['## Dec 9\n- [x] Steam the timber\n', '| When | What |\n|---|---|\n| Mon | Timber steamed |\n'])(
  'beside the log %j, the next step is given as last marked',
  (log) => {
    const box = sandbox({ git: false });
    box.write('task_plan.md', '## Goal\nBoat\n## Steps\n- [ ] Fix the oak planks\n');
    box.write('progress.md', `# Progress\n\n${log}`);
    expect(box.ok('restore')).toMatch(/Next action: Fix the oak planks.*, unless the log has gone past it/);
  },
);
