import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { taskOf, texts } from './read.ts';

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

test('fault 18: a plan in a table or in prose gets no invented counts', () => {
  expect(taskOf('planning-phase-table')).toMatchObject({ todos: [], next: { text: '2 — Switch the staging server' } });
  expect(taskOf('planning-prose')).toMatchObject({ todos: [], status: 'unknown', goal: undefined, next: undefined });
  for (const fixture of ['planning-phase-table', 'planning-prose']) {
    const box = sandbox({ fixture });
    expect((box.ok('restore') + box.ok('list')).replaceAll(box.project, '')).not.toMatch(/\d ?(?:\/|of) ?\d/);
  }
});

test.each(['planning-finished', 'planning-unfilled'])('%s costs one line at most', (fixture) => {
  expect(sandbox({ fixture }).ok('restore').split('\n')).toHaveLength(1);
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
  const { exitCode, stderr } = sandbox({ fixture: 'planning-basic' }).run(...args);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('task_plan.md by hand')]);
});
