import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { essentialSize, fitParts } from '../lib/digest/budget.ts';

const sizeOf = (lines) => lines.reduce((size, { length }) => size + length + 1, 0);
const line = (text, file = 'notes.md', more = {}) => ({ text, source: { file, line: 1 }, ...more });
const part = (title, lines, more = {}) => ({
  title,
  weight: 1,
  essential: Infinity,
  lines,
  total: lines.length,
  ...more,
});
const numbered = (name, count) => Array.from({ length: count }, (_, n) => line(`${name} ${n} `.padEnd(80, 'x')));

describe('any parts', () => {
  const anyLine = fc
    .tuple(fc.oneof(fc.nat(100), fc.nat(3000)), fc.constantFrom('notes.md', 'log.md'), fc.option(fc.nat(200)))
    .map(([length, file, gist]) => line('x'.repeat(length + 1), file, gist && gist < length ? { gist } : {}));
  const anyParts = fc
    .array(
      fc.record({
        weight: fc.integer({ min: 1, max: 7 }),
        essential: fc.nat(12),
        isUrgent: fc.boolean(),
        lines: fc.array(anyLine, { minLength: 1, maxLength: 12 }),
      }),
      { maxLength: 8 },
    )
    .map((drafts) => drafts.map(({ lines, ...more }, index) => part(`Part ${index}`, lines, more)));
  const check = (predicate) => fc.assert(fc.property(anyParts, fc.nat(5000), predicate), { seed: 30, numRuns: 300 });

  test('never exceed their budget, and leave little of it unused when something is missing', () =>
    check((parts, budget) => {
      const size = sizeOf(fitParts(parts, budget));
      expect(size).toBeLessThanOrEqual(budget);
      if (sizeOf(fitParts(parts, Infinity)) > budget) expect(size).toBeGreaterThan(budget - 520);
    }));

  test('are shown uncut in exactly the room that they need', () =>
    check((parts) => {
      const whole = fitParts(parts, Infinity);
      expect(whole.join('\n')).not.toMatch(/…|more|Left out/);
      expect(fitParts(parts, sizeOf(whole))).toEqual(whole);
    }));

  test('have every line either shown or counted', () =>
    check((parts, budget) => {
      const text = fitParts(parts, budget + 300).join('\n');
      const counts = [...text.matchAll(/^- x|\+(\d+) more|(?:part \d|other notes) (\d+)/gm)];
      expect(counts.reduce((sum, [, more, left]) => sum + Number(more ?? left ?? 1), 0)).toBe(
        parts.reduce((sum, { total }) => sum + total, 0),
      );
    }));
});

test('the essential lines of every part come before any other line', () => {
  const parts = [part('Log', numbered('entry', 20), { weight: 7, essential: 0 }), part('Todos', numbered('todo', 5))];
  const text = fitParts(parts, essentialSize(parts) + 60).join('\n');
  expect(text.match(/- todo/g)).toHaveLength(5);
  expect(text).toMatch(/Left out: other notes 20$/);
});

test('parts share the room by weight', () => {
  const parts = [part('Light', numbered('light', 20)), part('Heavy', numbered('heavy', 20), { weight: 3 })];
  const text = fitParts(parts, 1100).join('\n');
  expect([text.match(/- light/g).length, text.match(/- heavy/g).length]).toEqual([3, 9]);
});

test('an urgent part has its line first, however little it weighs', () => {
  const parts = [
    part('Todos', numbered('todo', 20), { weight: 7 }),
    part('Warnings', numbered('warning', 1), { isUrgent: true }),
  ];
  expect(fitParts(parts, 200).join('\n')).toMatch(/^Warnings.*\n- warning 0.*\nLeft out: todos 20$/);
});

test('of lines that are worth the same, the longest go first, and only when some must go', () => {
  const lines = [line('long '.repeat(40)), line('short'), line('shorter?'), line('older')];
  const shown = (budget) => fitParts([part('Rules', lines, { unranked: 3 })], budget).slice(1);
  expect(shown(70)).toEqual(['- short', '- shorter?', '- +2 more']);
  expect(shown(300)).toEqual(lines.map(({ text }) => `- ${text}`));
});

test('a line is cited where its list moves to another file', () => {
  const lines = [line('a'), line('b', 'log.md'), line('c', 'log.md'), line('d')];
  expect(fitParts([part('Decisions', lines)], 1000, 'notes.md')).toEqual([
    'Decisions (line 1):',
    '- a',
    '- b (log.md:1)',
    '- c',
    '- d (line 1)',
  ]);
});
