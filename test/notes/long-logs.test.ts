import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Document } from '../../lib/files/document.ts';
import { readLog } from '../../lib/markdown/log.ts';

const SAMPLES = ['', '<!--\n## 2020-01-01: sample\n- Pinned: yes\n-->\n', '```\n## 2020-01-01: code\n```\n'];

test('a log that is too long to index gives the same pins, newest entries, lines and count', () => {
  const entry = fc.record({
    pinned: fc.nat(40).map((n) => n === 7),
    size: fc.nat(1500),
    sample: fc.constantFrom(...SAMPLES),
  });
  const property = fc.property(fc.array(entry, { minLength: 200, maxLength: 400 }), (entries) => {
    const text = entries
      .map(
        ({ pinned, size, sample }, n) =>
          `## 2027-01-02: Entry ${n}\n- ${'x'.repeat(size + 500)}\n${pinned ? '- Pinned: yes\n' : ''}${sample}`,
      )
      .join('');
    const { facts, pinned, total } = readLog(new Document('log.md', Buffer.from(`# Log\n${text}`)), 3);
    const numbers = entries.map((_, n) => n).reverse();
    const pins = numbers.filter((n) => entries[n].pinned);
    const lines = text.split('\n');
    expect([pinned, total]).toEqual([pins.length, entries.length]);
    expect(facts.map(({ line }) => lines[line - 2])).toEqual(
      [...pins, ...numbers.filter((n) => !entries[n].pinned).slice(0, 3)].map((n) => `## 2027-01-02: Entry ${n}`),
    );
  });
  fc.assert(property, { seed: 10, numRuns: 25 });
});

test('a file too large to be held twice keeps every byte, even those that are no UTF-8', () => {
  const bytes = Buffer.concat([Buffer.from('- 退款\r\n'.repeat(200_000)), Buffer.of(0xff)]);
  const document = new Document('progress.md', bytes);
  expect([document.text(0, 8), document.text(8, 0)]).toEqual(['- 退款', '']);
  expect(document.bytes.equals(bytes)).toBe(true);
});
