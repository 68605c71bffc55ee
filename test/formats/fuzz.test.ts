import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { oneLine } from '../../lib/base/plain.ts';
import { Document } from '../../lib/files/document.ts';
import { FORMATS } from '../../lib/formats/index.ts';
import { readFields } from '../../lib/formats/ledger/fields.ts';
import { READERS } from '../../lib/formats/read-task.ts';
import { asYaml } from '../../lib/markdown/yaml/write.ts';
import { sandbox } from '../support/sandbox.ts';

const RUNS = { seed: 5, numRuns: 400 };
const PIECES = [
  ...[
    '\n',
    '\n',
    '\n',
    '\r\n',
    '  ',
    '\t',
    '- ',
    '1. ',
    '# ',
    '## ',
    '### ',
    '---',
    '```',
    '<!--',
    '-->',
    '|',
    '>',
    ':',
    ': ',
  ],
  ...[
    '[',
    ']',
    '"',
    "'",
    '\\',
    ',',
    '**',
    '[ ] ',
    '[x] ',
    'goal: ',
    'next:',
    'Goal',
    'Phase 1',
    'Status:',
    '目标',
    'word',
  ],
  ...['Current state', 'Commands', 'dirty_paths:', 'prior_ledger: ', 'thoughts/shared/handoffs/', '.yaml', ' — OWNED'],
];
const soup = fc.array(fc.constantFrom(...PIECES), { maxLength: 60, size: 'max' }).map((pieces) => pieces.join(''));
const documentOf = (text, file = 'a.yaml') => new Document(file, Buffer.from(text));

describe.each(FORMATS.filter(({ name }) => name !== 'mrs').map((format) => [format.name, format]))(
  '%s',
  (_, format) => {
    /** Gives a function that reads all of a task whose every file holds one text. */
    function reader() {
      const box = sandbox({ git: false });
      box.write('a.yaml', '');
      const place = { name: 'a', id: 'a/a.md', root: box.project, folder: box.project, owns: [] };
      return (text) => {
        const task = READERS[format.name](place, { open: (file) => documentOf(text, file) });
        for (const { passages, view } of task.history()) passages.slice(0, 50).forEach(view);
        return { ...task, ...task.details(), findings: task.check() };
      };
    }

    test('any text is read, and every fact points at a line that exists', () => {
      const read = reader();
      fc.assert(
        fc.property(soup, (text) => {
          const { goal, next, todos, notes } = read(text);
          for (const { line } of [goal, next, ...todos, ...notes].filter(Boolean))
            expect(line).toBeLessThanOrEqual(text.split('\n').length);
        }),
        RUNS,
      );
    });

    test('pathological megabytes finish', () => {
      const read = reader();
      const start = '---\ndirty_paths:\n- a\n---\n## Goal\ng\n## Current state\n## Commands\n';
      const runs = [' ', '[', '"', '\\', '*', 'a:', '`', 'thoughts/shared/handoffs/'].flatMap((unit) =>
        [`goal: ${unit}`, `- [ ] ${unit}`, `### Phase 1 ${unit}`].map(
          (lead) => `${lead}${unit.repeat(1e6 / unit.length)}x`,
        ),
      );
      const lines = [
        '- [ ] a\n',
        '### Phase 1\n- [ ] a\n',
        '## Goal\n- [ ] a\n',
        'next:\n- a: b\n',
        '| a | b |\n',
        '## Next\n1. a\n',
      ].map((unit) => unit.repeat(1e6 / unit.length));
      const stairs = `next:\n${Array.from({ length: 1400 }, (_, depth) => `${' '.repeat(depth)}- a:\n`).join('')}`;
      for (const text of [...runs, ...lines, stairs]) expect(read(start + text).mainFile).toBeTruthy();
    });
  },
);

test('what is written as YAML is read back as the same text', () => {
  const text = fc
    .oneof(soup, fc.string({ unit: 'grapheme' }))
    .map(oneLine)
    .filter((line) => /\p{L}/u.test(line) && !/^\{.*\}$/.test(line));
  fc.assert(
    fc.property(text, text, (goal, step) => {
      const fields = readFields(documentOf(asYaml({ goal, next: [step] })));
      expect([fields.goal[0].text, fields.next[0].text]).toEqual([goal, step]);
    }),
    RUNS,
  );
});
