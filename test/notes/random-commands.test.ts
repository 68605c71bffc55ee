import fc from 'fast-check';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { Refusal } from '../../lib/base/errors.ts';
import { identityOf } from '../../lib/task/task.ts';
import { inProcess, startIn } from './in-process.ts';
import { filesIn, MAIN } from './support.ts';

/** Each text has a word of its own, by which commands name it and the digest is searched for it. */
const TODOS = {
  rows: 'Parse rows',
  month: '--month filter',
  退款: '实现退款接口',
  port: '# Open a port',
  export: 'Export | print',
};
const RULES = { Postgres: 'Use Postgres', tabs: '* Indent with tabs', UTC: 'Store <!-- UTC' };
const GOALS = ['Sell tickets', '1. Print maps', 'Count ferries'];
const FIRST_TODOS = ['rows', 'month', '退款'];

const [todo, rule] = [TODOS, RULES].map((texts) => fc.constantFrom(...Object.keys(texts)));
const change = fc.oneof(
  { weight: 5, arbitrary: fc.tuple(fc.constantFrom('done', 'done', 'drop', 'todo', 'next'), todo) },
  { weight: 2, arbitrary: fc.tuple(fc.constantFrom('rule', 'decision', 'supersede'), rule) },
  fc.tuple(fc.constant('goal'), fc.constantFrom(...GOALS)),
  fc.tuple(fc.constant('phase'), fc.constantFrom('1', '2', '3')),
  fc.tuple(fc.constant('status'), fc.constantFrom('active', 'paused')),
);
const call = fc.uniqueArray(change, { minLength: 1, maxLength: 3, selector: ([flag]) => flag });

function flagsOf(changes, format): string[] {
  return changes.map(([flag, word]) => {
    if (flag === 'phase' && format === 'amnesia') return `--phase=${TODOS[FIRST_TODOS[word - 1]]}`;
    if (flag === 'done') return `--done=${TODOS[word]}`;
    return `--${flag}=${{ todo: TODOS, next: TODOS, rule: RULES, decision: RULES }[flag]?.[word] ?? word}`;
  });
}

/** What the notes should say after a call that succeeded. */
function apply(plan, changes): void {
  const { done, drop, todo: added, goal, supersede, rule: pinned, decision } = Object.fromEntries(changes);
  const before = plan.todos[done];
  if (before === 'open') plan.todos[done] = 'done';
  if (drop) plan.todos[drop] = 'dropped';
  if (added) plan.todos[added] = added === done && before !== 'open' && before !== 'done' ? 'done' : 'open';
  plan.goal = goal ?? plan.goal;
  plan.rules.delete(supersede);
  for (const word of [pinned, decision].filter(Boolean)) plan.rules.add(word);
}

test.each(['mrs', 'amnesia'])('no sequence of saves leaves a %s digest pointing at the old plan', async (format) => {
  const box = inProcess();
  const property = fc.asyncProperty(fc.array(call, { minLength: 4, maxLength: 12 }), async (calls) => {
    fs.emptyDirSync(box.project);
    startIn(box, '--format', format, `--requirements=${FIRST_TODOS.map((word) => TODOS[word]).join(';')}`);
    box.save('--status', 'active');
    const todos = Object.fromEntries(FIRST_TODOS.map((word) => [word, 'open']));
    const plan = { goal: 'Ship the kiosk', todos, rules: new Set() };
    const identity = identityOf(box.task());
    for (const changes of calls) {
      const before = filesIn(box);
      try {
        box.save(...flagsOf(changes, format));
        apply(plan, changes);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        const { drop, done, supersede } = Object.fromEntries(changes);
        const hasNoMatch =
          (drop && (todos[drop] !== 'open' || drop === done)) || (supersede && !plan.rules.has(supersede));
        expect([hasNoMatch, filesIn(box)]).toEqual([true, before]);
      }
      const task = box.task();
      const digest = await box.digest();
      const ahead = digest.replace(/^(?:Done|Latest progress).*\n(?:- .*\n)*/gm, '');
      expect(Object.fromEntries(task.todos.map(({ text, state }) => [text, state]))).toEqual(
        Object.fromEntries(Object.entries(todos).map(([word, state]) => [TODOS[word], state])),
      );
      for (const [word, state] of Object.entries(todos))
        expect(ahead.includes(TODOS[word]), digest).toBe(state === 'open');
      for (const word of Object.keys(RULES)) expect(digest.includes(word), digest).toBe(plan.rules.has(word));
      for (const goal of ['Ship the kiosk', ...GOALS]) expect(digest.includes(goal), digest).toBe(goal === plan.goal);
      expect(digest).not.toContain('\\');
      expect([identityOf(task), task.check(true).filter(({ severity }) => severity === 'error')]).toEqual([
        identity,
        [],
      ]);
      if (format !== 'mrs') continue;
      const phases = box.read(`${MAIN}/plan.md`).match(/(?<=Status:\*\* )\w+/g);
      expect(phases.map((status) => ({ complete: 'done', dropped: 'dropped' })[status] ?? 'open')).toEqual(
        FIRST_TODOS.map((word) => todos[word]),
      );
    }
  });
  await fc.assert(property, { seed: 20270102, numRuns: 20, endOnFailure: true });
});
