import { describe, expect, test } from 'vitest';
import { taskOf, texts } from './read.ts';

/** All that any output could take from a task. */
function everythingIn(task) {
  const { goal, phase, next, todos } = task;
  const searchable = task.history().flatMap(({ passages, view }) => passages.map(view));
  return JSON.stringify([goal, phase, next, todos, task.details(), task.check(), searchable]);
}

const LEDGER = 'thoughts/shared/handoffs/w/2026-03-01_a.yaml';
const native = (files) => ({
  '.task-state/main/task_state.md': '## Goal\nG\n## Status\nactive\n',
  ...Object.fromEntries(Object.entries(files).map(([file, text]) => [`.task-state/main/${file}`, text])),
});
const amnesia = (files) => ({ 'PROMPT.md': '> **Goal:** G\n', 'PLAN.md': '', 'HISTORY.md': '', ...files });
const plan = (text) => ({ 'task_plan.md': `## Goal\nG\n${text}` });
const LABEL = '(sensitivity: restricted)';

describe('a restricted entry', () => {
  test.each([
    ['a ledger’s list', { [LEDGER]: `goal: G\nresources:\n  - "ACME ${LABEL}"\n  - KEPT\n` }],
    ['a ledger’s map', { [LEDGER]: 'decisions:\n  - what: ACME\n    sensitivity: secret\n  - what: KEPT\n' }],
    ['a ledger’s next step', { [LEDGER]: `goal: KEPT\nnow: Call ACME ${LABEL}\n` }],
    ['a plan’s bullet', plan(`## Decisions Made\n- Buy ACME ${LABEL}\n  - ACME is cheap\n- KEPT\n`)],
    ['a label in a sub-bullet', plan('## Decisions Made\n- Buy ACME\n  - Sensitivity: restricted\n- KEPT\n')],
    ['a wrapped label', plan('## Decisions Made\n- Buy ACME (sensitivity:\n  restricted)\n- KEPT\n')],
    ['a table', plan('## Decisions\n| What | Sensitivity |\n|-|-|\n| ACME | restricted |\n| KEPT | public |\n')],
    ['a phase', plan(`### Phase 1: ACME ${LABEL}\n- [ ] Call ACME\n### Phase 2: KEPT\n- [ ] KEPT\n`)],
    ['amnesia’s constraints', amnesia({ 'PROMPT.md': `## Constraints\n- ACME ${LABEL}\n- KEPT\n` })],
    ['amnesia’s journal', amnesia({ 'HISTORY.md': `## 2026-03-01\n### Log\n- ACME ${LABEL}\n- KEPT\n` })],
    ['a handoff', { '.task-handoffs/a.md': `## Goal\nG\n## Blockers\n- ACME ${LABEL}\n- KEPT\n` }],
    [
      'an undated record',
      native({ 'decisions.md': '## ACME\n- Decision: yes\n  - Sensitivity: high\n## 2026-03-02: KEPT\n' }),
    ],
    ['a native todo', native({ 'task_state.md': `## Active Todos\n- [ ] ACME ${LABEL}\n- [ ] KEPT\n` })],
    [
      'a native record',
      native({ 'decisions.md': '## 2026-03-01: ACME\n- **Sensitivity:** high\n\n## 2026-03-02: KEPT\n' }),
    ],
  ])('is withheld from %s, and its neighbour is not', (_, files) => {
    for (const ending of ['\n', '\r\n']) {
      const saved = Object.entries(files).map(([file, text]) => [file, text.replaceAll('\n', ending)]);
      const everything = everythingIn(taskOf(Object.fromEntries(saved)));
      expect(everything).not.toContain('ACME');
      expect(everything).toContain('KEPT');
    }
  });

  test('may be a whole file', () => {
    expect(everythingIn(taskOf({ [LEDGER]: '---\nsensitivity: restricted\n---\ngoal: ACME\n' }))).not.toContain('ACME');
  });

  test('still counts as open work, and lines keep their numbers', () => {
    const task = taskOf(plan(`### Phase 1\n- [x] a\n- [ ] ACME ${LABEL}\n  more\n## Notes\n- b\n`));
    expect(task).toMatchObject({ status: 'active', next: { text: '(withheld: restricted)', line: 5 } });
    expect(task.details().notes).toMatchObject([{ text: 'b', line: 8 }]);
  });

  test('keeps a phase’s status, without its remark', () => {
    const task = taskOf(plan(`### Phase 1: ACME ${LABEL}\n- **Status:** blocked (by ACME)\n`));
    expect([task.status, everythingIn(task).includes('ACME')]).toEqual(['blocked', false]);
  });

  test('is not a measurement, a sentence or an open level', () => {
    const lines = ['Sensitivity: 0.92', 'Mind the case sensitivity: none on macOS', 'A (sensitivity: internal)'];
    expect(texts(taskOf(plan(`## Notes\n- ${lines.join('\n- ')}\n`)).details().notes)).toEqual(lines);
  });
});

describe('conflicted text', () => {
  const conflict = (side) => `<<<<<<< HEAD\n${side('OURS')}\n=======\n${side('THEIRS')}\n>>>>>>> feature\n`;

  test.each([
    ['native notes', native({ 'task_state.md': `## Goal\nKEPT\n## Next Action\n${conflict((side) => side)}` })],
    ['a plan', plan(`### Phase 1\n- [x] KEPT\n${conflict((side) => `- [ ] ${side}`)}`)],
    ['a ledger', { [LEDGER]: `goal: KEPT\nstatus: complete\n${conflict((side) => `now: ${side}`)}` }],
    ['amnesia', amnesia({ 'PLAN.md': `- [x] KEPT\n${conflict((side) => `- [ ] ${side}`)}` })],
  ])('is withheld from %s, and the task stays open', (_, files) => {
    const task = taskOf(files);
    expect(everythingIn(task)).not.toMatch(/OURS|THEIRS|<<<|>>>|===/);
    expect(everythingIn(task)).toContain('KEPT');
    expect(task.next.text).toBe('(withheld: merge conflict)');
    expect(task.status).not.toBe('completed');
    expect(task.notes.conflicts()).toHaveLength(1);
  });

  test('leaves the status of a plan unknown where the rest of it is done', () => {
    const task = taskOf(plan(`### Phase 1\n- [x] a\n${conflict(() => '- **Status:** in_progress')}`));
    expect(task.status).toBe('unknown');
  });

  test('does not hand its last lines to the entry above', () => {
    const log = `## 2026-03-01: Old\n${conflict((side) => `## 2026-03-02: ${side}`)}- Pinned: yes\n`;
    const { decisions } = taskOf(native({ 'decisions.md': log })).details();
    expect([texts(decisions), decisions.pinned]).toEqual([['Old'], 0]);
  });

  test('is withheld when only one marker is left, and shown when it is quoted in a fence', () => {
    expect(everythingIn(taskOf(plan('## Notes\n<<<<<<< HEAD\nOURS\n=======\nTHEIRS\n')))).not.toMatch(/OURS|THEIRS/);
    expect(everythingIn(taskOf(plan(`## Notes\n\`\`\`\n${conflict((side) => side)}\`\`\`\n`)))).toContain('OURS');
  });
});
