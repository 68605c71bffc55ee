import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { oneLine } from '../../lib/base/plain.ts';
import { Document } from '../../lib/files/document.ts';
import { readFields } from '../../lib/formats/ledger/fields.ts';
import { READERS } from '../../lib/formats/read-task.ts';
import { showable } from '../../lib/markdown/withhold.ts';
import { asYaml } from '../../lib/markdown/yaml/write.ts';
import { statedStatus, withStatus } from '../../lib/task/status.ts';

// For a long run: FUZZ_RUNS=50000 FUZZ_SEED=1 FUZZ_BYTES=2000000 npx vitest run test/formats/fuzz.test.ts --testTimeout=0
const RUNS = { seed: Number(process.env.FUZZ_SEED ?? 5), numRuns: Number(process.env.FUZZ_RUNS ?? 200) };
const BYTES = Number(process.env.FUZZ_BYTES ?? 30_000);

const PIECES = [
  ...'\n,\n,\n,\n,\r\n,  ,\t,- ,1. ,# ,## ,### ,---,```,<!--,-->,|,>,:,: ,[,],(,),",\',\\,**,~~,`, — ,[ ] ,[x] ,[→] ,✅'.split(
    ',',
  ),
  ...'goal: ,next:,now: ,Goal,Phase 1,Phases,Status:,State,Next Step,Current,目标,word,done,not ,cancelled,进行中'.split(
    ',',
  ),
  ...'Blockers,Overview,Hypotheses,Outcome,Now: ,blocked,(optional),this plan is ,Add ,**Phase 2**,暂停'.split(','),
  ...'12/07 ,Dec 9,2026-12-03,99-99,Updated: ,Update ,finished,Reopened,Task 2,⬜ ,【完成】,Do first: '.split(','),
  ...'Current state,Commands,dirty_paths:,prior_ledger: ,thoughts/shared/handoffs/,.yaml, — OWNED'.split(','),
  ...[',', '\n<<<<<<< a\n', '\n=======\n', '\n>>>>>>> b\n', 'sensitivity: restricted', '| Phase | Status |\n|-|-|\n'],
];
const soup = fc.array(fc.constantFrom(...PIECES), { maxLength: 60, size: 'max' }).map((pieces) => pieces.join(''));
const documentOf = (text, file = 'a.yaml') => new Document(file, Buffer.from(text));
const lineCount = (text) => text.split('\n').length;

/** All of a task whose every file holds `text`. */
function readAll(format, text) {
  const folder = '/nonexistent';
  const file = format === 'continuity' ? 'CONTINUITY_a.md' : 'a.yaml';
  const place = { name: 'a', id: 'a/a.md', root: folder, folder, owns: [], files: [file] };
  const document = showable(documentOf(text, file));
  const task = READERS[format](place, { folder, open: () => document, openOrEmpty: () => document });
  for (const { passages, view } of task.history()) passages.slice(0, 50).forEach(view);
  return { ...task, ...task.details(), defects: task.check() };
}

/** How many bytes of the file `work` decodes, counting each time again. Unlike a clock, it gives the same answer on any machine. */
function bytesDecodedBy(work) {
  const { text } = Document.prototype;
  let bytes = 0;
  Document.prototype.text = function (start, end) {
    bytes += end - start + 1;
    return text.call(this, start, end);
  };
  try {
    work();
  } finally {
    Document.prototype.text = text;
  }
  return bytes;
}

const START = '---\ndirty_paths:\n- a\n---\n## Goal\ng\n## Current state\n## Commands\n';
const RUN_UNITS = [' ', '[', '(', '"', '\\', '*', 'a:', '`', '~~a', 'sensitivity ', 'thoughts/shared/handoffs/'];
const LINE_UNITS = [
  '- [ ] a\n',
  '### Phase 1\n- [ ] a\n',
  '## Goal\n- [ ] a\n',
  '# Task Plan: a\n',
  'next:\n- a: b\n',
  '| Phase | Status |\n|-|-|\n',
  '## Next\n1. a\n',
  '- Now:\n  - a\n',
  '**Phase 1**\n- [ ] a\n\n',
  '## Blockers\n### a\n- b\n',
  '- Status: done\n',
  '## Dec 9\n- a is done\n',
  '- 12/07 a\n',
  '### Phase 1 (pending)\n- ⬜ a\n',
  '- a (sensitivity: restricted)\n',
  '<<<<<<< a\n## b\n>>>>>>> c\n',
];

describe.each(['amnesia', 'ledger', 'continuity', 'planning-with-files', 'handoff'])('%s', (format) => {
  test('any text is read, and every fact points at a line that exists', () => {
    fc.assert(
      fc.property(soup, (text) => {
        const { goal, phase, next, todos, notes, warnings } = readAll(format, text);
        for (const { line } of [goal, phase, next, ...todos, ...notes, ...warnings].filter(Boolean))
          expect(line).toBeLessThanOrEqual(lineCount(text));
      }),
      RUNS,
    );
  });

  // A pattern that goes back over so long a line for each of its characters would not finish.
  test('a very long line finishes', () => {
    for (const unit of RUN_UNITS) {
      const run = unit.repeat((BYTES * 8) / unit.length);
      const text = `${START}goal: ${run}x\n- [ ] ${run}x\n### Phase 1 ${run}x\n`;
      expect(readAll(format, text).mainFile).toBeTruthy();
    }
  });

  test('no shape of file is read over and over', () => {
    const stairs = `next:\n${Array.from({ length: 200 }, (_, depth) => `${' '.repeat(depth)}- a:\n`).join('')}`;
    for (const body of [...LINE_UNITS.map((unit) => unit.repeat(BYTES / 4 / unit.length)), stairs])
      expect(bytesDecodedBy(() => readAll(format, START + body)) / body.length, body.slice(0, 40)).toBeLessThan(40);
  });
});

test('withholding keeps the number of lines, and leaves no label or conflict marker to be read', () => {
  fc.assert(
    fc.property(soup, fc.constantFrom('a.md', 'a.yaml'), (text, file) => {
      // In a fence or a comment, a marker or a label is only quoted.
      const around = text.replace(/[`~\r]|<!--/g, '');
      const marked = `${around}\n- ACME (sensitivity: restricted)\n${around}`;
      const { raw } = showable(documentOf(marked, file));
      expect(lineCount(raw)).toBe(lineCount(marked));
      expect(raw).not.toMatch(/ACME|^<{7} |^>{7} /m);
    }),
    RUNS,
  );
});

test('a status that has been written over another is read back', () => {
  fc.assert(
    fc.property(soup.map(oneLine), (text) => {
      const edited = withStatus(text, 'paused');
      expect(statedStatus(edited)?.meaning).toBe(statedStatus(text) && 'paused');
    }),
    RUNS,
  );
});

test('what is written as YAML is read back as the same text', () => {
  const text = fc
    .oneof(soup, fc.string({ unit: 'grapheme' }))
    .map(oneLine)
    .filter((line) => /\p{L}/u.test(line) && !/^\{.*\}$/.test(line));
  fc.assert(
    fc.property(text, text, (goal, finding) => {
      const fields = readFields(documentOf(asYaml({ goal, findings: [finding] })));
      expect([fields.goal[0].text, fields.findings[0].text]).toEqual([goal, finding]);
    }),
    RUNS,
  );
});
